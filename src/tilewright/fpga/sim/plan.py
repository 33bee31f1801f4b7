"""Where a circuit's state lies in memory, the order of its blocks, and the flags that wake them."""

import math
from collections.abc import Iterable
from fractions import Fraction

from tilewright.fpga.sim.activity import Activity, Event
from tilewright.fpga.sim.blocks import HOT_RATE, WORD_BITS, Block, Domain, words_in
from tilewright.fpga.sim.circuit import Circuit, Edge, Tick
from tilewright.fpga.sim.partition import Partition

# The first words of the state. A design that never settles leaves 1 + the node to blame in FAULT.
NOW, UNTIL, RECORDS, LOG_ROOM, FAULT, LAST_EDGE, WAVES, WAVE_TIME, QUEUE_END, FLAGS = range(10)
# The first flags. All that the main loop asks about is in one word, which stays in a register.
QUEUED, UNSETTLED, COLD_LOOKOUT, COLD_FIRED, SENTRY, HOT_WATCH, COLD_WATCH, TO_LOG = (
    1 << place for place in range(8)
)
ENTRY_WORDS = 4
"""In the queue: a word's place, a mask, a value, and the row of its slot."""

_MOST_HOT = 12
# A signed word counts ten days of these.
_MOST_TICKS_A_SECOND = 10**13


def flags_of(blocks: Iterable[Block]) -> int:
    return sum(block.flag for block in blocks)


