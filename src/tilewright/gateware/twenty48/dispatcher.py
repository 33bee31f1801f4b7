"""Commands as orders for the engine. This is where a game gets its seed and settings."""

from amaranth import Cat, Module, Signal
from amaranth.lib import cdc, stream, wiring
from amaranth.lib.wiring import In, Out

from tilewright.gateware.lib.decimal import with_digit
from tilewright.gateware.lib.generator import WORD_BITS
from tilewright.gateware.pinout import SWITCHES
from tilewright.gateware.twenty48 import ports
from tilewright.gateware.twenty48.payloads import COMMAND, DRAFT, ORDER, SETTINGS, Action, Key


class Dispatcher(wiring.Component):
    """Offers on `o` an order for each command on `i` that means something now.

    An order carries what a game would start with: the moment as its seed and the `switches` as
    its settings, or else what the player has typed. That shows on `draft`, which holds still
    while the order is on offer.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "i": In(stream.Signature(COMMAND)),
                "switches": In(SWITCHES),
                "o": Out(stream.Signature(ORDER)),
                "draft": Out(DRAFT),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        order, draft = self.o.payload, self.draft
        seed, settings = order.setup.seed, order.setup.settings
        command = Signal(COMMAND)
        m.d.comb += [draft.setup.eq(order.setup), order.move.eq(command.value)]

        switches = Signal.like(self.switches)
        m.submodules.synchroniser = cdc.FFSynchronizer(self.switches, switches)
        closest, furthest = switches[ports.CLOSEST_SWITCH], switches[ports.FURTHEST_SWITCH]
        switched = Signal(SETTINGS)
        m.d.comb += [
            switched.placement.eq(Cat(closest & ~furthest, furthest & ~closest)),
            switched.is_lab.eq(switches[ports.LAB_SWITCH]),
        ]

        moment = Signal(WORD_BITS)
        # It stands still while a command waits, so that it tells when the key was pressed.
        with m.If(~self.i.valid):
            m.d.sync += moment.eq(moment + 1)
        longer_seed = Signal(WORD_BITS + 4)
        m.d.sync += longer_seed.eq(with_digit(seed, command.value))

        # The first order is to show the empty board.
        with m.FSM(init="offer"):
            with m.State("take"):
                m.d.comb += self.i.ready.eq(1)
                m.d.sync += [command.eq(self.i.payload), order.action.eq(Action.SHOW)]
                with m.If(self.i.valid):
                    m.next = "interpret"

            with m.State("interpret"):
                m.next = "offer"
                with m.Switch(command.key):
                    for key, action in ((Key.MOVE, Action.MOVE), (Key.RESET, Action.START)):
                        with m.Case(key):
                            m.d.sync += [order.action.eq(action), draft.is_open.eq(0)]
                            m.d.sync += settings.eq(switched)
                            m.next = "seed_from_moment"
                    with m.Case(Key.DRAFT):
                        m.d.sync += [draft.is_open.eq(1), settings.eq(switched)]
                        m.next = "erase"
                    with m.Case(Key.ENTER), m.If(draft.is_open):
                        m.d.sync += [order.action.eq(Action.START), draft.is_open.eq(0)]
                        with m.If(~draft.has_seed):
                            m.next = "seed_from_moment"
                    with m.Case(Key.REDRAW):
                        pass
                    with m.Default():
                        with m.If(draft.is_open):
                            m.next = "edit"
                        with m.Else():
                            m.next = "take"

            with m.State("edit"):
                m.next = "offer"
                with m.Switch(command.key):
                    with m.Case(Key.DIGIT), m.If(longer_seed[WORD_BITS:] == 0):
                        m.next = "append_digit"
                    with m.Case(Key.ERASE):
                        m.next = "erase"
                    with m.Case(Key.RULES):
                        m.d.sync += settings.is_lab.eq(command.value)
                    with m.Case(Key.PLACEMENT):
                        m.d.sync += settings.placement.eq(command.value)

            with m.State("append_digit"):
                m.d.sync += [seed.eq(longer_seed), draft.has_seed.eq(1)]
                m.next = "offer"

            with m.State("erase"):
                m.d.sync += [seed.eq(0), draft.has_seed.eq(0)]
                m.next = "offer"

            with m.State("seed_from_moment"):
                m.d.sync += seed.eq(moment)
                m.next = "offer"

            with m.State("offer"):
                m.d.comb += self.o.valid.eq(1)
                with m.If(self.o.ready):
                    m.next = "take"
        return m
