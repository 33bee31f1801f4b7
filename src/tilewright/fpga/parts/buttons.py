"""Push buttons."""

from typing import ClassVar

from tilewright.core.errors import InputError, one_of
from tilewright.fpga.parts.lib.bench import Bench
from tilewright.fpga.parts.lib.contacts import Contacts
from tilewright.fpga.parts.lib.part import Action, SignalKind, Step, StepKind


class Buttons(Contacts):
    """The board's buttons, each of which is named by its label."""

    signals: ClassVar = {"buttons": SignalKind("input", "button", range(1, 7), label_stem="BTN")}
    steps: ClassVar = {"press": StepKind(can_be_held=True)}

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.places = bench.description.button_places
        self.held: set[str] = set()

    def _move_button(self, label: str, level: int, start: int, stay_ms: float) -> None:
        end = self._move(self.labels.index(label), level, start, stay_ms)
        self.bench.hand.busy_until[label] = end

    def press(self, label: str, least_ms: float | None = None) -> None:
        if label not in self.held:
            self.held.add(label)
            hand = self.bench.hand
            self._move_button(label, 1, hand.reach_for(label), least_ms or hand.times.press_ms)

    def release(self, label: str, rest_ms: float | None = None) -> None:
        if label in self.held:
            self.held.remove(label)
            hand = self.bench.hand
            start = max(self.bench.now, hand.busy_until[label])
            self._move_button(label, 0, start, rest_ms or hand.times.rest_ms)

    def tap(self, label: str) -> None:
        self.press(label)
        self.release(label)

    def prepare(self, step: Step) -> Action:
        places = {place: {0: at} for at, place in enumerate(self.places) if self.used[at]}
        bits = self._bits_named(step.subject, step, places).values()
        label, *others = (self.labels[bit] for bit in bits)
        if others:
            raise InputError(f"{step}: say which, {one_of([label, *others])}")
        times = self.bench.hand.times
        held_ms = step.held_ms or times.press_ms

        def press() -> None:
            self.press(label, held_ms)
            self.release(label, min(held_ms, times.bounce_ms))

        return press
