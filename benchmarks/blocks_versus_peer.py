"""Plays the research game beside MDPTetris, with the same weights, on 10x10 and one core.

The two take turns, so that a noisy machine slows them alike. The peer counts only lines, so it is
credited with the most pieces that they allow: ten cells a line, and a full field at each end.
"""

import argparse
import functools
import subprocess
import tempfile
import time
from pathlib import Path

from tilewright import Limit
from tilewright.arena.blocks import play_fixture
from tilewright.arena.games import Fixture
from tilewright.arena.statistics import Tally
from tilewright.blocks import Rules
from tilewright.render.text import table_text

PEERS_WEIGHTS = {"dellacherie": "dellacherie_initial.dat", "bcts": "record_du.dat"}
# The peer takes its seed from the clock's seconds, so a round must last longer than one.
GAMES_A_ROUND = 200


def peers_round(folder: Path, player: str, _first_seed: int) -> tuple[list[int], float]:
    with tempfile.TemporaryDirectory() as scratch:
        command = [
            folder.resolve() / "src/mdptetris_play_games",
            f"features/{PEERS_WEIGHTS[player]}",
        ]
        command += [str(GAMES_A_ROUND), "10", "10", f"{scratch}/statistics"]
        printed = subprocess.check_output(command, cwd=folder / "data", text=True)
    lines = [int(word) for word in printed.splitlines()[1].split()]
    return lines, sum(10 * each + 100 for each in lines) / 4


def our_round(player: str, first_seed: int) -> tuple[list[int], float]:
    seeds, rules = range(first_seed, first_seed + GAMES_A_ROUND), Rules.named("research")
    outcomes = [play_fixture(Fixture(player, seed, rules, Limit(depth=1), 10**9)) for seed in seeds]
    return [outcome.score for outcome in outcomes], sum(outcome.moves for outcome in outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the peer's, with src/ built and data/")
    parser.add_argument("--rounds", type=int, default=10, help=f"of {GAMES_A_ROUND} games")
    options = parser.parse_args()
    sides = {"peer": functools.partial(peers_round, options.folder), "ours": our_round}
    our_round("bcts", 0)
    table = [["player", "side", "games", "mean lines", "pieces/s", "of the peer's"]]
    for player in PEERS_WEIGHTS:
        tallies = dict.fromkeys(sides, Tally())
        pieces, seconds = dict.fromkeys(sides, 0.0), dict.fromkeys(sides, 0.0)
        for first_seed in range(0, options.rounds * GAMES_A_ROUND, GAMES_A_ROUND):
            for side, play in sides.items():
                start = time.perf_counter()
                lines, placed = play(player, first_seed)
                seconds[side] += time.perf_counter() - start
                pieces[side] += placed
                tallies[side] = functools.reduce(Tally.plus, lines, tallies[side])
        rates = {side: pieces[side] / seconds[side] for side in sides}
        for side, tally in tallies.items():
            figures = f"{tally.mean:,.0f} +- {tally.ci95:,.0f}", f"{rates[side]:,.0f}"
            ratio = f"{rates[side] / rates['peer']:.1f}x"
            table.append([player, side, str(tally.count), *figures, ratio])
    print(table_text(table))


if __name__ == "__main__":
    main()
