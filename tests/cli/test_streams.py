"""No state of the standard streams, nor a lack of memory, ends in a traceback."""

import os
import subprocess
import sys

import pytest

from tilewright.twenty48 import read_record

COMMAND = [sys.executable, "-m", "tilewright"]
SOLVE = ["solve", "--player", "random", "--seed", "1", "--max-moves", "5"]
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="its shells cannot close a stream")


@pytest.fixture(autouse=True)
def buffered_in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    monkeypatch.chdir(tmp_path)


def redirected(redirection, *arguments):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@needs_posix
def test_with_standard_output_closed_the_work_is_still_done():
    finished = redirected(">&-", *SOLVE, "--out", "game.json")
    assert (finished.returncode, read_record("game.json").move_count) == (0, 5)


@needs_posix
def test_with_standard_error_closed_no_message_strays_into_the_results():
    finished = redirected("2>&-", "solve", "chess", "--json")
    assert (finished.returncode, finished.stdout) == (2, "")


@needs_posix
def test_the_virtual_boards_terminal_needs_standard_input():
    finished = redirected("<&-", "fpga", "sim", "--terminal")
    assert (finished.returncode, "which is closed" in finished.stderr) == (2, True)


@pytest.mark.parametrize("arguments", [["--version"], ["--help"], SOLVE], ids=" ".join)
def test_a_closed_pipe_ends_a_command_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        finished = subprocess.run([*COMMAND, *arguments], stdout=pipe, stderr=subprocess.PIPE)
    assert (finished.returncode, finished.stderr) == (1, b"")


def test_a_name_that_the_encoding_lacks_is_escaped(monkeypatch, tmp_path):
    source = "from tilewright.twenty48 import make_player\ndef Zoë(): return make_player('random')"
    (tmp_path / "mine.py").write_text(source, "utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    finished = subprocess.run([*COMMAND, *SOLVE, "--player", "mine:Zoë"], capture_output=True)
    assert (finished.returncode, b"mine:Zo\\xeb plays" in finished.stdout) == (0, True)


def test_a_lack_of_memory_gets_one_message(tmp_path):
    (tmp_path / "game.json").write_text('{"format": "tilewright-2048-game"}')
    script = (
        "import json, tilewright.cli.main as cli\n"
        "json.loads = lambda *_, **__: bytearray(1 << 62)\n"
        "cli.main()"
    )
    command = [sys.executable, "-c", script, "review", "game.json"]
    finished = subprocess.run(command, capture_output=True, text=True)
    (message,) = finished.stderr.splitlines()
    assert (finished.returncode, "not enough memory" in message) == (2, True)
