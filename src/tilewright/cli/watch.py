"""An AI's game as it goes, and its result: what `solve` and `fpga connect` print."""

import contextlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO

import typer

from tilewright.cli import output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.shows import Show
from tilewright.core.limit import Limit
from tilewright.core.processes import ignoring_interrupts
from tilewright.render.text import compact

_SECONDS_A_FRAME = 1 / 30


def watch(
    stream: TextIO,
    show: Show,
    *,
    limit: Limit,
    cap: int,
    out: Path | None,
    as_json: bool,
    after_move: Callable[[Any], None] | None = None,
) -> None:
    from tilewright.cli.terminal import live_view

    with abandoned_on_interrupt():
        show.prepare(limit, is_recorded=out is not None)
    if not as_json:
        title = f"{show.name} plays {show.settings}, seed {show.game.seed}"
        print(output.printable(title), file=stream, flush=True)
    is_live, interrupted = stream.isatty() and not as_json, False
    with live_view(stream, show.picture) if is_live else contextlib.nullcontext() as draw:
        start = next_frame = time.perf_counter()
        try:
            for analysis in show.play(limit, cap):
                if after_move:
                    after_move(analysis.best)
                if draw and (now := time.perf_counter()) >= next_frame:
                    next_frame = now + _SECONDS_A_FRAME
                    draw(show.status(analysis, now - start))
                if draw and show.watchable_pace:
                    due = start + show.count / show.watchable_pace
                    time.sleep(max(0, due - time.perf_counter()))
        except KeyboardInterrupt:
            interrupted = True
        finally:
            seconds = time.perf_counter() - start
            # First, because a player may have failed, or the reader of our output gone.
            with ignoring_interrupts():
                if interrupted:
                    show.rewind_to_whole_move()
                if out is not None:
                    show.save(out)
        reason = "Interrupted" if interrupted else f"Capped by --max-{show.unit}"
        speed = f"Took {seconds:.1f} s, at {compact(show.count / seconds)} {show.unit}/s"
        summary = f"{show.ending(reason)}.\n{show.figures}\n{speed}"
        if draw:
            draw(summary)
    if as_json:
        result = {"seed": show.game.seed, "player": show.name, **show.fields}
        result |= {"capped": not show.game.over and not interrupted, "interrupted": interrupted}
        output.write_json(stream, result | {"seconds": round(seconds, 6)})
    elif not is_live:
        print(*show.plain_lines, summary, sep="\n", file=stream)
    if interrupted:
        raise typer.Exit(output.INTERRUPTED)
