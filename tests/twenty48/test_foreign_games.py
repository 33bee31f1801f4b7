"""Other programs' games. The files are written here from games that the reference rules played."""

import base64
import io
import json
import random
import struct
import zlib
from pathlib import Path

import pytest

from tests import reference
from tilewright import InputError, formats
from tilewright.twenty48 import Move, Rules

SAMPLES = Path(__file__).parents[1] / "samples"
NAMES = ["next-rpl1.txt", "states-13-byte.vrs", "phone-shared-game.json", "board-sequence.txt"]
END = [[0, 0, 2, 0], [4, 0, 0, 0], [4, 0, 0, 0], [16, 4, 0, 0]]
PAIR = [[2, 2, 0, 0], [0] * 4, [0] * 4, [0] * 4]


def played(count, side=4, seed=1):
    """Gives the boards, the steps as (move, row, column, tile), and the score."""
    chance, rules = random.Random(seed), Rules(width=side, height=side)
    boards = [reference.placed([[0] * side for _ in range(side)], (0, 1), 2)]
    steps, score = [], 0
    while len(steps) < count:
        move = chance.choice(list(Move))
        rows, points = reference.slide(boards[-1], move, rules)
        if rows != boards[-1]:
            y, x = chance.choice([(y, x) for y, x in reference.cells_of(rows) if not rows[y][x]])
            steps.append((move, y, x, tile := chance.choice([2, 2, 4])))
            boards.append(reference.placed(rows, (y, x), tile))
            score += points
    return boards, steps, score


def exponents(rows):
    return [max(tile.bit_length() - 1, 0) for row in rows for tile in row]


def games(content):
    return list(
        formats.read_games(io.BytesIO(content.encode() if type(content) is str else content))
    )


def ending(content):
    (game,) = games(content)
    return len(game), game.last.score, game.last.board.rows


@pytest.mark.parametrize("name", NAMES)
def test_each_sample_is_the_same_game(name):
    assert ending((SAMPLES / name).read_bytes()) == (12, 56, END)
    with (SAMPLES / name).open("rb") as file:
        assert formats.first_game_or_board_in(file, name, print).last.board.rows == END
    boards = list(formats.read_boards(SAMPLES / name))
    assert (len(boards), boards[-1].rows) == (13 if name == "board-sequence.txt" else 1, END)


@pytest.mark.parametrize("name", NAMES)
def test_no_damage_gives_anything_but_an_input_error(name):
    content, chance = (SAMPLES / name).read_bytes(), random.Random(0)
    for _ in range(100):
        at = chance.randrange(len(content))
        rest = chance.choice([b"", bytes([chance.randrange(128)]) + content[at + 1 :]])
        try:
            found = games(content[:at] + rest)
        except InputError:
            continue
        assert 0 < sum(map(len, found)) <= 12


