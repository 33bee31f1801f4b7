"""Whether the coach's chances come true, when the default player plays on.

Each board gives two moves: the best, and another. Their true chances come from rollouts with the
luck taken out. Boards are kept evenly over the range of chances, or nearly all would be safe ones.
"""

import argparse
import collections
import functools
import json
import math
import random
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from boards import boards_of_a_game, boards_of_replays

from tilewright.render.text import table_text
from tilewright.twenty48 import Board, Move, Rules
from tilewright.twenty48.coach.chances import Effort
from tilewright.twenty48.coach.estimator import Estimator
from tilewright.twenty48.coach.goals import has_made, standing, usual_goal
from tilewright.twenty48.players.best_chance import PLAYING_BUDGET
from tilewright.twenty48.stretches import stretch_of

BOARDS_A_GAME = 8
BIN_EDGES = 0.02, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 0.97, 0.995
# A rollout that has not ended by then takes the search's own figure.
MOST_MOVES = 2000
OPEN_RANGE = 0.2, 0.8
estimator = functools.cache(Estimator)


def two_moves(style, board, seed):
    """Gives a sample without its rollouts, and the chance that decides its bin."""
    goal, chance = usual_goal(board), random.Random(seed)
    found = estimator().searched_for(board).analysis(board, Effort.GLANCE)
    moves = [found.best, *chance.sample(sorted(found.keys() - {found.best}), len(found) > 1)]
    sample = {"style": style, "board": board.rows, "goal": goal, "moves": [*map(int, moves)]}
    return sample, found[chance.choice(moves)]


def candidates(options):
    rules = Rules(height=options.height)
    if options.replay:
        boards = boards_of_replays(options.replay, rules)
        random.Random(options.seed).shuffle(boards)
        yield from (two_moves("people", board, n) for n, board in enumerate(boards))
        return
    for seed in range(options.seed, options.seed + options.boards * 10):
        style, boards = boards_of_a_game(seed, BOARDS_A_GAME, rules)
        yield from (two_moves(style, board, seed) for board in dict.fromkeys(boards))


def evenly_spread(options):
    counts, most = collections.Counter(), options.boards // (len(BIN_EDGES) + 1)
    for sample, chance in candidates(options):
        counts[which := np.searchsorted(BIN_EDGES, chance)] += 1
        if counts[which] <= most:
            yield sample
        if len(counts) > len(BIN_EDGES) and min(counts.values()) >= most:
            return


def with_rollouts(sample, count, budget):
    """Both moves get the same seeds. A result is scaled to the chance of getting through."""
    board, goal = Board.from_rows(sample["board"]), sample["goal"]
    searched = estimator().searched_for(board)
    later = functools.partial(searched.later, target=standing(board, goal) + goal)
    first = random.Random(str(sample)).getrandbits(48)
    rest = goal, later, budget, MOST_MOVES, range(first, first + count)
    afters = (board.slide(Move(move), Rules())[0] for move in sample["moves"])
    results = [
        np.full(count, later(stretch_of(board)))
        if has_made(goal, board, after)
        else np.subtract(*searched.engine.rollouts(after, *rest)[:2])
        for after in afters
    ]
    return sample | {"results": (np.array(results) / max(later(stretch_of(board)), 1e-9)).tolist()}


def samples_for(options):
    """Reads the log, and adds to it until it has all the boards."""
    lines = options.log.read_text().splitlines() if options.log.exists() else []
    if len(samples := [*map(json.loads, lines)]) < options.boards and not options.no_more:
        done = {str(each["board"]) for each in samples}
        wanted = [each for each in evenly_spread(options) if str(each["board"]) not in done]
        work = functools.partial(with_rollouts, count=options.rollouts, budget=options.budget)
        with ProcessPoolExecutor(options.jobs) as pool, options.log.open("a") as log:
            for sample in pool.map(work, wanted):
                samples.append(sample)
                print(json.dumps(sample), file=log, flush=True)
    return samples


def comparisons(sample, effort):
    """Yields each move's estimate, its true chance, and the variance of that measurement."""
    board, goal = Board.from_rows(sample["board"]), sample["goal"]
    found = estimator().estimates(board, Rules(), goal, effort)
    later = estimator().searched_for(board).later(stretch_of(board), standing(board, goal) + goal)
    for move, results in zip(sample["moves"], later * np.array(sample["results"]), strict=True):
        if not found[move].is_exact:
            yield found[move], results.mean(), results.var(ddof=1) / len(results)


def row_for(name, compared):
    """The rollouts' own noise is taken out of the error, and allowed for in the coverage."""
    said, shown = np.array([(each.value, each.uncertainty) for each, _, _ in compared]).T
    true, noise = np.array([each[1:] for each in compared]).T
    error = math.sqrt(max(np.mean((true - said) ** 2 - noise), 0))
    covered = np.mean(np.abs(true - said) <= np.sqrt(shown**2 + 4 * noise))
    figures = said.mean(), true.mean(), error, shown.mean()
    return [name, str(len(compared)), *(f"{each:.3f}" for each in figures), f"{covered:.0%}"]


def report(samples, effort):
    by_bin, by_style = collections.defaultdict(list), collections.defaultdict(list)
    for sample in samples:
        for compared in comparisons(sample, effort):
            by_bin[(0, *BIN_EDGES)[np.searchsorted(BIN_EDGES, compared[0].value)]].append(compared)
            if OPEN_RANGE[0] <= compared[0].value <= OPEN_RANGE[1]:
                by_style[f"{sample['style']}, 0.2 to 0.8"].append(compared)
                by_style["all, 0.2 to 0.8"].append(compared)
    groups = [(f"from {low}", each) for low, each in sorted(by_bin.items())]
    head = ["", "moves", "said", "came true", "rms error", "uncertainty", "truth within it"]
    print(table_text([head, *(row_for(*each) for each in [*groups, *sorted(by_style.items())])]))


def parser_for(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--log", type=Path, required=True, help="keeps the rollouts")
    parser.add_argument("--height", type=int, choices=(3, 4), default=4)
    parser.add_argument("--boards", type=int, default=500)
    parser.add_argument("--rollouts", type=int, default=12, help="for each move")
    parser.add_argument("--budget", type=float, default=PLAYING_BUDGET, help="of their player")
    parser.add_argument("--replay", type=Path, nargs="+", help="take the boards from these games")
    parser.add_argument("--no-more", action="store_true", help="use the log as it is")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    return parser


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--effort", choices=[each.name.lower() for each in Effort], default="hint")
    options = parser.parse_args()
    report(samples_for(options), Effort[options.effort.upper()])
