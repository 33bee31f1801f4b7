"""What is proved of the engine, under any orders at any times, and bugs to try the proofs on."""

from collections.abc import Iterable

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value

from tilewright.gateware.lib.claims import Claim, Proof, implies
from tilewright.gateware.lib.delay import previous
from tilewright.gateware.twenty48.engine import Engine, Step
from tilewright.gateware.twenty48.mover import LineMover
from tilewright.gateware.twenty48.payloads import (
    LINE,
    SIDE,
    WINNING_EXPONENT,
    Action,
    Status,
    cell_at,
    lines_of,
)
from tilewright.gateware.twenty48.spawner import Spawner
from tilewright.twenty48.rules import Move


def _tile_sum(cells: Iterable[Value]) -> Value:
    return sum((Mux(cell == 0, 0, 1 << cell) for cell in cells), Const(0))


def _bench(engine: Engine) -> tuple[Module, list[Signal]]:
    m = Module()
    m.submodules.engine = engine
    return m, [Value.cast(engine.i.payload), engine.i.valid, engine.o.ready]


def move_keeps_the_sum(engine: Engine) -> Claim:
    """It follows one row or column, which the solver may choose, so it holds for all four."""
    m, inputs = _bench(engine)
    step, cells, tallier = engine.step, engine.cells, engine.tallier
    choice = Signal(range(SIDE))
    chosen = Signal.like(choice)
    before = Signal(LINE)
    with m.If(step == Step.IDLE):
        lines = lines_of(cells, engine.i.payload.move.matches(Move.UP, Move.DOWN))
        m.d.sync += [chosen.eq(choice), before.eq(Array(map(Cat, lines))[choice])]
    lines = lines_of(cells, engine.move.matches(Move.UP, Move.DOWN))
    now = LINE(Value.cast(Array(map(Cat, lines))[(chosen - engine.line_number)[:2]]))
    is_moving = step.matches(Step.SEND_LINE, Step.TAKE_LINE)
    has_moved = (step == Step.JUDGE) | (is_moving & (chosen < engine.line_number))
    is_resting = step.matches(Step.IDLE, Step.SHOW) & (engine.status == Status.PLAYING)
    # Sums are hard on the solver, so they are compared once, and then the line is only watched.
    has_just_moved = has_moved & ~previous(m, has_moved)

    facts = {
        "a line comes back with the sum that it had": implies(
            has_just_moved, _tile_sum(now) == _tile_sum(before)
        ),
        "a line that has moved stays as it is": implies(
            has_moved & ~has_just_moved, now == previous(m, now)
        ),
        "a line that has yet to move is as it was": implies(is_moving & ~has_moved, now == before),
        "the board changes only by a move, a spawn or a reset": implies(
            previous(m, step.matches(Step.IDLE, Step.JUDGE, Step.TALLY, Step.SHOW)),
            cells == previous(m, cells),
        ),
        "a move ends after four lines": implies(step == Step.JUDGE, engine.line_number == 0),
        "no tile that is moved is large enough to overflow": Cat(
            implies(is_moving, *(cell < WINNING_EXPONENT for cell in before)),
            implies(is_resting, *(cell < WINNING_EXPONENT for cell in cells)),
        ).all(),
        "the tally has the highest tile so far": Cat(
            implies(~tallier.is_idle & (tallier.counted > at), cell <= tallier.o.payload.highest)
            for at, cell in enumerate(cells)
        ).all(),
        "the mover works only in its turn": (step == Step.TAKE_LINE) == ~engine.mover.i.ready,
        "the tallier works only in its turn": (step == Step.TALLY) | tallier.is_idle,
    }
    return Claim(m, [*inputs, choice], facts)


def spawn_fills_one_gap(engine: Engine) -> Claim:
    m, inputs = _bench(engine)
    cells, spawner = engine.cells, engine.spawner
    is_spawning = engine.step == Step.SPAWN
    pairs = list(zip(previous(m, cells), cells, strict=True))
    is_after_move = Signal()
    with m.If(engine.step.matches(Step.START, Step.JUDGE)):
        m.d.sync += is_after_move.eq(engine.step == Step.JUDGE)
    changed = [old != new for old, new in pairs]
    facts = {
        "a spawn changes one cell, from empty to 2 or 4": implies(
            previous(m, is_spawning & spawner.o.valid),
            sum(changed, Const(0)) == 1,
            *(implies(old != new, old == 0, new.matches(1, 2)) for old, new in pairs),
        ),
        "a move has only one spawn": implies(
            previous(m, is_spawning & spawner.o.valid & is_after_move), engine.step == Step.TALLY
        ),
        "only a game's opening has a second tile": implies(
            engine.tile_follows, is_spawning, ~is_after_move
        ),
        "nothing changes while the cell is chosen": implies(
            previous(m, is_spawning & ~spawner.o.valid), ~Cat(changed).any()
        ),
        "the spawner weighs only empty cells": implies(
            spawner.is_at_gap, cell_at(cells, spawner.o.payload.cell) == 0
        ),
        "the spawner works only in its turn": is_spawning | spawner.is_idle,
    }
    return Claim(m, inputs, facts)


def ended_stays_ended(engine: Engine) -> Claim:
    m, inputs = _bench(engine)
    step, status = engine.step, engine.status
    is_over = status.matches(Status.WON, Status.LOST)
    is_reset = previous(m, engine.i.valid & (engine.i.payload.action == Action.START))
    facts = {
        "only a reset changes the board or the result of an ended game": implies(
            previous(m, is_over & ~is_reset),
            status == previous(m, status),
            engine.cells == previous(m, engine.cells),
        ),
        "an ended game is only shown, or reset": implies(
            is_over, step.matches(Step.IDLE, Step.SHOW) | ((step == Step.START) & is_reset)
        ),
    }
    return Claim(m, inputs, facts)


class _LossyMover(LineMover):
    """Two 512s make a 512."""

    def merged(self, exponent: Value) -> Value:
        return exponent + (exponent != WINNING_EXPONENT - 2)


class _CarelessSpawner(Spawner):
    """A 1024 is taken for an empty cell."""

    def is_free(self, exponent: Value) -> Value:
        return exponent.matches(0, WINNING_EXPONENT - 1)


class _RestlessEngine(Engine):
    """A won game still takes moves."""

    def takes_moves(self) -> Value:
        return self.status != Status.LOST


# Each bug shows only after hundreds of moves, far beyond the reach of a bounded check.
PROOFS = {
    "merge": Proof(
        "a move keeps the sum of the tiles",
        move_keeps_the_sum,
        Engine,
        lambda: Engine(mover=_LossyMover()),
    ),
    "spawn": Proof(
        "a spawn fills exactly one empty cell",
        spawn_fills_one_gap,
        Engine,
        lambda: Engine(spawner=_CarelessSpawner()),
    ),
    "ending": Proof("an ended game stays ended", ended_stays_ended, Engine, _RestlessEngine),
}
