"""Our trainer beside TDL2048+ (moporgic/TDL2048), which must be built already.

`speed` takes turns at plain TD(0) on 4x6, for the same number of games from zero weights.
`wait` gives each one core, until its latest games at depth 1 have a mean of 200,000. The time is
from the start of the program.
"""

import argparse
import json
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

OURS = [sys.executable, "-m", "tilewright"]
SPEED_GAMES, ROUNDS = 20_000, 3
WANTED_MEAN, LATEST_GAMES = 200_000, 200
OUR_SETTINGS = ["--chance --seed 0", "--chance --no-tables --seed 0"]
PEERS_SETTINGS = [
    "-n 4x6patt -a 1.0 -l 0.5 -s 0",
    "-n 4x6patt=160000/norm -a 1.0 -l 0.5 -s 0",
    "-n 8x6patt -a 1.0 -l 0.5 -s 0",
]
# The peer reports after so many games.
PEERS_BLOCK = 1000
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
    command = [peer, "-n", "4x6patt", "-t", str(SPEED_GAMES // PEERS_BLOCK), "-s", str(seed)]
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


def our_report(line):
    report = json.loads(line)
    return report["all_games"], report["mean_score"]


def peers_report(line):
    match = re.match(r"local:\s+avg=(\d+)", line)
    return match and (None, int(match[1]))


def time_to_mean(name, command, report_of, minutes):
    """Prints how long it takes. A report is some more games, and their mean score."""
    scores, begun = [], time.perf_counter()
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process,
    ):
        for games, mean in filter(None, map(report_of, process.stdout)):
            scores += [mean] * (games - len(scores) if games else PEERS_BLOCK)
            seconds, latest = time.perf_counter() - begun, statistics.mean(scores[-LATEST_GAMES:])
            if latest >= WANTED_MEAN or seconds > 60 * minutes:
                break
        process.kill()
    print(f"{name}: a mean of {latest:,.0f} after {seconds:.0f} s", flush=True)


def compare_waits(options):
    for own in options.ours:
        run = shlex.split(f"{own} --minutes 1000 --checkpoint 1e6 --jobs 1 --json")
        time_to_mean(f"ours, {own}", [*OURS, "train", "2048", *run], our_report, options.minutes)
    for own in options.theirs:
        command = [options.peer, "-t", "100000", *shlex.split(own)]
        time_to_mean(f"the peer, {own}", command, peers_report, options.minutes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=lambda path: Path(path).resolve(), help="its program, 2048")
    parser.add_argument("measure", choices=["speed", "wait"])
    parser.add_argument("--ours", nargs="*", default=OUR_SETTINGS, help="sets of options")
    parser.add_argument("--theirs", nargs="*", default=PEERS_SETTINGS, help="sets of options")
    parser.add_argument("--minutes", type=float, default=15, help="the longest wait")
    options = parser.parse_args()
    if options.measure == "speed":
        compare_speed(options.peer)
    else:
        compare_waits(options)


if __name__ == "__main__":
    main()
