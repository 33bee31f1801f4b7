"""`tilewright tbp`."""

import sys
from typing import Annotated

import typer

from tilewright.cli import options, output
from tilewright.core.limit import limit_in_ms
from tilewright.core.machine import require_jobs


def tbp(
    player: Annotated[str, options.option("--player", "NAME", options.BLOCKS_PLAYERS)] = "auto",
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    jobs: options.Jobs = None,
) -> None:
    """Be a bot for Blocks, by the Tetris Bot Protocol on standard input and output.

    With no limit given, it thinks until the host asks for a move.
    """
    from tilewright.blocks.players import closing, make_player
    from tilewright.blocks.tbp.server import serve

    limit, cores = limit_in_ms(depth, nodes, time_ms), require_jobs(jobs)
    with output.results() as stream, closing(make_player(player, jobs=cores)) as bot:
        if sys.stdin and not serve(sys.stdin.buffer, stream, bot, limit, output.note):
            raise typer.Exit(output.BAD_INPUT)
