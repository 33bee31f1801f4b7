"""The window's frame rate under load, and how long it takes to close.

Every frame is drawn, whether or not it changed. It needs a display: use `xvfb-run` where there is
none. Each case starts with an empty cache, so its first seconds include compiling.
"""

import itertools
import os
import statistics
import tempfile
import time

from tilewright import Limit
from tilewright.app.play.launch import Launch
from tilewright.app.play.twenty48.session import PACES
from tilewright.core.machine import available_cores
from tilewright.twenty48 import Rules
from tilewright.ui.twenty48.window import game_window

SECONDS = 20
CASES = {
    "expectimax, animated": (Rules(), "expectimax", Limit(), 0),
    "expectimax, flat out": (Rules(), "expectimax", Limit(), len(PACES)),
    "an endless search on all cores": (Rules(), "expectimax:cutoff=0", Limit(depth=60), 0),
    "greedy on 8x8, flat out": (Rules(width=8, height=8), "greedy", Limit(), len(PACES)),
}


def measure(name: str, rules: Rules, player: str, limit: Limit, faster: int) -> None:
    launch = Launch(rules, seed=1, player=player, limit=limit, jobs=available_cores())
    times = []
    with game_window(launch, print) as (screen, frames):
        screen.session.change_speed(faster)
        update = screen.update
        screen.update = lambda now: update(now) or True
        for _ in frames:
            times.append(time.perf_counter())
            if times[-1] - times[0] > SECONDS:
                break
    closing = time.perf_counter() - times[-1]
    gaps = [1000 * (later - earlier) for earlier, later in itertools.pairwise(times)]
    print(
        f"{name:32} {len(gaps) / (times[-1] - times[0]):.1f} frames/s, "
        f"99% within {statistics.quantiles(gaps, n=100)[-1]:.0f} ms, "
        f"{screen.session.game.move_count:,} moves, closed in {1000 * closing:.0f} ms"
    )


def main() -> None:
    os.environ.pop("NUMBA_CACHE_DIR", None)
    for name, case in CASES.items():
        with tempfile.TemporaryDirectory() as os.environ["TILEWRIGHT_HOME"]:
            measure(name, *case)


if __name__ == "__main__":
    main()
