"""The interface of every part."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import ClassVar, NamedTuple

from tilewright.core.errors import InputError, quoted
from tilewright.fpga.parts.lib.bench import Bench
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.pinout import Board
from tilewright.fpga.sim.simulation import Changes

Action = Callable[[], None]


class SignalKind(NamedTuple):
    """What a board's description may say of one of a part's signals."""

    direction: str
    """The direction as the FPGA sees it: input, output or inout."""
    noun: str
    """What messages call the signal."""
    widths: range = range(1, 2)
    has_polarity: bool = True
    """Whether a board may make the signal active low."""
    label_stem: str = ""
    """If each pin has a printed label, this begins the default ones."""
    bit_names: tuple[str, ...] = ()


def require_signals(names: Container[str], if_any: Iterable[str], needed: Iterable[str]) -> None:
    """Refuses a board whose `names` include one of `if_any` but lack one of `needed`."""
    present = [name for name in if_any if name in names]
    if present and (missing := [name for name in needed if name not in names]):
        raise InputError(f"a board with {present[0]} needs {missing[0]} too")


class StepKind(NamedTuple):
    """How a script writes one kind of step."""

    is_text: bool = False
    """Whether a value is one text with escapes, and not a list of names."""
    can_be_held: bool = False
    starts_at_power_up: bool = False
    """Whether a step that gives no time comes at power-up."""


class Step(NamedTuple):
    """One thing that a script does to a part, such as `--press left@30f+200ms`."""

    kind: str
    subject: str
    at_ms: float
    """The time from power-up, or from the end of frame number `frame`."""
    frame: int = 0
    held_ms: float | None = None

    def __str__(self) -> str:
        return f"--{self.kind} {quoted(self.subject)}"

    def require_port(self, has_port: bool, where: str) -> None:
        if not has_port:
            raise InputError(f"{self}: the design has no port on {where}")


class Part:
    """Something that a board wires to the FPGA's pins. A part overrides only what it needs.

    The class adds the part to a design's circuit, which is then compiled and may be cached. An
    instance is the part on a running board. A part on which the design has no port is there too,
    but it adds nothing to the circuit, and is neither shown the pin log nor polled.
    """

    signals: ClassVar[Mapping[str, SignalKind]]
    """The part's signals, by the names that a board's description gives them."""
    steps: ClassVar[Mapping[str, StepKind]] = {}
    """The steps that the part takes, by the names of their options."""

    @classmethod
    def check_signals(cls, names: Container[str]) -> None:
        """Refuses a board that has only some of the part's signals."""
        require_signals(names, cls.signals, cls.signals)

    @classmethod
    def is_used(cls, board: Board, used_pins: Container[str]) -> bool:
        """Tells whether a design that has ports on `used_pins` needs the part."""
        return any(board.has_port_on(name, used_pins) for name in cls.signals)

    @classmethod
    def drive_pins(cls, pins: Pins) -> None:
        """Adds to the circuit whatever drives the design's inputs. It must read no pin."""

    @classmethod
    def read_pins(cls, pins: Pins) -> None:
        """Adds to the circuit whatever reads the design's outputs, and says what to watch."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.is_wired = self.is_used(bench.description, bench.ports)

    def watch(self, changes: Changes) -> None:
        """Takes the next batch of the pin log."""

    def poll(self) -> None:
        """Does the work that can wait for the end of a slice of time, at most 9 ms or so."""

    def prepare(self, step: Step) -> Action:
        """Checks a step of one of the part's kinds, and returns what to do at its time."""
        raise NotImplementedError

    def warnings(self) -> list[str]:
        """Returns a sentence for each kind of fault that the part has seen."""
        return []

    def readings(self) -> dict[str, object]:
        """Returns the part's share of the JSON of a run."""
        return {}


class LabelledPart(Part):
    """A row of buttons, switches or LEDs. It has one signal, with a label for each pin."""

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        (self.name,) = self.signals
        signal = bench.description.signals.get(self.name)
        self.pins, self.labels = (signal.pins, signal.labels) if signal else ((), ())
        self.used = [pin in bench.ports for pin in self.pins]
        """For each pin, the lowest bit first, whether the design has a port on it."""
