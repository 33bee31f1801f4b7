"""The netlist that Yosys writes, with the last corrections and checks that it needs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tilewright.core.errors import first_of
from tilewright.fpga.pinout import Fatal, Port
from tilewright.fpga.sim.open_design import ArrayShape
from tilewright.fpga.sim.yosys.marks import PLL, UNINITIALISED
from tilewright.fpga.verilog.places import first_few, with_place

Module = Mapping[str, Any]
Place = Callable[[str], str]

FLOATING = "floating$"
"""The name of a wire with no driver, which stands for z."""
SHARED = "tilewright_shared"
"""The attribute of a variable that several always blocks assign."""
OUT_OF_ORDER = "; are its ports in the right order?"
"""Ends a warning that may explain why a design does nothing."""

OUTPUTS = {"Q", "Y", "RD_DATA", "clock"}
"""The ports that cells drive."""
ONE_DRIVER = "a signal can have only one driver"

_MOST_NAMED = 3
_PULLED = {"pulled_down$": 0, "pulled_up$": 1}
# What is assigned to a `wor` goes through a $not.
_MAY_SHARE = {"$mux", "$pmux", "$tribuf", "$not"}


class Suspect(NamedTuple):
    """A signal that the source seems to give no driver."""

    place: str
    name: str
    message: str = ""
    """What to say of it, if there is more to say than that."""
    is_variable: bool = False
    """A variable that nothing assigns has become the constant 0."""


class Netlist(NamedTuple):
    module: Module
    """The flattened top module, as Yosys's `write_json` gives it."""
    ports: dict[str, Port]
    warnings: tuple[str, ...]
    place: Place
    """Turns a `src` attribute into a place such as `top.v:12`, or into an empty string."""
    arrays: Mapping[str, ArrayShape]
    """The shape of each array, by its path below the top."""
    oscillators: Mapping[str, int]
    """The rate in Hz of each port that stands for an oscillator on the chip."""


def _turn_floating_nets_to_z(module: Module) -> None:
    names = module["netnames"]
    floating = {net for name in names if name.endswith(FLOATING) for net in names[name]["bits"]}
    for cell in module["cells"].values():
        if cell["type"] == "$_TBUF_":
            cell["type"], cell["connections"]["EN"] = "$tribuf", cell["connections"].pop("E")
        for bus in cell["connections"].values():
            if not floating.isdisjoint(bus):
                bus[:] = ["z" if net in floating else net for net in bus]
    for each in (*names.values(), *module["ports"].values()):
        each["bits"] = ["z" if net in floating else net for net in each["bits"]]


def _nets_that_reach_ports(module: Module) -> set[int | str]:
    """Gives the nets that can have an effect on a port."""
    feeders: defaultdict[int | str, list[Any]] = defaultdict(list)
    for cell in module["cells"].values():
        buses = dict(cell["connections"])
        for port in buses.keys() & OUTPUTS:
            for net in buses.pop(port):
                feeders[net].append(buses)
    seen: set[int | str] = set()
    waiting = [port["bits"] for port in module["ports"].values()]
    while waiting:
        seen |= (fresh := set(waiting.pop()) - seen)
        for buses in (each for net in fresh for each in feeders[net]):
            waiting += buses.values()
            buses.clear()
    return seen


def _driver_conflicts(module: Module, place: Place) -> Iterator[str]:
    """Warns of signals that two cells drive, unless both may be off or nothing depends on them."""
    owners: dict[int, tuple[str, str]] = {}
    conflicts: list[tuple[tuple[str, str], int]] = []
    for cell in module["cells"].values():
        buses, source = cell["connections"], cell["attributes"].get("src", "")
        for net in buses.get("Q", buses.get("Y", ())):
            kind, other = owners.setdefault(net, (cell["type"], source))
            if other != source and not _MAY_SHARE.issuperset((kind, cell["type"])):
                conflicts.append(((other, source), net))
    seen = _nets_that_reach_ports(module) if conflicts else set()
    pairs = {sources: net for sources, net in conflicts if net in seen}
    for sources, net in list(pairs.items())[:_MOST_NAMED]:
        names = (name for name, wire in module["netnames"].items() if net in wire["bits"])
        name = min(names, key=lambda name: ("$" in name, name.count(".")))
        first, second = sorted(map(place, sources))
        yield Fatal(with_place(first, f"{name} is also driven from {second}; {ONE_DRIVER}"))


