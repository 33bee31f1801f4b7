import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tilewright import InputError
from tilewright.core.files import write_atomically
from tilewright.core.outputs import Costly, check_outputs, sole_writer

SAMPLES = Path(__file__).parents[1] / "samples"
HOLDER = """
import pathlib, sys
from tilewright.core.outputs import sole_writer
with sole_writer(pathlib.Path(sys.argv[1])):
    print("held", flush=True)
    sys.stdin.read()
"""


def test_a_second_writer_is_refused_until_the_first_is_killed(tmp_path):
    path, link = tmp_path / "out", tmp_path / "link"
    link.symlink_to(path)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER, path], **pipes) as first:
        assert first.stdout.readline().strip() == b"held"
        for name in (path, link, path):
            with pytest.raises(InputError, match="another run is writing it"), sole_writer(name):
                pass
        first.kill()
    with sole_writer(path):
        write_atomically(path, b"mine")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["link", "out"]


def test_long_names_and_devices_do_not_get_in_each_others_way(tmp_path):
    one, other, device = (
        tmp_path / ("é" * 125 + "1"),
        tmp_path / ("é" * 125 + "2"),
        Path(os.devnull),
    )
    with sole_writer(one), sole_writer(other), sole_writer(device), sole_writer(device):
        write_atomically(one, b"1")
    check_outputs(device, device, inputs=[device])
    assert list(tmp_path.iterdir()) == [one]


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_not_an_output_under_any_name(tmp_path, link):
    source, alias, other = tmp_path / "source", tmp_path / "alias", tmp_path / "other"
    source.touch()
    other.touch()
    link(alias, source)
    check_outputs(other, None, inputs=[source, None, tmp_path / "missing"])
    with pytest.raises(InputError, match="it is the input"):
        check_outputs(alias, inputs=[source])
    with pytest.raises(InputError, match="different files"):
        check_outputs(alias, source)
    with pytest.raises(InputError, match="different files"):
        check_outputs(tmp_path / "new", tmp_path / ".." / tmp_path.name / "new")


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ((SAMPLES / "weights-v1.safetensors").read_bytes(), Costly.NETWORK),
        ((SAMPLES / "weights-packed-v1.safetensors").read_bytes(), Costly.NETWORK),
        ((SAMPLES / "blocks-weights-v1.json").read_bytes(), Costly.BLOCKS_WEIGHTS),
        ((SAMPLES / "blocks-weights-v1.json").read_text().encode("utf-16"), Costly.BLOCKS_WEIGHTS),
        (b"TILEWRIGHT-TABLE\1\0\0\0", Costly.TABLE),
        ((SAMPLES / "bench-games-v1.jsonl").read_bytes(), Costly.BENCHMARK),
        ((SAMPLES / "notebook-v1.json").read_bytes(), Costly.NOTEBOOK),
        ((SAMPLES / "home-v1/2048/current-2.json").read_bytes(), Costly.OWN_GAME),
    ],
    ids=range(8),
)
def test_only_its_own_command_replaces_a_costly_file(tmp_path, content, kind):
    (path := tmp_path / "out").write_bytes(content)
    check_outputs(path, may_replace=kind)
    for other in {None, *Costly} - {kind}:
        with pytest.raises(InputError, match=f"it holds {kind}"):
            check_outputs(path, may_replace=other)
    shutil.copy(SAMPLES / "blocks-game-versus-v2.json", path)
    check_outputs(path)


def test_a_game_with_a_hint_is_kept_where_it_can_be_told_from_an_ais(home, tmp_path):
    record = json.loads((SAMPLES / "game-v1.json").read_bytes())
    helped = json.dumps(record | {"ai_used": True, "undo_used": False})
    (past := home / "2048" / "games").mkdir(parents=True)
    for folder in past, home:
        (folder / "game.json").write_text(helped, "utf-8")
    check_outputs(home / "game.json")
    versus = json.loads((SAMPLES / "blocks-game-versus-v2.json").read_bytes())
    (keyed := tmp_path / "keyed.json").write_text(json.dumps(versus | {"keys": "pp"}), "utf-8")
    for path in past / "game.json", keyed:
        with pytest.raises(InputError, match="a game that a person played"):
            check_outputs(path)
