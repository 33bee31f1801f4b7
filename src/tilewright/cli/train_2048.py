"""`tilewright train 2048`, which shows its progress as JSON, as a table, or as a live curve."""

import contextlib
import math
from dataclasses import fields
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.text import Text

from tilewright.app.options import size_from
from tilewright.app.views.training import network_progress_view
from tilewright.cli import output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.train import NETWORK_FILE, USUAL_MINUTES, TrainOptions
from tilewright.core.command_lines import line_of
from tilewright.core.outputs import Costly, check_outputs
from tilewright.core.training import USUAL_CHECKPOINT_SECONDS, Observer, Session
from tilewright.render.plot import check_plot_path, plot_learning
from tilewright.render.text import curve_text
from tilewright.twenty48.rules import describe, flags_for
from tilewright.twenty48.training.recipe import Recipe
from tilewright.twenty48.training.self_play import Progress, SelfPlay
from tilewright.twenty48.training.session import open_session

_SECONDS_A_LINE = 10
_CURVE_HEIGHT = 12
_WIDEST_CURVE = 100
_HEADING = "seconds       games          moves  mean score  reached"


def _largest_tiles(progress: Progress) -> str:
    return ", ".join(f"{tile} in {share:.1%}" for tile, share in [*progress.reach.items()][-2:])


def _draw_curve(trainer: SelfPlay, plot: Path) -> None:
    header = trainer.header
    plot_learning(plot, f"{header.network}, {header.training.method}", trainer.mean_scores)


class _Reporter(Observer):
    """Prints the progress. A mean score is of the games since the last line, or of them all."""

    def __init__(self, session: Session[SelfPlay], plot: Path | None, as_json: bool) -> None:
        self._as_json, stream = as_json, output.stream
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
            _draw_curve(self._trainer, self._plot)

    def finish(self, seconds: float) -> None:
        if self.live is not None:
            self.live.stop()
        self._show(seconds, self._trainer.progress, is_total=True)
        rules = self._trainer.header.rules
        size = [] if rules.width == rules.height else ["--size", f"{rules.width}x{rules.height}"]
        trial = line_of("--weights", self._path, *size, *flags_for(rules))
        output.note(f"Saved. Try: tilewright bench {trial} --depth 1 --games 1000")

    def _show(self, seconds: float, scored: Progress, *, is_total: bool) -> None:
        now = self._trainer.progress
        line = f"{seconds:7,.0f} {now.games:11,} {now.moves:14,} {scored.mean_score:11,.0f}"
        line += f"  {_largest_tiles(scored)}"
        if self._as_json:
            view = network_progress_view(self._trainer, scored, seconds, is_total=is_total)
            output.show_json(view)
        elif is_total:
            games = f"{now.games:,} games with a mean score of {now.mean_score:,.0f}"
            moves = f"{now.moves:,} moves in {seconds:,.1f} s ({now.moves / seconds:,.0f} a second)"
            output.show(f"In all: {games}, and {moves}.")
        elif self.live is None:
            output.show(line)
        else:
            width = min(self.live.console.width, _WIDEST_CURVE)
            points = self._trainer.mean_scores
            curve = curve_text(points, width, _CURVE_HEIGHT, "moves")
            self.live.update(Text(f"{curve}\n\n{_HEADING}\n{line}", no_wrap=True), refresh=True)


def _train(session: Session[SelfPlay], seconds: float, options: TrainOptions) -> None:
    header, reporter = (
        session.trainer.header,
        _Reporter(session, options.plot, options.as_json),
    )
    if not options.as_json:
        output.show(f"Training {header.network} for {describe(header.rules)}")
        output.show(f"{header.training.method}, seed {header.training.seed}")
        if reporter.live is None:
            output.show(_HEADING)
    with reporter.live or contextlib.nullcontext():
        session.train(seconds, reporter)


def train_2048(options: TrainOptions) -> None:
    options.refuse("generations beam stacking", "blocks, not 2048")
    checkpoint, plot, pack = options.checkpoint, options.plot, options.pack
    out, usual_minutes = (
        options.out or NETWORK_FILE,
        USUAL_MINUTES if options.games is None else math.inf,
    )
    seconds = 60 * (usual_minutes if options.minutes is None else options.minutes)
    if plot is not None:
        check_plot_path(plot)
        check_outputs(out, plot, pack, may_replace=Costly.NETWORK)
    wishes = {each.name: getattr(options, each.name) for each in fields(Recipe)}
    wishes["size"] = None if options.size is None else size_from(options.size)
    opening = open_session(
        out,
        Recipe(**wishes),
        resume=options.resume,
        games=options.games,
        jobs=options.cores,
        checkpoint_seconds=USUAL_CHECKPOINT_SECONDS if checkpoint is None else checkpoint,
        pack=pack,
    )
    with contextlib.ExitStack() as stack:
        with abandoned_on_interrupt():
            session = stack.enter_context(opening)
        if seconds or not options.resume:
            _train(session, seconds, options)
        elif plot is not None:
            _draw_curve(session.trainer, plot)
    if pack is not None:
        output.note(f"Packed into {pack}: {pack.stat().st_size:,} bytes.")
