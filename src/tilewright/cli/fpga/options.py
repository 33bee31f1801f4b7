"""The options that several of the gateware's commands take."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from tilewright.app.board.games import GATEWARE, GatewareGame
from tilewright.app.games import game_named
from tilewright.cli.options import option
from tilewright.core.errors import InputError, one_of

_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp")

DesignPath = Annotated[
    str | None,
    option("--design", "MODULE:NAME", "Your own Amaranth design, in place of the game."),
]
Screenshot = Annotated[Path | None, option("--screenshot", "FILE", "Save a picture at the end.")]
Vcd = Annotated[Path | None, option("--vcd", "FILE", "Save the pins' waveforms.")]
Baud = Annotated[int, option("--baud", "N", "The serial line's rate.")]
DebounceMs = Annotated[
    float, option("--debounce-ms", "MS", "How long a button must be steady to count.")
]
BlockRam = Annotated[
    bool, typer.Option("--block-ram", help="For blocks: keep the field in the FPGA, with no SRAM.")
]
RulesName = Annotated[
    str | None, option("--rules", "NAME", "For 2048: classic or lab.  [default: classic]")
]


def gateware_named(name: str) -> GatewareGame:
    return GATEWARE[game_named(name).name]


def check_recordings(
    pictures: Iterable[Path | None], vcd: Path | None, probes: Sequence[str] | None
) -> None:
    if probes and vcd is None:
        raise InputError("--probe goes with --vcd")
    for path in filter(None, pictures):
        if path.suffix.lower() not in _PICTURE_SUFFIXES:
            raise InputError(f"a screenshot must end in {one_of(_PICTURE_SUFFIXES)}, not {path}")
