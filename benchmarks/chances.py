"""Whether the coach's chances come true, when the default player plays on to the goal.

Each board gives one move: the best, or else any. In a crowded tenth of the range only the first
boards are played out, and in a thin one each is several times. Two playouts of one board also show
how far its own estimate is off.
"""

import argparse
import functools
import itertools
import json
import math
import random
import statistics
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from boards import RULES, boards_of_a_game, playout

from tilewright import Limit
from tilewright.render.text import table_text
from tilewright.twenty48 import Board, Move
from tilewright.twenty48.coach.advice import Coach

BOARDS_A_GAME = 4
MOST_A_BOARD = 12


@functools.cache
def coach():
    return Coach(jobs=1)


def estimates_of_a_game(seed):
    (style, boards), chance, found = boards_of_a_game(seed, BOARDS_A_GAME), random.Random(seed), []
    for board in boards:
        chances = coach().advise(board, RULES, Limit(), is_deep=False).chances
        move = chances.best if chance.random() < 0.4 else chance.choice([*chances.by_move])
        value, uncertainty, _ = chances.by_move[move]
        found.append((style, board.exponents, move, chances.goal, value, uncertainty))
    return found


def makes_the_goal(task):
    exponents, move, goal, repeat = task
    seed = random.Random(str(task)).getrandbits(32)
    games = playout(Board(4, 4, exponents), Move(move), seed, lambda g: g.board.max_tile >= goal)
    return str((exponents, move, goal, repeat)), [*games][-1].max_tile >= goal


def tenth_of(value):
    return min(int(10 * value), 9)


def with_repeats(estimates, playouts):
    """The first boards of each tenth, and how often to play each of them out."""
    by_tenth = {}
    for each in estimates:
        by_tenth.setdefault(tenth_of(each[4]), []).append(each)
    return [
        (each, min(math.ceil(playouts / len(own)), MOST_A_BOARD))
        for own in by_tenth.values()
        for each in own[:playouts]
    ]


def row_for(name, boards):
    """`boards` has each one's estimate, its uncertainty and its outcomes."""
    gaps = [statistics.mean(made) - value for value, _, made in boards]
    said, playouts = statistics.mean(each[0] for each in boards), sum(len(b[2]) for b in boards)
    error = 1.96 * statistics.stdev(gaps) / math.sqrt(len(gaps))
    products = [
        (sum(each - value for each in made) ** 2 - sum((each - value) ** 2 for each in made))
        / (len(made) * (len(made) - 1))
        for value, _, made in boards
        if len(made) > 1
    ]
    own = f"{2 * math.sqrt(max(statistics.mean(products), 0)):.2f}" if products else ""
    stated = math.sqrt(statistics.mean(each[1] ** 2 for each in boards))
    figures = f"{said:.3f}", f"{statistics.mean(gaps):+.3f} +/- {error:.3f}", f"{stated:.2f}", own
    return [name, str(len(boards)), str(playouts), *figures]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=10_000)
    parser.add_argument("--playouts", type=int, default=400, help="for each tenth, if it can")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--log", type=Path, required=True, help="keeps the playouts")
    options = parser.parse_args()
    lines = options.log.read_text().splitlines() if options.log.exists() else []
    known, seeds = dict(map(json.loads, lines)), range(options.boards // BOARDS_A_GAME)
    with ProcessPoolExecutor(options.jobs) as pool, options.log.open("a") as log:
        games = pool.map(estimates_of_a_game, (options.seed + seed for seed in seeds))
        chosen = with_repeats(itertools.chain(*games), options.playouts)
        tasks = [
            [(exponents, int(move), goal, repeat) for repeat in range(repeats)]
            for (_, exponents, move, goal, *_), repeats in chosen
        ]
        to_play = sorted(
            {each for own in tasks for each in own if str(each) not in known}, key=lambda t: t[3]
        )
        for task, is_made in pool.map(makes_the_goal, to_play):
            known[task] = is_made
            print(json.dumps([task, is_made]), file=log, flush=True)
    by_tenth, by_style = {}, {}
    for ((style, *_, value, uncertainty), _), own in zip(chosen, tasks, strict=True):
        board = value, uncertainty, [known[str(each)] for each in own]
        by_tenth.setdefault(f"{tenth_of(value) / 10:.1f}", []).append(board)
        by_style.setdefault(style, []).append(board)
    head = ["", "boards", "playouts", "said", "came true, less that", "uncertainty said", "found"]
    groups = [*sorted(by_tenth.items()), *by_style.items()]
    print(table_text([head, *(row_for(*each) for each in groups if len(each[1]) > 1)]))


if __name__ == "__main__":
    main()
