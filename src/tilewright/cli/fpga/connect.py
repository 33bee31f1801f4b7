"""`tilewright fpga connect`."""

import contextlib

from tilewright.app.games.twenty48 import Twenty48
from tilewright.app.options import PLAYERS_OF_2048, SEARCH, option
from tilewright.cli import output
from tilewright.cli.fpga.options import BoardOptions
from tilewright.cli.parsing import takes
from tilewright.cli.solve import watch
from tilewright.core.errors import InputError
from tilewright.core.outputs import check_outputs
from tilewright.gateware.timing import require_baud
from tilewright.twenty48.players import make_player, parse_player
from tilewright.twenty48.rules import preset_of


@takes(
    f"baud seed {SEARCH} out as_json",
    game=option("GAME", "GAME can only be 2048, since Blocks sends no screens.", "2048"),
    player=option("--player NAME", f"Use this AI. {PLAYERS_OF_2048}", "auto"),
    rules=option("--rules NAME", "Play classic or lab.  [default: as the switches are set]"),
    spawn=option(
        "--spawn PLACE",
        "Place new tiles closest to the others, furthest, or random.  "
        "[default: as the switches are set]",
    ),
    max_moves=option("--max-moves --max-pieces N", "Stop after N moves.  [default: 100000]"),
)
def connect(
    options: BoardOptions,
    port: str = option(
        "--port PATH",
        "Use this serial port, such as /dev/ttyUSB1, COM3, or a virtual board's.",
        ...,
    ),
) -> None:
    """Let an AI play 2048 on a board, over its serial port.

    It starts a new game, and checks every screen that the board sends against the rules.
    """
    from tilewright.gateware.host import referee
    from tilewright.gateware.host.port import ScreenPort

    if not options.gateware.sends_screens:
        raise InputError("Blocks sends no screens to connect to; try fpga sim blocks --player auto")
    game = Twenty48(options)
    baud, cap = require_baud(options.baud), game.move_cap()
    check_outputs(options.out, inputs=parse_player(options.player).input_files)
    # A mistake in the player should not cost the game that is on the board.
    make_player(options.player)
    with contextlib.closing(ScreenPort(port, baud)) as link:
        link.synchronise()
        preset = None if options.rules is None else preset_of(game.rules)
        spawn = None if options.spawn is None else game.rules.spawn
        played = referee.start_game(link.ask, options.seed, preset, spawn)
        watch(game, played, cap, lambda move: referee.follow(link.ask, move, played))
    if not options.as_json:
        output.show("Every screen matched the rules.")
