"""`tilewright hint`."""

import io
import os.path
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, cast

import typer

from tilewright.cli import options, output
from tilewright.core.errors import InputError, quoted
from tilewright.core.files import naming
from tilewright.core.generator import require_seed
from tilewright.core.limit import limit_in_ms
from tilewright.core.player import Analysis
from tilewright.core.text import read_lines
from tilewright.render.text import bar_lengths, board_text, table_text
from tilewright.twenty48.board import Board, has_stopped
from tilewright.twenty48.learning import ExpectedScores
from tilewright.twenty48.notation import read_boards
from tilewright.twenty48.players import consult, hint_limit, make_player, prepare
from tilewright.twenty48.rules import Move, Rules

_EXAMPLE = '"2 2 0 0 / 4 0 0 0 / 16 2 2 0 / 2 8 16 2"'
_BAR_WIDTH = 20


def _lines(words: list[str]) -> Iterator[str]:
    """The lines of standard input, of a file, or of the arguments themselves."""
    for word in words:
        if re.match("--?[A-Za-z]", word):
            raise InputError(f"there is no option {quoted(word)}; see tilewright hint --help")
    if words in ([], ["-"]):
        if sys.stdin is None or (not words and sys.stdin.isatty()):
            raise InputError(f"give a board or a file of boards, as in: tilewright hint {_EXAMPLE}")
        yield from read_lines(cast(io.BufferedReader, sys.stdin.buffer))
    # Unlike `Path.exists`, this answers no for a board that is too long to be a file's name.
    elif len(words) == 1 and (os.path.exists(words[0]) or _looks_like_path(words[0])):  # noqa: PTH110
        with naming(Path(words[0]), "read"), Path(words[0]).open("rb") as file:
            yield from read_lines(file)
    elif all(map(_looks_like_path, words)):
        raise InputError("give one file of boards at a time, or join them on standard input")
    else:
        is_row_each = all(re.search(r"\S[\s,]+\S", word) for word in words)
        yield from ("\n" if is_row_each else " ").join(words).splitlines()


def _looks_like_path(word: str) -> bool:
    return re.search(r"\.[A-Za-z]\w*$|^[^,;|\[\s]*[A-Za-z]{2}[^,;|\[\s]*$", word) is not None


def _report(board: Board, rules: Rules, analysis: Analysis[Move], seconds: float) -> str:
    if analysis.best is None:
        reason = f"{rules.stop_at} is made" if has_stopped(board, rules) else "no move is left"
        return f"{board_text(board)}\nThe game is over: {reason}."
    depth = f"depth {analysis.depth}, " if analysis.depth else ""
    lines = [board_text(board), f"Best move: {analysis.best.name.lower()} ({depth}{seconds:.2g} s)"]
    bars = bar_lengths(analysis)
    is_score = isinstance(analysis, ExpectedScores)
    table = [["move", "expected further score" if is_score else "value", "behind", ""]]
    style = ",.0f" if is_score else ",.1f"
    for move in sorted(Move, key=lambda move: -bars.get(move, 0)):
        if move not in analysis:
            table.append([move.name.lower(), "illegal", "", ""])
            continue
        behind = analysis[analysis.best] - analysis[move]
        bar = ("#" * round(_BAR_WIDTH * bars[move])).ljust(_BAR_WIDTH)
        table.append([move.name.lower(), f"{analysis[move]:{style}}", f"{behind:{style}}", bar])
    return "\n".join([*lines, table_text(table)])


def _fields(board: Board, analysis: Analysis[Move], seconds: float) -> dict[str, object]:
    return {
        "board": board.rows,
        "best": None if analysis.best is None else analysis.best.name.lower(),
        "moves": {move.name.lower(): analysis.get(move) for move in Move},
        "values_are_scores": isinstance(analysis, ExpectedScores),
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "seconds": round(seconds, 6),
    }


def hint(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="BOARD-or-FILE",
            help=f"Rows such as {_EXAMPLE}, a list, a file of boards, or - for standard input.",
        ),
    ] = None,
    player: options.PlayerText = "auto",
    weights: options.WeightsPath = None,
    rules: options.RulesName = None,
    size: Annotated[
        str | None,
        typer.Option("--size", metavar="WxH", help="Needed only where the text does not show it."),
    ] = None,
    spawn: options.SpawnName = None,
    stop_at: options.StopAt = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    seed: Annotated[
        int, typer.Option("--seed", metavar="N", help="For the players that sample.")
    ] = 0,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Show the best move on a board, and every move's value."""
    game_rules = options.rules_from(rules, size, spawn, stop_at)
    limit = limit_in_ms(depth, nodes, time_ms)
    options.check_weights(weights, [player], game_rules)
    answered = failed = 0
    with output.results() as stream:
        adviser = make_player(
            player, seed=require_seed(seed), jobs=options.jobs_from(jobs), weights=weights
        )
        for board in read_boards(_lines(words or []), options.size_from(size) if size else None):
            if isinstance(board, InputError):
                output.error(board)
                failed += 1
                continue
            prepare(adviser, board, game_rules)
            start = time.perf_counter()
            analysis = consult(
                adviser, board, game_rules, hint_limit(adviser, board, game_rules, limit)
            )
            seconds = time.perf_counter() - start
            if as_json:
                output.write_json(stream, _fields(board, analysis, seconds))
            else:
                gap = "\n" if answered else ""
                print(gap + _report(board, game_rules, analysis, seconds), file=stream, flush=True)
            answered += 1
    if failed:
        raise typer.Exit(output.BAD_INPUT)
    if not answered:
        raise InputError(f"no board was found; a board looks like {_EXAMPLE}")
