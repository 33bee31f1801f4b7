"""`tilewright pc` beside knewjade's solution-finder: its test cases, and CPU time on long runs.

Each run is a whole process on one thread, start-up included.
"""

import argparse
import csv
import json
import re
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tilewright.blocks import Rules
from tilewright.blocks.fumen import fumen_of_diagram, read_fumen
from tilewright.blocks.notation import read_diagram
from tilewright.blocks.perfect import chance_of_perfect_clear

RUNS = [
    ("XX........ XX........ XX........ XX........", "*p7,*p2", 4),
    ("XX........ XXX....... XXXX...... XXX.......", "[TSZO]p2,*p6", 4),
    (".......... X......... XXX....... XXXX......", "[IJLT]p3,*p6", 4),
    ("XXX......X XXXX.....X XXXXX....X XXXX....XX XXXXX...XX XXXX......", "*p7,*p1", 6),
]


def timed(command):
    def cpu_seconds():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = cpu_seconds()
    with tempfile.TemporaryDirectory() as folder:
        output = subprocess.run(command, capture_output=True, text=True, check=True, cwd=folder)
    return output.stdout, cpu_seconds() - start


def race(peer, rows, pattern, lines):
    fumen = fumen_of_diagram(read_diagram(rows, 10))
    ours = [sys.executable, "-m", "tilewright", "pc", fumen, "--queue", pattern]
    output, seconds = timed([*ours, f"--lines={lines}", "--jobs=1", "--top=1", "--json"])
    found = json.loads(output)
    options = f"-c {lines} -th 1 -fc 0 -td 0".split()
    output, peers_seconds = timed([*peer, "percent", "-t", fumen, "-p", pattern, *options])
    print(
        f"{pattern:14} {lines} lines: {found['solved']}/{found['queues']} in {seconds:.2f} s, and "
        f"the peer {re.search(r'[0-9]+/[0-9]+', output.partition('success')[2])[0]} "
        f"in {peers_seconds:.1f} s: {peers_seconds / seconds:.1f} times as fast",
        flush=True,
    )


def agrees(command, solved, queues):
    words = shlex.split(command)
    fumen, pattern, lines = (words[words.index(flag) + 1] for flag in ("-t", "-p", "-c"))
    diagram = read_fumen(fumen)
    state = diagram.start.state_under(Rules(can_hold="--hold" not in words))
    chance = chance_of_perfect_clear(state, pattern, lines=int(lines) - diagram.cleared, jobs=1)
    return (chance.solved, chance.queues) == (int(solved), int(queues))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=shlex.split, help="such as 'java -jar /opt/sfinder.jar'")
    parser.add_argument("--cases", type=Path, help="its folder src/test/resources/usecase/percent")
    options = parser.parse_args()
    for path in sorted(options.cases.glob("*.csv")) if options.cases else ():
        rows = csv.reader(line for line in path.read_text().splitlines() if line.startswith('"'))
        results = [agrees(*row[:3]) for row in rows]
        print(f"{path.name}: {sum(results)} of {len(results)} are equal", flush=True)
    for run in RUNS if options.peer else ():
        race(options.peer, *run)


if __name__ == "__main__":
    main()
