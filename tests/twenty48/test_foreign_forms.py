"""Digits, bitboards, the browser's state and the replays of 2048verse."""

import json
import random
import string
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.boards import SAMPLE, random_game
from tilewright import InputError
from tilewright.core.text import decode
from tilewright.twenty48 import Board, Rules
from tilewright.twenty48.notation import BoardFormat, Size, read_boards
from tilewright.twenty48.notation.replays import read_replays
from tilewright.twenty48.transcript import MOST_MOVES, Transcript

SAMPLES = Path(__file__).parents[1] / "samples"
STATE, NEW, OLD = (
    (SAMPLES / name).read_text("utf-8")
    for name in ("browser-state.json", "replay-new.txt", "replay-old.txt")
)
DIGITS, BITS = "1100200041101341", "1431011400020011"
OLD_LETTERS = bytes([*range(32, 127), *range(128, 161)]).decode("cp850")
NEW_LETTERS = string.digits + string.ascii_letters + bytes(range(192, 256)).decode("latin-1") + "¤¾"


def read(text, **options):
    return list(read_boards(text.splitlines(), BoardFormat(**options)))


def events_of(game):
    cells = [(r, c, t) for r, row in enumerate(game.start.rows) for c, t in enumerate(row) if t]
    return [*((0, cell) for cell in cells), *zip(game.moves, game.spawns, strict=True)]


def as_old(game, header="replay_"):
    codes = (32 * move + 16 * (t == 4) + 4 * x + y for move, (y, x, t) in events_of(game))
    return header + "".join(OLD_LETTERS[code] for code in codes)


def as_new(game, chance, digits="1"):
    text = f"{game.rules.height}x{game.rules.width}-{digits}_"
    for move, (y, x, tile) in events_of(game):
        code = (
            (0, 3, 1, 2)[move] | (tile == 4) << 2 | x << 4 | y << 7 | chance.getrandbits(11) << 10
        )
        text += "".join(NEW_LETTERS[code >> shift & 127] for shift in (14, 7, 0))
    return text


@pytest.mark.parametrize(
    "text",
    [
        DIGITS,
        f' "{DIGITS}", ',
        f"https://2048verse.com/p/{DIGITS}",
        f"2048VERSE.com/p/{DIGITS}/?from=share",
        f"id,board,score\n7,{DIGITS},108",
        f"position\n{DIGITS}",
        f'{{"board": "{DIGITS}"}}',
        f'["{DIGITS}"]',
        f"0x{BITS}",
        f"0X{BITS}ULL",
        f"[{BITS}]",
        f'{{"board": "0x{BITS}"}}',
        STATE,
        f"'{STATE.strip()}'",
        json.dumps(STATE),
        json.dumps({"gameState": STATE}),
        json.dumps(json.loads(STATE), indent=4),
        (SAMPLES / "board.txt").read_text(),
        "2048\n" + (SAMPLES / "board.txt").read_text() + "108",
    ],
)
def test_every_form_gives_the_sample(text):
    assert read(text) == [SAMPLE]


def test_letters_are_exponents_in_either_case():
    assert read("Ga00000000000001") == read("gA00000000000001")
    assert read("ga00000000000001")[0].rows[0] == [65536, 1024, 0, 0]
    assert read("110020", size=Size(3, 2))[0].rows == [[2, 2, 0], [0, 4, 0]]


def test_a_bitboards_order_is_told_unless_it_is_given():
    told = []
    assert read(f"0x{DIGITS}", is_top_left_high=True, on_bitboard=lambda: told.append(1)) == [
        SAMPLE
    ]
    assert (read(DIGITS, on_bitboard=lambda: told.append(1)), told) == ([SAMPLE], [])
    assert read("0x12", on_bitboard=lambda: told.append(1))[0].rows[0] == [4, 2, 0, 0]
    assert told


