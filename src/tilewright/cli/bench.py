"""`tilewright bench`, whose way of playing many games `versus` uses too."""

import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING

from tilewright.app.options import RULES, SEARCH, Options, option
from tilewright.cli import output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.parsing import takes

if TYPE_CHECKING:
    from tilewright.app.series import Series

FIRST_SEED = option("--seed N", "Give the first game this seed. The others count up from it.", 0)
JOURNAL = option("--out FILE", "Add each finished game to this file. A rerun plays only the rest.")


def _report(series: "Series") -> None:
    """Writes the figures and the plot, each even if the other cannot be written."""
    try:
        if series.options.as_json:
            for fields in series.results():
                output.show_json(fields)
        else:
            output.show(series.text())
    finally:
        series.save_plot()


def play_series(series: "Series") -> None:
    """Plays the games under a bar of progress, and reports on them."""
    # Until the first game, Ctrl-C has nothing to wait for but the removal of a cluster's files.
    while_warming_up = abandoned_on_interrupt if series.options.cluster is None else nullcontext
    with series.playing(output.note, while_warming_up) as rounds:
        try:
            with output.progress_bar("games", len(series.seeds)) as show:
                for _ in rounds:
                    show(series.played)
        finally:
            # After Ctrl-C or a player's failure, the games that were finished still count.
            played, games = series.played, len(series.seeds)
            if played < games and (played or isinstance(sys.exception(), KeyboardInterrupt)):
                output.note(f"Stopped after {played:,} of {games:,} games.")
            if played:
                _report(series)


@takes(
    f"game players weights games {RULES} pps {SEARCH} own_limit max_moves cluster plot as_json",
    seed=FIRST_SEED,
    out=JOURNAL,
)
def bench(options: Options) -> None:
    """Compare AI players over many games on the same seeds.

    With no limit given, a move of 2048 gets 10,000 nodes. A piece of Blocks gets depth 1, or each
    player's own limit under the rules that the bot plays. Blocks is played under its research
    rules on 10x10, unless --rules, --mode, --opponent or --pps is given.
    """
    from tilewright.app.series import Bench

    play_series(Bench(options))
