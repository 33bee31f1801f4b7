"""What is proved, under any actions, pieces and contents of memory, and bugs to try it on."""

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import data, wiring

from tilewright.gateware.blocks.clearer import Job, RowClearer
from tilewright.gateware.blocks.engine import Engine, Step
from tilewright.gateware.blocks.memory_port import MemoryPort
from tilewright.gateware.blocks.payloads import (
    CELL,
    CELLS_A_PIECE,
    FIELD_BUS,
    PLACED,
    RULES,
    Action,
    Status,
    cell_of,
    is_in_field,
)
from tilewright.gateware.lib.claims import Claim, Proof, implies
from tilewright.gateware.lib.delay import previous
from tilewright.gateware.lib.memories import Phase, SramController


class _Bench:
    """The engine, down to the SRAM's pins. The display may ask for any cell at any time."""

    def __init__(self, engine: Engine | None = None, sram: SramController | None = None) -> None:
        self.m = m = Module()
        m.submodules.engine = self.engine = engine = engine or Engine()
        m.submodules.port = self.port = port = MemoryPort()
        m.submodules.sram = self.sram = sram = sram or SramController(FIELD_BUS)
        wiring.connect(m, engine.field, port.game)
        wiring.connect(m, port.memory, sram.bus)
        free = [engine.i.payload, engine.i.valid, engine.pieces.payload, engine.pieces.valid]
        free += [port.display.valid, port.display.address, sram.pins.dq_i]
        self.inputs = list(map(Value.cast, free))

    def turns(self) -> dict[str, Value]:
        engine, step = self.engine, self.engine.step
        checker, stamper, clearer = engine.checker, engine.stamper, engine.clearer
        is_checking = checker.field.valid | checker.i.ready | checker.number.any()
        return {
            "each part works only in its turn": Cat(
                implies(is_checking, step == Step.CHECK),
                implies(stamper.field.valid | stamper.number.any(), step == Step.LOCK),
                implies(clearer.job != Job.IDLE, step.matches(Step.CLEAR, Step.WIPE)),
            ).all(),
            "an answer ends the check": implies(
                checker.i.ready, ~checker.field.valid, checker.number == 0
            ),
        }

    def cells(self, name: str, placed: data.View) -> list[data.View]:
        return [cell_of(self.m, f"{name}{n}", placed, Const(n, 2)) for n in range(CELLS_A_PIECE)]


def locks_only_when_blocked(bench: _Bench) -> Claim:
    m, engine = bench.m, bench.engine
    step, checker, piece = engine.step, engine.checker, engine.view.piece
    below = Signal(PLACED)
    m.d.comb += [below.eq(piece), below.corner.y.eq(piece.corner.y + 1)]
    is_refused = checker.i.ready & ~checker.fits
    is_locking, was_locking = step == Step.LOCK, previous(m, step == Step.LOCK)
    asked = checker.field
    is_own_cell = Cat(cell == asked.address for cell in bench.cells("trial", engine.trial)).any()
    is_obstacle = asked.ready & (asked.read_data.any() | ~is_in_field(asked.address))
    facts = {
        "a lock begins only when the row below has just been refused": implies(
            is_locking & ~was_locking, previous(m, is_refused & (checker.i.payload == below))
        ),
        "the piece that locks is the one that was refused": implies(
            is_locking, piece == previous(m, piece)
        ),
        "a refusal comes only from a filled cell or an edge under the piece": implies(
            is_refused, previous(m, is_obstacle & is_own_cell)
        ),
        "the checker asks only for the piece's own cells": implies(asked.valid, is_own_cell),
        "gravity and a hard drop try the row below": implies(
            (step == Step.CHECK) & ~engine.is_new & engine.action.matches(Action.TICK, Action.DROP),
            engine.trial == below,
        ),
    }
    return Claim(m, bench.inputs, facts | bench.turns())


def writes_stay_in_the_field(bench: _Bench) -> Claim:
    engine, pins = bench.engine, bench.sram.pins
    step, checker, clearer = engine.step, engine.checker, engine.clearer
    is_addressed = is_in_field(CELL(pins.addr[: CELL.size])) & (pins.addr[CELL.size :] == 0)
    trial = bench.cells("trial", engine.trial)
    has_piece = engine.view.status.matches(Status.PLAYING, Status.PAUSED)
    has_piece |= step.matches(Step.PROPOSE, Step.LOCK) | (step == Step.CHECK) & ~engine.is_new
    facts = {
        "every write pulse is at a cell of the field": implies(~pins.we_n, is_addressed),
        "a write is set up at a cell of the field": implies(
            bench.sram.phase == Phase.SET_UP, is_addressed
        ),
        "the clearer writes within the field": is_in_field(clearer.target),
        "the stamper writes within the field": implies(
            engine.stamper.field.valid, is_in_field(engine.stamper.field.address)
        ),
        "the piece in play is within the field": implies(
            has_piece, *map(is_in_field, bench.cells("piece", engine.view.piece))
        ),
        "the cells that have been checked are within the field": Cat(
            implies((checker.number > n) | checker.i.ready & checker.fits, is_in_field(cell))
            & implies(checker.field.valid & (checker.number == n), checker.field.address == cell)
            for n, cell in enumerate(trial)
        ).all(),
    }
    return Claim(bench.m, bench.inputs, facts | bench.turns())


def bus_has_one_driver(bench: _Bench) -> Claim:
    m, pins = bench.m, bench.sram.pins
    chip_drives = ~pins.ce_n & ~pins.oe_n & pins.we_n
    is_writing = ~pins.we_n
    written = Cat(pins.addr, pins.dq_o)
    facts = {
        "the FPGA and the chip never drive at once": ~(pins.dq_oe & chip_drives),
        "the bus rests for a cycle between its two drivers": ~(
            pins.dq_oe & previous(m, chip_drives) | chip_drives & previous(m, pins.dq_oe)
        ),
        "address and data stand before, during and after a write": implies(
            is_writing | previous(m, is_writing),
            written == previous(m, written),
            pins.dq_oe & previous(m, pins.dq_oe),
        ),
    }
    return Claim(m, bench.inputs, facts)


class HastyEngine(Engine):
    """A step against the stack, just as gravity is due, locks the piece where it is."""

    def locks_if_refused(self) -> Value:
        return super().locks_if_refused() | (self.ticks == 15)


class _WideClearer(RowClearer):
    """Rows are taken to be one cell longer."""

    def is_last_column(self) -> Value:
        return self.target.x == RULES.width


class _LingeringSram(SramController):
    """The data bus is still driven when a read begins."""

    def drives_after(self) -> list[Phase]:
        return [*super().drives_after(), Phase.HOLD, Phase.IDLE]


PROOFS = {
    "mid-air": Proof(
        "a piece locks only when the row below has just been refused",
        locks_only_when_blocked,
        _Bench,
        lambda: _Bench(HastyEngine()),
    ),
    "stray": Proof(
        "no write leaves the field",
        writes_stay_in_the_field,
        _Bench,
        lambda: _Bench(Engine(clearer=_WideClearer())),
    ),
    "bus": Proof(
        "the FPGA never drives the SRAM's bus against the chip",
        bus_has_one_driver,
        _Bench,
        lambda: _Bench(sram=_LingeringSram(FIELD_BUS)),
    ),
}
