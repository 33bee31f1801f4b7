"""Shuffling and XORing the bits of a word is free on a chip, and slow on a processor.

It is linear, so the result is the XOR of what each byte of the word gives alone: a few tables.
"""

import functools

from tilewright.fpga.sim.blocks import WORD_BITS
from tilewright.fpga.sim.circuit import Circuit, Memory

_BYTE = 8
_FEWEST_PARTS, _MOST_PIECES, _PIECES_A_TABLE = 6, 200, 3


def _result(circuit: Circuit, node: int, source: int, value: int) -> int:
    op, width, operands, detail = circuit.nodes[node]
    if node == source or op == "const":
        return value if node == source else detail
    results = [_result(circuit, each, source, value) for each in operands]
    if op == "slice":
        return results[0] >> detail & (1 << width) - 1
    if op == "^":
        return results[0] ^ results[1]
    whole = 0
    for operand, result in zip(operands[::-1], results[::-1], strict=True):
        whole = whole << circuit.width(operand) | result
    return whole


def _pieces(circuit: Circuit, node: int) -> list[int]:
    """Lists the word of each piece that is shuffled in, or nothing if there are too many."""
    pieces, unvisited = list[int](), [node]
    while unvisited and len(pieces) + len(unvisited) < _MOST_PIECES:
        op, _, operands, _ = circuit.nodes[index := unvisited.pop()]
        if op in ("slice", "cat", "^"):
            unvisited += operands
        elif op != "const":
            pieces.append(index)
    return [] if unvisited else pieces


def tabulated(circuit: Circuit, node: int) -> int:
    """Returns the node, or tables that equal it and are quicker."""
    op, width, operands, _ = circuit.nodes[node]
    if op != "cat" or len(operands) < _FEWEST_PARTS or width > WORD_BITS:
        return node
    if len(set(pieces := _pieces(circuit, node))) != 1:
        return node
    source = pieces[0]
    starts = range(0, circuit.width(source), _BYTE)
    if len(pieces) <= _PIECES_A_TABLE * len(starts):
        return node
    at_zero = _result(circuit, node, source, 0)
    found = [circuit.const(width, at_zero)]
    for start in starts:
        stop, rows = min(start + _BYTE, circuit.width(source)), [0]
        for bit in range(start, stop):
            flips = _result(circuit, node, source, 1 << bit) ^ at_zero
            rows += [row ^ flips for row in rows]
        circuit.memories.append(Memory(width, len(rows), rows))
        found.append(circuit.read(len(circuit.memories) - 1, circuit.slice(source, start, stop)))
    return functools.reduce(functools.partial(circuit.apply, "^"), found)
