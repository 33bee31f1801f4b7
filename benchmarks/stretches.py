"""Games of 2048, and the share of them that pass each stretch. Also beside macroxue/2048-ai.

A stretch makes one more 512, and is as hard as the number of large tiles, from 512 up, that stand
meanwhile. Each game has one core. The peer's games take turns with ours, so that a noisy machine
slows both alike. It must be built already, and have made its tables in its own folder.
"""

import argparse
import collections
import functools
import json
import random
import re
import resource
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from tilewright import Limit
from tilewright.arena.statistics import Tally, wilson_interval
from tilewright.render.text import table_text
from tilewright.twenty48 import Board, Game, Rules, make_player
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.board import spawn_cells, with_tile
from tilewright.twenty48.players import prepare, searcher_of

STRETCH = 512
# A loss so soon after a stretch's sum is reached is a failure to finish that stretch.
OVERRUN = 100
MILESTONES = {4: (16384, 32768, 65536), 3: (2048, 4096, 8192)}
PEERS_GAMES_A_RUN = 5
PEERS_GAME = re.compile(r"score (\d+) max (\d+) sum (\d+)\s+game# (\d+) moves (\d+) seconds (\S+)")
# Each is one 512 short of 32768, with a new tile to come.
STARTS = {
    "block": [[16384, 8192, 4096, 4], [2048, 1024, 512, 2]],
    "block-reversed": [[16384, 8192, 4096, 4], [512, 1024, 2048, 2]],
    "snake": [[16384, 8192, 4096, 2048], [4, 2, 512, 1024]],
}


def varied_block(chance):
    """Deals a block with its second row either way round, and three to seven small tiles."""
    first, second = (row[:3] for row in STARTS[chance.choice(["block", "block-reversed"])])
    board = Board.from_rows([[*first, 0], [*second, 0], *[[0] * 4] * 2])
    for _ in range(chance.randint(3, 7)):
        cell = chance.choice(spawn_cells(board, Rules().spawn))
        board = with_tile(board, cell, chance.choice((1, 1, 1, 2, 2, 3)))
    return board


def start_of(name, seed):
    if name == "varied":
        return varied_block(random.Random(seed))
    board, chance = Board.from_rows(STARTS[name] + [[0] * 4] * 2), random.Random(seed)
    cell = chance.choice(spawn_cells(board, Rules().spawn))
    return with_tile(board, cell, 2 if chance.random() < 0.1 else 1)


def our_games(options, seed):
    start = options.start and start_of(options.start, seed)
    game = Game(Rules(height=options.height), seed, start=start)
    player = make_player(options.player, jobs=1)
    prepare(player, game.board, game.rules)
    play_compiled = getattr(searcher_of(player, game.board, game.rules), "played_to_end", None)
    if play_compiled and not (options.start or player.own_limit):
        play_compiled(game.rules, seed, 0)
        begun = time.perf_counter()
        if played := play_compiled(game.rules, seed, 100_000):
            (board, ending), seconds = played, time.perf_counter() - begun
            figures = ending.score, board.max_tile, board.tile_sum, seed, ending.moves, seconds
            return [result("ours", *figures, resource.RUSAGE_SELF)]
    begun = time.perf_counter()
    for _ in autoplay(game, player, Limit(), 100_000):
        if options.start and game.board.max_tile == 32768:
            break
    seconds, board = time.perf_counter() - begun, game.board
    figures = game.score, board.max_tile, board.tile_sum, seed, game.move_count, seconds
    return [result("ours", *figures, resource.RUSAGE_SELF)]


def peers_games(options, seed):
    command = [options.peer, f"-d{options.peer_depth}", f"-i{PEERS_GAMES_A_RUN}", str(seed)]
    text = subprocess.check_output(command, text=True, cwd=options.peer.parent)
    games = PEERS_GAME.findall(text)
    return [result("peer", *map(json.loads, game), resource.RUSAGE_CHILDREN) for game in games]