def test_a_row_of_long_tiles_is_not_a_row_of_codes():
    assert read(f"{2**50} {2**51}\n2 4")[0].rows == [[2**50, 2**51], [2, 4]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DIGITS[1:], "15 digits cannot make a board"),
        (f"0x{BITS}0", "16 hexadecimal digits"),
        ("0x14310114000200g1", "16 hexadecimal digits"),
        (STATE.replace('"value":8', '"value":7').strip(), "row 4, column 2: 7 is not a tile"),
        (STATE.replace("null,null,null,", "null,null,").strip(), "column 4"),
        ('{"grid": {"cells": 3}}', "list of columns"),
        ('{"a":' * 3000 + "1" + "}" * 3000, "nested too deeply"),
    ],
)
def test_a_bad_one_is_named_and_hides_no_other(text, message):
    first, error, last = read(f"{DIGITS}\n{text}\n[{BITS}]")
    assert first == last == SAMPLE
    assert str(error).startswith("line 2: ")
    assert message in str(error)


@pytest.mark.parametrize("text", [NEW, OLD])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_sample_replays(text, encoding):
    (game,) = read_replays(decode(f"{text}\r\n".encode(encoding)))
    assert (len(game), game.last) == (24, (SAMPLE, 108))


@pytest.mark.parametrize("text", [NEW, OLD])
def test_replays_as_they_are_pasted(text):
    wrapped, apart = f"\n{text[:30]}\n{text[30:].strip()}  ", unicodedata.normalize("NFD", text)
    games = list(read_replays(f'{wrapped}\n{apart}\n\n"{text}"\n'))
    assert [game.last for game in games] == [(SAMPLE, 108)] * 3


@pytest.mark.parametrize("seed", range(30))
def test_any_game_comes_back_from_a_replay(seed):
    chance, game = random.Random(seed), random_game(Rules(), seed, 500)
    other = random_game(Rules(width=chance.randint(2, 8), height=chance.randint(2, 8)), seed, 500)
    for played, text in ((game, as_old(game)), (other, as_new(other, chance))):
        (found,) = read_replays(decode(text.encode("cp1252")))
        assert list(found.moments()) == list(Transcript.of(played).moments())
        assert found.last == (played.board, played.score)


@pytest.mark.parametrize("start", ["replay_", "replay:"])
@pytest.mark.parametrize("size", ["", "2x2", "2x4", "3x3", "3x4", "4x3", "4x4"])
def test_an_old_replay_may_name_its_rows_and_columns(start, size):
    height, width = map(int, (size or "4x4").split("x"))
    game = random_game(Rules(width=width, height=height), 3, 100)
    (found,) = read_replays(as_old(game, start + size))
    assert (len(found), found.last) == (game.move_count, (game.board, game.score))


def test_a_link_names_its_rows_before_its_columns_as_a_replay_does():
    (board,) = read_boards(["https://2048verse.com/p/2x4-12000034"])
    assert board.rows == [[2, 4, 0, 0], [0, 0, 8, 16]]


def test_an_old_game_whose_first_events_look_like_a_size():
    """4s start at a4 and c1. Up brings a 4 at a4, and left a 2 at d4."""
    (found,) = read_replays("replay_3x3É")
    assert found.last.board.rows == [[8, 0, 0, 0], [0] * 4, [0] * 4, [4, 0, 0, 2]]


@pytest.mark.parametrize("digits", ["", "0", "1", "2", "10", "0" * 16])
def test_the_digit_in_a_new_header_is_no_board(digits):
    game = random_game(Rules(), 4)
    (found,) = read_replays(as_new(game, random.Random(0), digits))
    assert (found.before(0).board, found.last.board) == (game.start, game.board)


def test_a_digit_for_each_cell_is_a_board():
    (found,) = read_replays("2x2-0005_000010")
    assert found.last.board.rows == [[2, 0], [2, 32]]
    assert "5 digits cannot make a board" in str(*read_replays("2x2-00005_000010"))


