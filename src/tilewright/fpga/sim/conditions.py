"""Orders the terms of each AND, so that busy ones are worked out only if the quiet ones hold.

A game asks at every pixel whether it is within each of its objects. The test of the row changes
once a line, so it gets a memo, and it nearly always fails.
"""

from collections import Counter
from collections.abc import Iterator

from tilewright.fpga.sim.activity import Activity
from tilewright.fpga.sim.blocks import HOT_RATE
from tilewright.fpga.sim.circuit import Circuit
from tilewright.fpga.sim.measures import Measures


def _factors(circuit: Circuit, node: int) -> tuple[int, ...]:
    """Gives the two bits of which a node is the AND, if it is one."""
    op, width, operands, _ = circuit.nodes[node]
    is_and = op == "&" or (op == "m" and circuit.number(operands[2]) == 0)
    return operands[:2] if is_and and width == 1 else ()


def _terms(circuit: Circuit, node: int, uses: Counter[int]) -> Iterator[int]:
    """Splits an AND, but not the parts that it shares with others."""
    waiting = [*reversed(_factors(circuit, node))]
    while waiting:
        if uses[term := waiting.pop()] == 1 and (factors := _factors(circuit, term)):
            waiting += reversed(factors)
        else:
            yield term


def reorder_conditions(circuit: Circuit, activity: Activity) -> None:
    """Changes no value."""
    measures = Measures(circuit, activity)
    live = circuit.live(circuit.watched.values())
    busy_nodes = [node for node in live if measures.rates[node] >= HOT_RATE]
    stores = [circuit.store_of(node) for node in live if circuit.nodes[node].op == "store"]
    roots = [*circuit.watched.values(), *(node for store in stores for node in store.inputs)]
    uses = Counter([*roots, *(each for node in live for each in circuit.nodes[node].operands)])
    inner = {each for node in live for each in _factors(circuit, node) if uses[each] == 1}
    never, changed = circuit.const(1, 0), dict[int, int]()
    for node in busy_nodes:
        if _factors(circuit, node) and node not in inner:
            terms = list(_terms(circuit, node, uses))
            quiet = [each for each in terms if measures.rates[each] < HOT_RATE]
            busy = sorted({*terms} - {*quiet}, key=lambda each: (measures.costs[each], each))
            while quiet[1:]:
                quiet.append(circuit.apply("&", quiet.pop(), quiet.pop()))
            result, *others = (changed.get(each, each) for each in (*quiet, *busy))
            for term in others:
                result = circuit.mux(result, term, never)
            changed[node] = result
        elif not changed.keys().isdisjoint(operands := circuit.nodes[node].operands):
            changed[node] = circuit.like(node, [changed.get(each, each) for each in operands])
    circuit.watched = {name: changed.get(node, node) for name, node in circuit.watched.items()}
    for store in stores:
        store.nexts = {trigger: changed.get(node, node) for trigger, node in store.nexts.items()}
        store.follows = store.follows and changed.get(store.follows, store.follows)
