"""`tilewright fpga sim`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from tilewright.cli import options
from tilewright.cli.fpga.options import (
    Baud,
    DebounceMs,
    DesignPath,
    GameName,
    RulesName,
    check_game,
)
from tilewright.core.errors import InputError, one_of, quoted
from tilewright.core.files import check_writable
from tilewright.core.generator import require_seed
from tilewright.gateware.timing import DEFAULT_BAUD, DEFAULT_DEBOUNCE_MS

_KEY_NAMES = ("up", "right", "down", "left", "reset")
_MOST_KEYS = 20_000
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp")


def _buttons_from(text: str) -> list[str]:
    words = re.findall(r"[^,;\s]+", text)
    if len(words) > _MOST_KEYS:
        raise InputError(f"there must be at most {_MOST_KEYS:,} keys, not {len(words):,}")
    for number, word in enumerate(words, 1):
        if word.lower() not in _KEY_NAMES:
            raise InputError(f"key {number} must be {one_of(_KEY_NAMES)}, not {quoted(word)}")
    return [f"btn_{word.lower()}" for word in words]


def sim(
    game_name: GameName = "2048",
    keys: Annotated[
        str | None,
        options.option("--keys", "LIST", "Press these with no window: left,up,down,right,reset."),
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
    clock_hz: Annotated[
        int | None,
        options.option(
            "--clock-hz", "N", "[default: about 1.8 MHz; 100 MHz for a design with no clock_hz]"
        ),
    ] = None,
    baud: Baud = DEFAULT_BAUD,
    debounce_ms: DebounceMs = DEFAULT_DEBOUNCE_MS,
    as_json: options.AsJson = False,
) -> None:
    """Play the gateware on a virtual board."""
    check_game(game_name)
    if terminal and pty:
        raise InputError("the board has one serial line: choose --terminal or --pty")
    if probes and vcd is None:
        raise InputError("--probe goes with --vcd")
    if screenshot is not None and screenshot.suffix.lower() not in _PICTURE_SUFFIXES:
        raise InputError(f"a screenshot must end in {one_of(_PICTURE_SUFFIXES)}, not {screenshot}")
    for path in filter(None, (screenshot, vcd)):
        check_writable(path)
    buttons = None if keys is None else _buttons_from(keys)

    from tilewright.cli.fpga.session import Request, run_board

    run_board(
        Request(
            design=design,
            clock_hz=clock_hz,
            baud=baud,
            debounce_ms=debounce_ms,
            rules=options.rules_from(rules, None, spawn, None),
            seed=None if seed is None else require_seed(seed),
            buttons=buttons,
            terminal=terminal,
            pty=pty,
            screenshot=screenshot,
            vcd=vcd,
            probes=probes or [],
            as_json=as_json,
        )
    )
