"""Whatever has happened to a table or to its work files, its values are right or it is refused."""

import contextlib
import functools
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.twenty48.endgame.plain import PerfectPlay
from tests.twenty48.endgame.test_table_files import NARROW, own_tables, stop_after
from tilewright import InputError
from tilewright.twenty48 import Board, Rules
from tilewright.twenty48.coach.lookup import chances_on
from tilewright.twenty48.endgame import small_boards
from tilewright.twenty48.endgame.table_file import ending_content
from tilewright.twenty48.endgame.work_files import unfinished_files
from tilewright.twenty48.tables import Table, build_table, distil_table, open_table, verify_table

FORMATION = "LLLL/LLLL/LL.."


def stopped(build, path, steps):
    with pytest.raises(KeyboardInterrupt):
        build(path=path, on_progress=stop_after(steps))
    return unfinished_files(path)


def assert_same_values(table, expected):
    assert table.sums == expected.sums
    for tile_sum in table.sums:
        found, wanted = table.layer(tile_sum), expected.layer(tile_sum)
        assert np.array_equal(found.boards, wanted.boards)
        assert np.allclose(found.values, wanted.values, rtol=0, atol=1e-4)


def spoil(path, chance):
    """Does to a file what a power cut, a partial copy or a bad disk might."""
    content = path.read_bytes()
    start = chance.randrange(len(content))
    end = chance.randrange(start, len(content)) + 1
    before, after = content[:start], content[end:]
    flipped = bytes([content[start] ^ 1 << chance.randrange(8)])
    spoilt = [
        before,
        content[: -chance.randint(1, 20)],
        before + bytes(end - start) + after,
        before + flipped + content[start + 1 :],
        before + after,
    ]
    if chance.random() < 0.1:
        path.unlink()
    else:
        path.write_bytes(chance.choice(spoilt))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["board", "formation", "then"])
def test_a_build_goes_on_from_damaged_work_to_the_right_values(tmp_path, kind):
    sequel = build_table(formation="LLLL/LLLL/LLL.", goal=16, path=tmp_path / "sequel")
    build = {
        "board": functools.partial(build_table, NARROW, goal=32),
        "formation": functools.partial(build_table, formation=FORMATION, goal=16),
        "then": functools.partial(
            build_table, formation="LLLL/LLLL/LLG.", goal=16, then=sequel.path
        ),
    }[kind]
    steps, chance = [], random.Random(kind)
    expected = build(path=tmp_path / "whole", on_progress=steps.append)
    for trial in range(15):
        files = stopped(build, path := tmp_path / str(trial), chance.randrange(len(steps)))
        for file in chance.sample(files, chance.randint(1, 2)):
            spoil(file, chance)
        assert_same_values(build(path=path), expected)


def test_work_with_a_gap_inside_or_in_the_wrong_file_is_done_again(tmp_path):
    build = functools.partial(build_table, NARROW, goal=32)
    expected = build(path=tmp_path / "whole")
    steps = 2 * len(expected.sums) - 6

    _, valued = stopped(build, path := tmp_path / "gap", steps)
    middle, content = expected.stored(30), valued.read_bytes()
    valued.write_bytes(content[: middle.entry.offset] + content[middle.end :])
    assert_same_values(build(path=path), expected)

    for name, order in ("forward", list), ("backward", reversed):
        shutil.copy(*order(stopped(build, path := tmp_path / name, steps)))
        assert_same_values(build(path=path), expected)


def test_a_finished_table_without_any_one_of_its_layers_is_refused(tmp_path):
    whole = build_table(Rules(width=2, height=2), path=tmp_path / "whole")
    entries = [whole.stored(each).entry for each in whole.sums]
    layers = whole.path.read_bytes()[: whole.stored(whole.sums[0]).end]
    for lost in entries:
        ending = ending_content([each for each in entries if each != lost], len(layers))
        (path := tmp_path / "gap").write_bytes(layers + ending)
        with pytest.raises(InputError, match=f"lacks the boards of sum {lost.tile_sum},"):
            Table(path)


@pytest.mark.parametrize("lost", [(18,), (18, 20)])
def test_a_table_that_was_distilled_from_one_with_a_gap_is_refused(tmp_path, lost):
    distilled = distil_table(build_table(formation=FORMATION, goal=16), tmp_path / "distilled")
    entries = [distilled.stored(each).entry for each in distilled.sums if each not in lost]
    layers = distilled.path.read_bytes()[: distilled.stored(distilled.sums[-1]).end]
    distilled.path.write_bytes(layers + ending_content(entries, len(layers)))
    with pytest.raises(InputError, match="lacks the boards of sum 18,"):
        Table(distilled.path)