def place(row, column, tile):
    first = {"piece": tile // 2, "square": {"x": column, "y": row}}
    return {"moves": [{"move": "place", "first": first}]}


def swipe(move, *motions):
    return {"moves": list(motions), "player": "user", "ply": move.name.lower()}


def plies_of(steps):
    pairs = ((swipe(move), place(*tile)) for move, *tile in steps)
    return [place(0, 1, 2), *(ply for pair in pairs for ply in pair)]


def shared(final, plies):
    return "".join(map(json.dumps, [{"finalBoard": {"pieces": exponents(final)}}, *plies]))


@pytest.mark.parametrize("side", [3, 4, 8])
def test_a_shared_game_of_either_version(side):
    boards, steps, score = played(15, side)
    plies = plies_of(steps)
    old = [{"moveEnum": ply.get("ply", "place"), "moves": ply["moves"]} for ply in plies]
    first = {"playersMoves": old, "finalBoard": {"pieces": exponents(boards[-1])}}
    for text in (shared(boards[-1], plies), json.dumps(first, indent=2)):
        assert ending(text) == (15, score, boards[-1])


def test_a_shared_game_with_a_move_that_changes_nothing():
    (game,) = games(shared(PAIR, plies_of([(Move.UP, 0, 0, 2)])))
    assert (game.rules, game.last.board.rows) == (Rules(idle_moves=True), PAIR)


def test_a_shared_game_that_ends_before_its_last_tile():
    final = [[4, 0, 0, 0], *PAIR[1:]]
    assert ending(shared(final, [*plies_of([]), place(0, 0, 2), swipe(Move.LEFT)])) == (0, 0, PAIR)


def test_a_damaged_shared_game_names_the_move():
    boards, steps, _ = played(5)
    plies = plies_of(steps)
    twice = swipe(steps[2][0], {"merged": {"piece": 9, "square": {"x": 0, "y": 0}}})
    for text, message in [
        (shared(boards[-1], plies)[:-9], "move 5: its JSON is damaged or cut short"),
        (shared(boards[-1], plies[:-2]), "ends after move 4, but not at its final board"),
        (shared(boards[-1], [*plies[:5], twice]), "move 3: .* merge twice"),
        (shared(boards[-1], [*plies[:4], place(0, 4, 2)]), "move 2: x must be"),
        (shared(boards[-1], [*plies[:4], plies[3]]), "move 2: no tile appears"),
        (shared(boards[-1], [*plies[:3], [1]]), "move 2: a field is missing"),
        (shared(boards[-1], []) + "[]" * 1_100_000, "limit of 500,000 moves"),
    ]:
        with pytest.raises(InputError, match=message):
            games(text)


def next_replay(*records, head=b"\x44\x00\x01\x01"):
    payload = b"RPL1" + head + b"".join(records)
    content = payload + struct.pack("<I", zlib.crc32(payload))
    return "REPLAY_v1RPL_B64_" + base64.b64encode(content).decode()


def short_move(move, row, column, tile):
    return bytes([move + 4 * (4 * row + column) + 64 * (tile == 4), 0xAC, 0x02])


def test_2048next_with_undo_a_start_time_and_a_mode():
    boards, steps, score = played(20)
    moves = [short_move(*step) for step in steps]
    text = next_replay(
        b"\x83\x01\x15classic_4x4_pow2_undo",
        *(*moves[:9], b"\x80\x05", *moves[8:15], b"\x81\x03\x05", *moves[12:], b"\x84"),
        head=b"\x44\x03\x01\xe8\x07\x01",
    )
    assert ending(text) == (20, score, boards[-1])
    assert list(map(len, games(f'"{text}"\n{text[:40]}\n{text[40:]}\n'))) == [20, 20]


def test_2048next_on_a_large_board():
    boards, steps, score = played(30, side=5)
    moves = [bytes([0x85, move, 5 * y + x, tile == 4, 0]) for move, y, x, tile in steps]
    assert ending(next_replay(*moves, head=b"\x55\x08\x01\x02")) == (30, score, boards[-1])


def test_2048next_from_a_position():
    board = b"\x82" + (16 + (16 << 5)).to_bytes(10, "little")
    text = next_replay(board, short_move(Move.LEFT, 0, 3, 4), head=b"\x44\x04\x00")
    assert ending(text) == (1, 131072, [[131072, 0, 0, 4], *PAIR[1:]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (next_replay(short_move(Move.LEFT, 0, 1, 2), short_move(Move.UP, 1, 1, 2)), "move 2: up"),
        (next_replay(b"\x80\x00"), "move 1: more moves are undone"),
        (next_replay(b"\x83\x02\x09fibonacci"), "mode 'fibonacci'"),
        (next_replay(b"\x83\x08\x01\x08"), "neither a 2 nor a 4"),
        (next_replay(b"\x85\x05\x00\x00\x00"), "diagonal"),
        (next_replay(head=b"\x99\x00\x00"), "width must be"),
        (next_replay(short_move(Move.LEFT, 0, 1, 2))[:-4] + "AAAA", "checksum .* after move 1"),
        ("REPLAY_v4C_S!!!", "must begin with REPLAY_v1RPL_B64_"),
    ],
)
def test_bad_replays_of_2048next(text, message):
    with pytest.raises(InputError, match=message):
        games(text)


def state(rows, move=None):
    code = [None, Move.LEFT, Move.RIGHT, Move.UP, Move.DOWN].index(move)
    word = int("".join(f"{min(each, 15):x}" for each in exponents(rows)), 16)
    return struct.pack("<QIB", word, 0, code)


def test_packed_states_keep_a_65536():
    tops = [[32768, 32768, 0, 0], [65536, 0, 0, 2], [2, 0, 65536, 2]]
    boards = [[top, *PAIR[1:]] for top in tops]
    content = b"".join(map(state, boards, [None, Move.LEFT, Move.RIGHT]))
    assert ending(content) == (2, 65536, boards[-1])


def test_damaged_packed_states_name_the_move():
    boards, steps, _ = played(9)
    states = list(map(state, boards, [None, *(step[0] for step in steps)]))
    for content, message in [
        (b"".join(states)[:-1], "move 9 is cut short"),
        (b"".join(states[:6] + states[7:]), "move 6: .* do not give its board"),
        (b"".join(states)[:-1] + b"\x09", "move 9 must be 1, 2, 3 or 4, not 9"),
        (b"".join(states) * 60_000, "599,999 moves, and the limit is 500,000"),
    ]:
        with pytest.raises(InputError, match=message):
            games(content)


def flat(rows, gap=" "):
    return gap.join(str(tile) for row in rows for tile in row)


LOGS = {
    "grids": lambda boards: "\n\n".join("\n".join(flat([row]) for row in b) for b in boards),
    "digits": lambda boards: "\n".join("".join(map(str, exponents(b))) for b in boards),
    "exponents": lambda boards: "\n".join(str(exponents(b)) for b in boards),
    "repeats": lambda boards: "\n".join(f"{flat(b)}\n{flat(b)}" for b in boards),
    "remarks": lambda boards: "".join(f"{flat(b)}\nyour move?\nleft\n" for b in boards),
    "columns": lambda boards: "\n".join(f"{n} 0 {flat(b)} Left" for n, b in enumerate(boards)),
    "field": lambda boards: "id,Board State\n" + "".join(f'a,"{flat(b, ",")}"\n' for b in boards),
    "lines": lambda boards: "\n".join(json.dumps({"board": b}) for b in boards),
    "nested": lambda boards: json.dumps({"steps": [{"state": b} for b in boards]}, indent=1),
}


@pytest.mark.parametrize("form", LOGS)
def test_boards_that_follow_are_games(form):
    boards, _, score = played(25)
    assert ending(LOGS[form](boards)) == (25, score, boards[-1])
    assert list(map(len, games(LOGS[form](boards + played(7, seed=2)[0])))) == [25, 7]


def test_a_log_may_show_each_move_before_its_tile():
    boards, steps, score = played(10)
    shown = [boards[0]]
    for board, (_, y, x, _) in zip(boards[1:], steps, strict=True):
        shown += [reference.placed(board, (y, x), 0), board]
    assert ending(LOGS["grids"](shown)) == (10, score, boards[-1])


def test_a_gap_in_a_log_spoils_only_its_game():
    boards, errors = played(25)[0], []
    text = LOGS["digits"](boards[:15] + boards[16:] + boards)
    (game,) = formats.read_games(text=text, on_error=errors.append)
    assert (len(game), *map(str, errors)) == (
        25,
        "the text: move 15: board 16 does not follow from the one before it",
    )
    lines = list(map(flat, boards))
    lines[9] = f"3{lines[9]}1"
    with pytest.raises(InputError, match="move 9: line 10: row"):
        games("\n".join(lines))
    with pytest.raises(InputError, match="limit of 500,000 lines"):
        games(text + "\n" * 500_001)


def test_unrelated_boards_are_no_game():
    boards = played(30)[0][5::5]
    with pytest.raises(InputError, match="boards that each follow from the last"):
        games(text := LOGS["digits"](boards))
    with formats.opened(None, text) as (stream, name):
        assert formats.first_game_or_board_in(stream, name, print).rows == boards[0]


@pytest.mark.parametrize(
    ("code", "rows", "note"),
    [
        (
            "0121002312ff3fff",
            [[0, 2, 4, 2], [0, 0, 4, 8], [2, 4, 512, 1024], [8, 2048, 4096, 8192]],
            "8192 down to 512",
        ),
        (
            "ffff21ff00000000",
            [[16384, 8192, 4096, 2048], [4, 2, 512, 1024], [0] * 4, [0] * 4],
            "16384 down to 512",
        ),
        ("fff9" + "0" * 12, [[4096, 2048, 1024, 512], *PAIR[1:]], "4096 down to 1024"),
        ("100f020f003fffff", [[2, 0, 0], [0, 4, 0], [0, 0, 8]], "wall"),
        ("ffff12000003ffff", [[2, 4, 0, 0], [0, 0, 0, 8]], "wall"),
        ("fe10" + "0" * 12, [[32768, 16384, 2, 0], *PAIR[1:]], None),
        ("ff10" + "0" * 12, [[32768, 32768, 2, 0], *PAIR[1:]], None),
        ("gfff" + "0" * 12, [[65536, 32768, 32768, 32768], *PAIR[1:]], None),
        ("2048verse.com/p/fff1" + "0" * 12, [[32768, 32768, 32768, 2], *PAIR[1:]], None),
    ],
)
def test_codes_in_which_f_is_any_large_tile(code, rows, note):
    notes = []
    (board,) = formats.read_boards(text=code, on_note=notes.append)
    assert (board.rows, [note in each for each in notes]) == (rows, [True] if note else [])
