"""A circuit as one function that runs its clocks.

`run(state, log, until)` goes on to the tick `until`, or stops early if the log is full. Whenever
a watched signal changes it logs the time and all of them. It returns the number of such records.
"""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tilewright.fpga.sim.activity import Event
from tilewright.fpga.sim.assembler import SELDOM, Assembler, Operand, constant
from tilewright.fpga.sim.block_code import ENQUEUE, STATE, BlockWriter, Flags, words_of_flags
from tilewright.fpga.sim.blocks import HOT_RATE, WORD_BITS, Block, Domain
from tilewright.fpga.sim.plan import (
    COLD_FIRED,
    COLD_LOOKOUT,
    COLD_WATCH,
    ENTRY_WORDS,
    FAULT,
    FLAGS,
    HOT_WATCH,
    LAST_EDGE,
    LOG_ROOM,
    NOW,
    QUEUE_END,
    QUEUED,
    RECORDS,
    SENTRY,
    TO_LOG,
    UNSETTLED,
    UNTIL,
    WAVE_TIME,
    WAVES,
    Plan,
    flags_of,
)

ENTRY = "run"
# Within one instant. A design that needs more is taken never to settle.
_MOST_WAVES, _MOST_FOLLOWINGS = 10_000, 100_000
# Such a routine is not worth the time that it takes to optimise.
_SELDOM_RUN, _LONG_ROUTINE = 1e-4, 30
# LLVM would take minutes to optimise more lines than this.
_HUGE_ROUTINE = 20_000
_AWAKE_ODDS = 0.1
_FOLLOW_UP = QUEUED | UNSETTLED | COLD_LOOKOUT
_WATCHING = HOT_WATCH | COLD_WATCH | TO_LOG


