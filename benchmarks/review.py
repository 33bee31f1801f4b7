"""Whether a review means something, and how long it takes."""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tilewright import Limit
from tilewright.twenty48 import Game, Rules, coach, make_player, write_record
from tilewright.twenty48.coach.chances import Chance, Chances, Effort
from tilewright.twenty48.coach.estimator import Estimator
from tilewright.twenty48.coach.goals import usual_goal
from tilewright.twenty48.coach.lookup import chances_on
from tilewright.twenty48.coach.practice import dealt
from tilewright.twenty48.coach.verdicts import INACCURACY, MISTAKE, by_chance
from tilewright.twenty48.tables import open_table

GAMES, MOVES, TIMED_MOVES = 5, 3000, 10_000
PLAYERS = "auto", "ntuple:depth=3", "expectimax:depth=4", "expectimax:depth=2", "greedy", "random"
SETTINGS = {"4x2": Rules(height=2), "3x3": Rules(width=3, height=3), "block": None, "snake": None}


def play(spec, game, is_done):
    player = make_player(spec, seed=game.seed, jobs=1)
    while not game.over and not is_done(game):
        game.play(player.analyse(game.board, game.rules, Limit()).best)
    return game


def summary(name, games):
    reviews = [coach.review(game, level="best", jobs=2) for game in games]
    moves, mistakes = sum(len(r.verdicts) for r in reviews), sum(len(r.mistakes) for r in reviews)
    accuracy = statistics.mean(review.accuracy for review in reviews)
    print(f"{name:20} accuracy {accuracy:.1%}, {mistakes} mistakes in {moves:,} moves", flush=True)


def game_in(name, seed):
    return Game(SETTINGS[name], seed, start=None if SETTINGS[name] else dealt(name, seed))


def perfect_game(name, seed, tables):
    """In a formation, for as long as a table knows the board."""
    game = game_in(name, seed)
    if SETTINGS[name]:
        return play("perfect", game, lambda _: False)
    while not game.over and (known := chances_on(game.board, game.rules, 32768, tables)):
        if known.formation is None:
            break
        game.play(min(known.best_moves))
    return game


def perfect(options):
    for name in SETTINGS:
        summary(name, [perfect_game(name, seed, options.table) for seed in range(4 * GAMES)])


def known_positions(name, tables, first_seed):
    """From best play with a slip now and then, wherever a table knows more than one move."""
    for seed in range(first_seed, first_seed + 100_000):
        game, chance = game_in(name, seed), random.Random(seed)
        while not game.over and game.board.max_tile < 32768:
            goal = usual_goal(game.board)
            if not (known := chances_on(game.board, game.rules, goal, tables)) or not known.are_of(
                goal
            ):
                break
            if len(known.by_move) > 1 and chance.random() < 0.1:
                yield game.board, game.rules, goal, known.by_move
            moves = sorted(known.by_move if chance.random() < 0.02 else known.best_moves)
            game.play(chance.choice(moves))


def hidden(options):
    """Each move that the table knows is graded both by it and by the estimator."""
    estimator = Estimator(has_shipped_tables=False)
    for name in options.setting or SETTINGS:
        pairs, positions = [], known_positions(name, options.table, options.seed)
        for (board, rules, goal, true), _ in zip(positions, range(options.positions), strict=False):
            found = estimator.estimates(board, rules, goal, Effort.REVIEW)
            estimated = Chances(goal, {move: found[move] for move in true})
            exact = Chances(goal, {move: Chance(value) for move, value in true.items()})
            pairs += [(by_chance(estimated, m).share, by_chance(exact, m).share) for m in true]
        called = [real for said, real in pairs if said >= MISTAKE]
        both, real = sum(each >= MISTAKE for each in called), sum(r >= MISTAKE for _, r in pairs)
        print(
            f"{name:6} {len(pairs):,} moves, {len(called)} called mistakes: {both} are, and "
            f"{sum(each >= INACCURACY for each in called)} are at least inaccuracies. "
            f"It finds {both} of {real}.",
            flush=True,
        )


def seconds_for(*arguments):
    start = time.perf_counter()
    command = [sys.executable, "-m", "tilewright", *arguments, "--json"]
    json.loads(subprocess.check_output(command))
    return time.perf_counter() - start


def speed(_options):
    for spec in PLAYERS[1:3]:
        games = (
            play(spec, Game(seed=n), lambda g: g.move_count == TIMED_MOVES) for n in range(100)
        )
        game = next(game for game in games if game.move_count == TIMED_MOVES)
        with tempfile.TemporaryDirectory() as folder:
            write_record(game, path := Path(folder, "game.json"))
            for jobs in "12":
                seconds = seconds_for("review", path, "--no-keep", "--jobs", jobs)
                print(f"{TIMED_MOVES:,} moves by {spec}, {jobs} cores: {seconds:.1f} s", flush=True)
            print(f"a hint on its last board: {seconds_for('hint', path):.1f} s")


if __name__ == "__main__":
    checks = {check.__name__: check for check in (perfect, hidden, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--table", type=open_table, action="append", default=[], help="a whole one")
    parser.add_argument("--setting", choices=SETTINGS, action="append", help="for hidden")
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    checks[options.check](options)
