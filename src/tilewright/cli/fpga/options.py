"""The options that several of the gateware's commands take."""

from typing import Annotated

import typer

from tilewright.cli.options import option
from tilewright.core.errors import InputError, quoted

DesignPath = Annotated[
    str | None,
    option("--design", "MODULE:NAME", "Your own Amaranth design, in place of the game."),
]
Baud = Annotated[int, option("--baud", "N", "The serial line's rate.")]
DebounceMs = Annotated[
    float, option("--debounce-ms", "MS", "How long a button must be steady to count.")
]
GameName = Annotated[str, typer.Argument(metavar="[GAME]", help="2048.")]
RulesName = Annotated[str | None, option("--rules", "NAME", "classic or lab.  [default: classic]")]


def check_game(name: str) -> None:
    if name != "2048":
        raise InputError(f"for the gateware, the game must be 2048, not {quoted(name)}")
