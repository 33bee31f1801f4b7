"""An AI's game as it goes, and its result: what `solve` and `fpga connect` print."""

import contextlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

import typer

from tilewright.cli import output
from tilewright.core.interrupts import ignoring_interrupts
from tilewright.core.limit import Limit
from tilewright.core.player import Player
from tilewright.render.text import board_text, compact
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.game import Game
from tilewright.twenty48.players import prepare
from tilewright.twenty48.record import write_record
from tilewright.twenty48.rules import Move, describe, goal_of

_SECONDS_A_FRAME = 1 / 15


def _figures(game: Game) -> str:
    return f"Score {game.score:,}, highest tile {game.board.max_tile}, moves {game.move_count:,}"


def _ending(game: Game, interrupted: bool) -> str:
    goal = goal_of(game.rules)
    if game.over and game.won:
        return f"Won: made {goal}" + ("" if game.rules.stop_at else ", and played on to the end")
    if game.over:
        return "Lost: no move is left"
    reason = "Interrupted" if interrupted else "Capped by --max-moves"
    return f"{reason}, after making {goal}" if game.won else reason


def _replayed(game: Game) -> Game:
    """The game up to its last whole move: Ctrl-C may have landed in the middle of one."""
    whole = Game(game.rules, game.seed)
    for move in game.moves:
        whole.play(move)
    whole.ai_used = True
    return whole


def watch(
    stream: TextIO,
    game: Game,
    player: str,
    chooser: Player,
    *,
    limit: Limit,
    cap: int,
    out: Path | None,
    as_json: bool,
    after_move: Callable[[Move], None] | None = None,
) -> None:
    """`player` is what the user called `chooser`."""
    from tilewright.cli.terminal import coloured_board, live_view

    prepare(chooser, game.board, game.rules)
    if not as_json:
        title = f"{player} plays {describe(game.rules)}, seed {game.seed}"
        print(output.printable(title), file=stream, flush=True)
    is_live = stream.isatty() and not as_json
    interrupted = False
    with live_view(stream, coloured_board) if is_live else contextlib.nullcontext() as show:
        start = next_frame = time.perf_counter()
        try:
            for analysis in autoplay(game, chooser, limit, cap):
                if after_move and analysis.best is not None:
                    after_move(analysis.best)
                if show and (now := time.perf_counter()) >= next_frame:
                    next_frame = now + _SECONDS_A_FRAME
                    speed = compact(game.move_count / (now - start))
                    show(game.board, f"{_figures(game)}\nDepth {analysis.depth}, {speed} moves/s")
        except KeyboardInterrupt:
            interrupted = True
        finally:
            seconds = time.perf_counter() - start
            # First, because a player may have failed, or the reader of our output gone.
            with ignoring_interrupts():
                game = _replayed(game) if interrupted else game
                if out is not None:
                    write_record(game, out)
        summary = (
            f"{_ending(game, interrupted)}.\n{_figures(game)}\n"
            f"Took {seconds:.1f} s, at {compact(game.move_count / seconds)} moves/s"
        )
        if show:
            show(game.board, summary)
    if as_json:
        output.write_json(
            stream,
            {
                "seed": game.seed,
                "player": player,
                "score": game.score,
                "max_tile": game.board.max_tile,
                "moves": game.move_count,
                "board": game.board.rows,
                "won": game.won,
                "capped": not game.over and not interrupted,
                "interrupted": interrupted,
                "seconds": round(seconds, 6),
            },
        )
    elif not is_live:
        print(f"{board_text(game.board)}\n{summary}", file=stream)
    if interrupted:
        raise typer.Exit(output.INTERRUPTED)
