"""The game's state machine. It only decides: its parts do the reading, writing and counting."""

import enum

from amaranth import Module, ResetInserter, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.blocks.pieces import BOX_SIDE
from tilewright.gateware.blocks.clearer import RowClearer
from tilewright.gateware.blocks.fit import FitChecker, Stamper
from tilewright.gateware.blocks.payloads import (
    COLOUR_BITS,
    FIELD_BUS,
    FIGURES,
    PLACED,
    RULES,
    VIEW,
    Action,
    Status,
)
from tilewright.gateware.blocks.scorer import Scorer


class Step(enum.IntEnum):
    IDLE = 0
    DECIDE = 1
    PROPOSE = 2
    CHECK = 3
    LOCK = 4
    CLEAR = 5
    SCORE = 6
    DEAL = 7
    SPAWN = 8
    WIPE = 9


class Engine(wiring.Component):
    """Carries out each action on `i`, in at most 3,000 cycles. It starts by wiping the field.

    `view` and `figures` hold still while `i` is ready.
    """

    def __init__(self, *, clearer: RowClearer | None = None) -> None:
        super().__init__(
            {
                "i": In(stream.Signature(Action)),
                "pieces": In(stream.Signature(COLOUR_BITS)),
                "field": Out(FIELD_BUS),
                "view": Out(VIEW),
                "figures": Out(FIGURES),
            }
        )
        self.checker, self.stamper = FitChecker(), Stamper()
        self.clearer = clearer or RowClearer()
        self.step = Signal(Step, init=Step.WIPE)
        self.action = Signal(Action)
        self.trial = Signal(PLACED)
        self.is_new = Signal()
        self.ticks = Signal(4)

    def locks_if_refused(self) -> Value:
        return self.action.matches(Action.TICK, Action.DROP)

    def _connect_parts(self, m: Module) -> Scorer:
        step, checker, stamper, clearer = self.step, self.checker, self.stamper, self.clearer
        scorer = Scorer()
        m.submodules.checker, m.submodules.stamper, m.submodules.clearer = checker, stamper, clearer
        m.submodules.scorer = ResetInserter(step == Step.WIPE)(scorer)
        m.d.comb += [
            self.i.ready.eq(step == Step.IDLE),
            self.pieces.ready.eq(step == Step.DEAL),
            checker.i.valid.eq(step == Step.CHECK),
            checker.i.payload.eq(self.trial),
            stamper.i.valid.eq(step == Step.LOCK),
            stamper.i.payload.eq(self.view.piece),
            clearer.i.valid.eq(step.matches(Step.CLEAR, Step.WIPE)),
            clearer.i.payload.eq(step == Step.WIPE),
            scorer.i.valid.eq(step == Step.SCORE),
            scorer.i.payload.eq(clearer.lines),
            self.figures.eq(scorer.figures),
        ]
        # Only one part works at a time, so all may hear the memory's answer.
        for part in (clearer, stamper, checker):
            m.d.comb += part.field.ready.eq(self.field.ready)
            m.d.comb += part.field.read_data.eq(self.field.read_data)
            with m.If(part.field.valid | (part is clearer)):
                for name in ("valid", "address", "is_write", "write_data"):
                    m.d.comb += getattr(self.field, name).eq(getattr(part.field, name))
        return scorer

    def _decide(self, m: Module, ticks_a_row: Value, may_hold: Signal) -> None:
        step, action, view = self.step, self.action, self.view
        m.d.sync += step.eq(Step.IDLE)
        with m.If(action == Action.RESET):
            m.d.sync += step.eq(Step.WIPE)
        with m.Elif(view.status == Status.WAITING), m.If(action == Action.START):
            m.d.sync += [may_hold.eq(1), step.eq(Step.DEAL)]
        with m.Elif(view.status == Status.PAUSED), m.If(action == Action.PAUSE):
            m.d.sync += view.status.eq(Status.PLAYING)
        with m.Elif(view.status == Status.PLAYING), m.Switch(action):
            with m.Case(Action.PAUSE):
                m.d.sync += view.status.eq(Status.PAUSED)
            with m.Case(Action.TICK):
                m.d.sync += self.ticks.eq(self.ticks + 1)
                with m.If(self.ticks == ticks_a_row):
                    m.d.sync += [self.ticks.eq(1), step.eq(Step.PROPOSE)]
            with m.Case(Action.HOLD), m.If(may_hold):
                m.d.sync += [view.held.eq(view.piece.colour), may_hold.eq(0)]
                m.d.sync += [self.trial.colour.eq(view.held), step.eq(Step.SPAWN)]
            with m.Case(Action.ROTATE, Action.RIGHT, Action.DOWN, Action.LEFT, Action.DROP):
                m.d.sync += step.eq(Step.PROPOSE)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        scorer = self._connect_parts(m)
        step, action, trial, view = self.step, self.action, self.trial, self.view
        piece, checker = view.piece, self.checker
        may_hold = Signal()

        with m.Switch(step):
            with m.Case(Step.IDLE), m.If(self.i.valid):
                m.d.sync += [action.eq(self.i.payload), step.eq(Step.DECIDE)]

            with m.Case(Step.DECIDE):
                self._decide(m, scorer.ticks_a_row, may_hold)

            with m.Case(Step.PROPOSE):
                is_falling = action.matches(Action.DOWN, Action.DROP, Action.TICK)
                sideways = (action == Action.RIGHT) - (action == Action.LEFT)
                m.d.sync += [
                    trial.colour.eq(piece.colour),
                    trial.rotation.eq(piece.rotation - (action == Action.ROTATE)),
                    trial.corner.x.eq(piece.corner.x + sideways),
                    trial.corner.y.eq(piece.corner.y + is_falling),
                    self.is_new.eq(0),
                    step.eq(Step.CHECK),
                ]

            with m.Case(Step.CHECK), m.If(checker.i.ready):
                m.d.sync += step.eq(Step.IDLE)
                with m.If(checker.fits):
                    m.d.sync += [piece.eq(trial), view.status.eq(Status.PLAYING)]
                    with m.If((action == Action.DROP) & ~self.is_new):
                        m.d.sync += step.eq(Step.PROPOSE)
                with m.Elif(self.is_new):
                    m.d.sync += view.status.eq(Status.OVER)
                with m.Elif(self.locks_if_refused()):
                    m.d.sync += step.eq(Step.LOCK)

            with m.Case(Step.LOCK), m.If(self.stamper.i.ready):
                m.d.sync += [may_hold.eq(1), step.eq(Step.CLEAR)]

            with m.Case(Step.CLEAR), m.If(self.clearer.i.ready):
                m.d.sync += step.eq(Step.SCORE)

            with m.Case(Step.SCORE), m.If(scorer.i.ready):
                m.d.sync += step.eq(Step.DEAL)

            with m.Case(Step.DEAL), m.If(self.pieces.valid):
                m.d.sync += [trial.colour.eq(view.next), view.next.eq(self.pieces.payload)]
                m.d.sync += step.eq(Step.SPAWN)

            with m.Case(Step.SPAWN):
                m.d.sync += [
                    trial.rotation.eq(0),
                    trial.corner.x.eq((RULES.width - BOX_SIDE) // 2),
                    trial.corner.y.eq(0),
                    self.ticks.eq(1),
                    self.is_new.eq(1),
                    step.eq(Step.CHECK),
                ]
                # There was no next piece yet, or no held one.
                with m.If(trial.colour == 0):
                    m.d.sync += step.eq(Step.DEAL)

            with m.Case(Step.WIPE):
                m.d.sync += view.eq(0)
                with m.If(self.clearer.i.ready):
                    m.d.sync += step.eq(Step.IDLE)
        return m
