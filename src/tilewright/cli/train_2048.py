"""`tilewright train 2048`."""

import contextlib
import math
from pathlib import Path

from tilewright.app.games.options import size_from
from tilewright.cli import output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.train_options import TrainOptions
from tilewright.core.errors import InputError
from tilewright.core.outputs import Costly, check_outputs
from tilewright.core.training import USUAL_CHECKPOINT_SECONDS

USUAL_OUT = Path("2048-weights.safetensors")
USUAL_MINUTES = 5


def train_2048(asked: TrainOptions) -> None:
    from tilewright.cli.learning_curve import draw_curve, reporting
    from tilewright.render.plot import check_plot_path
    from tilewright.twenty48.training.session import open_session

    for flag, value in (("generations", asked.generations), ("beam", asked.beam)):
        if value is not None:
            raise InputError(f"--{flag} is for blocks, not 2048")
    if asked.size is not None and size_from(asked.size) != (4, 4):
        raise InputError(f"a network plays 4x4, not {asked.size.strip()}")
    checkpoint, plot, pack = asked.checkpoint, asked.plot, asked.pack
    out, seconds = asked.out or USUAL_OUT, asked.seconds
    if seconds is None:
        seconds = 60 * USUAL_MINUTES if asked.games is None else math.inf
    if plot is not None:
        check_plot_path(plot)
        check_outputs(out, plot, pack, may_replace=Costly.NETWORK)
    opening = open_session(
        out,
        asked.recipe,
        resume=asked.resume,
        games=asked.games,
        jobs=asked.jobs,
        checkpoint_seconds=USUAL_CHECKPOINT_SECONDS if checkpoint is None else checkpoint,
        pack=pack,
    )
    with contextlib.ExitStack() as stack:
        with abandoned_on_interrupt():
            session = stack.enter_context(opening)
        if seconds or not asked.resume:
            with (
                output.results() as stream,
                reporting(stream, session, plot, asked.as_json) as reporter,
            ):
                session.train(seconds, reporter)
        elif plot is not None:
            draw_curve(session.trainer.learner, plot)
    if pack is not None:
        output.note(f"Packed into {pack}: {pack.stat().st_size:,} bytes.")
