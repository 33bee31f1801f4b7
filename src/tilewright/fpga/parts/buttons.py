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

    def press(self, label: str, least_ms: float | None = None) -> None:
        if label not in self.held:
            self.held.add(label)
            start, bit = self.bench.hand.reach_for(label), self.labels.index(label)
            self._move(label, bit, 1, start, least_ms or self.bench.settings.press_ms)

    def release(self, label: str, rest_ms: float | None = None) -> None:
        if label in self.held:
            self.held.remove(label)
            bench, bit = self.bench, self.labels.index(label)
            start = max(bench.now, bench.hand.busy_until[label])
            self._move(label, bit, 0, start, rest_ms or bench.settings.rest_ms)

    def tap(self, label: str) -> None:
        self.press(label)
        self.release(label)

    def label_of(self, step: Step) -> str:
        """Finds the button that a step names."""
        places = {place: {0: at} for at, place in enumerate(self.places) if self.used[at]}
        bits = self._bits_named(step.subject, step, places).values()
        label, *others = (self.labels[bit] for bit in bits)
        if others:
            raise InputError(f"{step}: say which, {one_of([label, *others])}")
        return label

    def prepare(self, step: Step) -> Action:
        label = self.label_of(step)
        held_ms = step.held_ms or self.bench.settings.press_ms

        def press() -> None:
            self.press(label, held_ms)
            self.release(label, min(held_ms, self.bench.settings.bounce_ms))

        return press
