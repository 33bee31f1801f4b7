"""What goes on a board: the game, or a student's own design with its ports."""

import contextlib
import dataclasses
import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any

from amaranth import Elaboratable, Signal, Value
from amaranth.hdl import ValueCastable
from amaranth.lib import wiring

from tilewright.core.errors import InputError, TilewrightError, explain, one_of, quoted
from tilewright.core.plugins import is_class_path, load_class
from tilewright.gateware.timing import Timing
from tilewright.gateware.twenty48 import PORTS, Twenty48

_HINTS = {
    r"\(sig rst\)|reset-less": "the board drives the reset, so use ResetInserter",
    r"'NoneType' .* 'request'": "a design has no platform here, so use its ports",
}


class _WithAllPorts(wiring.Component):
    """A port that the design leaves out is unconnected, and rests at its idle level."""

    def __init__(self, design: Elaboratable, signals: dict[str, Signal]) -> None:
        super().__init__(PORTS)
        self._design = design
        for name, signal in signals.items():
            setattr(self, name, signal)

    def elaborate(self, platform: object) -> Elaboratable:
        return self._design


def _signals_of(design: Any) -> dict[str, Signal]:
    members = design.signature.members if isinstance(design, wiring.Component) else {}
    for name, member in members.items():
        if name not in PORTS.members:
            raise InputError(f"a port must be {one_of(PORTS.members)}, not {quoted(name)}")
        if member.flow != PORTS.members[name].flow:
            raise InputError(f"{name} must be {PORTS.members[name].flow}, not {member.flow}")
    signals = {}
    for name, member in PORTS.members.items():
        if (port := getattr(design, name, None)) is None:
            continue
        signal = Value.cast(port) if isinstance(port, ValueCastable) else port
        if not isinstance(signal, Signal):
            raise InputError(f"{name} must be a signal, not {quoted(port)}")
        if len(signal) != member.shape:
            raise InputError(f"the width of {name} must be {member.shape}, not {len(signal)}")
        signals[name] = signal
    if not signals:
        raise InputError(f"it has none of the ports {one_of(PORTS.members)}")
    return signals


@dataclasses.dataclass(frozen=True)
class Design:
    name: str
    """Fit for a Verilog module and for a file."""
    factory: Callable[..., Any]

    def takes(self, parameter: str) -> bool:
        with self.blamed():
            parameters = inspect.signature(self.factory).parameters
        return parameter in parameters or any(
            each.kind is each.VAR_KEYWORD for each in parameters.values()
        )

    def build(self, timing: Timing) -> wiring.Component:
        """It is given those of `clock_hz`, `baud` and `debounce_ms` that it takes."""
        offered = dataclasses.asdict(timing)
        with self.blamed():
            design = self.factory(**{name: offered[name] for name in offered if self.takes(name)})
        if not isinstance(design, Elaboratable):
            raise InputError(f"design {self.name} must be an Amaranth component")
        try:
            return _WithAllPorts(design, _signals_of(design))
        except InputError as error:
            raise InputError(f"design {self.name}: {error}") from error

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """Around whatever runs the design's code, so that a slip in it gets a one-line message."""
        try:
            yield
        except TilewrightError:
            raise
        except Exception as error:
            hints = [f"; {hint}" for sign, hint in _HINTS.items() if re.search(sign, str(error))]
            cause = explain(error) + "".join(hints)
            raise InputError(f"design {self.name} failed: {cause}") from error


GAME = Design("twenty48", Twenty48)


def find_design(path: str | None) -> Design:
    if path is None:
        return GAME
    if not is_class_path(path := path.strip()):
        raise InputError(f"design must look like package.module:Name, not {quoted(path)}")
    return Design(path.partition(":")[2], load_class("design", path))
