"""Turns a block's multiplexers back into the `if` and `case` that they came from.

Then only the chosen arm is worked out. Each node goes in the innermost arm that holds all its uses,
and multiplexers with one selector share a branch, unless one feeds another.
"""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tilewright.fpga.sim.activity import Activity
from tilewright.fpga.sim.blocks import Slot, cost_of
from tilewright.fpga.sim.circuit import Circuit, Write

_CHOICES = ("m", "case")
_DEEPEST = 100
_MOST_COPIES, _WORTH_COPIES = 6, 0.6
# So cheap a node is worked out again wherever it is used, and not hoisted above all those places.
_CHEAP, _CHEAP_IF_SHARED = 2, 10


@dataclass(eq=False)
class Scope:
    """A block or an arm. Its stages run from the highest down, each with its branches first."""

    branch: "Branch | None" = None
    depth: int = 0
    odds: float = 1
    """The chance that a run of the block comes here, roughly."""
    nodes: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    branches: dict[tuple[int, str, int], "Branch"] = field(default_factory=dict)
    assignments: list[tuple[Slot, int]] = field(default_factory=list)
    writes: list[tuple[Slot, Write]] = field(default_factory=list)
    reads: int = 0
    """A bit for each store that it reads outside its branches."""

    def overwritten_early(self) -> int:
        """Finds the stores that a branch assigns before their last read, to load them first."""
        found, read_later = 0, self.reads
        for branch in reversed(self.branches.values()):
            if branch.stage == 0:
                found |= branch.assigns & read_later
                read_later |= branch.reads
        return found


@dataclass(eq=False)
class Branch:
    scope: Scope
    stage: int
    selector: int
    keys: Sequence[Sequence[int]] | None
    """The selector's values for each arm of a `case` but the last. An `if` has none."""
    arms: list[Scope] = field(default_factory=list)
    choices: dict[int, list[int]] = field(default_factory=dict)
    """For each multiplexer, what it passes on in each arm."""
    cost: int = 0
    has_effects: bool = False
    reads: int = 0
    assigns: int = 0
    odds: list[float] | None = None

    @property
    def first_keys(self) -> list[int] | None:
        return None if self.keys is None else [keys[0] for keys in self.keys]


Place = tuple[Scope, int]


def _above(place: Place) -> Place:
    branch = place[0].branch
    assert branch is not None
    return branch.scope, branch.stage + 1


def _meeting(place: Place, other: Place) -> Place:
    while other[0] is not place[0]:
        if other[0].depth > place[0].depth:
            other = _above(other)
        else:
            place = _above(place)
    return place[0], max(place[1], other[1])


def _around(scope: Scope) -> Iterator[Branch]:
    while (branch := scope.branch) is not None:
        yield branch
        scope = branch.scope


class _Port(NamedTuple):
    slot: Slot
    write: Write
    enable: int
    guard: tuple[int, int] | None
    """A selector, and the one arm of it in which the port may write. Neighbours share it."""


def _port_of(circuit: Circuit, slot: Slot, write: Write) -> _Port:
    op, _, operands, _ = circuit.nodes[write.mask]
    guard = None
    if op == "m" and 0 in (numbers := [circuit.number(each) for each in operands[1:]]):
        guard = (operands[0], 1 - numbers.index(0))
        write = write._replace(mask=operands[1 + guard[1]])
    return _Port(slot, write, circuit.add("r|", 1, write.mask), guard)