class _Subroutines:
    """All that is too seldom needed to be in the main loop."""

    def __init__(self, code: Assembler, plan: Plan) -> None:
        self._code, self._plan, self._flags = code, plan, Flags(code)
        self._write_enqueue()
        self._drain = self._write_drain()
        self.of_domain = {each: self._write_domain(each) for each in plan.parts.domains.values()}
        """For a hot domain its sleepers, and for another all of it."""
        fired = {domain.fired_flag: self.of_domain[domain] for domain in plan.cold}
        self.cold_domains = self._write_dispatch(COLD_FIRED, fired)
        self.cold_watch = self._block(plan.parts.cold_watch)
        self.follow_up = self._write_follow_up()

    @contextlib.contextmanager
    def _subroutine(self, rate: float = 1) -> Iterator[str]:
        code, name = self._code, f"@{self._code.label()}"
        start = len(code.lines)
        with code.function(f"internal void {name}(i64* noalias {STATE}) noinline nounwind"):
            yield name
            code.lines.append("ret void")
        if len(code.lines) - start > (_LONG_ROUTINE if rate < _SELDOM_RUN else _HUGE_ROUTINE):
            code.lines[start] = code.lines[start].replace("noinline", "noinline optnone")

    def _block(self, block: Block) -> str:
        with self._subroutine(block.rate) as name:
            BlockWriter(self._code, self._plan, self._flags, block).write()
        return name

    def _write_enqueue(self) -> None:
        code, entry = self._code, [Operand(WORD_BITS, f"%word{n}") for n in range(ENTRY_WORDS)]
        arguments = ", ".join(map(str, entry))
        with code.function(f"internal void {ENQUEUE}(i64* {STATE}, {arguments}) noinline nounwind"):
            end = code.address(STATE, code.load(STATE, QUEUE_END))
            for place, word in enumerate(entry):
                code.store(end, place, word)
            code.add_to(STATE, QUEUE_END, ENTRY_WORDS)
            code.lines.append("ret void")

    def _write_drain(self) -> str:
        code, plan = self._code, self._plan
        with self._subroutine() as name:
            cursor, done = code.variable(constant(plan.queue_at)), code.label()
            again = code.go_on()
            at = code.load(cursor, 0)
            code.leave_if(code.binary("icmp eq", at, code.load(STATE, QUEUE_END)), done, None)
            entry = code.address(STATE, at)
            place, mask, value, row = (code.load(entry, word) for word in range(ENTRY_WORDS))
            before = code.load(word := code.address(STATE, place), 0)
            flips = code.binary("and", code.binary("xor", before, value), mask)
            with code.when(code.binary("icmp ne", flips, 0), None):
                code.store(word, 0, code.binary("xor", before, flips))
                code.add_to(listed := code.address(STATE, row), 0, 1)
                for number in range(plan.flag_words):
                    self._flags.change(number, "or", code.load(listed, 1 + number))
            code.add_to(cursor, 0, ENTRY_WORDS)
            code.jump(again)
            code.enter(done)
            code.store(STATE, QUEUE_END, constant(plan.queue_at))
            self._flags.clear(QUEUED)
        return name

    def _cases(self, word: int, bits: Operand, flags: Sequence[int], then: str) -> Iterator[int]:
        """Yields the flags in `word`, for the code to run if one is the lowest of `bits`."""
        code = self._code
        places = {flag: flag.bit_length() - 1 - WORD_BITS * word for flag in flags}
        labels = {flag: code.label() for flag, place in places.items() if 0 <= place < WORD_BITS}
        cases = ((places[flag], label) for flag, label in labels.items())
        code.switch(code.lowest_set_bit(bits), cases, never := code.label())
        code.enter(never)
        code.lines.append("unreachable")
        for flag, label in labels.items():
            code.enter(label)
            yield flag
            code.jump(then)

    def _write_dispatch(self, summary: int, routines: Mapping[int, str]) -> str:
        """Calls, once each and in order, the routines whose flags are set."""
        code = self._code
        with self._subroutine() as name:
            left = code.variable(constant(0))
            self._flags.clear(summary)
            for word, mask in words_of_flags(sum(routines)):
                code.store(left, 0, code.binary("and", self._flags.word(word), mask))
                self._flags.change(word, "and", ~mask)
                again, done = code.go_on(), code.label()
                bits = code.load(left, 0)
                code.leave_if(code.binary("icmp eq", bits, 0), done, None)
                code.store(left, 0, code.binary("and", bits, code.binary("sub", bits, 1)))
                for flag in self._cases(word, bits, list(routines), again):
                    self._flags.call(routines[flag])
                code.enter(done)
        return name

    def _write_domain(self, domain: Domain) -> str:
        routines = {block.flag: self._block(block) for block in domain.sleepers}
        sleepers = self._write_dispatch(domain.awake_flag, routines)
        if domain.rate >= HOT_RATE and domain not in self._plan.cold:
            return sleepers
        with self._subroutine(domain.rate) as name:
            _fire(self._code, self._plan, self._flags, domain, sleepers)
        return name

    def _write_settling(self) -> str:
        """Always the first follower that is awake, so a loop settles before what it feeds."""
        code, plan = self._code, self._plan
        blocks = {block.flag: block for block in plan.parts.followers}
        routines = {flag: self._block(block) for flag, block in blocks.items()}
        with self._subroutine() as name:
            count, done = code.variable(constant(0)), code.label()
            again = code.go_on()
            for word, mask in words_of_flags(sum(routines)):
                bits = code.binary("and", self._flags.word(word), mask)
                code.leave_if(code.binary("icmp eq", bits, 0), rest := code.label(), None)
                for flag in self._cases(word, bits, list(routines), again):
                    self._flags.clear(flag)
                    self._flags.call(routines[flag])
                    if blocks[flag].writes:
                        self._flags.call(self._drain)
                    if (slot := blocks[flag].slots[0]).event is not None:
                        followings = code.add_to(count, 0, 1)
                        is_stuck = code.binary("icmp ugt", followings, _MOST_FOLLOWINGS)
                        with code.when(is_stuck):
                            code.store(STATE, FAULT, constant(1 + (slot.held or 0)))
                        code.leave_if(is_stuck, done)
                code.enter(rest)
            code.jump(done)
            code.enter(done)
            self._flags.clear(UNSETTLED)
        return name

    def _write_follow_up(self) -> str:
        lookouts = {block.flag: self._block(block) for block in self._plan.cold_lookouts}
        steps = {
            QUEUED: self._drain,
            UNSETTLED: self._write_settling(),
            COLD_LOOKOUT: self._write_dispatch(COLD_LOOKOUT, lookouts),
        }
        with self._subroutine() as name:
            for flag, step in steps.items():
                with self._code.when(self._flags.any_of(flag), None):
                    self._flags.call(step)
        return name


