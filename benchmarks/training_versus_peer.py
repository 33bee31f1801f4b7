"""Our trainer beside TDL2048+ (moporgic/TDL2048), which must be built already.

`speed` takes turns at plain TD(0) on 4x6, for the same number of games from zero weights.
`strength` gives each five minutes of TC(0.5) on 4x6 with no restarts, a core each at the same time,
and compares 2,000 games at depth 1: the peer's last ones, and new ones of ours.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

OURS = [sys.executable, "-m", "tilewright"]
SPEED_GAMES, ROUNDS, TEST_GAMES = 20_000, 3, 2000
# The peer reports after each thousand games.
BLOCK = re.compile(r"^\d+/\d+ (\d+)ms ([\d.]+)ops\s+local:\s+avg=(\d+)", re.MULTILINE)


def last_object(output):
    return json.loads(output.splitlines()[-1])


def our_speed(jobs, seed):
    method = ["--no-coherence", "--lambda", "0", "--no-restarts", "--no-corner"]
    with tempfile.TemporaryDirectory() as folder:
        run = ["--games", str(SPEED_GAMES), "--jobs", str(jobs), "--seed", str(seed), "--json"]
        command = [*OURS, "train", "2048", "--network", "4x6", *method, *run]
        total = last_object(subprocess.check_output(command, cwd=folder, stderr=subprocess.DEVNULL))
    return total["moves"] / total["seconds"], total["mean_score"]


def peer_speed(peer, seed):
    command = [peer, "-n", "4x6patt", "-t", str(SPEED_GAMES // 1000), "-s", str(seed)]
    blocks = BLOCK.findall(subprocess.check_output(command, text=True))
    moves = sum(int(ms) * float(rate) for ms, rate, _ in blocks)
    scores = [int(score) for *_, score in blocks]
    return moves / sum(int(ms) for ms, *_ in blocks), statistics.mean(scores)


def compare_speed(peer):
    for seed in range(ROUNDS):
        (theirs, their_score), (one, score) = peer_speed(peer, seed), our_speed(1, seed)
        two = our_speed(2, seed)[0]
        print(
            f"peer {theirs:,.0f} moves/s (mean score {their_score:,.0f}); "
            f"ours {one:,.0f} ({score:,.0f}), {one / theirs:.2f}x; "
            f"on two cores {two:,.0f}, {two / one:.2f}x our one",
            flush=True,
        )


def peer_scores(peer, seconds):
    """It cannot be given a time, so these are its last games of training within it."""
    command = [peer, "-n", "4x6patt", "-t", "100000", "-a", "1.0", "-l", "0.5", "-s", "0"]
    text = ""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while sum(int(ms) for ms, *_ in BLOCK.findall(text)) < 1000 * seconds:
            text += process.stdout.readline()
        process.kill()
    return [int(score) for *_, score in BLOCK.findall(text)[-(TEST_GAMES // 1000) :]]


def compare_strength(peer, minutes):
    with tempfile.TemporaryDirectory() as folder:
        run = ["--minutes", str(minutes), "--jobs", "1", "--seed", "0", "--out", "w"]
        run += ["--no-restarts", "--no-corner"]
        with subprocess.Popen([*OURS, "train", *run], cwd=folder, stdout=subprocess.DEVNULL):
            theirs = peer_scores(peer, 60 * minutes)
        test = ["bench", "--weights", "w", "--depth", "1", "--games", str(TEST_GAMES), "--json"]
        ours = last_object(subprocess.check_output([*OURS, *test], cwd=folder))
    print(f"peer {statistics.mean(theirs):,.0f}")
    print(f"ours {ours['mean_score']:,.0f} +/- {ours['ci95']:,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="the peer's program, 2048")
    parser.add_argument("measure", choices=["speed", "strength"])
    parser.add_argument("--minutes", type=float, default=5)
    arguments = parser.parse_args()
    if arguments.measure == "speed":
        compare_speed(arguments.peer.resolve())
    else:
        compare_strength(arguments.peer.resolve(), arguments.minutes)


if __name__ == "__main__":
    main()
