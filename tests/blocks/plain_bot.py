"""A TBP bot that shares no code with ours. It drops each piece lowest, or misbehaves as told."""

import json
import subprocess
import sys
import time
from pathlib import Path

NORTH = {
    "I": [(-1, 0), (1, 0), (2, 0)],
    "O": [(1, 0), (0, 1), (1, 1)],
    "T": [(-1, 0), (1, 0), (0, 1)],
    "L": [(-1, 0), (1, 0), (1, 1)],
    "J": [(-1, 0), (1, 0), (-1, 1)],
    "S": [(-1, 0), (0, 1), (1, 1)],
    "Z": [(1, 0), (0, 1), (-1, 1)],
}
TURNS = {
    "north": lambda x, y: (x, y),
    "east": lambda x, y: (y, -x),
    "south": lambda x, y: (-x, -y),
    "west": lambda x, y: (-y, x),
}


def cells_of(at):
    turned = (TURNS[at["orientation"]](*cell) for cell in [(0, 0), *NORTH[at["type"]]])
    return {(at["x"] + x, at["y"] + y) for x, y in turned}


def fits(board, at):
    return all(0 <= x < 10 and y >= 0 and board[y][x] is None for x, y in cells_of(at))


def drops(board, piece):
    for orientation in TURNS:
        for x in range(10):
            at = {"type": piece, "orientation": orientation, "x": x, "y": 20}
            if fits(board, at):
                while fits(board, at | {"y": at["y"] - 1}):
                    at["y"] -= 1
                yield {"location": at, "spin": "none"}


def after(board, move):
    rows = [list(row) for row in board]
    for x, y in cells_of(move["location"]):
        rows[y][x] = move["location"]["type"]
    rows = [row for row in rows if None in row]
    return rows + [[None] * 10 for _ in range(40 - len(rows))]


def say(kind, **fields):
    print(json.dumps({"type": kind, **fields}), flush=True)


def suggest(fault, board, piece):
    moves = sorted(drops(board, piece), key=lambda m: sum(y for _, y in cells_of(m["location"])))
    if fault == "boasts":
        moves = [move | {"spin": "full"} for move in moves]
    floating = {"location": moves[0]["location"] | {"y": 17}, "spin": "none"}
    if fault == "dies":
        sys.exit("out of cheese")
    if fault == "hangs":
        time.sleep(600)
    if fault == "babbles":
        print("\x1b[2Jthinking...", flush=True)
    while fault == "floods":
        say("chatter")
    wrong = {"floats": [floating], "gives_up": [], "garbles": [{"location": 3}]}
    say("chatter")
    say(
        "suggestion",
        moves=wrong.get(fault, [floating, *moves]),
        move_info={"nodes": len(moves) / 1},
    )


def check(message, last):
    """It holds the host to the specification. `last` has the latest message of each type."""
    kind, is_calculating = message["type"], "start" in last
    assert (kind == "rules") == ("rules" not in last)
    needs_state = kind in ("suggest", "play", "new_piece", "stop", "waiting_garbage")
    assert is_calculating == needs_state or kind == "quit"
    if kind == "start":
        randomizer = message["randomizer"]
        assert randomizer["type"] == last["rules"]["randomizer"]
        assert bool(randomizer.get("bag_state")) == (randomizer["type"] == "seven_bag")
        assert [len(row) for row in message["board"]] == [10] * 40
    last[kind] = message
    if kind == "stop":
        del last["start"]


def main(fault="", log=None):
    say(
        "info",
        name="plain",
        version="1",
        author="",
        features=["waiting_garbage"] * (fault == "listens"),
    )
    # Neither it nor its child minds `quit` or the end of input.
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", *sys.argv[1:]])
    last = {}
    for message in map(json.loads, sys.stdin):
        check(message, last)
        if log:
            with Path(log).open("a") as file:
                print(f"{message['type']}{message.get('rows', '')}", file=file)
        match message["type"]:
            case "rules":
                say("error", reason="unsupported_rules") if fault == "refuses" else say("ready")
            case "start":
                board, queue = message["board"], message["queue"]
            case "suggest":
                suggest(fault, board, queue[0])
            case "play":
                assert message["move"] in drops(board, queue[0])
                board, queue = after(board, message["move"]), queue[1:]
            case "new_piece":
                queue.append(message["piece"])
    time.sleep(600)


if __name__ == "__main__":
    main(*sys.argv[1:])
