"""`tilewright solve`, whose view of a game `fpga connect` uses too."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import typer

from tilewright.app.ai_game import AiGame
from tilewright.app.games import game_named
from tilewright.app.games.descriptor import AnyDescriptor
from tilewright.app.options import RULES, SEARCH, Options
from tilewright.cli import output
from tilewright.cli.games import part_of
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.parsing import takes
from tilewright.core.outputs import check_outputs, sole_writer
from tilewright.core.player import Analysis
from tilewright.render.text import compact, printable

_SECONDS_A_FRAME = 1 / 30


def watch(
    game: AnyDescriptor, played: Any, cap: int, after_move: Callable[[Any], None] | None = None
) -> None:
    """Lets the AI play, and shows the game as it goes, and then its result."""
    from tilewright.cli.terminal import live_view

    options, texts, picture = game.options, game.texts, part_of(game, "picture")
    with abandoned_on_interrupt():
        ai = AiGame(game, played, cap)
    if not options.as_json:
        title = f"{options.player} plays {game.describe(played.rules)}, seed {played.seed}"
        output.show(printable(title))
    view = live_view(output.stream, lambda most_lines: picture(ai.game, most_lines))
    with view if output.stream.isatty() and not options.as_json else nullcontext() as draw:
        start = next_frame = time.perf_counter()

        def show_move(analysis: Analysis[Any]) -> None:
            nonlocal next_frame
            if after_move:
                after_move(analysis.best)
            if draw and (now := time.perf_counter()) >= next_frame:
                next_frame = now + _SECONDS_A_FRAME
                draw(texts.status_text(ai.game, analysis, now - start))
            if draw and (pace := options.pps or game.watchable_pace):
                time.sleep(max(0, start + ai.move_count / pace - time.perf_counter()))

        ai.play(show_move)
        reason = "Interrupted" if ai.was_interrupted else f"Capped by --max-{game.unit}"
        speed = f"{compact(ai.move_count / ai.seconds)} {game.unit}/s"
        summary = f"{texts.ending_text(ai.game, reason)}\nTook {ai.seconds:.1f} s, at {speed}"
        if draw:
            draw(summary)
        elif options.as_json:
            output.show_json(ai.result())
        else:
            output.show(*texts.position_lines(ai.game), summary)
    if ai.was_interrupted:
        raise typer.Exit(output.INTERRUPTED)


@takes(f"game player weights seed {RULES} pps {SEARCH} max_moves out as_json")
def solve(options: Options) -> None:
    """Watch an AI play one game in the terminal."""
    game, out = game_named(options.game)(options), options.out
    cap = game.move_cap()
    check_outputs(out, inputs=[options.weights, *game.parse_player(options.player).input_files])
    with nullcontext() if out is None else sole_writer(out):
        watch(game, game.new_game(), cap)
