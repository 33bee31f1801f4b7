"""Boards as programs print them: with labels, marks and menus, as arrays, and in tables."""

import itertools
from pathlib import Path

import numpy as np
import pytest

from tests.boards import SAMPLE
from tilewright import InputError
from tilewright.twenty48 import Board
from tilewright.twenty48.notation import BoardFormat, Size, read_boards

GRID = "2 2 0 0\n4 0 0 0\n16 2 2 0\n2 8 16 2\n"
FLAT = "2,2,0,0,4,0,0,0,16,2,2,0,2,8,16,2"
EXPONENTS = np.reshape(SAMPLE.exponents, (4, 4))
NAMES = ",".join(f"c{n}" for n in range(16))
NUMBERS = ",".join(map(str, range(16)))
LABELS = ["Board: {}", "board={}", "Row 1: {}", "Move 12: {}", "[INFO] {}", "my board {}", "> {}"]
REMARKS = ["{} <- new", "{} (top row)", "{} # note", "{} // note", "{} score 108"]
UNCLEAR = ["step 3 {}", "Score: 108 {}", "Board,{}", "{} w/ a 2", "{}; then left", "{} | Best: 16"]
SQUARES, OBLONGS = [(4, 4), (3, 3)], [(4, 3), (3, 4), (4, 5), (2, 4)]


def read(text, **options):
    return list(read_boards(text.splitlines(), BoardFormat(**options)))


def with_one_row_as(template, at, lines):
    return "\n".join(template.format(line) if n == at else line for n, line in enumerate(lines))


def untidy_boards(template, width, height):
    """Yields a board, the number of its untidy line and its text, for each row and separator."""
    rows = np.resize([2, 0, 16, 4, 128, 0, 8], (height, width)).tolist()
    for at, separator in itertools.product(range(height), " ,\t|"):
        lines = [separator.join(map(str, row)) for row in rows]
        assert read("\n".join(lines)) == [Board.from_rows(rows)]
        yield Board.from_rows(rows), at + 1, with_one_row_as(template, at, lines)


def is_refusal(found, start):
    is_explained = any(str(each).startswith(start) for each in found)
    return is_explained and all(isinstance(each, InputError) for each in found)


@pytest.mark.parametrize("template", LABELS + REMARKS)
@pytest.mark.parametrize("size", SQUARES)
def test_a_row_with_a_label_or_a_remark_is_read_if_it_completes_a_square(template, size):
    for board, _, text in untidy_boards(template, *size):
        assert read(text) == [board]


@pytest.mark.parametrize("template", [each for each in LABELS + REMARKS if "#" not in each])
@pytest.mark.parametrize("size", OBLONGS)
def test_such_a_row_of_an_oblong_board_is_refused_until_the_size_is_given(template, size):
    for board, line, text in untidy_boards(template, *size):
        assert is_refusal(read(text), f"line {line}: ")
        assert read(text, size=Size(*size)) == [board]


@pytest.mark.parametrize("size", OBLONGS)
def test_a_row_with_a_comment_is_read_on_any_board(size):
    for board, _, text in untidy_boards("{} # note", *size):
        assert read(text) == [board]


@pytest.mark.parametrize("template", UNCLEAR)
@pytest.mark.parametrize("size", SQUARES + OBLONGS)
def test_an_unclear_row_is_read_or_refused_and_never_dropped(template, size):
    for board, _, text in untidy_boards(template, *size):
        assert (found := read(text)) == [board] or is_refusal(found, "line ")


@pytest.mark.parametrize("first", ["Board: 2 2 0 0", "Board: 2 3 5 7", "# 2 2 0 0"])
def test_a_line_that_may_be_a_row_is_named(first):
    (error,) = read(f"{first}\n4 0 0 0\n2 8 16 2")
    assert str(error).startswith(f"line 1: '{first}' may be a row")


def test_the_size_settles_whether_a_line_is_a_row():
    text = f"Next: 2 2 4 2\n{GRID}"
    assert read(text, size=Size(4, 4)) == [SAMPLE]
    assert read(text, size=Size(4, 5))[0].rows == [[2, 2, 4, 2], *SAMPLE.rows]


def test_a_log_that_labels_each_board():
    assert read(f"Board: {GRID}" * 20) == read(f"Board: {FLAT}\n" * 20) == [SAMPLE] * 20


@pytest.mark.parametrize(
    "title",
    [
        "2048 - my own game",
        "Score: 16 (+8)",
        "Score: 128  Best: 2048",
        "Saved at 12:02:04",
        "# 2 4",
    ],
)
def test_a_title_with_numbers_is_no_row_of_an_oblong_board(title):
    assert [board.rows for board in read(f"{title}\n2 0 0 4\n0 8 0 0\n{title}")] == [
        [[2, 0, 0, 4], [0, 8, 0, 0]]
    ]


