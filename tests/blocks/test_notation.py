import pytest

from tilewright import InputError
from tilewright.blocks.diagram import Diagram
from tilewright.blocks.notation import read_diagram
from tilewright.blocks.start import Start

SLOT = Start(("GG.GGGGGGG", "G...GGGGGG"))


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
    assert read_diagram(text, 10) == Diagram(SLOT)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("X...XXXXXX / XX.XXXXXX", "row 2, .* 10 cells, not 9"),
        ("X...XXXXXQ", "'Q' is not a cell"),
    ],
)
def test_a_bad_row_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_diagram(text, 10)


def test_full_rows_are_cleared():
    typed = "XXXXXXXXXX / X...XXXXXX / IIIIOOJJJL / XX.XXXXXXX"
    assert read_diagram(typed, 10) == Diagram(SLOT, cleared=2)


def test_an_escape_that_only_looks_like_the_start_of_a_fumen_is_an_input_error():
    with pytest.raises(InputError, match="is not a cell"):
        read_diagram("%2D115@vhAAgH", 10)
