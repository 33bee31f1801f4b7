"""`tilewright hint`."""

from typing import Annotated

import typer

from tilewright.app.games import game_to_hint
from tilewright.app.games.options import PlayerOptions, PositionOptions, RuleOptions
from tilewright.app.inputs import EXAMPLE
from tilewright.cli import options, output
from tilewright.cli.hint_follow import follow_game
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.core.errors import InputError
from tilewright.core.generator import require_seed
from tilewright.core.limit import limit_in_ms
from tilewright.core.machine import require_jobs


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
    seed, cores = require_seed(seed), require_jobs(jobs)
    ai = PlayerOptions(player, weights, limit, cores, goal, tables or None, seed)
    asked = RuleOptions(rules, size, spawn, stop_at, mode=mode)
    position = PositionOptions(queue, hold, page, combo, back_to_back, garbage)._replace(
        nibbles=nibbles, exponents=exponents or None, columns=columns, follow=follow
    )
    game, gap, has_failed = game_to_hint(words, position, asked), "", False
    with output.results() as stream:
        if follow:
            follow_game(
                stream, words, game.follower(position, asked, ai, output.note_once), as_json
            )
            return
        for advice in game.hints(words, position, asked, ai, output.note_once):
            if isinstance(advice, InputError):
                output.error(advice)
                has_failed = True
            elif as_json:
                output.write_json(stream, game.views.advice_fields(advice))
            else:
                print(gap + game.texts.advice_text(advice), file=stream, flush=True)
                gap = "\n"
    if has_failed:
        raise typer.Exit(output.BAD_INPUT)
