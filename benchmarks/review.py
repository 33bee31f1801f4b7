"""Whether a review means something, and how long it takes.

Each player plays whole games, and then the same seeds again with blunders planted in them: now
and then, the move that it values least, where that takes the largest tile out of its corner.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tilewright import Limit
from tilewright.twenty48 import Game, make_player, write_record
from tilewright.twenty48.reviewer import Reviewer
from tilewright.twenty48.transcript import Transcript

GAMES, MOVES, TIMED_MOVES = 5, 3000, 10_000
BLUNDERS_FROM = (600, 1400, 2200)
PLAYERS = ("ntuple:depth=3", "expectimax:depth=4", "expectimax:depth=2", "greedy", "random")
STRONG = PLAYERS[:2]


def is_cornered(board):
    return max(board.exponents) in [board.exponents[cell] for cell in (0, 3, 12, 15)]


def play(spec, seed, moves, blunders_from=()):
    game, player = Game(seed=seed), make_player(spec, seed=seed, jobs=1)
    planted, due = [], list(blunders_from)
    while game.move_count < moves and not game.over:
        values = player.analyse(game.board, game.rules, Limit())
        move, worst = values.best, min(values, key=values.get)
        is_due = due and game.move_count >= due[0] and is_cornered(game.board)
        if is_due and worst != move and not is_cornered(game.board.slide(worst, game.rules)[0]):
            planted.append(game.move_count)
            move, due = worst, due[1:]
        game.play(move)
    return game, planted


def report_meaning(spec):
    reviewer = Reviewer(player="auto", weights=None, limit=Limit(), jobs=2)
    clean = [reviewer.review(Transcript.of(play(spec, seed, MOVES)[0])) for seed in range(GAMES)]
    moves, mistakes = sum(len(r.analyses) for r in clean), sum(len(r.mistakes) for r in clean)
    accuracy = statistics.mean(review.accuracy for review in clean)
    line = f"{spec:20} accuracy {accuracy:.1%}, {1000 * mistakes / moves:.1f} mistakes in 1,000"
    if spec in STRONG:
        on_top = flagged = total = 0
        for seed in range(GAMES):
            game, planted = play(spec, seed, MOVES, BLUNDERS_FROM)
            found = [each.turn for each in reviewer.review(Transcript.of(game)).mistakes]
            on_top += len(set(planted) & set(found[: len(planted)]))
            flagged, total = flagged + len(set(planted) & set(found)), total + len(planted)
        line += f"; of {total} planted blunders, {flagged} found and {on_top} on top"
    print(line, flush=True)


def report_time(spec):
    games = (play(spec, seed, TIMED_MOVES)[0] for seed in range(100))
    game = next(game for game in games if game.move_count == TIMED_MOVES)
    with tempfile.TemporaryDirectory() as folder:
        write_record(game, path := Path(folder, "game.json"))
        for jobs in "12":
            start = time.perf_counter()
            command = [sys.executable, "-m", "tilewright", "review", path, "--json", "--jobs", jobs]
            moves = json.loads(subprocess.check_output(command))["moves"]
            seconds = time.perf_counter() - start
            print(f"{moves:,} moves by {spec}, {jobs} cores: {seconds:.1f} s with start-up")


if __name__ == "__main__":
    for each in PLAYERS:
        report_meaning(each)
    for each in STRONG:
        report_time(each)
