"""`tilewright hint`."""

import functools
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from tilewright.blocks import coach as blocks_coach
from tilewright.blocks.coach.setup import Setup, setup_of
from tilewright.cli import inputs, options, output
from tilewright.cli.advice import advice_fields, advice_text
from tilewright.cli.blocks_coach import write_hint
from tilewright.cli.blocks_inputs import PositionOptions, is_for_blocks
from tilewright.cli.follow import follow_game
from tilewright.cli.games.blocks import Blocks
from tilewright.cli.games.descriptor import RuleOptions
from tilewright.cli.inputs import EXAMPLE
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.core.errors import InputError
from tilewright.core.generator import require_seed
from tilewright.core.limit import limit_in_ms
from tilewright.render.text import board_text
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.advice import Advice, Coach
from tilewright.twenty48.players.weights_option import check_weights


def _hint_for_blocks(
    words: list[str],
    position: PositionOptions,
    asked: RuleOptions,
    advise: Callable[[Setup], blocks_coach.Advice],
    as_json: bool,
) -> None:
    if not words and sys.stdin and not sys.stdin.isatty():
        words = [inputs.STANDARD_INPUT]
    diagram, rules, game = Blocks().position(words, position, asked)
    is_as_recorded = position == PositionOptions() and asked == RuleOptions()
    setup = setup_of(game) if game and is_as_recorded else setup_of(diagram, rules)
    with output.results() as stream:
        write_hint(stream, advise(setup), as_json)


@abandoned_on_interrupt()
def hint(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="BOARD-or-FILE",
            help=f"Rows such as {EXAMPLE}, a list, 16 digits, a file of boards or of a game, "
            "or - for standard input. For Blocks: a fumen, or the word blocks and typed rows.",
        ),
    ] = None,
    follow: Annotated[
        bool,
        typer.Option("--follow", help="Coach a game played elsewhere: type only each new tile."),
    ] = False,
    queue: options.Queue = None,
    hold: options.Hold = None,
    page: options.Page = None,
    combo: options.Combo = None,
    back_to_back: options.BackToBack = None,
    garbage: options.Garbage = None,
    mode: options.ModeName = None,
    goal: options.Goal = None,
    tables: Annotated[
        list[str] | None,
        options.option("--table", "NAME", "One of your own tables, to use too. May be repeated."),
    ] = None,
    player: options.PlayerText = "auto",
    weights: options.WeightsPath = None,
    rules: options.RulesName = None,
    size: Annotated[
        str | None,
        typer.Option("--size", metavar="WxH", help="Needed only where the text does not show it."),
    ] = None,
    nibbles: options.Nibbles = None,
    exponents: Annotated[
        bool,
        typer.Option("--exponents", help="Cells are exponents: 1 is a 2, 2 is a 4, and so on."),
    ] = False,
    columns: Annotated[
        str | None,
        options.option(
            "--columns", "LIST", "A table's columns that hold the board, as in 2-17 or c0-c15."
        ),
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
    """Show the best move in a position: in 2048 with each move's chance, in Blocks with a plan."""
    limit, words = limit_in_ms(depth, nodes, time_ms), words or []
    seed, cores = require_seed(seed), options.jobs_from(jobs)
    position = PositionOptions(queue, hold, page, combo, back_to_back, garbage)
    is_named = bool(words) and words[0].lower() in (Blocks().name, *Blocks.aliases)
    is_asked = is_named or position != PositionOptions() or mode is not None
    if is_asked or (not follow and is_for_blocks(words)):
        of_2048: dict[str, object] = {
            "follow": follow,
            "goal": goal,
            "table": tables,
            "weights": weights,
        }
        of_2048 |= {"nibbles": nibbles, "exponents": exponents, "columns": columns}
        if flag := next((name for name, value in of_2048.items() if value), None):
            raise InputError(f"--{flag} is for 2048, not blocks")
        asked = RuleOptions(rules, size, spawn, stop_at, mode=mode)
        adviser = functools.partial(
            blocks_coach.advise, player=player, limit=limit, seed=seed, jobs=cores
        )
        _hint_for_blocks(words[is_named:], position, asked, adviser, as_json)
        return

    goal = options.goal_from(goal)
    game_rules = options.rules_from(rules, size, spawn, stop_at)
    board_format = inputs.board_format_from(size, nibbles, exponents=exponents, columns=columns)
    check_weights(weights, [player], game_rules)
    answered = failed = 0
    with output.results() as stream:
        coach = Coach(player=player, weights=weights, tables=tables or (), seed=seed, jobs=cores)

        def advise(board: Board) -> Advice:
            is_passed = follow and board.max_tile >= (goal or 0)
            return coach.advise(board, game_rules, limit, None if is_passed else goal)

        if follow:
            follow_game(stream, words, board_format, game_rules, advise, as_json)
            return
        for board in inputs.boards_in(words, board_format):
            try:
                if isinstance(board, InputError):
                    raise board
                advice = advise(board)
            except InputError as error:
                output.error(error)
                failed += 1
                continue
            if as_json:
                output.write_json(stream, advice_fields(advice))
            else:
                gap = "\n" if answered else ""
                print(f"{gap}{board_text(board)}\n{advice_text(advice)}", file=stream, flush=True)
            answered += 1
    if failed:
        raise typer.Exit(output.BAD_INPUT)
    if not answered:
        raise InputError(inputs.NO_BOARD)
