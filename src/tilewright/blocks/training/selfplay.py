"""Games for training, played wholly in compiled code, alone or as duels.

Each position becomes a sample, whose target is what a search from it finds. So does one of the
nodes that the search valued, since the network must also know the fields that are not chosen.
"""

from typing import NamedTuple

import numpy as np

from tilewright.blocks.bot import WIDTH, Aim
from tilewright.blocks.bot.beam import (
    DEAD,
    UNTRIED,
    assumed_hole,
    expand,
    is_lost,
    lock,
    raised,
    rows_rising,
    select,
)
from tilewright.blocks.bot.features import MOST_FORESEEN, PIECES
from tilewright.blocks.bot.network import Network
from tilewright.blocks.bot.rewards import ATTACK, DISCOUNTS, LOSS, VALUE_PER_ATTACK_LINE
from tilewright.blocks.bot.workspace import (
    CHILD,
    MOST_CHILDREN,
    NODE,
    new_workspace,
    select_buffers,
)
from tilewright.blocks.movegen import move_parts
from tilewright.blocks.rules import Rules
from tilewright.core.compiled_generator import pick
from tilewright.core.generator import MAX_SEED, Generator
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.native.memory import aligned_record
from tilewright.native.simd import load16, store

SAMPLE = np.dtype(
    [
        ("node", NODE),
        ("target", "f4"),
        ("aim", "i1"),
        ("falls_at_once", "i1"),
        ("queue", "i1", MOST_FORESEEN),
        # What the bag has after none of the queue, after one piece, and so on.
        ("bags", "i1", MOST_FORESEEN + 1),
        ("padding", "i1"),
    ]
)
LESSON_PIECES = 250

# The node that is sampled has a rank below a power of two, up to this one.
_RANK_BITS = 7
_SEAT = np.dtype(
    [("node", NODE), *((name, "i8") for name in ("aim", "taken", "incoming", "attack", "losses"))]
)
# A loss throws away the rest of a bag.
_BAGS = LESSON_PIECES * 2 + 8
_TABLE = np.dtype(
    [
        ("seats", _SEAT, 2),
        ("start", NODE),
        ("probe", NODE),
        ("pieces", "i8", (2, _BAGS * PIECES)),
        ("arrivals", "i8", LESSON_PIECES),
        ("root_moves", "i8", MOST_CHILDREN),
        ("generator", "i8", 4),
        *((name, "i8") for name in ("width", "messiness", "probe_ply", "probe_rank", "samples")),
    ]
)


class _Buffers(NamedTuple):
    beams: Array
    children: Array
    order: Array
    seen: Array


@subroutine
def _search(work: Record, table: Record, buffers: _Buffers) -> tuple[int, int]:
    """Searches from `table.start` for the value and the best move, or -1. It fills the probe."""
    nodes = buffers.beams[0, :1]
    _copy(table.start, nodes[0])
    work.assumed_hole = assumed_hole(nodes[0].columns)
    for ply in range(work.plies):
        expand(work, nodes, buffers.children, ply)
        best = DEAD
        for node in nodes:
            best = max(best, node.best)
        if best == DEAD:
            lost = nodes[0].earned + LOSS * DISCOUNTS[ply + 1] // VALUE_PER_ATTACK_LINE
            return lost, table.root_moves[nodes[0].root] if ply else -1
        for number in range(0 if ply else nodes[0].children):
            table.root_moves[number] = buffers.children[0][number].move
        width = table.width if ply + 1 < work.plies else 1
        wanted = max(width, table.probe_rank + 1) if ply == table.probe_ply else width
        kept = buffers.beams[1 - ply % 2]
        order, seen = buffers.order[: 3 * wanted], buffers.seen
        count = select(work, nodes, buffers.children, ply, kept[:wanted], order, seen)
        if ply == table.probe_ply:
            _copy(kept[min(table.probe_rank, count - 1)], table.probe)
        nodes = kept[: min(count, width)]
    return best, table.root_moves[nodes[0].root]


@inline
def _copy(source: Record, node: Record) -> None:
    store(node.columns, 0, load16(source.columns, 0))
    node.reserve, node.combo, node.chain = source.reserve, source.combo, source.chain
    node.garbage, node.earned, node.children, node.best = source.garbage, 0, 0, DEAD


@inline
def _bag_at(pieces: Array, taken: int) -> int:
    bag = 0
    for piece in pieces[taken : taken - taken % PIECES + PIECES]:
        bag |= 1 << piece
    return bag


@subroutine
def _take_sample(
    work: Record,
    table: Record,
    buffers: _Buffers,
    node: Record,
    pieces: Array,
    taken: int,
    incoming: int,
    sample: Record,
) -> int:
    """Samples a node as it is before `incoming` garbage arrives, and returns its best move."""
    for place in range(MOST_FORESEEN + 1):
        work.queue[place] = pieces[taken + place]
        sample.bags[place] = _bag_at(pieces, taken + place)
    for place in range(MOST_FORESEEN):
        sample.queue[place] = pieces[taken + place]
    work.bag = sample.bags[work.plies]
    sample.aim, sample.falls_at_once = work.aim, work.gen.falls_at_once
    _copy(node, sample.node)
    _copy(node, table.start)
    table.start.garbage += incoming
    value, move = _search(work, table, buffers)
    sample.target = value / VALUE_PER_ATTACK_LINE
    table.samples += 1
    return move


