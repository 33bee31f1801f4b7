"""Measures the coach of Blocks on people's games, from TETR.IO's replays.

Run it as `python -m benchmarks.coach_on_replays FILE...`. It counts the quads and T-spin doubles
that are called mistakes, plays on from both placements of some mistakes, and plants misdrops.
"""

import argparse
import collections
import random
import statistics
import time
from dataclasses import replace

from tilewright.arena.statistics import wilson_interval
from tilewright.blocks import make_player
from tilewright.blocks.coach import review
from tilewright.blocks.coach.findings import MISTAKE
from tilewright.blocks.imported import ImportedGame, Source
from tilewright.blocks.position import position_of
from tilewright.blocks.scoring import kind_of
from tilewright.core.generator import Generator
from tilewright.core.limit import Limit
from tilewright.formats import read_games

ROLLOUT_PIECES, ROLLOUT_LIMIT, LOST_GAME = 30, Limit(nodes=2000), -10


def rollout(bot, state, first, seed):
    """Gives the attack of self-play from a placement on, and the worth of where that ends."""
    dealer, digger, attack, placement = Generator(seed), Generator(seed + 1), 0, first
    for _ in range(ROLLOUT_PIECES):
        state = state.dealt(dealer).advance(placement, digger).dealt(dealer)
        attack += state.last_clear.attack
        if not (placements := state.placements()):
            return attack + LOST_GAME
        analysis = bot.analyse(position_of(state, placements), state.rules, ROLLOUT_LIMIT)
        placement = analysis.best
    return attack + max(analysis[placement], LOST_GAME)


def is_confirmed(bot, found, verdict, rollouts):
    state = found.position_before(verdict.turn).state
    gains = (
        rollout(bot, state, verdict.best, seed) - rollout(bot, state, verdict.played, seed)
        for seed in range(0, 2 * rollouts, 2)
    )
    return statistics.fmean(gains) > 0


def misdrop_in(found, verdict, chance):
    """Gives a game of one piece, dropped a column away from where it was meant to go."""
    before, meant = found.position_before(verdict.turn), verdict.played
    state, column = before.state, meant.column + chance.choice((-1, 1))
    slips = [
        each
        for each in state.placements()
        if (each.piece, each.rotation, each.uses_hold, each.column)
        == (*meant[:2], meant[4], column)
    ]
    if not slips:
        return None
    slip = max(slips, key=lambda each: each.row)
    game = ImportedGame(state.rules, [*state.queue] * 3, Source("a planted misdrop"))
    game.state, game.rows = replace(state), before.rows
    game.moments[0].state, game.moments[0].rows = state, before.rows
    if slip.uses_hold:
        game.hold()
    game.lock(slip._replace(uses_hold=False), game.state.locked(slip._replace(uses_hold=False)))
    return game


def share_text(outcomes):
    low, high = wilson_interval(sum(outcomes), len(outcomes))
    share = statistics.fmean(outcomes)
    return f"{sum(outcomes)} of {len(outcomes)}, {share:.1%} ({low:.0%}-{high:.0%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--games", type=int, default=30, help="drawn at random from the files")
    parser.add_argument("--each", type=int, default=3, help="mistakes and misdrops of a game")
    parser.add_argument("--rollouts", type=int, default=48)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, bot = random.Random(options.seed), make_player("bot:aim=attack", jobs=1)
    games = [game for file in options.files for game in read_games(file)]
    outcomes, reasons, seconds = collections.defaultdict(list), collections.Counter(), 0
    for game in chance.sample(games, min(options.games, len(games))):
        start, found = time.perf_counter(), review(game)
        seconds += time.perf_counter() - start
        reasons.update(each.reason.value for each in found.mistakes)
        for verdict, after in zip(found.verdicts, game.moments[1:], strict=True):
            outcomes["placements called mistakes"].append(verdict.share >= MISTAKE)
            if kind_of(after.last_lock.clear) in ("quad", "t_spin_double"):
                outcomes["quads and T-spin doubles called mistakes"].append(
                    verdict.share >= MISTAKE
                )
        for verdict in chance.sample(found.mistakes, min(options.each, len(found.mistakes))):
            if options.rollouts:
                outcomes["mistakes confirmed"].append(
                    is_confirmed(bot, found, verdict, options.rollouts)
                )
        sound = [each for each in found.verdicts if not each.share]
        for verdict in chance.sample(sound, min(options.each, len(sound))):
            if slipped := misdrop_in(found, verdict, chance):
                outcomes["misdrops found"].append(bool(review(slipped).mistakes))
    for name, each in outcomes.items():
        print(f"{name}: {share_text(each)}")
    print(", ".join(f"{reason} {count}" for reason, count in reasons.most_common()))
    print(f"{150 * seconds / len(outcomes['placements called mistakes']):.2f} s for 150 pieces")


if __name__ == "__main__":
    main()