class ControlFlow:
    def __init__(
        self,
        circuit: Circuit,
        leaves: Container[int],
        activity: Activity | None,
        wanted: Sequence[int],
        assignments: Sequence[tuple[Slot, int]],
        writes: Sequence[tuple[Slot, Write]],
    ) -> None:
        """`wanted` nodes end up at hand in `top`. Assignments are made only in the arms that
        do not pass on the old value. With `activity`, speed counts for more than size."""
        self._circuit, self._leaves = circuit, leaves
        self.top, self._activity = Scope(), activity
        self._places: defaultdict[int, dict[Scope, int]] = defaultdict(dict)
        ports = [_port_of(circuit, *each) for each in writes]
        roots = [*wanted, *(node for _, node in assignments)]
        roots += [node for port in ports for node in (port.enable, *port.write.inputs)]
        roots += {port.guard[0] for port in ports if port.guard}
        cone = [node for node in circuit.cone(roots, leaves) if node not in leaves]
        self._uses = Counter(roots)
        self._uses.update(operand for node in cone for operand in circuit.nodes[node].operands)
        self._small: dict[int, tuple[int, int]] = {}
        """The cost of each small node with all its operands, and the stores that it reads."""
        self._cheap: set[int] = set()
        for node in circuit.cone(roots, leaves):
            self._survey(node)
        self._keys = self._keys_by_selector(cone)

        for node in wanted:
            self._use(node, (self.top, 0))
        for slot, node in assignments:
            self._assign(self.top, slot, node)
        # A later port wins, so each has a stage of its own.
        stages = itertools.count()
        for guard, run in itertools.groupby(reversed(ports), lambda port: port.guard):
            scope = self.top
            if guard:
                scope = self._branch((scope, next(stages)), "m", guard[0]).arms[guard[1]]
            for stage, port in zip(itertools.count() if guard else stages, run, strict=False):
                self._write(self._branch((scope, stage), "m", port.enable).arms[0], port)
        for node in reversed(cone):
            for place in self._homes(self._places.get(node, {})):
                self._place(node, place)

    def _write(self, arm: Scope, port: _Port) -> None:
        arm.writes.append((port.slot, port.write))
        for branch in _around(arm):
            branch.has_effects = True
        for node in port.write.inputs:
            self._use(node, (arm, 0))

    def _bit_of(self, node: int | None) -> int:
        is_store = node is not None and self._circuit.nodes[node].op == "store"
        return 1 << self._circuit.nodes[node or 0].detail if is_store else 0

    def _survey(self, node: int) -> None:
        op, _, operands, _ = self._circuit.nodes[node]
        if node in self._leaves:
            cost, reads = 0, self._bit_of(node)
        elif op != "case" and all(operand in self._small for operand in operands):
            cost, reads = cost_of(self._circuit, node), 0
            for operand in operands:
                cost += self._small[operand][0]
                reads |= self._small[operand][1]
        else:
            return
        if cost <= _CHEAP_IF_SHARED:
            self._small[node] = (cost, reads)
            if cost <= _CHEAP or self._uses[node] > 1:
                self._cheap.add(node)

    def _keys_by_selector(self, cone: list[int]) -> dict[int, list[list[int]]]:
        """Values share an arm if every `case` on that selector treats them alike."""
        picks: defaultdict[int, defaultdict[int, list[tuple[int, int]]]]
        picks = defaultdict(lambda: defaultdict(list))
        for index in cone:
            if (node := self._circuit.nodes[index]).op == "case":
                for key, choice in self._circuit.keys[node.detail].items():
                    picks[node.operands[0]][key].append((index, choice))
        found = {}
        for selector, by_key in picks.items():
            alike = defaultdict(list)
            for key, choices in by_key.items():
                alike[tuple(choices)].append(key)
            found[selector] = list(alike.values())
        return found

    def _use(self, node: int, place: Place) -> None:
        if node in self._cheap:
            cost, reads = self._small[node]
            place[0].reads |= reads
            for branch in _around(place[0]):
                branch.cost += cost
                branch.reads |= reads
            return
        scope, stage = place
        self._places[node][scope] = max(stage, self._places[node].get(scope, 0))

    def _homes(self, uses: dict[Scope, int]) -> list[Place]:
        """Places a node above all its uses, or at each if they are few and seldom reached."""
        if len(uses) <= 1:
            return list(uses.items())
        above_all = functools.reduce(_meeting, uses.items())
        if self._activity is None or above_all[0] in uses:
            return [above_all]
        homes: dict[Scope, int] = {}
        for place in sorted(uses.items(), key=lambda place: place[0].depth):
            outer = next((each.scope for each in _around(place[0]) if each.scope in homes), None)
            scope, stage = place if outer is None else _meeting(place, (outer, homes[outer]))
            homes[scope] = stage
        is_seldom = sum(scope.odds for scope in homes) < _WORTH_COPIES * above_all[0].odds
        return list(homes.items()) if is_seldom and len(homes) <= _MOST_COPIES else [above_all]

    def _branch(self, place: Place, op: str, selector: int) -> Branch:
        scope, stage = place
        if (key := (stage, op, selector)) not in scope.branches:
            keys = self._keys[selector] if op == "case" else None
            scope.branches[key] = branch = Branch(scope, stage, selector, keys)
            count = 2 if keys is None else len(keys) + 1
            if self._activity is not None:
                branch.odds = self._activity.odds(selector, branch.first_keys)
            # A trial sees only some of what a design does.
            shares = [(share + 1 / count) / 2 for share in branch.odds or [1 / count] * count]
            branch.arms = [Scope(branch, scope.depth + 1, scope.odds * share) for share in shares]
            self._use(selector, (scope, stage + 1))
        return scope.branches[key]

    def _choices(self, node: int, branch: Branch) -> list[int]:
        _, _, (_, *choices), detail = self._circuit.nodes[node]
        if branch.keys is None:
            return choices
        picks = self._circuit.keys[detail]
        return [*(choices[picks.get(keys[0], -1)] for keys in branch.keys), choices[-1]]

    def _assign(self, scope: Scope, slot: Slot, node: int, is_alone: bool = True) -> None:
        op, _, operands, _ = self._circuit.nodes[node]
        if node == slot.held:
            return
        is_own = is_alone and self._uses[node] == 1 and node not in self._leaves
        if op in _CHOICES and is_own and scope.depth < _DEEPEST:
            branch = self._branch((scope, 0), op, operands[0])
            choices = self._choices(node, branch)
            counts = Counter(choices)
            for arm, choice in zip(branch.arms, choices, strict=True):
                self._assign(arm, slot, choice, counts[choice] == 1)
        else:
            scope.assignments.append((slot, node))
            for branch in _around(scope):
                branch.has_effects = True
                branch.assigns |= self._bit_of(slot.held)
            self._use(node, (scope, 0))

    def _place(self, node: int, place: Place) -> None:
        op, _, operands, _ = self._circuit.nodes[node]
        scope, stage = place
        cost = cost_of(self._circuit, node)
        for outer in _around(scope):
            outer.cost += cost
        if op not in _CHOICES:
            scope.nodes[stage].append(node)
            for operand in operands:
                self._use(operand, place)
            return
        branch = self._branch(place, op, operands[0])
        branch.choices[node] = choices = self._choices(node, branch)
        for arm, choice in zip(branch.arms, choices, strict=True):
            self._use(choice, (arm, 0) if scope.depth < _DEEPEST else (scope, stage + 1))
