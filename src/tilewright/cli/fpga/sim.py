"""`tilewright fpga sim`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from tilewright.blocks.players import parse_player
from tilewright.cli import options
from tilewright.cli.fpga.options import (
    Baud,
    BlockRam,
    DebounceMs,
    DesignPath,
    RulesName,
    refuse_for,
)
from tilewright.cli.fpga.request import Request
from tilewright.core.errors import InputError, one_of, quoted, require_int
from tilewright.core.generator import require_seed
from tilewright.core.imports import source_file_of
from tilewright.core.outputs import check_outputs
from tilewright.gateware.timing import DEFAULT_BAUD, DEFAULT_DEBOUNCE_MS

_KEY_NAMES = {
    "2048": ("up", "right", "down", "left", "reset"),
    "blocks": ("left", "right", "rotate", "up", "down", "drop", "hold", "pause", "reset"),
}
_MOST_FRAMES = 10_000_000
_MOST_KEYS = 20_000
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp")


def _keys_from(text: str, names: tuple[str, ...]) -> list[str]:
    words = re.findall(r"[^,;\s]+", text)
    if len(words) > _MOST_KEYS:
        raise InputError(f"there must be at most {_MOST_KEYS:,} keys, not {len(words):,}")
    for number, word in enumerate(words, 1):
        if word.lower() not in names:
            raise InputError(f"key {number} must be {one_of(names)}, not {quoted(word)}")
    return [word.lower() for word in words]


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
    screenshot: Annotated[
        Path | None, options.option("--screenshot", "FILE", "Save a picture at the end.")
    ] = None,
    vcd: Annotated[
        Path | None, options.option("--vcd", "FILE", "Save the pins' waveforms.")
    ] = None,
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
    if (game := options.game_from(game_name)) == "2048":
        refuse_for(game, {"--frames": frames, "--player": player, "--block-ram": block_ram})
    else:
        refuse_for(game, {"--spawn": spawn})
        if rules is not None and rules.strip().lower() != "lab":
            raise InputError(f"the gateware of Blocks has the lab rules, not {quoted(rules)}")
    if frames is not None:
        require_int("frames", frames, 1, _MOST_FRAMES)
        if terminal or pty:
            raise InputError("--frames does not go with --terminal or --pty")
    if terminal and pty:
        raise InputError("the board has one serial line: choose --terminal or --pty")
    if probes and vcd is None:
        raise InputError("--probe goes with --vcd")
    if screenshot is not None and screenshot.suffix.lower() not in _PICTURE_SUFFIXES:
        raise InputError(f"a screenshot must end in {one_of(_PICTURE_SUFFIXES)}, not {screenshot}")
    player_files = [] if player is None else parse_player(player).input_files
    check_outputs(screenshot, vcd, inputs=[source_file_of(design), *player_files])
    pressed = None if keys is None else _keys_from(keys, _KEY_NAMES[game])

    from tilewright.cli.fpga.session import run_board

    run_board(
        Request(
            game=game,
            design=design,
            has_sram=not block_ram,
            clock_hz=clock_hz,
            baud=baud,
            debounce_ms=debounce_ms,
            rules=options.rules_from(rules, None, spawn, None),
            seed=None if seed is None else require_seed(seed),
            keys=pressed,
            frames=frames,
            player=player,
            terminal=terminal,
            pty=pty,
            screenshot=screenshot,
            vcd=vcd,
            probes=probes or [],
            as_json=as_json,
        )
    )
