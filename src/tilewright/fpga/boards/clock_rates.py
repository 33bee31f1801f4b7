"""Reads the rates of clocks from the timing constraints of any vendor's tool. None is run."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tilewright.core.files import read_limited_text
from tilewright.fpga.pinout import HIGHEST_HZ, LOWEST_HZ

OWN_SUFFIXES = (".sdc", ".lpf", ".pcf")
"""Those of the files with constraints that are not read as pin files too."""

_MOST_BYTES = 1 << 20
_QUANTITY = r'["{]?(?P<number>\d{1,9}(?:\.\d{0,9})?) ?(?P<unit>[nup]s|[km]?hz)?'
_NAME = r'["{ ]*(?P<name>[\w.]+)["} ]*'
# Each with the unit that it means where none is written.
_FORMS = (
    (rf"create_clock(?=.*?get_(?:ports|nets) (?:-\w+ )*{_NAME}).*?-period {_QUANTITY}", "ns"),
    (rf"create_clock(?!.*get_).*?-period {_QUANTITY}.*? {_NAME}$", "ns"),
    (rf"net {_NAME}.*?period[ =]+{_QUANTITY}", "ns"),
    (rf"timespec .*?period {_NAME}{_QUANTITY}", "ns"),
    (rf"(?:set_frequency|frequency (?:port|net)) {_NAME}{_QUANTITY}", "mhz"),
)
_GROUP = re.compile(rf'net {_NAME}.*?tnm(?:_net)?[ ="]+(\w+)')
_HERTZ = {"hz": 1.0, "khz": 1e3, "mhz": 1e6}
_PERIODS_A_SECOND = {"us": 1e6, "ns": 1e9, "ps": 1e12}
_LONGEST_LINE = 400


def _rates_in(text: str) -> Iterator[tuple[str, int]]:
    lines = [" ".join(line.partition("#")[0].split()) for line in text.lower().splitlines()]
    lines = [line for line in lines if len(line) <= _LONGEST_LINE]
    nets = {match[2]: match[1] for match in map(_GROUP.match, lines) if match}
    for pattern, usual_unit in _FORMS:
        for match in filter(None, map(re.compile(pattern).match, lines)):
            if number := float(match["number"]):
                unit = match["unit"] or usual_unit
                hz = number * _HERTZ[unit] if unit in _HERTZ else _PERIODS_A_SECOND[unit] / number
                # A period such as 83.33 ns is itself rounded.
                yield nets.get(match["name"], match["name"]), round(float(f"{hz:.4g}"))


def read_clock_rates(paths: Iterable[Path]) -> dict[str, int]:
    """Gives each rate in Hz, by the clock's name in lower case."""
    texts = (read_limited_text(p, _MOST_BYTES) for p in paths if p.stat().st_size <= _MOST_BYTES)
    rates = (each for text in texts for each in _rates_in(text))
    return {name: hz for name, hz in rates if LOWEST_HZ <= hz <= HIGHEST_HZ}
