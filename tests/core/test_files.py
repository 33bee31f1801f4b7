import os
import platform
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path

import pytest

from tilewright import InputError
from tilewright.core.files import JsonFormat, set_aside, write_atomically


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "file"
    path.write_text("old")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(path, b"new")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("file", "old")]


SLOW_WRITER = """
import pathlib, sys
from tilewright.core.files import replacing
with replacing(pathlib.Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""


def test_a_draft_is_cleared_once_its_writer_is_dead(tmp_path, monkeypatch):
    def names_after_a_write():
        write_atomically(tmp_path / "[new]", b"")
        return {each.name for each in tmp_path.iterdir()} - {"[new]"}

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SLOW_WRITER, tmp_path / "a"], **pipes) as writer:
        writer.stdout.readline()
        (draft,) = names_after_a_write()
        writer.kill()
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(platform, "node", lambda: "another machine with this folder")
        assert names_after_a_write() == {draft}
    not_ours = f".[new].{writer.pid}.tmp"
    (tmp_path / not_ours).touch()
    assert names_after_a_write() == {not_ours}


@pytest.mark.parametrize(("refusals", "content"), [(3, b"new"), (10**6, b"old")])
def test_on_windows_a_write_waits_a_while_for_a_reader(tmp_path, monkeypatch, refusals, content):
    (path := tmp_path / "file").write_bytes(b"old")
    in_use, replace, pauses = PermissionError(13, "Access is denied"), Path.replace, []
    in_use.winerror = 5

    def refuse_at_first(draft, target):
        if len(pauses) < refusals:
            raise in_use
        replace(draft, target)

    monkeypatch.setattr(Path, "replace", refuse_at_first)
    monkeypatch.setattr(time, "sleep", pauses.append)
    monkeypatch.setattr(time, "monotonic", lambda: sum(pauses))
    with pytest.raises(InputError, match="denied") if content == b"old" else nullcontext():
        write_atomically(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [content]


def test_files_set_aside_in_the_same_second_all_survive(tmp_path):
    for content in "abc":
        (tmp_path / "save.json").write_text(content)
        set_aside(tmp_path / "save.json")
    assert sorted(each.read_text() for each in tmp_path.iterdir()) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", "not a kind file"),
        ('{"format": "kind"}', "no valid version"),
        ('{"format": "kind", "version": 2}', "needs a newer Tilewright"),
        (" " * (2**20 + 1), "larger than the limit of 1 MB"),
    ],
    ids=range(6),
)
def test_a_bad_document_is_named(tmp_path, content, message):
    (tmp_path / "file").write_text(content)
    with (
        pytest.raises(InputError, match=message),
        JsonFormat("kind", 1, 2**20).open(tmp_path / "file"),
    ):
        pass