def result(side, score, tile, tile_sum, seed, moves, seconds, whose_memory):
    return {
        "side": side,
        "seed": seed,
        "score": score,
        "tile": tile,
        "tile_sum": tile_sum,
        "moves": moves,
        "seconds": seconds,
        "megabytes": resource.getrusage(whose_memory).ru_maxrss * 1024 // 10**6,
    }


def share(successes, trials):
    low, high = wilson_interval(successes, trials)
    return f"{successes / trials:.2%} ({low:.2%}-{high:.2%})"


def stretches_of(games):
    """Counts the stretches that were met, and those that were lost, by their large tiles."""
    met, lost = collections.Counter(), collections.Counter()
    for game in games:
        last = max(game["tile_sum"] - OVERRUN, 0) // STRETCH
        # A game that is lost with the tiles for 32768 unmerged never began the next stretch.
        last = min(last, 2 * game["tile"] // STRETCH - 1) if game["tile"] >= STRETCH else 0
        met.update(stretch.bit_count() for stretch in range(last + 1))
        lost[last.bit_count()] += 1
    return met, lost


def print_stretches(games):
    met, lost = stretches_of(games)
    rows = [[str(n), f"{met[n]:,}", share(met[n] - lost[n], met[n])] for n in sorted(met)]
    print(table_text([["large tiles", "stretches", "passed"], *rows]))


def print_summary(side, games, tiles):
    def total(key):
        return sum(game[key] for game in games)

    count, pace = len(games), 1000 * total("seconds") / total("moves")
    memory = max(game["megabytes"] for game in games)
    print(f"\n{side}: {count} games, {pace:.2f} ms a move, {memory:,} MB")
    for tile in tiles:
        print(f"{tile}: {share(sum(game['tile'] >= tile for game in games), count)}")
    if len(tiles) > 1 and count > 1:
        scores = functools.reduce(Tally.plus, (game["score"] for game in games), Tally())
        print(f"mean score {scores.mean:,.0f} +/- {scores.ci95:,.0f}")
        print_stretches(games)


def tasks(options, done):
    """Both sides' games, evenly mixed."""
    plans = [("ours", our_games, range(options.games))]
    if options.peer:
        plans.append(("peer", peers_games, range(0, options.peer_games, PEERS_GAMES_A_RUN)))
    return sorted(
        (
            (number / numbers.stop, play, options.seed + number)
            for side, play, numbers in plans
            for number in numbers
            if (side, options.seed + number) not in done
        ),
        key=lambda task: task[0],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--player", default="auto")
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--height", type=int, choices=(3, 4), default=4)
    parser.add_argument("--jobs", type=int)
    parser.add_argument(
        "--start", choices=[*STARTS, "varied"], help="play only from there to 32768"
    )
    parser.add_argument("--peer", type=lambda path: Path(path).resolve(), help="its program, 2048")
    parser.add_argument("--peer-depth", type=int, default=4)
    parser.add_argument("--peer-games", type=int, default=100)
    parser.add_argument("--log", type=Path, help="keeps the games, to go on with the same options")
    options = parser.parse_args()
    has_log = options.log and options.log.exists()
    games = list(map(json.loads, options.log.read_text().splitlines())) if has_log else []
    with ProcessPoolExecutor(options.jobs) as pool:
        waiting = tasks(options, {(game["side"], game["seed"]) for game in games})
        for future in as_completed(pool.submit(play, options, seed) for _, play, seed in waiting):
            games += future.result()
            if options.log:
                with options.log.open("a") as log:
                    log.writelines(f"{json.dumps(game)}\n" for game in future.result())
    tiles = (32768,) if options.start else MILESTONES[options.height]
    for side in sorted({game["side"] for game in games}):
        print_summary(side, [game for game in games if game["side"] == side], tiles)


if __name__ == "__main__":
    main()
