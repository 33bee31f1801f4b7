import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.boards import MIDDLE, SAMPLE, any_rules, random_game
from tilewright import InputError
from tilewright.render.text import board_text
from tilewright.twenty48 import Board
from tilewright.twenty48.notation import BoardFormat, Size, read_boards

FLAT = "2,2,0,0,4,0,0,0,16,2,2,0,2,8,16,2"
GRID = "2 2 0 0\n4 0 0 0\n16 2 2 0\n2 8 16 2\n"


def read(text, size=None):
    return list(read_boards(text.splitlines(), BoardFormat(size=size)))


@pytest.mark.parametrize(
    "text",
    [
        GRID,
        GRID.replace("\n", "/"),
        GRID.replace("\n", "; "),
        GRID.replace("\n", "\n\n"),
        GRID.replace(" ", "\t"),
        GRID.replace(" ", ";"),
        GRID.replace(" ", ", "),
        GRID.replace(" ", "\N{NO-BREAK SPACE}"),
        GRID.replace(" ", ",").replace("\n", ",\n"),
        GRID.replace(" ", ",").replace("0", ""),
        GRID.replace(" ", "\t").replace("0", ""),
        ",,,,\n" + "".join(f",{row}\n" for row in GRID.replace(" ", ",").split()) + ",,,,",
        *(GRID.replace("0", mark) for mark in (".", "-", "_", "x", "__", "--")),
        f"My game of 2048\nScore: 108\n{GRID}# saved on Monday",
        "+--+--+--+--+\n|2|2| | |\n|4| | | |\n+--+--+\n|16|2|2| |\n|2|8|16|2|\n+--+--+",
        "┌──┬──┐\n│2│2│.│.│\n│4│.│.│.│\n│16│2│2│.│\n│2│8│16│2│\n└──┴──┘",
        f"```text\n{GRID}```",
        FLAT,
        FLAT.replace("16", "1.6E+01"),
        FLAT + ",",
        FLAT.replace(",", " "),
        FLAT.replace(",", ";"),
        FLAT.replace("0", ""),
        FLAT.replace(",", ".0,"),
        f"[{FLAT}]",
        ",".join(f'"{cell}"' for cell in FLAT.split(",")),
        ",".join(f"c{n}" for n in range(16)) + "\n" + FLAT,
        ",".join(map(str, range(16))) + "\n" + FLAT,
        str(SAMPLE.rows),
        f'"{SAMPLE.rows}"',
        f"board = {SAMPLE.rows}",
        str(tuple(map(tuple, SAMPLE.rows))),
        str(np.array(SAMPLE.rows)),
        "\n".join(map(str, SAMPLE.rows)),
        json.dumps(SAMPLE.rows, indent=2),
        json.dumps(SAMPLE.rows).replace("0", "null"),
        json.dumps({"seed": 1, "board": SAMPLE.rows}),
        json.dumps({"board": SAMPLE.rows}, indent=1),
    ],
)
def test_every_form_of_the_sample(text):
    assert read(text) == [SAMPLE]


def test_thousands_separators_and_huge_tiles():
    rows = [[1024, 2], [131072, 2**100]]
    assert read(f"1,024 2/131,072 {2**100}") == [Board.from_rows(rows)]
    assert read("2,128,16,256,2,512,0,0,0")[0].rows == [[2, 128, 16], [256, 2, 512], [0, 0, 0]]


def test_a_spreadsheets_empty_rows_can_be_part_of_the_board():
    assert read(",,\n,2,\n,,")[0].rows == [[0, 0, 0], [0, 2, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    "text",
    ["x x x\n. . .\n4 . 2", "__ __ __\n__ __ __\n4 __ 2", "0,0,/,,/4,,2", "0,0,\n,,\n4,,2"],
)
def test_an_empty_row_is_never_dropped(text):
    assert read(text)[0].rows == [[0, 0, 0], [0, 0, 0], [4, 0, 2]]


def test_a_mistyped_first_row_is_not_taken_for_a_title():
    (error,) = read("o o o 2\n2 4 8 16\n4 8 16 32\n2 2 4 4")
    assert "row 1, column 1: 'o'" in str(error)


def test_grids_in_a_spreadsheet_with_blank_rows_between():
    assert read(",,,\n".join([GRID.replace(" ", ",")] * 2)) == [SAMPLE, SAMPLE]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_many_boards(between):
    forms = [FLAT, str(MIDDLE.rows), GRID.replace("\n", "/"), GRID, board_text(MIDDLE)]
    assert read(between.join(forms)) == [SAMPLE, MIDDLE, SAMPLE, SAMPLE, MIDDLE]


@pytest.mark.parametrize(
    "boards",
    [
        [SAMPLE.rows, MIDDLE.rows],
        [{"board": SAMPLE.rows}, {"board": MIDDLE.rows}],
        [np.ravel(board.rows).tolist() for board in (SAMPLE, MIDDLE)],
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_a_list_of_boards_is_not_taken_for_one_tall_board(boards, indent):
    assert read(json.dumps(boards, indent=indent)) == [SAMPLE, MIDDLE]
    assert read("[\n" + ",\n".join(map(json.dumps, boards)) + "\n]") == [SAMPLE, MIDDLE]


def test_size_settles_what_the_text_leaves_open():
    assert read("2 4 8 16 0 0", Size(3, 2))[0].rows == [[2, 4, 8], [16, 0, 0]]
    assert read("2,4,0,0\n2,4,0,0", Size(2, 2)) == [Board.from_rows([[2, 4], [0, 0]])] * 2
    assert read(GRID * 3, Size(4, 4)) == [SAMPLE] * 3
    assert "is 4x4, not 3x3" in str(read(str(SAMPLE.rows), Size(3, 3))[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 2/2 3", "row 2, column 2: 3 is not a tile"),
        ("2 2 2/2 2/2 2 2", "row 2, column 3"),
        (FLAT.replace("8", "B"), "row 4, column 2: 'B' is not a whole number"),
        ("2 -2/2 2", "row 1, column 2"),
        (FLAT[2:], "15 cells cannot make a board"),
        (FLAT + ",2", "17 cells cannot make a board"),
        ("2 2 0 0", "4 cells cannot make a board"),
        ("[[2,2],[2,2]", "brackets do not match"),
        ("[[2,2],4,[2,2]]", "outside the rows' brackets"),
        ('{"score": 1}', 'needs a "board"'),
        ("2 2/2 " + "2" * 2000, "at most 1,000 digits"),
        ("#REF!" + FLAT[1:], "row 1, column 1: '#REF!'"),
        ("2 2.5/2 2", "row 1, column 2"),
        ("- -/- -", "no tiles"),
        ("oops", "cannot make a board"),
    ],
    ids=range(15),
)
def test_a_bad_board_is_named_and_hides_no_other(text, message):
    first, error, last = read(f"{FLAT}\n{text}\n{MIDDLE.rows}")
    assert (first, last) == (SAMPLE, MIDDLE)
    assert str(error).startswith("line 2: ")
    assert message in str(error)


@given(any_rules, st.integers(0, 99))
def test_our_own_output_reads_back(rules, seed):
    board = random_game(rules, seed, 20).board
    assert read(board_text(board)) == read(json.dumps(board.rows)) == [board]


@settings(max_examples=400)
@given(st.text('0248 ,;/|\t\n[](){}".-_x\u00b2', max_size=60))
def test_any_text_gives_boards_or_input_errors(text):
    assert all(isinstance(found, Board | InputError) for found in read(text))
