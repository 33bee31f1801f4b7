"""The options that several of the gateware's commands take."""

from typing import Annotated

from tilewright.cli.options import option

DesignPath = Annotated[
    str | None,
    option("--design", "MODULE:NAME", "Your own Amaranth design, in place of the game."),
]
Baud = Annotated[int, option("--baud", "N", "The serial line's rate.")]
DebounceMs = Annotated[
    float, option("--debounce-ms", "MS", "How long a button must be steady to count.")
]