def _fire(code: Assembler, plan: Plan, flags: Flags, domain: Domain, sleepers: str) -> None:
    if not plan.activity.is_measured:
        code.add_to(STATE, plan.counter(Event("trigger", domain.trigger)), 1)
    with code.when(flags.any_of(domain.awake_flag | flags_of(domain.nappers)), _AWAKE_ODDS):
        with code.when(flags.any_of(domain.awake_flag)):
            flags.call(sleepers)
        for block in domain.nappers:
            _write_if_awake(code, plan, flags, block)
    BlockWriter(code, plan, flags, domain.restless).write()


def _write_if_awake(code: Assembler, plan: Plan, flags: Flags, block: Block) -> None:
    with code.when(flags.any_of(block.flag), None):
        flags.clear(block.flag)
        BlockWriter(code, plan, flags, block).write()


class _MainLoop:
    def __init__(self, code: Assembler, plan: Plan, subroutines: _Subroutines) -> None:
        self._code, self._plan, self._subroutines = code, plan, subroutines
        self._flags = Flags(code, flags := code.variable(code.load(STATE, FLAGS)))
        self._now = code.variable(code.load(STATE, NOW))
        self._horizon = code.variable(constant(0))
        code.store(STATE, WAVES, constant(0))
        code.store(STATE, UNTIL, Operand(WORD_BITS, "%until"))
        code.store(STATE, RECORDS, constant(0))
        self._dues = {domain: (STATE, plan.trigger_at[domain.trigger]) for domain in plan.ticked}
        self._dues |= {domain: (code.variable(self._due(domain)), 0) for domain in plan.fast}
        self._settle, self._tick, self._done = code.label(), code.label(), code.label()
        code.jump(self._settle)
        self._write_ticks()
        self._write_waves()
        self._write_watch()
        code.enter(self._done)
        code.store(STATE, NOW, code.load(STATE, UNTIL))
        code.store(STATE, FLAGS, code.load(flags, 0))
        for domain in plan.fast:
            code.store(STATE, plan.trigger_at[domain.trigger], self._due(domain))
        code.lines.append(f"ret {code.load(STATE, RECORDS)}")

    def _fire(self, domain: Domain) -> None:
        routine = self._subroutines.of_domain[domain]
        if domain.rate >= HOT_RATE:
            _fire(self._code, self._plan, self._flags, domain, routine)
        else:
            self._flags.call(routine)

    def _write_if_awake(self, block: Block) -> None:
        if block.reads or block.assignments or block.edges:
            _write_if_awake(self._code, self._plan, self._flags, block)
        else:
            self._flags.clear(block.flag)

    def _earliest(self, times: Iterable[Operand]) -> Operand:
        code, (first, *others) = self._code, list(times) or [constant(-1)]
        for other in others:
            first = code.select(code.binary("icmp ult", other, first), other, first)
        return first

    def _due(self, domain: Domain) -> Operand:
        return self._code.load(*self._dues[domain])

    def _tick_if_due(self, domain: Domain, now: Operand) -> None:
        code, plan = self._code, self._plan
        with code.when(code.binary("icmp eq", self._due(domain), now), min(0.7, domain.rate)):
            code.add_to(*self._dues[domain], plan.in_ticks(plan.ticks[domain].period))
            self._fire(domain)

    def _write_ticks(self) -> None:
        """Writes the jump to the next tick. Before the horizon, only fast ones are looked at."""
        code, plan = self._code, self._plan
        code.enter(self._tick)
        code.store(self._now, 0, now := self._earliest(map(self._due, plan.fast)))
        with code.when(code.binary("icmp uge", now, code.load(self._horizon, 0))):
            now = self._earliest([now, *map(self._due, plan.slow)])
            until = code.load(STATE, UNTIL)
            code.leave_if(code.binary("icmp ugt", now, until), self._done)
            code.store(self._now, 0, now)
            for domain in plan.slow:
                self._tick_if_due(domain, now)
            code.store(self._horizon, 0, self._earliest([until, *map(self._due, plan.slow)]))
        now = code.load(self._now, 0)
        for domain in plan.fast:
            self._tick_if_due(domain, now)
        code.jump(self._settle)

    def _write_waves(self) -> None:
        """Edges that registers have made trigger together, until there are no more."""
        code, plan, flags = self._code, self._plan, self._flags
        code.enter(self._settle)
        anything = _FOLLOW_UP | SENTRY | _WATCHING | flags_of(plan.hot_lookouts)
        code.branch(flags.any_of(anything), busy := code.label(), self._tick, None)
        code.enter(busy)
        self._write_if_awake(plan.parts.sentry)
        with code.when(flags.any_of(_FOLLOW_UP)):
            flags.call(self._subroutines.follow_up)
            code.leave_if(code.binary("icmp ne", code.load(STATE, FAULT), 0), self._done)
        for block in plan.hot_lookouts:
            self._write_if_awake(block)
        if not plan.parts.lookouts:
            return
        fired = COLD_FIRED | sum(domain.fired_flag for domain in plan.hot)
        wave, calm = code.label(), code.label()
        code.branch(flags.any_of(fired), wave, calm, None if plan.hot else SELDOM)
        code.enter(wave)
        self._count_wave()
        with code.when(flags.any_of(COLD_FIRED)):
            flags.call(self._subroutines.cold_domains)
        for domain in plan.hot:
            with code.when(flags.any_of(domain.fired_flag), None):
                flags.clear(domain.fired_flag)
                self._fire(domain)
        code.jump(self._settle)
        code.enter(calm)

    def _count_wave(self) -> None:
        """Counts those at one time."""
        code, now = self._code, self._code.load(self._now, 0)
        is_same = code.binary("icmp eq", now, code.load(STATE, WAVE_TIME))
        count = code.select(is_same, code.binary("add", code.load(STATE, WAVES), 1), constant(0))
        code.store(STATE, WAVE_TIME, now)
        code.store(STATE, WAVES, count)
        with code.when(is_stuck := code.binary("icmp ugt", count, _MOST_WAVES)):
            code.store(STATE, FAULT, code.binary("add", code.load(STATE, LAST_EDGE), 1))
        code.leave_if(is_stuck, self._done)

    def _write_watch(self) -> None:
        code, plan, flags = self._code, self._plan, self._flags
        self._write_if_awake(plan.parts.hot_watch)
        with code.when(flags.any_of(COLD_WATCH | TO_LOG), 0.05):
            with code.when(flags.any_of(COLD_WATCH)):
                flags.call(self._subroutines.cold_watch)
            with code.when(flags.any_of(TO_LOG), None):
                self._write_record()
            flags.clear(COLD_WATCH | TO_LOG)
        code.jump(self._tick)

    def _write_record(self) -> None:
        code, plan, now = self._code, self._plan, self._code.load(self._now, 0)
        offset = code.binary("mul", code.load(STATE, RECORDS), plan.record_words)
        code.store(record := code.address("%log", offset), 0, now)
        for word in range(plan.record_words - 1):
            code.store(record, 1 + word, code.load(STATE, plan.watch_slots[0].at + word))
        count = code.add_to(STATE, RECORDS, 1)
        with code.when(code.binary("icmp eq", count, code.load(STATE, LOG_ROOM))):
            code.store(STATE, UNTIL, now)
            code.store(self._horizon, 0, now)


def assembly_of(plan: Plan) -> str:
    subroutines = _Subroutines(code := Assembler(), plan)
    with code.function(
        f"i64 @{ENTRY}(i64* noalias {STATE}, i64* noalias %log, i64 %until) nounwind"
    ):
        _MainLoop(code, plan, subroutines)
    return "\n".join([*sorted(code.declarations), *code.lines])