@inline
def _begin_game(work: Record, seat: Record, pieces: Array) -> None:
    first = seat.taken + -seat.taken % PIECES
    store(seat.node.columns, 0, load16(work.gen.walls, 0))
    seat.node.combo = seat.node.chain = seat.node.garbage = 0
    seat.node.reserve, seat.taken = pieces[first], first + 1


@inline
def _make_move(work: Record, table: Record, seat: Record, pieces: Array, move: int) -> int:
    """Makes a move, and returns the rows that it sends, or -1 if it loses."""
    node, in_play = seat.node, pieces[seat.taken]
    columns, combo, chain, attack, _ = lock(work, node, move, in_play)
    waiting = node.garbage + seat.incoming - attack
    rising, hole = rows_rising(work, max(waiting, 0), combo), 0
    for row in range(rising):
        if not row or pick(table.generator, 100) < table.messiness:
            hole = pick(table.generator, WIDTH)
        columns = raised(columns, hole)
    store(node.columns, 0, columns)
    node.combo, node.chain, node.garbage = combo, chain, max(waiting, 0) - rising
    node.reserve = node.reserve if move_parts(move)[0] == in_play else in_play
    seat.taken += 1
    seat.attack += attack
    return -1 if is_lost(work, columns, move, pieces[seat.taken]) else max(-waiting, 0)


@subroutine
def _take_turn(
    work: Record, table: Record, buffers: _Buffers, side: int, turn: int, samples: Array
) -> int:
    seat, pieces, chance = table.seats[side], table.pieces[side], table.generator
    work.aim, taken, table.arrivals[turn] = seat.aim, seat.taken, seat.incoming
    table.probe_ply = ply = pick(chance, work.plies)
    table.probe_rank = pick(chance, 2 << pick(chance, _RANK_BITS))
    table.probe.best = UNTRIED
    sample = samples[table.samples]
    move = _take_sample(work, table, buffers, seat.node, pieces, taken, seat.incoming, sample)
    if table.probe.best != UNTRIED:
        table.probe_ply, incoming = -1, table.arrivals[pick(chance, turn + 1)]
        sample = samples[table.samples]
        _take_sample(work, table, buffers, table.probe, pieces, taken + ply + 1, incoming, sample)
    sent = -1 if move < 0 else _make_move(work, table, seat, pieces, move)
    if sent < 0:
        seat.losses += 1
        _begin_game(work, seat, pieces)
        return 0
    return sent


@kernel
def _play(work: Record, table: Record, buffers: _Buffers, seats: int, samples: Array) -> None:
    for side in range(seats):
        _begin_game(work, table.seats[side], table.pieces[side])
    for turn in range(LESSON_PIECES):
        first = _take_turn(work, table, buffers, 0, turn, samples)
        if seats > 1:
            second = _take_turn(work, table, buffers, 1, turn, samples)
            table.seats[0].incoming, table.seats[1].incoming = second, first


class Lesson(NamedTuple):
    aim: Aim
    is_duel: bool
    """Whether it plays against the same network, which attacks or stacks."""
    falls_at_once: bool
    seed: int


class Results(NamedTuple):
    samples: Array
    attack: int
    losses: int
    """`attack` and `losses` are those of the player that has the lesson's aim."""


def play_lesson(network: Network, rules: Rules, width: int, lesson: Lesson) -> Results:
    """Plays a lesson with a beam of this `width`."""
    work, table = new_workspace(network, rules), aligned_record(_TABLE)
    chance = np.random.default_rng(lesson.seed)
    aim = [*Aim].index(lesson.aim)
    bags = chance.permuted(np.tile(np.arange(PIECES), (2, _BAGS, 1)), axis=2)
    table["pieces"], table["seats"]["aim"] = (
        bags.reshape(2, -1),
        [aim, aim if lesson.aim is Aim.STACKING else ATTACK],
    )
    table["generator"] = Generator(int(chance.integers(MAX_SEED))).state
    table["width"], table["messiness"] = width, rules.messiness
    work["plies"], work["gen"]["falls_at_once"] = rules.previews + 1, lesson.falls_at_once
    widest = max(width, 1 << _RANK_BITS)
    beams, children = np.zeros((2, widest), NODE), np.zeros((width, MOST_CHILDREN), CHILD)
    samples = np.zeros(4 * LESSON_PIECES, SAMPLE)
    buffers = _Buffers(beams, children, *select_buffers(widest))
    _play(work, table, buffers, 1 + lesson.is_duel, samples)
    own = table["seats"][0]
    return Results(samples[: table["samples"]], int(own["attack"]), int(own["losses"]))
