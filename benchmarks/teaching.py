"""Whether the coach of 2048 tells weak play from strong, names habits, and gives true reasons.

Run it from the root of the repository, with that on PYTHONPATH.
"""

import argparse
import collections
import random
import statistics
from pathlib import Path

import numpy as np
from styles import RULES, STYLES, advised, adviser, game_of, with_habit

from tests.twenty48.coach.plain_reasons import is_true
from tilewright.arena.statistics import wilson_interval
from tilewright.formats import read_games
from tilewright.render.text import table_text
from tilewright.twenty48 import Game, coach
from tilewright.twenty48.coach import Habit, Level
from tilewright.twenty48.coach.lessons import LESSONS
from tilewright.twenty48.coach.practice import Practice, Step
from tilewright.twenty48.levels.engine import LevelEngine
from tilewright.twenty48.levels.ladder import MODELS

WORST_SHARE = 0.1


def share(successes, trials):
    low, high = wilson_interval(successes, trials)
    return f"{successes / trials:.1%} ({low:.0%}-{high:.0%}) of {trials:,}"


def reviews_of(style, options):
    seeds = range(options.seed, options.seed + options.games)
    return [coach.review(game_of(style, seed), level=options.level, jobs=1) for seed in seeds]


def report_reasons(reviews):
    explained, confirmed = [], []
    for review in reviews:
        explained += [bool(review.reasons_at(each.turn)) for each in review.mistakes]
        for played, best, _, _, _, turn, _ in review.verdicts:
            for reason in review.reasons_at(turn):
                facts = review.position_before(turn).rows, played.name.lower(), best.name.lower()
                confirmed.append(is_true(reason.text, *facts))
                if not confirmed[-1]:
                    print("Not so:", reason.text, *facts)
    print(f"Mistakes with a reason: {share(sum(explained), len(explained))}")
    print(f"Reasons that plain code confirms: {sum(confirmed):,} of {len(confirmed):,}")


def styles(options):
    found, rows = {name: reviews_of(style, options) for name, style in STYLES.items()}, []
    for name, reviews in found.items():
        score = statistics.mean(each.transcript.last.score for each in reviews)
        accuracies = [each.accuracy for each in reviews]
        blamed = sum(bool(each.downfall and each.downfall.is_own_fault) for each in reviews)
        figures = statistics.mean(accuracies), max(accuracies), blamed / len(reviews)
        rows.append((score, [name, f"{score:,.0f}", *(f"{each:.1%}" for each in figures)]))
    head = ["style", "mean score", "mean accuracy", "highest", "lost by a move"]
    print(table_text([head, *(row for _, row in sorted(rows))]))
    report_reasons([each for reviews in found.values() for each in reviews])


def people(options):
    games = [game for path in options.replay for game in read_games(path)]
    report_reasons([coach.review(game, level=options.level) for game in games])


def habits(options):
    """With a --level, the players follow its hints, and so have no fault but the planted one."""

    def by_hints(board, _):
        return advised(board, options.level)

    named, sound = [], by_hints if options.level else STYLES["expectimax at depth 3"]
    for habit in sorted(set(Habit) - {Habit.CHAIN}):
        reviews = reviews_of(with_habit(habit, sound), options)
        first = [str(each.habits[0].habit) if each.habits else "none" for each in reviews]
        named += [each == habit for each in first]
        print(f"{habit:9} {dict(collections.Counter(first).most_common())}", flush=True)
    print(f"Named first: {share(sum(named), len(named))}")


def helped_game(level, seed, least_cost, costs):
    """Plays to the level's tile, with the hint wherever its own move costs more than the least."""
    engine, game, chance = LevelEngine(level), Game(RULES, seed), random.Random(seed)
    while not game.over and game.board.max_tile < level.tile:
        outlooks = engine.outlooks(game.board, 0.0).by_move
        (move,) = chance.choices([*outlooks], [each.share for each in outlooks.values()])
        if least_cost < 1:
            chances = adviser().judge.at_level(level).chances(game.board, RULES, level.tile)
            costs.append(cost := 1 - chances.by_move[move].value / max(chances.top.value, 1e-9))
            move = chances.best if cost > least_cost else move
        game.play(move)
    return game.board.max_tile >= level.tile


def hints(options):
    seeds = range(options.seed, options.seed + options.games)
    for level in [options.level] if options.level else MODELS[:3]:
        costs = []
        for seed in range(10):
            helped_game(level, 1_000_000 + seed, 0.999, costs)
        least, costs = np.quantile(costs, 1 - WORST_SHARE), []
        alone = sum(helped_game(level, seed, 1, []) for seed in seeds)
        helped = sum(helped_game(level, seed, least, costs) for seed in seeds)
        taken = np.mean(np.array(costs) > least)
        print(f"Level {level} makes its tile in {share(alone, len(seeds))} games alone,")
        print(f"  and in {share(helped, len(seeds))} with the hint on {taken:.1%} of its moves.")


def lessons(options):
    """Plays each exercise by the coach's hints, and at random."""
    for lesson in LESSONS:
        for number, exercise in enumerate(lesson.exercises):
            rates = []
            for style in (
                lambda board, _, level=exercise.level: advised(board, level),
                STYLES["random"],
            ):
                practice = Practice(exercise.board, RULES, 0, Step(lesson, number))
                for seed in range(options.seed, options.seed + options.games):
                    game, practice.is_settled = Game(RULES, seed, start=exercise.board), False
                    while not practice.follow(game):
                        game.play(style(game.board, random.Random(str(game.board))))
                rates.append(practice.successes / practice.tries)
            print(f"{lesson.name} {number + 1}: {rates[0]:.0%} by hints, {rates[1]:.0%} at random")


if __name__ == "__main__":
    checks = {check.__name__: check for check in (styles, people, habits, hints, lessons)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--level", type=Level, help="by default, each game's own")
    parser.add_argument("--replay", type=Path, nargs="+", default=[], help="for people")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    checks[options.check](options)
