import random
import urllib.parse

import py_fumen_py
import pytest

from tests.blocks.staging import MODERN, mixed_game
from tilewright import InputError
from tilewright.blocks import Piece
from tilewright.blocks.fumen import fumen_of_game, fumen_of_start, read_fumen, start_of
from tilewright.blocks.notation import read_start, with_pieces
from tilewright.blocks.start import Start
from tilewright.blocks.timeline import Timeline

WELL = "v115@bhI8KeAgWCAouBAA"
SLOT = Start(("GG.GGGGGGG", "G...GGGGGG"))


def test_fumens_that_the_editor_writes():
    assert read_fumen("v115@vhAAgH") == (Start(), "")
    assert read_fumen("v115@vhAVQJ")[0] == Start(queue=(Piece.T,))
    assert read_fumen(WELL) == (Start(("GGGGGGGGG.",)), "hi")
    assert fumen_of_start(Start()) == "v115@vhAAgH"


def test_later_pages_as_knewjades_tetris_fumen_reads_them():
    quiz = "v115@vhCVQYYAFLDmClcJSAVjrSAVG88AYe88A5tKWC3sBA?AA"
    assert [read_fumen(quiz, page)[0].held for page in (1, 2, 3)] == [Piece.S, Piece.S, Piece.I]
    risen_and_mirrored = "v115@bhilGeD8AeE8AIcSAlvs2AjxDfETIPSBl/nzB10AAA?vhAAAA"
    assert read_fumen(risen_and_mirrored, 2) == (Start(("GGGGG.GGGG", ".......LLL")), "テト譜")


@pytest.mark.parametrize(
    "text",
    [
        f"https://fumen.example/?{WELL}#english.js",
        urllib.parse.quote(WELL),
        f"try <{WELL}>, it is good",
        f"{WELL[:12]}\r\n{WELL[12:]}\r\n",
        WELL.replace("v", "m", 1),
    ],
)
def test_a_fumen_as_it_is_pasted(text):
    assert read_start(text, 10) == read_fumen(WELL)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WELL[:-3], "cut short or damaged"),
        ("v115@", "cut short"),
        ("v095@vhAAgH", "version 115 or 110"),
        (f"{WELL} {WELL}", "more than one"),
        ("v115@" + "A" * 50_001, "limit of 50,000"),
    ],
    ids=range(5),
)
def test_a_bad_fumen_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_start(text, 10)


def test_any_damage_gives_a_position_or_a_clear_error():
    chance, whole = random.Random(0), fumen_of_game(Timeline(mixed_game(MODERN, 1, 6)))
    refused = 0
    for _ in range(400):
        letters = [*whole[: chance.randint(6, len(whole) + 20)]]
        for _ in range(chance.randrange(3)):
            letters[chance.randrange(5, len(letters))] = chance.choice("AQgvw/+9")
        try:
            read_fumen("".join(letters))
        except InputError:
            refused += 1
    assert 100 < refused < 400


@pytest.mark.parametrize("seed", [1, 3])
def test_a_game_goes_out_and_comes_back(seed):
    timeline = Timeline(mixed_game(MODERN, seed, 25))
    text = fumen_of_game(timeline)
    pages = py_fumen_py.decode(text)
    for pieces in range(len(timeline)):
        start = start_of(timeline.at(pieces))
        assert read_fumen(fumen_of_start(start)) == (start, "")
        assert read_fumen(text, pieces + 1)[0].rows == start.rows
        placed = timeline.at(pieces + 1).last_lock.placement
        assert {*map(tuple, pages[pieces].operation.shape())} == {*placed.cells}


@pytest.mark.parametrize(
    "text",
    [
        "X...XXXXXX / XX.XXXXXXX",
        "x___xxxxxx\r\nxx_xxxxxxx\r\n\r\n",
        "#...###### ##.#######",
        "1,0,0,0,1,1,1,1,1,1\n1, 1, 0, 1, 1, 1, 1, 1, 1, 1",
        "```\n 2 |G   GGGGGG|\n 1 |GG GGGGGGG|\n   +----------+\n```",
    ],
)
def test_rows_as_people_type_them(text):
    assert read_start(text, 10) == (SLOT, "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("X...XXXXXX / XX.XXXXXX", "row 2, .* 10 cells, not 9"),
        ("X...XXXXXQ", "'Q' is not a cell"),
        ("XXXXXXXXXX", "is full"),
    ],
)
def test_a_bad_row_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_start(text, 10)


def test_the_queue_and_the_hold():
    assert with_pieces(SLOT, "t, i o", "s") == Start(
        SLOT.rows, (Piece.T, Piece.I, Piece.O), Piece.S
    )
    for queue, hold, cause in ("TX", None, "letters of IJLOSTZ"), (None, "TI", "one piece"):
        with pytest.raises(InputError, match=cause):
            with_pieces(SLOT, queue, hold)
