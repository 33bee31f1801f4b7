"""A position to advise on, from a game, a state or a diagram, with the rules that hold in it."""

from dataclasses import replace
from typing import NamedTuple

from tilewright.blocks.diagram import Diagram, diagram_of, diagram_of_state
from tilewright.blocks.fumen import fumen_of_diagram
from tilewright.blocks.game import Game
from tilewright.blocks.modes import Mode, with_mode
from tilewright.blocks.rules import Rules
from tilewright.blocks.start import Start, held_in, pieces_in
from tilewright.blocks.state import State
from tilewright.core.errors import InputError


class Setup(NamedTuple):
    """A position under its rules."""

    state: State
    diagram: Diagram
    """The same as it is drawn, with the cells' colours, the level and any comment."""


class Overrides(NamedTuple):
    """What a user gives in place of what a position says. None changes nothing."""

    queue: str | None = None
    hold: str | None = None
    combo: int | None = None
    back_to_back: bool | None = None
    garbage: int | None = None

    def applied_to(self, start: Start) -> Start:
        if self.queue is not None:
            start = replace(start, queue=pieces_in("queue", self.queue), bag=(), has_held=False)
        if self.hold is not None:
            start = replace(start, held=held_in(self.hold), has_held=False)
        counts = {name: getattr(self, name) for name in ("combo", "back_to_back", "garbage")}
        return replace(start, **{name: each for name, each in counts.items() if each is not None})


def _rules_of(diagram: Diagram) -> Rules:
    """Returns the rules of the game that a diagram says it is from."""
    preset, height, mode, _ = diagram.origin
    rules = Rules.named(preset or "modern")
    return with_mode(replace(rules, height=height or rules.height), mode or Mode.MARATHON)


def setup_of(
    position: Setup | Game | State | Diagram,
    rules: Rules | None = None,
    overrides: Overrides = Overrides(),  # noqa: B008
) -> Setup:
    """Puts a position under `rules`, or else under its own."""
    state: State | None
    match position:
        case Game():
            state, diagram = position.state, diagram_of(position)
        case State():
            state, diagram = position, diagram_of_state(position)
        case Diagram():
            state, diagram = None, position
        case Setup():
            state, diagram = position
    if state is None or rules is not None or overrides != Overrides():
        diagram = diagram._replace(start=overrides.applied_to(diagram.start))
        state = diagram.start.state_under(rules or (state.rules if state else _rules_of(diagram)))
    return Setup(state, diagram)


def fumen_if_it_fits(diagram: Diagram) -> str | None:
    """Returns None for a field that is not 10 wide, or is higher than a fumen."""
    try:
        return fumen_of_diagram(diagram)
    except InputError:
        return None
