"""How `train 2048` shows its progress: as JSON, as a table, or as a live curve in a terminal."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from rich.console import Console
from rich.live import Live
from rich.text import Text

from tilewright.app.views.training import network_progress_view
from tilewright.cli import output
from tilewright.core.command_lines import line_of
from tilewright.core.training import Observer, Session
from tilewright.render.plot import plot_learning
from tilewright.render.text import curve_text
from tilewright.twenty48.rules import describe
from tilewright.twenty48.training.learner import Learner
from tilewright.twenty48.training.trainer import Progress, Trainer

_SECONDS_A_LINE = 10
_CURVE_HEIGHT = 12
_WIDEST_CURVE = 100
_HEADING = "seconds       games          moves  mean score  reached"


def _largest_tiles(progress: Progress) -> str:
    return ", ".join(f"{tile} in {share:.1%}" for tile, share in [*progress.reach.items()][-2:])


def draw_curve(learner: Learner, plot: Path) -> None:
    header = learner.header
    plot_learning(plot, f"{header.network}, {header.training.method}", learner.mean_scores)


class Reporter(Observer):
    """Prints the progress. A mean score is of the games since the last line, or of them all."""

    def __init__(
        self, stream: TextIO, session: Session[Trainer], plot: Path | None, as_json: bool
    ) -> None:
        self._stream, self._as_json = stream, as_json
        is_live = stream.isatty() and not as_json
        self.live = Live(console=Console(file=stream), auto_refresh=False) if is_live else None
        self._trainer, self._path, self._plot = session.trainer, session.path, plot
        self._reported, self._reported_at = Progress(), 0.0
        self.interval = 1 if is_live else _SECONDS_A_LINE

    def update(self, seconds: float) -> None:
        now = self._trainer.progress
        recent = now.since(self._reported)
        if recent.games and seconds - self._reported_at >= self.interval:
            self._reported, self._reported_at = now, seconds
            self._show(seconds, recent, is_total=False)

    def saved(self) -> None:
        if self._plot is not None:
            draw_curve(self._trainer.snapshot(), self._plot)

    def finish(self, seconds: float) -> None:
        if self.live is not None:
            self.live.stop()
        self._show(seconds, self._trainer.progress, is_total=True)
        path = line_of(self._path)
        output.note(f"Saved. Try: tilewright bench --weights {path} --depth 1 --games 1000")

    def _show(self, seconds: float, scored: Progress, *, is_total: bool) -> None:
        now = self._trainer.progress
        line = f"{seconds:7,.0f} {now.games:11,} {now.moves:14,} {scored.mean_score:11,.0f}"
        line += f"  {_largest_tiles(scored)}"
        if self._as_json:
            view = network_progress_view(self._trainer, scored, seconds, is_total=is_total)
            output.write_json(self._stream, view)
        elif is_total:
            games = f"{now.games:,} games with a mean score of {now.mean_score:,.0f}"
            moves = f"{now.moves:,} moves in {seconds:,.1f} s ({now.moves / seconds:,.0f} a second)"
            print(f"In all: {games}, and {moves}.", file=self._stream, flush=True)
        elif self.live is None:
            print(line, file=self._stream, flush=True)
        else:
            width = min(self.live.console.width, _WIDEST_CURVE)
            points = self._trainer.learner.mean_scores
            curve = curve_text(points, width, _CURVE_HEIGHT, "moves")
            self.live.update(Text(f"{curve}\n\n{_HEADING}\n{line}", no_wrap=True), refresh=True)


@contextlib.contextmanager
def reporting(
    stream: TextIO, session: Session[Trainer], plot: Path | None, as_json: bool
) -> Iterator[Reporter]:
    header, reporter = session.trainer.learner.header, Reporter(stream, session, plot, as_json)
    if not as_json:
        print(f"Training {header.network} for {describe(header.rules)}", file=stream)
        print(f"{header.training.method}, seed {header.training.seed}", file=stream)
        if reporter.live is None:
            print(_HEADING, file=stream, flush=True)
    with reporter.live or contextlib.nullcontext():
        yield reporter
