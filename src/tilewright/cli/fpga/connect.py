"""`tilewright fpga connect`."""

import contextlib
from typing import Annotated

from tilewright.app.ai_game import Twenty48AiGame
from tilewright.app.games import game_named
from tilewright.app.games.options import RuleOptions
from tilewright.app.games.twenty48 import rules_from
from tilewright.cli import options, output
from tilewright.cli.fpga.options import Baud, gateware_named
from tilewright.cli.watch import watch
from tilewright.core.errors import InputError
from tilewright.core.generator import require_seed
from tilewright.core.limit import limit_in_ms
from tilewright.core.machine import require_jobs
from tilewright.core.outputs import check_outputs
from tilewright.gateware.timing import DEFAULT_BAUD, require_baud
from tilewright.twenty48.players import make_player, parse_player
from tilewright.twenty48.rules import preset_of


def connect(
    port: Annotated[
        str, options.option("--port", "PATH", "Such as /dev/ttyUSB1, COM3, or a virtual board's.")
    ],
    game_name: options.GameName = "2048",
    baud: Baud = DEFAULT_BAUD,
    player: options.PlayerText = "auto",
    seed: options.Seed = None,
    rules: Annotated[
        str | None, options.option("--rules", "NAME", "classic or lab.  [default: the switches]")
    ] = None,
    spawn: Annotated[
        str | None,
        options.option("--spawn", "PLACE", "closest, random or furthest.  [default: the switches]"),
    ] = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    max_moves: options.MaxMoves = None,
    jobs: options.Jobs = None,
    out: options.RecordPath = None,
    as_json: options.AsJson = False,
) -> None:
    """Let an AI play a new game on a board, and check every screen against the rules."""
    from tilewright.gateware.host import referee
    from tilewright.gateware.host.port import ScreenPort

    if not gateware_named(game_name).sends_screens:
        raise InputError("Blocks sends no screens to connect to; try fpga sim blocks --player auto")
    asked = rules_from(RuleOptions(rules, spawn=spawn))
    seed = None if seed is None else require_seed(seed)
    baud = require_baud(baud)
    limit = limit_in_ms(depth, nodes, time_ms)
    cap, jobs = game_named(game_name).move_cap(max_moves, asked), require_jobs(jobs)
    check_outputs(out, inputs=parse_player(player).input_files)
    with output.results() as stream:
        # A mistake in the player should not cost the game that is on the board.
        make_player(player)
        with contextlib.closing(ScreenPort(port, baud)) as link:
            link.synchronise()
            preset = None if rules is None else preset_of(asked)
            game = referee.start_game(
                link.ask, seed, preset, None if spawn is None else asked.spawn
            )
            watch(
                stream,
                Twenty48AiGame(game, player, make_player(player, seed=game.seed, jobs=jobs)),
                limit=limit,
                cap=cap,
                out=out,
                as_json=as_json,
                after_move=lambda move: referee.follow(link.ask, move, game),
            )
        if not as_json:
            print("Every screen matched the rules.", file=stream)
