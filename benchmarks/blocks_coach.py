"""What the opponents of Blocks send, and whether a review tells good placements from bad."""

import argparse
import itertools
import random
import statistics
import time

from tilewright import Limit
from tilewright.blocks import Game, Rules, choices_in, coach, make_player
from tilewright.blocks.autoplay import plan_for
from tilewright.blocks.coach.reasons import covered_cells
from tilewright.blocks.modes import Mode, with_mode
from tilewright.blocks.versus import STRENGTHS
from tilewright.render.text import table_text

RULES = Rules.named("versus")
PIECES_A_GAME = 100
MISDROPS_A_GAME = 3
SECONDS_ALONE = 120


def attack_alone(opponent, seed):
    game, player = Game(RULES, seed), make_player(opponent.player, jobs=1)
    while not game.over and game.ticks < SECONDS_ALONE * RULES.ticks_a_second:
        game.follow(plan_for(game, player, Limit(), opponent.pace, opponent.slips)[1])
    return 60 * game.attack * RULES.ticks_a_second / game.ticks, game.over


def opponents(options):
    rows = [["", "attack a minute", f"topped out alone in {SECONDS_ALONE} s"]]
    for name, opponent in STRENGTHS.items():
        rates, losses = zip(*(attack_alone(opponent, seed) for seed in options.seeds), strict=True)
        error = 2 * statistics.stdev(rates) / len(rates) ** 0.5
        rows.append([name, f"{statistics.mean(rates):.1f} +/- {error:.1f}", str(sum(losses))])
    print(table_text(rows))


def misdrops_of(best, position):
    """The same piece one column off, where that covers cells which the best does not."""
    fewest = max(covered_cells(position.field), covered_cells(position.field.place(best)[0]))
    return [
        each
        for each in position.placements
        if (each.piece, each.rotation, abs(each.column - best.column)) == (*best[:2], 1)
        and covered_cells(position.field.place(each)[0]) > fewest
    ]


def game_by(spec, rules, seed, misdrops=0):
    game, player, planted = Game(rules, seed), make_player(spec, jobs=1), []
    chance = random.Random(seed)
    due = sorted(chance.sample(range(5, PIECES_A_GAME - 10), misdrops))
    while not game.over and game.pieces < PIECES_A_GAME:
        position, plans = choices_in(game)
        choice = player.analyse(position, rules).best
        if due and game.pieces >= due[0] and (found := misdrops_of(choice, position)):
            choice, due = chance.choice(found), due[1:]
            planted.append(game.pieces)
        game.follow(plans[choice])
    return game, planted


def review_row(name, games):
    start = time.process_time()
    reviews = [coach.review(game, jobs=1) for game, _ in games]
    seconds, pieces = time.process_time() - start, sum(game.pieces for game, _ in games)
    mistakes = [{each.turn for each in review.mistakes} for review in reviews]
    found = sum(len(own & {*planted}) for own, (_, planted) in zip(mistakes, games, strict=True))
    planted = sum(len(turns) for _, turns in games)
    return [
        name,
        f"{statistics.mean(review.accuracy for review in reviews):.1%}",
        f"{1000 * (sum(map(len, mistakes)) - found) / pieces:.0f}",
        f"{found} of {planted}" if planted else "",
        f"{1000 * seconds / pieces:.0f}",
    ]


def reviews(options):
    players = "bot", "bot:nodes=2000", "bot:depth=1", "tuned"
    cases = [(spec, Mode.MARATHON, 0) for spec in players]
    cases += itertools.product(["bot"], [Mode.MARATHON, Mode.SPRINT], [MISDROPS_A_GAME])
    rows = [["", "accuracy", "other mistakes in 1,000", "misdrops found", "ms a piece"]]
    for spec, mode, misdrops in cases:
        games = [game_by(spec, with_mode(RULES, mode), seed, misdrops) for seed in options.seeds]
        rows.append(review_row(f"{spec}, {mode}", games))
    print(table_text(rows))


if __name__ == "__main__":
    checks = {check.__name__: check for check in (opponents, reviews)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.seeds = range(options.seed, options.seed + options.games)
    checks[options.check](options)