def assert_part_of(whole, part):
    for tile_sum in part.sums:
        boards, values = part.layer(tile_sum)
        assert values == pytest.approx(whole.values_of(tile_sum, boards), abs=1e-4)
    verify_table(part, boards=50)


@pytest.mark.parametrize(
    ("formation", "goal"), [("LLLL/LLLL/LLLL/LL..", 16), ("LLLL/LLLL/LLLL", 32), (FORMATION, 128)]
)
def test_distilling_passes_over_a_sum_that_cannot_occur(tmp_path, formation, goal):
    whole = build_table(formation=formation, goal=goal)
    assert max(np.diff(whole.sums)) == 4
    for rarest in 1, 1e-3, 1e-7, 1e-30:
        assert_part_of(whole, part := distil_table(whole, tmp_path / "part", rarest=rarest))
    assert part.sums == whole.sums


def test_a_stored_table_opens_without_the_layers_that_were_misfiled():
    part = Table(Path(__file__).parents[2] / "samples" / "table-misfiled-v1.table")
    assert part.sums == list(range(0, 30, 2))
    assert_part_of(build_table(formation="LLLL/LLLL/LLLL", goal=32), part)


@pytest.mark.parametrize("left", [0, 1])
def test_either_work_file_of_another_table_is_kept(home, left):
    (home / "tables").mkdir(parents=True)
    path = home / "tables" / "mine.table"
    files = stopped(functools.partial(build_table, NARROW, goal=32), path, 40)
    files[1 - left].unlink()
    content = files[left].read_bytes()
    with pytest.raises(InputError, match="unfinished table of the chance of 32"):
        build_table(NARROW, goal=64, path=path)
    with pytest.raises(InputError, match="unfinished table of the chance of 32"):
        distil_table(build_table(formation=FORMATION, goal=16, path=home / "whole"), path)
    assert (files[left].read_bytes(), "unfinished" in own_tables()["mine"]) == (content, True)


def test_distilling_replaces_only_a_distilled_copy_of_the_same_table(tmp_path):
    table, other = (build_table(formation=FORMATION, goal=goal) for goal in (16, 8))
    (notes := tmp_path / "notes").write_text("my notes", "utf-8")
    copy, distilled = shutil.copy(table.path, tmp_path / "copy"), tmp_path / "distilled"
    for path in other.path, copy, distil_table(other, distilled).path, notes:
        content = path.read_bytes()
        with pytest.raises(InputError, match=r"holds another table|not a Tilewright table"):
            distil_table(table, path)
        assert path.read_bytes() == content
    assert Table(distilled).boards > distil_table(other, distilled, rarest=0.01).boards


def test_a_table_in_the_library_is_not_trusted_by_its_name(home):
    (home / "tables").mkdir(parents=True)
    misnamed = build_table(NARROW, goal=8, path=home / "tables" / "3x2-16.table").path
    rows = (2, 4, 0), (0, 0, 2)
    with contextlib.ExitStack() as stack:
        stack.callback(small_boards._opened.cache_clear)
        small_boards._opened.cache_clear()
        with pytest.raises(InputError, match="holds another table, of the chance of 8"):
            chances_on(Board.from_rows(rows), NARROW, 16)
        misnamed.unlink()
        found = chances_on(Board.from_rows(rows), NARROW, 16)
    assert found.by_move == pytest.approx(PerfectPlay(NARROW, 16).moves(rows), abs=1e-6)


def test_every_command_refuses_a_table_under_the_name_of_another(home, tmp_path):
    small, formation = build_table(NARROW, goal=8), build_table(formation=FORMATION, goal=8)
    wrong = ["3x2-16", "3x2-score", "3x3-8", "3x2-step-8"]
    names = {small: wrong, formation: ["3x2-32", formation.path.stem.removesuffix("8") + "16"]}
    for table, each in ((owner, name) for owner in names for name in names[owner]):
        path = shutil.copy(table.path, home / "tables" / f"{each}.table")
        assert "holds another table" in own_tables()[each]
        for name in each, path:
            with pytest.raises(InputError, match="holds another table"):
                open_table(name)
        assert open_table(shutil.move(path, tmp_path)).problem == table.problem
    for free in "mine-16", "3x2-2027", "block-16":
        shutil.copy(formation.path, home / "tables" / f"{free}.table")
        assert open_table(free).problem == formation.problem