class Plan:
    def __init__(self, circuit: Circuit, activity: Activity) -> None:
        self.circuit, self.activity = circuit, activity
        self.parts = parts = Partition(circuit, activity)
        domains = sorted(parts.domains.values(), key=lambda each: -each.rate)
        triggers = {each: circuit.triggers[each.trigger] for each in domains}
        self.ticks = {each: tick for each, tick in triggers.items() if isinstance(tick, Tick)}
        derived = [each for each in domains if each not in self.ticks]
        hot = [each for each in derived if each.rate >= HOT_RATE][:_MOST_HOT]
        self.slow = self._readers_first(each for each in self.ticks if each.rate < HOT_RATE)
        self.fast = self._readers_first(each for each in self.ticks if each.rate >= HOT_RATE)
        self.ticked, self.hot = self.slow + self.fast, self._readers_first(hot)
        self.cold = self._readers_first(each for each in derived if each not in hot)
        lookouts = sorted(parts.lookouts, key=lambda each: -each.rate)
        self.hot_lookouts = [each for each in lookouts if each.rate >= HOT_RATE][:_MOST_HOT]
        self.cold_lookouts = lookouts[len(self.hot_lookouts) :]

        times = [time for tick in self.ticks.values() for time in tick]
        exact_hz = math.lcm(circuit.base_hz, *(time.denominator for time in times))
        self.tick_hz = min(exact_hz, _MOST_TICKS_A_SECOND // circuit.base_hz * circuit.base_hz)

        self._flags = TO_LOG.bit_length()
        for order in (self.ticked, self.cold + self.hot):
            self._queue_what_is_read_later(order)
        self._assign_flags()
        self.flag_words = words_in(self._flags)
        self.size = FLAGS + self.flag_words
        self.counters: dict[Event, int] = {}
        self._lay_out()

    def in_ticks(self, time: Fraction) -> int:
        return max(1, round(time * self.tick_hz))

    def counter(self, event: Event) -> int:
        if event not in self.counters:
            self.counters[event] = self._allot(1)
        return self.counters[event]

    @staticmethod
    def _readers_first(domains: Iterable[Domain]) -> list[Domain]:
        """As far as that can be, so that few busy registers have to go through the queue."""
        left, ordered = list(domains), []

        reads = {each: set().union(*(block.reads for block in each.blocks)) for each in left}

        def rate_of_what_others_read(domain: Domain) -> float:
            return sum(
                slot.rate
                for block in domain.blocks
                for slot in block.slots
                if any(other is not domain and slot in reads[other] for other in left)
            )

        while left:
            ordered.append(min(left[:_MOST_HOT], key=rate_of_what_others_read))
            left.remove(ordered[-1])
        return ordered

    def _flag(self) -> int:
        self._flags += 1
        return 1 << self._flags - 1

    def _assign_flags(self) -> None:
        parts = self.parts
        for domain in self.hot:
            domain.fired_flag = self._flag()
        nappers = [block for domain in parts.domains.values() for block in domain.nappers]
        for block in (*self.hot_lookouts, *nappers):
            block.flag = self._flag()
        for domain in (*self.ticked, *self.hot, *self.cold):
            domain.awake_flag = self._flag()
        for domain in self.cold:
            domain.fired_flag = self._flag()
        groups = [(each.sleepers, each.awake_flag) for each in parts.domains.values()]
        groups += [(parts.followers, UNSETTLED), (self.cold_lookouts, COLD_LOOKOUT)]
        for blocks, _ in groups:
            for block in blocks:
                block.flag = self._flag()
        parts.hot_watch.flag, parts.cold_watch.flag = HOT_WATCH, COLD_WATCH
        groups.append(([*nappers, *self.hot_lookouts, parts.hot_watch, parts.cold_watch], 0))
        guarded = {block for block, _ in parts.sentry.alarms}
        # These have their new values by the time that the sentry looks.
        busy = {
            slot
            for domain in parts.domains.values()
            for block in domain.blocks
            for slot, _ in block.assignments
            if slot.rate >= HOT_RATE and not slot.is_queued
        }
        parts.sentry.flag = SENTRY
        self.all_awake = 0
        for blocks, summary in groups:
            for block in blocks:
                self.all_awake |= block.flag | summary
                for slot in block.reads:
                    slot.wakes |= (
                        SENTRY if block in guarded and slot in busy else block.flag | summary
                    )
        self.watch_slots = parts.hot_watch.slots + parts.cold_watch.slots
        for slot in self.watch_slots:
            slot.wakes = TO_LOG

    @staticmethod
    def _queue_what_is_read_later(domains: list[Domain]) -> None:
        read_later = set()
        for domain in reversed(domains):
            for block in reversed(domain.blocks):
                for slot in block.slots:
                    slot.is_queued |= slot in read_later
                read_later |= block.reads

    def _allot(self, words: int) -> int:
        self.size += words
        return self.size - words

    def _lay_out(self) -> None:
        circuit, parts = self.circuit, self.parts
        self.trigger_at = {trigger: self._allot(1) for trigger in parts.domains}
        """For a tick, when it is next due. For an edge, its last level."""
        for slot in (*self.watch_slots, *parts.kept.values()):
            slot.at = self._allot(words_in(slot.width))
        self.record_words = 1 + sum(words_in(slot.width) for slot in self.watch_slots)
        for slot in (*parts.stores, *parts.memories):
            assert slot.event is not None
            slot.row = self.counter(slot.event)
            self._allot(self.flag_words)
        entries = sum(words_in(slot.width) for block in parts.blocks() for slot in block.slots)
        self.queue_at = self._allot(ENTRY_WORDS * entries)
        for slot, memory in zip(parts.memories, circuit.memories, strict=True):
            # A last row of zeros answers every read past the end.
            slot.at = self._allot((memory.depth + 1) * words_in(memory.width))

    def first_words(self) -> Iterable[tuple[int, int, Iterable[int]]]:
        """Yields the state at power-up, where it is not 0, as places, widths and rows of values."""
        circuit, parts = self.circuit, self.parts
        flag_bits = WORD_BITS * self.flag_words
        yield QUEUE_END, WORD_BITS, [self.queue_at]
        yield FLAGS, flag_bits, [self.all_awake]
        for index, at in self.trigger_at.items():
            if isinstance(trigger := circuit.triggers[index], Edge):
                yield at, WORD_BITS, [not trigger.is_reset]
            else:
                yield at, WORD_BITS, [self.in_ticks(trigger.first)]
        for slot, store in zip(parts.stores, circuit.stores, strict=True):
            yield slot.at, slot.width, [store.init]
        for slot, memory in zip(parts.memories, circuit.memories, strict=True):
            yield slot.at, slot.width, memory.init
        for slot in (*parts.stores, *parts.memories):
            yield slot.row + 1, flag_bits, [slot.wakes]
