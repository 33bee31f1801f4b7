"""`tilewright fpga sim`."""

import functools
import re
from dataclasses import replace
from pathlib import Path

from tilewright.app.games.twenty48 import Twenty48
from tilewright.app.options import option
from tilewright.blocks.players import parse_player
from tilewright.cli import output
from tilewright.cli.fpga.options import BoardOptions
from tilewright.cli.parsing import takes
from tilewright.core.errors import InputError, quoted
from tilewright.core.imports import source_file_of
from tilewright.core.outputs import check_outputs

_STANDARD_INPUT = Path("/dev/stdin")


@takes(
    "game frames key_presser spawn vcd design block_ram clock_hz baud debounce_ms as_json",
    rules=option("--rules NAME", "In 2048, play classic or lab.  [default: classic]"),
    screenshot=option(
        "--screenshot FILE",
        "At the end, save the monitor's picture, or the board's if there is none.",
    ),
    probes=option("--probe PATTERN", "Add these inner signals to --vcd, as in 'engine.*'."),
)
def sim(
    options: BoardOptions,
    keys: str | None = option(
        "--keys LIST", "Press these keys with no window, as in left,up,down."
    ),
    seed: int | None = option("--seed N", "Start a game by typing this seed on the board."),
    terminal: bool = option("--terminal", "Play in this terminal, and not in a window.", False),
    pty: bool = option(
        "--pty", "Offer the board's serial line as a port for other programs.", False
    ),
) -> None:
    """Play a game's circuit on a virtual board."""
    game, rules, frames = options.gateware, options.rules, options.frames
    screenshot, vcd, as_json = options.screenshot, options.vcd, options.as_json
    player = options.key_presser
    if game.only_preset and rules is not None and rules.strip().lower() != game.only_preset:
        raise InputError(
            f"the gateware of {game.name.title()} has the {game.only_preset} rules, "
            f"not {quoted(rules)}"
        )
    if options.probes and vcd is None:
        raise InputError("--probe goes with --vcd")
    if frames is not None and (terminal or pty):
        raise InputError("--frames does not go with --terminal or --pty")
    if terminal and pty:
        raise InputError("the board has one serial line: choose --terminal or --pty")
    if terminal:
        from tilewright.cli.fpga.console import require_terminal

        require_terminal()
    player_files = [] if player is None else parse_player(player).input_files
    typed_from = _STANDARD_INPUT if terminal else None
    check_outputs(
        screenshot, vcd, inputs=[source_file_of(options.design), typed_from, *player_files]
    )

    from tilewright.app.board.desk import Desk
    from tilewright.app.board.game_session import GameSetup
    from tilewright.cli.fpga.console import play_in_terminal
    from tilewright.cli.fpga.session import play, run_session, serve_port
    from tilewright.gateware.designs import find_design

    wants_window = keys is None and frames is None and not as_json
    setup = GameSetup(
        clock_hz=options.clock_hz,
        baud=options.baud,
        debounce_ms=options.debounce_ms,
        probes=options.probes or (),
        vcd=vcd,
        rules=Twenty48.rules_from(options),
        seed=seed,
        keys=re.findall(r"[^,;\s]+", keys or ""),
        frames=frames,
        player=player,
        is_live=terminal or pty or wants_window,
    )

    def show() -> None:
        if terminal:
            play_in_terminal(session)
        elif pty:
            serve_port(
                session, functools.partial(Desk, session.board, session.legend), as_json=as_json
            )
        else:
            desk = Desk(session.board, session.legend) if wants_window else None
            play(session, desk, can_do_without=any((screenshot, vcd, player)))

    found = find_design(game.name, options.design, has_sram=not options.block_ram)
    session = game.session(found, setup, output.note)
    run_session(session, replace(options, frame=screenshot), show)
