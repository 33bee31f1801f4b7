"""`tilewright hint`."""

import os
from typing import Annotated

import typer

from tilewright.cli import inputs, options, output
from tilewright.cli.advice import advice_fields, advice_text
from tilewright.cli.follow import follow_game
from tilewright.cli.inputs import EXAMPLE
from tilewright.core.errors import InputError
from tilewright.core.generator import require_seed
from tilewright.core.limit import limit_in_ms
from tilewright.render.text import board_text
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.advice import Advice, Coach
from tilewright.twenty48.players import make_player


def hint(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="BOARD-or-FILE",
            help=f"Rows such as {EXAMPLE}, a list, 16 digits, a file of boards or of a game, "
            "or - for standard input.",
        ),
    ] = None,
    follow: Annotated[
        bool,
        typer.Option("--follow", help="Coach a game played elsewhere: type only each new tile."),
    ] = False,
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
    """Show the best move on a board, and every move's chance of the next great tile."""
    from tilewright.twenty48.endgame.library import open_table

    goal = options.goal_from(goal)
    game_rules = options.rules_from(rules, size, spawn, stop_at)
    limit = limit_in_ms(depth, nodes, time_ms)
    board_format = inputs.board_format_from(size, nibbles, exponents=exponents, columns=columns)
    options.check_weights(weights, [player], game_rules)
    seed, cores = require_seed(seed), options.jobs_from(jobs)
    answered = failed = 0
    with output.results() as stream:
        own = [open_table(name) for name in tables or ()]
        paths = os.pathsep.join(str(table.path.absolute()) for table in own)
        adviser = make_player(player, seed=seed, jobs=cores, weights=weights, tables=paths or None)
        coach = Coach(adviser, is_default=player == "auto" and weights is None, tables=own)

        def advise(board: Board) -> Advice:
            is_passed = follow and board.max_tile >= (goal or 0)
            return coach.advise(board, game_rules, limit, None if is_passed else goal)

        if follow:
            follow_game(stream, words or [], board_format, game_rules, advise, as_json)
            return
        for board in inputs.boards_in(words or [], board_format):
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
