"""`tilewright tbp`."""

import sys

import typer

from tilewright.app.options import PLAYERS_OF_BLOCKS, SEARCH, Options, option
from tilewright.blocks.players import closing, make_player
from tilewright.cli import output
from tilewright.cli.parsing import takes


@takes(SEARCH, player=option("--player NAME", f"Use this AI. {PLAYERS_OF_BLOCKS}", "auto"))
def tbp(options: Options) -> None:
    """Serve an AI of Blocks to another program.

    It speaks the Tetris Bot Protocol on standard input and output. With no limit given, it
    thinks until the other program asks for a move.
    """
    from tilewright.blocks.tbp.server import serve

    stdin, limit = sys.stdin, options.limit
    with closing(make_player(options.player, jobs=options.cores)) as bot:
        if stdin and not serve(stdin.buffer, output.stream, bot, limit, output.note):
            raise typer.Exit(output.BAD_INPUT)