def test_a_space_at_the_end_is_an_event():
    (found,) = read_replays("replay_! \n")
    assert found.last.board.rows[:2] == [[2, 0, 0, 0], [2, 0, 0, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NEW[:-1], "move 24 is cut short"),
        (NEW[:32] + "!" + NEW[33:], "move 2: a replay has no character '!'"),
        ("replay_  !", "starting tile 2: the new tile's cell, row 1, column 1, is taken"),
        ("replay_ $!", "move 1: up changes nothing"),
        ("replay_", "ends before"),
        ("9x9-0_000", "width must be"),
        ("2x2-0000_000020", "row 3, column 1, is off the board"),
        ("replay_" + "a" * (MOST_MOVES + 3), "the limit is 500,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_replay_is_explained(text, message):
    (error,) = read_replays(text)
    assert message in str(error)


@given(st.sampled_from([STATE, NEW, OLD, DIGITS, f"[{BITS}]"]), st.data())
def test_no_damage_crashes_a_reader(text, data):
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, min(start + 8, len(text))))
    text = text[:start] + data.draw(st.text('0x1g[]{}",:_- \n¾é', max_size=4)) + text[end:]
    for found in (*read(text), *read_replays(text)):
        assert isinstance(found, Board | Transcript | InputError)


GRID = "2 2 0 0\n4 0 0 0\n16 2 2 0\n2 8 16 2\n"
FLAT = "[2,2,0,0,4,0,0,0,16,2,2,0,2,8,16,2]"


@pytest.mark.parametrize(
    "title",
    [
        "2048 Game 1",
        "2048 - score 108",
        "Score: 108 (+4)",
        "[Game 1]",
        "(move 24)",
        "128",
        "SCORE BEST\n108 2048",
        "c1,c2,c3,c4",
    ],
)
def test_titles_above_and_below(title):
    assert read(f"{title}\n{GRID}") == [SAMPLE]
    assert read(GRID + title.splitlines()[-1].replace("2048 - ", "")) == [SAMPLE]


def test_titles_between_boards_of_one_line():
    assert read(f"Board 1\n{DIGITS}\nBoard 2\n{DIGITS}\nScore: 108") == [SAMPLE] * 2


@pytest.mark.parametrize("row", ["NaN NaN 16 2", "1k 2k 16 2", "o o o o", "1 2 3 4", "2 two 4 4"])
@pytest.mark.parametrize("place", [0, 3])
def test_a_bad_row_at_an_edge_is_not_taken_for_a_title(row, place):
    rows = GRID.splitlines()
    rows[place] = row
    (error,) = read("\n".join(rows))
    assert f"row {place + 1}, column" in str(error)


@pytest.mark.parametrize("text", ["|--|--|--|\n|2|--|--|\n|4|2|--|", "\t\t/2\t\t/4\t2\t"])
def test_an_empty_row_is_a_row(text):
    assert read(text)[0].rows == [[0, 0, 0], [2, 0, 0], [4, 2, 0]]


@pytest.mark.parametrize(
    ("bad", "good"),
    [
        *(
            (cut, FLAT + "\n")
            for cut in (FLAT[:-1], "[[2,2,0,0],[4,0,0,0],", '{"board": [[2,2],', '{"boa')
        ),
        ("11002000411013g!", DIGITS + "\n"),
        ("2 2 . .\n", GRID + "\n"),
    ],
)
def test_a_bad_start_hides_none_of_a_thousand_boards(bad, good):
    error, *boards = read(f"{bad}\n{good * 1000}")
    assert (str(error)[:7], boards) == ("line 1:", [SAMPLE] * 1000)


@pytest.mark.parametrize("item", [FLAT, json.dumps(SAMPLE.rows), f'{{"board": {FLAT}}}'])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_long_list_with_a_board_a_line_is_streamed(item, gap):
    assert read(f"[{gap}" + ",\n".join([item] * 2000) + f"{gap}]") == [SAMPLE] * 2000


def test_a_bad_item_hides_no_other():
    first, error, last = read(f'[{{"board": {FLAT}}}, {{"bord": 1}}, {{"board": {FLAT}}}]')
    assert (first, last, "needs a" in str(error)) == (SAMPLE, SAMPLE, True)


def test_a_replay_among_other_text():
    (game,) = read_replays(f"My best game\n{NEW.strip()}\n\nScore 108\n")
    assert game.last.score == 108
