"""`tilewright fpga sim`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from tilewright.app.games.options import RuleOptions
from tilewright.app.games.twenty48 import rules_from
from tilewright.blocks.players import parse_player
from tilewright.cli import options, output
from tilewright.cli.fpga.options import (
    Baud,
    BlockRam,
    DebounceMs,
    DesignPath,
    RulesName,
    Screenshot,
    Vcd,
    check_recordings,
    gateware_named,
)
from tilewright.core.errors import InputError, quoted
from tilewright.core.imports import source_file_of
from tilewright.core.outputs import check_outputs
from tilewright.gateware.timing import DEFAULT_BAUD, DEFAULT_DEBOUNCE_MS

_STANDARD_INPUT = Path("/dev/stdin")


def sim(
    game_name: options.GameName = "2048",
    keys: Annotated[
        str | None,
        options.option("--keys", "LIST", "Press these with no window, as in left,up,down."),
    ] = None,
    frames: Annotated[
        int | None, options.option("--frames", "N", "For blocks: run so many, with no window.")
    ] = None,
    player: Annotated[
        str | None, options.option("--player", "NAME", "For blocks: an AI that presses the keys.")
    ] = None,
    seed: Annotated[
        int | None, options.option("--seed", "N", "Start a game by typing this seed.")
    ] = None,
    rules: RulesName = None,
    spawn: options.SpawnName = None,
    terminal: Annotated[bool, typer.Option("--terminal", help="Play in this terminal.")] = False,
    pty: Annotated[bool, typer.Option("--pty", help="Offer the UART as a serial port.")] = False,
    screenshot: Screenshot = None,
    vcd: Vcd = None,
    probes: Annotated[
        list[str] | None,
        options.option("--probe", "PATTERN", "Inner signals for --vcd too, as in 'engine.*'."),
    ] = None,
    design: DesignPath = None,
    block_ram: BlockRam = False,
    clock_hz: Annotated[
        int | None,
        options.option("--clock-hz", "N", "[default: for 2048 about 1.8 MHz; for blocks 25 MHz]"),
    ] = None,
    baud: Baud = DEFAULT_BAUD,
    debounce_ms: DebounceMs = DEFAULT_DEBOUNCE_MS,
    as_json: options.AsJson = False,
) -> None:
    """Play the gateware on a virtual board."""
    game = gateware_named(game_name)
    game.refuse_foreign_flags(
        {"--frames": frames, "--player": player, "--block-ram": block_ram, "--spawn": spawn}
    )
    if game.only_preset and rules is not None and rules.strip().lower() != game.only_preset:
        raise InputError(
            f"the gateware of {game.name.title()} has the {game.only_preset} rules, "
            f"not {quoted(rules)}"
        )
    if frames is not None and (terminal or pty):
        raise InputError("--frames does not go with --terminal or --pty")
    if terminal and pty:
        raise InputError("the board has one serial line: choose --terminal or --pty")
    if terminal:
        from tilewright.cli.fpga.console import require_terminal

        require_terminal()
    check_recordings([screenshot], vcd, probes)
    player_files = [] if player is None else parse_player(player).input_files
    typed_from = _STANDARD_INPUT if terminal else None
    check_outputs(screenshot, vcd, inputs=[source_file_of(design), typed_from, *player_files])

    from tilewright.app.board.desk import Desk
    from tilewright.app.board.game_session import GameSetup
    from tilewright.cli.fpga.console import play_in_terminal, serve_port
    from tilewright.cli.fpga.session import play, run_session, save_pictures
    from tilewright.gateware.designs import find_design

    wants_window = keys is None and frames is None and not as_json
    setup = GameSetup(
        clock_hz=clock_hz,
        baud=baud,
        debounce_ms=debounce_ms,
        probes=probes or (),
        vcd=vcd,
        rules=rules_from(RuleOptions(rules, spawn=spawn)),
        seed=seed,
        keys=re.findall(r"[^,;\s]+", keys or ""),
        frames=frames,
        player=player,
        is_live=terminal or pty or wants_window,
    )

    def show() -> None:
        if terminal:
            play_in_terminal(session, stream)
        elif pty:
            serve_port(session, stream, as_json=as_json)
        else:
            desk = Desk(session.board, session.legend) if wants_window else None
            play(session, desk, can_do_without=any((screenshot, vcd, player)))

    def save() -> None:
        """Saves the monitor's picture alone, if there is one."""
        whole = None if session.board.monitor.frame else screenshot
        save_pictures(session, whole=whole, frame=screenshot)

    with output.results() as stream:
        found = find_design(game.name, design, has_sram=not block_ram)
        session = game.session(found, setup, output.note)
        run_session(session, show, save, stream, as_json=as_json)
