"""Our Blocks bot beside another that speaks the Tetris Bot Protocol, each on one core.

The two take turns, so that a noisy machine slows them alike, and each one's CPU time is counted.
Ours includes the planning of its inputs. The peer is suspended while it is not its turn.
"""

import argparse
import collections
import functools
import resource
import time

import psutil
from perft import perft

from tilewright import Limit
from tilewright.arena.statistics import Tally, wilson_interval
from tilewright.blocks import Game, Match, Piece, Rules, make_player
from tilewright.blocks.autoplay import plan_for
from tilewright.blocks.players import closing, prepare
from tilewright.blocks.reach import choices_in
from tilewright.blocks.tbp.player import TbpPlayer
from tilewright.render.text import table_text

RULES = Rules.named("versus")
PIECES_A_GAME = 1000
LONGEST_DUEL = 2000
# Published with Kixenon's Cobra move generator.
PERFT = {
    "IOLJSZT": 2_647_076_135,
    "TIOLJSZ": 2_785_677_550,
    "ZTIOLJS": 2_741_273_038,
    "SZTIOLJ": 2_740_055_656,
    "JSZTIOL": 2_801_460_686,
    "LJSZTIO": 2_852_978_763,
    "OLJSZTI": 2_689_379_684,
}


class Side:
    def __init__(self, name, player, limit):
        self.name, self.player, self.limit = name, player, limit
        self.totals, self.attack = collections.Counter(), Tally()
        prepare(player, RULES, limit)
        is_apart = isinstance(player, TbpPlayer)
        self.process = psutil.Process(player.process.pid) if is_apart else None

    def cpu_seconds(self):
        return sum(self.process.cpu_times()[:2]) if self.process else time.process_time()

    def place(self, game):
        start = self.cpu_seconds()
        analysis, plan = plan_for(game, self.player, self.limit)
        self.totals.update(pieces=1, nodes=analysis.nodes, seconds=self.cpu_seconds() - start)
        game.follow(plan)

    def count(self, game):
        self.attack = self.attack.plus(round(1000 * game.attack / game.pieces))
        self.totals.update(game.clears, games=1, losses=game.over)

    def row(self):
        totals = self.totals
        spins = sum(count for kind, count in totals.items() if "t_spin" in kind)
        clears = spins, totals["quad"], totals["perfect_clear"]
        return [
            self.name,
            f"{totals['pieces']:,}",
            f"{totals['losses']}",
            f"{self.attack.mean / 1000:.3f} +/- {(self.attack.ci95 or 0) / 1000:.3f}",
            ", ".join(f"{1000 * each / totals['pieces']:.0f}" for each in clears),
            f"{1000 * totals['seconds'] / totals['pieces']:.1f}",
            f"{totals['nodes'] / totals['seconds'] / 1e6:.2f}",
        ]


def play_alone(sides, seed):
    games = [Game(RULES, seed) for _ in sides]
    for _ in range(PIECES_A_GAME):
        for side, game in zip(sides, games, strict=True):
            if not game.over:
                side.place(game)
    return games


def play_duel(sides, seed):
    match = Match(RULES, seed)
    while not match.over and match.games[0].pieces < LONGEST_DUEL:
        for side, game in zip(sides, match.games, strict=True):
            side.place(game)
        match.exchange()
    sides[0].totals["wins"] += match.winner == 0
    return match.games


def compare(play, options):
    limit = Limit(time=options.time_ms / 1000)
    ours, peer = make_player(options.player, jobs=1), make_player(f"tbp:{options.peer}")
    with closing(ours), closing(peer):
        sides = Side("ours", ours, limit), Side("peer", peer, limit)
        for seed in range(options.seed, options.seed + options.games):
            for side, game in zip(sides, play(sides, seed), strict=True):
                side.count(game)
    clears = "T-spins, quads, perfect in 1,000"
    heading = ["", "pieces", "lost", "attack a piece", clears, "CPU ms a piece", "M nodes/s"]
    print(table_text([heading, *(side.row() for side in sides)]))
    if play is play_duel:
        wins = sides[0].totals["wins"]
        low, high = wilson_interval(wins, options.games)
        print(f"Won {wins} of {options.games}: {wins / options.games:.1%} ({low:.1%}-{high:.1%})")
    kibibytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"Our peak memory: {kibibytes * 1024 // 10**6} MB")


def count_moves(_options):
    perft(RULES, [Piece.I])
    for queue, published in PERFT.items():
        start = time.process_time()
        count = perft(RULES, [Piece[letter] for letter in queue])
        verdict = "as published" if count == published else f"NOT {published:,}"
        print(f"{queue} {count:,} {verdict}, in {time.process_time() - start:.1f} s", flush=True)


def time_planning(_options):
    player = make_player("bot", jobs=1)
    for level in (1, 10, 20):
        game, seconds = Game(Rules.named("versus", start_level=level), 0), 0.0
        choices_in(game)
        while game.pieces < PIECES_A_GAME and not game.over:
            start = time.process_time()
            position, plans = choices_in(game)
            seconds += time.process_time() - start
            game.follow(plans[player.analyse(position, game.rules, Limit(nodes=5000)).best])
        print(f"level {level}: {1000 * seconds / game.pieces:.2f} ms to plan all of a turn's moves")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    commands.add_parser("perft").set_defaults(run=count_moves)
    commands.add_parser("planning").set_defaults(run=time_planning)
    for name, play, games in ("attack", play_alone, 20), ("duels", play_duel, 300):
        command = commands.add_parser(name)
        command.add_argument("peer", help="its command")
        command.add_argument("--player", default="bot")
        command.add_argument("--games", type=int, default=games)
        command.add_argument("--seed", type=int, default=0)
        command.add_argument("--time-ms", type=float, default=10)
        command.set_defaults(run=functools.partial(compare, play))
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