@pytest.mark.parametrize(
    "text",
    [
        *(GRID.replace("4", mark) for mark in ("> 4 <", "[4]", "(4)", "*4*", "\x1b[31m4\x1b[0m")),
        "|  2 |  2 |    |    |\n|> 4 <|   |    |    |\n| 16 |  2 |  2 |    |\n|2|8|16|2|",
        "___2 ___2 ____ ____\n___4 ____ ____ ____\n__16 ___2 ___2 ____\n___2 ___8 __16 ___2",
        " ___________\n|_2|_2|__|__|\n|_4|__|__|__|\n|16|_2|_2|__|\n|_2|_8|16|_2|",
        *(repr(np.array(SAMPLE.rows, kind)) for kind in ("int32", "float32", "object")),
        repr(np.array(SAMPLE.rows, "uint16").ravel()),
        repr([list(row) for row in np.array(SAMPLE.rows)]),
        f"Out[3]: {np.array(SAMPLE.rows, 'int32')!r}",
        f"np.array({SAMPLE.rows}, dtype=np.int32)",
        "tensor([[ 2.,  2.,  0.,  0.],\n        [ 4.,  0.,  0.,  0.],\n"
        "        [16.,  2.,  2.,  0.],\n        [ 2.,  8., 16.,  2.]], device='cuda:0',\n"
        "       dtype=torch.float16, grad_fn=<AddBackward0>)",
    ],
)
def test_marks_padding_and_arrays(text):
    assert read(text) == [SAMPLE]


def test_an_empty_row_of_padding_is_a_row():
    assert read("|__|__|__|\n|_2|__|16|")[0].rows == [[0, 0, 0], [2, 0, 16]]


@pytest.mark.parametrize("board", [GRID, f"{SAMPLE.rows}\n"])
@pytest.mark.parametrize(
    "menu",
    [
        "Pick one:\n\t[1] Left\n\t[2] Right\n\t[3] Up\n\t[4] Down\n",
        "1. Left\n2. Right\n3. Up\n4. Down\nChoice: 2\n",
        "1) Left  2) Right  3) Up  4) Down\n> 2\n",
        "2 = down, 4 = left, 6 = right, 8 = up\nYour move?\n4\n",
        "1. W\n2. A\n3. S\n4. D\n",
    ],
)
def test_boards_among_menus(board, menu):
    assert read((board + menu) * 3) == read((menu + board) * 3) == [SAMPLE] * 3


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("header", "row"),
    [
        (f"{NAMES},move", f"{FLAT},3"),
        (f",{NAMES}", f"0,{FLAT}"),
        (f",{NUMBERS}", f"0,{FLAT}"),
        (f"id,{NAMES},score,move", f"7,{FLAT},108,left"),
        ("game," + ",".join(f"r{n // 4}c{n % 4}" for n in range(16)), f"2,{FLAT}"),
        ("score,board", f'108,"{SAMPLE.rows}"'.replace(", ", " ")),
    ],
)
def test_a_header_shows_which_columns_are_cells(header, row, separator):
    assert read(f"{header}\n{row}\n{row}".replace(",", separator)) == [SAMPLE] * 2


def test_numbered_columns_are_taken_in_the_order_of_their_numbers():
    cells = sorted(zip(NAMES.split(","), FLAT.split(","), strict=True))
    assert read("\n".join(map(",".join, zip(*cells, strict=True)))) == [SAMPLE]


@pytest.mark.parametrize(
    "text", [f"0,{FLAT}", f"{FLAT},left", f"{NAMES},{NAMES.replace('c', 'next')}\n{FLAT},{FLAT}"]
)
def test_other_columns_are_not_guessed_at(text):
    (error,) = read(text)
    assert "--columns" in str(error)


@pytest.mark.parametrize("columns", ["2-17", "c0-c15", "C0,3-16,c15"])
def test_columns_by_number_or_by_name(columns):
    assert read(f"id,{NAMES},move\n0,{FLAT},3\n1,{FLAT},up", columns=columns) == [SAMPLE] * 2


@pytest.mark.parametrize("field", ["n/a", "#DIV/0!", "about 2", "2 2"])
@pytest.mark.parametrize("columns", [None, "2-17"])
def test_a_bad_cell_of_a_table_is_named_whole(field, columns):
    error, board = read(f"id,{NAMES}\n0,{field}{FLAT[1:]}\n1,{FLAT}", columns=columns)
    assert (str(error), board) == (f"line 2: column 2: '{field}' is not a tile", SAMPLE)


def test_columns_that_are_not_there():
    assert "no column 18" in str(*read(f"0,{FLAT}", columns="3-18"))
    for columns, message in (("board", "no header has"), ("0-15", "numbers from 1")):
        with pytest.raises(InputError, match=message):
            read(FLAT, columns=columns)


@pytest.mark.parametrize(
    "text",
    [
        str(EXPONENTS),
        repr(EXPONENTS.astype("uint8")),
        f"{NUMBERS}\n" + ",".join(map(str, SAMPLE.exponents)),
        "   0  1  2  3\n0  1  1  0  0\n1  2  0  0  0\n2  4  1  1  0\n3  1  3  4  1",
        # These say for themselves what their numbers are.
        "1100200041101341",
        (Path(__file__).parents[1] / "samples" / "browser-state.json").read_text(),
    ],
    ids=range(6),
)
def test_exponents(text):
    assert read(text, exponents=True) == [SAMPLE]


def test_exponents_that_count_up_are_cells():
    (board,) = read("1 2 3 4\n2 0 0 0\n3 0 0 0\n4 0 0 0", exponents=True)
    assert board.rows == [[2, 4, 8, 16], [4, 0, 0, 0], [8, 0, 0, 0], [16, 0, 0, 0]]


def test_exponents_are_offered_and_never_assumed():
    assert "--exponents" in str(*read(str(EXPONENTS)))
    assert "128 is not an exponent" in str(*read("2 128/0 0", exponents=True))
