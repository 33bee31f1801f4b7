"""Leaves one driver to a signal that has several, so that the design can be seen to run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tilewright.fpga.pinout import Fatal
from tilewright.fpga.verilog.netlist import ONE_DRIVER
from tilewright.fpga.vhdl.outline import FLOATING
from tilewright.fpga.vhdl.repairs.fault import Fault
from tilewright.fpga.vhdl.repairs.ports import INSTANCE, connections_of
from tilewright.fpga.vhdl.syntax import Node, child, find, parse, text_of, word_of

_SEQUENTIAL = ("simple_waveform_assignment", "conditional_signal_assignment")
_CONCURRENT = tuple(
    f"concurrent_{kind}_signal_assignment" for kind in ("simple", "conditional", "selected")
)
_IGNORED = Fatal(f"{{}} is also driven from line {{}}, so this is ignored; {ONE_DRIVER}")


class _Driver(NamedTuple):
    statement: Node
    """The process, the instance or the concurrent assignment."""
    node: Node
    target: Node
    removed: str
    """What stands in the node's place when it is left out."""

    @property
    def is_constant(self) -> bool:
        return not self.removed and bool(re.search(r"<=['\"]\d+['\"];$", word_of(self.node)))


def assignments_in(node: Node) -> Iterator[tuple[Node, Node]]:
    """Yields each assignment to a signal, and its target."""
    for each in find(node, *_SEQUENTIAL, *_CONCURRENT):
        if target := child(child(each, "select_target") or each, "name"):
            yield each, target


def signal_of(target: Node) -> str:
    return re.split(r"\W", word_of(target))[0]


def _drivers_in(fault: Fault, statement: Node) -> Iterator[_Driver]:
    if statement.type == INSTANCE:
        outputs = (each.actual for each in connections_of(fault, statement) if each.mode == "out")
        yield from (_Driver(statement, each, each, "open") for each in outputs if each)
    elif statement.type in ("process_statement", *_CONCURRENT):
        for node, target in assignments_in(statement):
            yield _Driver(statement, node, target, "null;" * (node.type in _SEQUENTIAL))


def _bodies(fault: Fault) -> Iterator[Node]:
    """Yields the statements of the architecture that the signal or the port belongs to."""
    entity, own = fault.within("entity_declaration"), fault.within("architecture_definition")
    name = entity and word_of(entity.named_children[0])
    for each in find(parse(fault.code), "architecture_definition"):
        if each == own or word_of(child(each, "name")) == name:
            yield from find(each, "concurrent_block")


def _keep_one_of(fault: Fault, signal: str, drivers: list[_Driver]) -> None:
    kept: dict[str, list[_Driver]] = defaultdict(list)
    for driver in sorted(drivers, key=lambda each: (not each.is_constant, -each.node.start_byte)):
        target = word_of(driver.target)
        overlapping = list(kept) if target == signal else (target, signal)
        rivals = (r for each in overlapping for r in kept[each] if r.statement != driver.statement)
        if (rival := next(rivals, None)) is None:
            kept[target].append(driver)
            continue
        fault.replace(driver.node, driver.removed)
        if driver.removed or word_of(driver.node) != word_of(rival.node):
            fault.warn(
                driver.node, _IGNORED, text_of(driver.target), rival.node.start_point.row + 1
            )


def keep_one_driver(fault: Fault) -> None:
    """Keeps a constant, as Vivado does, or else the last driver. A bus with Z is left alone."""
    by_signal = defaultdict(list)
    for statement in (each for body in _bodies(fault) for each in body.named_children):
        for driver in _drivers_in(fault, statement):
            by_signal[signal_of(driver.target)].append(driver)
    by_signal.pop("open", None)
    any_may_float = any(map(FLOATING.search, fault.texts))
    for signal, drivers in by_signal.items():
        has_instance = any(each.statement.type == INSTANCE for each in drivers)
        is_floated = any(FLOATING.search(text_of(each.node)) for each in drivers)
        if not (is_floated or (has_instance and any_may_float)):
            _keep_one_of(fault, signal, drivers)