def undriven_warnings(module: Module, suspects: Sequence[Suspect], place: Place) -> list[str]:
    """Warns of those suspects that do have no driver, and on which a port depends."""
    by_place = {(each.place, each.name): each for each in suspects}
    names = {name for _, name in by_place}
    buses = (cell["connections"] for cell in module["cells"].values())
    driven = {net for each in buses for port in each.keys() & OUTPUTS for net in each[port]}
    driven.update(
        net
        for port in module["ports"].values()
        if port["direction"] != "output"
        for net in port["bits"]
    )
    pulls = (wire for path, wire in module["netnames"].items() if path.endswith(tuple(_PULLED)))
    driven.update(net for wire in pulls for net in wire["bits"])
    loose = _nets_that_reach_ports(module) - driven - {"0", "1", "z"}
    found: dict[Suspect, str] = {}
    for path, wire in module["netnames"].items():
        if (name := path.rpartition(".")[2]) in names:
            suspect = by_place.get((place(wire["attributes"].get("src", "")), name))
            is_loose = driven.isdisjoint(wire["bits"]) and not loose.isdisjoint(wire["bits"])
            if suspect and (suspect.is_variable or is_loose):
                found.setdefault(suspect, path)
    ports = [each for each, path in found.items() if path in module["ports"] and not each.message]
    ports.sort(key=suspects.index)
    slips = [with_place(each.place, each.message) for each in found if each.message]
    others = [
        with_place(
            place, f"nothing drives {name}, so it is 0; assign it, or connect an output to it"
        )
        for place, name, *_ in (each for each in found if not each.message and each not in ports)
    ]
    listed = first_of((each.name for each in ports), 2 * _MOST_NAMED)
    outputs = f"nothing drives the output{'s' * (len(ports) > 1)} {listed}"
    return [
        *first_few(slips),
        *first_few(others),
        *(with_place(p.place, outputs) for p in ports[:1]),
    ]


def _port(description: Mapping[str, Any]) -> Port:
    start = description.get("offset", 0)
    indices = tuple(range(start, start + len(description["bits"])))
    return Port(description["direction"], indices[::-1] if description.get("upto") else indices)


def declare_ports_as(module: Module, declared: Mapping[str, tuple[str, tuple[int, ...]]]) -> None:
    """Gives the ports the spellings and the indices that they have in VHDL."""
    ports, wires = module["ports"], module["netnames"]
    for old in [name for name in ports if name.lower() in declared]:
        name, indices = declared[old.lower()]
        ports[name], wires[name] = ports.pop(old), wires.pop(old)
        if len(indices) == len(ports[name]["bits"]):
            ports[name] |= {"offset": min(indices), "upto": indices[0] > indices[-1]}


def pulled_nets(module: Module) -> dict[int | str, int]:
    """Gives the level of each net that a PULLUP or a PULLDOWN is on."""
    return {
        net: level
        for name, wire in module["netnames"].items()
        if (level := _PULLED.get(name.rpartition(".")[2])) is not None
        for net in wire["bits"]
    }


def mark_uninitialised(module: Module, declared: Collection[tuple[str, str]], place: Place) -> None:
    """Gives an attribute to the registers and memories declared at those places and names."""
    memories = {n: cell for n, cell in module["cells"].items() if cell["type"] == "$mem_v2"}
    names = {name for _, name in declared}
    for path, each in (*module["netnames"].items(), *memories.items()):
        name, attributes = path.rpartition(".")[2], each["attributes"]
        if name in names and (place(attributes.get("src", "")), name) in declared:
            attributes[UNINITIALISED] = "1"


def _make_ports_of_oscillators(module: Module) -> dict[str, int]:
    cells = module["cells"]
    rates: dict[str, int] = {}
    plls = {n: int(c["parameters"].get("HZ", "0"), 2) for n, c in cells.items() if c["type"] == PLL}
    for path in filter(plls.get, plls):
        name, bits = (
            f"on_chip_oscillator{len(rates) or ''}",
            cells.pop(path)["connections"]["clock"],
        )
        rates[name] = plls[path]
        module["ports"][name] = {"direction": "input", "bits": bits}
        module["netnames"][name] = {"hide_name": 0, "bits": bits, "attributes": {}}
    return rates


def netlist_of(
    module: Module, warnings: tuple[str, ...], place: Place, arrays: Mapping[str, ArrayShape]
) -> Netlist:
    _turn_floating_nets_to_z(module)
    oscillators = _make_ports_of_oscillators(module)
    ports = {name: _port(description) for name, description in module["ports"].items()}
    conflicts = _driver_conflicts(module, place)
    return Netlist(module, ports, (*warnings, *conflicts), place, arrays, oscillators)
