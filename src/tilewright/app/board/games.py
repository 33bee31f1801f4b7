"""What the gateware's commands need to know of each game."""

import pkgutil
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from tilewright.core.errors import InputError
from tilewright.gateware.timing import NEXYS3_CLOCK_HZ, PIXEL_CLOCK_HZ

if TYPE_CHECKING:
    from tilewright.app.board.game_session import GameSession, GameSetup
    from tilewright.fpga.virtual.build import Report
    from tilewright.gateware.designs import Design


class GatewareGame(NamedTuple):
    """One game's gateware. Its modules are named as text, so that listing it loads no Amaranth."""

    name: str
    package: str
    session_class: str
    foreign_options: str
    """The names of the options that only another game has."""
    usual_clock_hz: int
    """The clock that exported Verilog is built for, unless another is asked for."""
    pixel_clocks_hz: range | None = None
    """The clocks at which a monitor takes the game's picture, if it draws one."""
    only_preset: str | None = None
    sends_screens: bool = False
    folder_suffix: str = ""

    def export_clock_hz(self, asked: int | None, *, is_own_design: bool) -> int:
        """Returns the clock to write Verilog for, and refuses one that would give no picture."""
        if asked is None:
            return self.usual_clock_hz
        if not is_own_design and (allowed := self.pixel_clocks_hz) and asked not in allowed:
            raise InputError(
                f"{self.name.title()} draws a pixel a cycle, so its clock must be "
                f"{allowed[0] / 1e6:g} to {allowed[-1] / 1e6:g} MHz, not {asked:,}"
            )
        return asked

    def session(self, design: "Design", setup: "GameSetup", report: "Report") -> "GameSession":
        session: GameSession = pkgutil.resolve_name(self.session_class)(design, setup, report)
        return session

    def proofs(self) -> Mapping[str, Any]:
        """Returns the game's proofs, by the name of the bug that breaks each."""
        return dict(import_module(f"{self.package}.claims").PROOFS)


_GAMES = (
    GatewareGame(
        name="2048",
        package="tilewright.gateware.twenty48",
        session_class="tilewright.app.board.twenty48:Twenty48Session",
        foreign_options="frames key_presser block_ram",
        usual_clock_hz=NEXYS3_CLOCK_HZ,
        sends_screens=True,
    ),
    GatewareGame(
        name="blocks",
        package="tilewright.gateware.blocks",
        session_class="tilewright.app.board.blocks:BlocksSession",
        foreign_options="spawn",
        usual_clock_hz=PIXEL_CLOCK_HZ,
        pixel_clocks_hz=range(24_500_000, 25_500_001),
        only_preset="lab",
        folder_suffix="-blocks",
    ),
)
GATEWARE = {game.name: game for game in _GAMES}
