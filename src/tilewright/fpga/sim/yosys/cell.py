"""One cell of Yosys's JSON."""

from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from tilewright.fpga.sim.circuit import UnsupportedDesignError
from tilewright.fpga.sim.nets import Net


def number_of_bits(text: str) -> int:
    return int("0" + text.replace("x", "0").replace("z", "0"), 2)


class Cell:
    """A cell of the netlist, on whose port A is the bus `cell["A"]`."""

    def __init__(self, description: Mapping[str, Any], place: Callable[[str], str]) -> None:
        self.kind: str = description["type"]
        self.ports: Mapping[str, list[Net]] = description["connections"]
        self.parameters: Mapping[str, str] = description["parameters"]
        self.attributes: Mapping[str, str] = description["attributes"]
        self.source = self.attributes.get("src", "")
        self._place = place

    def __getitem__(self, port: str) -> list[Net]:
        return self.ports.get(port, [])

    @property
    def memory_name(self) -> str:
        return self.parameters["MEMID"].removeprefix("\\")

    def number(self, parameter: str) -> int:
        return number_of_bits(self.parameters.get(parameter, ""))

    def integer(self, parameter: str) -> int:
        """Returns a parameter that may be negative."""
        return (self.number(parameter) + 2**31) % 2**32 - 2**31

    def refuse(self, what: str) -> NoReturn:
        place = self._place(self.source)
        raise UnsupportedDesignError(
            f"{place}{': ' * bool(place)}the virtual board does not support {what}"
        )
