"""Building, resuming, checking and removing the files of tables."""

import copy
import pickle
import random
import shutil
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tilewright import InputError
from tilewright.core.errors import FailedCheckError
from tilewright.twenty48 import Board, Move, Rules
from tilewright.twenty48.endgame import table_file
from tilewright.twenty48.endgame.estimate import Estimate, require_room
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.work_files import unfinished_files
from tilewright.twenty48.tables import (
    Table,
    build_table,
    distil_table,
    list_tables,
    open_table,
    remove_table,
    verify_table,
)

SAMPLES = Path(__file__).parents[2] / "samples"
NARROW = Rules(width=3, height=2)


def own_tables():
    return {each.name: each.fault for each in list_tables() if "shipped:" not in each.name}


def stop_after(layers):
    steps = iter(range(layers))

    def on_progress(_share):
        if next(steps, None) is None:
            raise KeyboardInterrupt

    return on_progress


def test_the_file_is_the_same_for_any_number_of_cores(tmp_path):
    built = [
        build_table(formation="LLL./LLL.", goal=32, path=tmp_path / f"{jobs}", jobs=jobs)
        for jobs in (1, 3)
    ]
    assert max(map(built[0].boards_in, built[0].sums)) > 2**15
    assert built[0].path.read_bytes() == built[1].path.read_bytes()


@pytest.mark.parametrize("torn_bytes", [0, 1, 40])
def test_a_build_that_is_stopped_again_and_again_ends_as_one_that_never_was(tmp_path, torn_bytes):
    expected, stops = build_table(NARROW, path=tmp_path / "whole"), 0
    path = tmp_path / "work" / "stopped"
    path.parent.mkdir()
    while not path.exists():
        try:
            build_table(NARROW, path=path, on_progress=stop_after(25))
        except KeyboardInterrupt:
            stops += 1
            # A kill may come in the middle of a write.
            for unfinished in unfinished_files(path):
                with unfinished.open("ab") as file:
                    file.write(expected.path.read_bytes()[300 : 300 + torn_bytes])
    assert stops > 5
    table = Table(path)
    assert table.sums == expected.sums
    for tile_sum in table.sums:
        found, wanted = table.layer(tile_sum), expected.layer(tile_sum)
        assert np.array_equal(found.boards, wanted.boards)
        # It goes on from values that were rounded for the file.
        assert np.allclose(found.values, wanted.values, rtol=0, atol=1e-4)
    assert [each.name for each in path.parent.iterdir() if each.suffix != ".lock"] == ["stopped"]


def test_the_library_lists_opens_and_removes_finished_and_unfinished_tables():
    build_table(Rules(width=2, height=2))
    with pytest.raises(KeyboardInterrupt):
        build_table(NARROW, goal=64, on_progress=stop_after(3))
    faults = own_tables()
    assert (faults["2x2-score"], "unfinished" in faults["3x2-64"]) == (None, True)
    assert open_table("2x2-score").problem.rules.width == 2
    for name in faults:
        remove_table(name)
    assert own_tables() == {}
    with pytest.raises(InputError, match="there is no table"):
        open_table("2x2-score")


def test_what_is_not_ours_is_neither_removed_nor_replaced(tmp_path):
    notes, other = tmp_path / "notes.table", build_table(NARROW, path=tmp_path / "other")
    notes.write_text("my notes")
    for spoil in (
        lambda: remove_table(notes),
        lambda: remove_table("shipped:block-512"),
        lambda: build_table(NARROW, path=notes),
        lambda: build_table(NARROW, goal=32, path=other.path),
    ):
        with pytest.raises(InputError):
            spoil()
    assert notes.read_text() == "my notes"
    assert open_table(other.path).problem.goal is None


def test_a_table_is_not_distilled_onto_itself():
    table = build_table(formation="LLLL/LLLL/LL..", goal=16)
    with pytest.raises(InputError):
        distil_table(table, table.path)
    assert Table(table.path).header.is_complete


def test_any_cut_and_any_changed_byte_is_a_clear_error(tmp_path):
    content, chance = (SAMPLES / "table-2x2-score-v1.table").read_bytes(), random.Random(0)
    path = tmp_path / "spoilt.table"
    for place in chance.sample(range(len(content)), 120):
        changed = content[:place] + bytes([content[place] ^ 0xFF]) + content[place + 1 :]
        for spoilt in content[:place], changed:
            path.write_bytes(spoilt)
            with pytest.raises(InputError, match=r"damaged|not a Tilewright table"):
                verify_table(Table(path), boards=1)


def test_verify_finds_a_wrong_value_behind_sound_checksums(tmp_path, monkeypatch):
    """Rounding explains two steps of a stored value, and these are off by four."""
    codes_of = table_file.Header.codes_of
    with monkeypatch.context() as patch:
        patch.setattr(table_file.Header, "codes_of", lambda h, v: codes_of(h, v) + 4 * (v > 60))
        table = build_table(Rules(width=2, height=2), path=tmp_path / "wrong")
    with pytest.raises(FailedCheckError, match="where its successors give"):
        verify_table(table)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"rules": Rules(width=4, height=3)}, "GB|layer"),
        ({"rules": Rules(width=5, height=2)}, "at most 4x4"),
        ({"formation": "L...", "goal": 4096}, "GB|layer"),
        ({"formation": "block"}, "needs a goal"),
        ({"formation": "blok", "goal": 64}, "formation must be block, snake"),
        ({"formation": "LLL./LL..+LL..", "goal": 64}, "as many large tiles"),
        ({"formation": "block", "goal": 100}, "power of two"),
        ({"formation": "block", "goal": 64, "rules": Rules(spawn="closest")}, "random spawns"),
    ],
)
def test_what_cannot_be_built_is_refused_before_anything_is_written(request_, message):
    with pytest.raises(InputError, match=message):
        build_table(**request_)
    assert own_tables() == {}


@pytest.mark.parametrize(("written", "fits"), [(0, False), (3e9, False), (5e9, True)])
def test_a_build_needs_room_only_for_what_is_not_yet_written(tmp_path, monkeypatch, written, fits):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=6e9))
    expected = Estimate(boards=1, widest_layer=1, seconds=1, disk_bytes=10e9, memory_bytes=1)
    refusal = pytest.raises(InputError, match=r"needs 10\.0 GB of disk, and 6\.0 GB is free")
    with nullcontext() if fits else refusal:
        require_room(Problem.of(NARROW, None, None), expected, tmp_path, written)


def test_the_frozen_samples_open(tmp_path):
    scores = Table(shutil.copy(SAMPLES / "table-2x2-score-v1.table", tmp_path))
    assert scores.opening_value() == pytest.approx(66.9642, abs=1e-4)
    chances = Table(SAMPLES / "table-formation-v1.table")
    rows = [[2**14, 2**13, 4096, 2048], [128, 256, 512, 1024], [64, 32, 2, 0], [2, 4, 2, 2]]
    assert chances.analyse(Board.from_rows(rows))[Move.LEFT] == pytest.approx(0.8431, abs=1e-4)
    roaming = Table(SAMPLES / "table-roaming-v1.table")
    rows = 1 << np.array([[20, 19, 18, 17], [16, 15, 14, 13], [12, 11, 1, 21], [0, 22, 2, 1]])
    board = Board.from_rows((rows & ~1).tolist())
    assert roaming.analyse(board) == pytest.approx({Move.LEFT: 0.91}, abs=1e-4)
    for table in (
        scores,
        chances,
        roaming,
        copy.deepcopy(chances),
        pickle.loads(pickle.dumps(scores)),
    ):
        assert verify_table(table).boards == table.boards
