"""Shows an AI's game as it goes, and then its result, for `solve` and `fpga connect`."""

import contextlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO

import typer

from tilewright.app.ai_game import AiGame
from tilewright.app.games import game_with
from tilewright.app.views.ai_game import ai_game_fields
from tilewright.cli import output
from tilewright.cli.games import part_of
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis
from tilewright.render.text import compact, printable

_SECONDS_A_FRAME = 1 / 30


def watch(
    stream: TextIO,
    ai: AiGame[Any],
    *,
    limit: Limit,
    cap: int,
    out: Path | None,
    as_json: bool,
    after_move: Callable[[Any], None] | None = None,
) -> None:
    from tilewright.cli.terminal import live_view

    game = game_with(ai.game.rules)
    texts, picture = game.texts, part_of(game, "picture")
    with abandoned_on_interrupt():
        ai.prepare(limit, is_recorded=out is not None)
    if not as_json:
        title = f"{ai.name} plays {game.describe(ai.game.rules)}, seed {ai.game.seed}"
        print(printable(title), file=stream, flush=True)
    view = live_view(stream, lambda most_lines: picture(ai.game, most_lines))
    with view if stream.isatty() and not as_json else contextlib.nullcontext() as draw:
        start = next_frame = time.perf_counter()

        def show_move(analysis: Analysis[Any]) -> None:
            nonlocal next_frame
            if after_move:
                after_move(analysis.best)
            if draw and (now := time.perf_counter()) >= next_frame:
                next_frame = now + _SECONDS_A_FRAME
                draw(texts.status_text(ai.game, analysis, now - start))
            if draw and (pace := ai.pace or ai.watchable_pace):
                time.sleep(max(0, start + ai.count / pace - time.perf_counter()))

        ending = ai.play(limit, cap, out, show_move)
        reason = "Interrupted" if ending.was_interrupted else f"Capped by --max-{ai.unit}"
        speed = f"Took {ending.seconds:.1f} s, at {compact(ai.count / ending.seconds)} {ai.unit}/s"
        summary = f"{texts.ending_text(ai.game, reason)}.\n{texts.figures_text(ai.game)}\n{speed}"
        if draw:
            draw(summary)
        elif as_json:
            output.write_json(stream, ai_game_fields(ai, ending))
        else:
            print(*texts.position_lines(ai.game), summary, sep="\n", file=stream)
    if ending.was_interrupted:
        raise typer.Exit(output.INTERRUPTED)
