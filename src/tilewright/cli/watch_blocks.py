"""An AI's game of Blocks as it goes, and its result."""

import contextlib
import time
from pathlib import Path
from typing import TextIO

import typer

from tilewright.blocks.autoplay import AnyGame, autoplay
from tilewright.blocks.game import Game, log_of
from tilewright.blocks.players import make_player, prepare
from tilewright.blocks.record import replay, write_record
from tilewright.blocks.rules import describe
from tilewright.blocks.stack import EMPTY
from tilewright.cli import output
from tilewright.core.errors import InputError
from tilewright.core.interrupts import ignoring_interrupts
from tilewright.core.limit import Limit
from tilewright.render.text import compact

# In a terminal it is slowed to this, so that it can be followed.
_PIECES_A_SECOND = 25


def _figures(game: AnyGame) -> str:
    return f"Score {game.score:,}, lines {game.lines:,}, level {game.level}, pieces {game.pieces:,}"


def _coming(game: AnyGame) -> str:
    queues = {"Next": game.next, "Held": () if game.held is None else (game.held,)}
    return "   ".join(f"{name} {' '.join(p.name for p in q)}" for name, q in queues.items() if q)


def _visible_rows(game: AnyGame) -> list[str]:
    return list(reversed(game.rows[: game.rules.height]))


def watch_blocks(
    stream: TextIO,
    game: AnyGame,
    player: str,
    *,
    limit: Limit,
    cap: int,
    out: Path | None,
    as_json: bool,
) -> None:
    from tilewright.cli.terminal import coloured_field, live_view

    if out is not None and not isinstance(game, Game):
        raise InputError("the research game has no inputs, and so no record for --out")
    chooser = make_player(player, seed=game.seed)
    prepare(chooser, game.rules, limit)
    if not as_json:
        title = f"{player} plays {describe(game.rules)}, seed {game.seed}"
        print(output.printable(title), file=stream, flush=True)
    is_live, interrupted = stream.isatty() and not as_json, False
    with live_view(stream, coloured_field) if is_live else contextlib.nullcontext() as show:
        start = time.perf_counter()
        try:
            for _ in autoplay(game, chooser, limit, cap):
                if show:
                    show(_visible_rows(game), f"{_coming(game)}\n{_figures(game)}")
                    time.sleep(max(0, start + game.pieces / _PIECES_A_SECOND - time.perf_counter()))
        except KeyboardInterrupt:
            interrupted = True
        finally:
            seconds = time.perf_counter() - start
            if out is not None and isinstance(game, Game):
                with ignoring_interrupts():
                    # Ctrl-C may have landed in the middle of a step.
                    game = replay(game.rules, game.seed, log_of(game)) if interrupted else game
                    game.ai_used = True
                    write_record(game, out)
        ending = "Lost" if game.over else "Interrupted" if interrupted else "Capped by --max-pieces"
        speed = f"Took {seconds:.1f} s, at {compact(game.pieces / seconds)} pieces/s"
        summary = f"{ending}.\n{_figures(game)}\n{speed}"
        if show:
            show(_visible_rows(game), summary)
    if as_json:
        result = {"seed": game.seed, "player": player}
        result |= {name: getattr(game, name) for name in ("score", "lines", "level", "pieces")}
        result |= {"capped": not game.over and not interrupted, "interrupted": interrupted}
        output.write_json(stream, result | {"seconds": round(seconds, 6)})
    elif not is_live:
        stack = [row for row in _visible_rows(game) if row.strip(EMPTY)]
        print(*stack, summary, sep="\n", file=stream)
    if interrupted:
        raise typer.Exit(output.INTERRUPTED)
