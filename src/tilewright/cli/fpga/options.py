"""The options that several of the `fpga` commands take."""

from dataclasses import dataclass
from pathlib import Path

from tilewright.app.board.games import GATEWARE, GatewareGame
from tilewright.app.games import game_named
from tilewright.app.options import Options, option
from tilewright.core.errors import InputError, one_of
from tilewright.gateware.timing import DEFAULT_BAUD, DEFAULT_DEBOUNCE_MS

_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp")


@dataclass(kw_only=True)
class BoardOptions(Options):
    top: str | None = option("--top MODULE", "Take this module or entity as the top one.")
    pins: Path | None = option("--pins FILE", "Read the pins from this .ucf, .xdc, .qsf or .tcl.")
    root: Path | None = option("--root FOLDER", "Let the design read files under this folder too.")
    board: str | None = option(
        "--board NAME", "Use this board, such as basys3 or plain, or a .toml file."
    )
    wires: list[str] | None = option(
        "--wire LIST",
        "Put ports on parts, as in rst=button:low or clk=clock:25MHz, or name a saved file.",
    )
    bounce_ms: float | None = option(
        "--bounce-ms MS", "Let buttons and switches bounce for this long.  [default: 1]"
    )
    design: str | None = option(
        "--design MODULE:NAME", "Use your own Amaranth design in place of the game."
    )
    block_ram: bool = option(
        "--block-ram", "In Blocks, keep the field inside the FPGA, with no SRAM.", False
    )
    frames: int | None = option("--frames N", "Run Blocks for N frames, with no window.")
    key_presser: str | None = option("--player NAME", "In Blocks, let this AI press the keys.")
    clock_hz: int | None = option(
        "--clock-hz N", "Run the clock at N hertz.  [default: about 1.8 MHz, or 25 MHz for Blocks]"
    )
    baud: int = option("--baud N", "Run the serial line at this rate.", DEFAULT_BAUD)
    debounce_ms: float = option(
        "--debounce-ms MS", "Count a button once it has been steady this long.", DEFAULT_DEBOUNCE_MS
    )
    screenshot: Path | None = option(
        "--screenshot FILE", "Save a picture of the whole board at the end."
    )
    frame: Path | None = option("--frame FILE", "Save the monitor's last picture at its true size.")
    vcd: Path | None = option("--vcd FILE", "Save the waveforms of the pins.")
    probes: list[str] | None = option(
        "--probe PATTERN",
        "Add these signals or memories to --vcd, as in 'vga.*', or else print their last values.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for path in filter(None, (self.screenshot, self.frame)):
            if path.suffix.lower() not in _PICTURE_SUFFIXES:
                raise InputError(
                    f"a screenshot must end in {one_of(_PICTURE_SUFFIXES)}, not {path}"
                )

    @property
    def bounce(self) -> float:
        """The time in ms for which contacts bounce."""
        from tilewright.fpga.parts.lib.bench import DEFAULT_BOUNCE_MS

        return DEFAULT_BOUNCE_MS if self.bounce_ms is None else self.bounce_ms

    @property
    def gateware(self) -> GatewareGame:
        """The game's gateware, once the options that only another game has are refused."""
        game = GATEWARE[game_named(self.game).files.name]
        self.refuse(game.foreign_options, f"the other game, not {game.name}")
        return game
