"""A position as people share it: drawn by hand, or taken from a game."""

from collections.abc import Sequence
from typing import NamedTuple

from tilewright.blocks.game import Game
from tilewright.blocks.modes import Mode, mode_of
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import Rules, Turning, has_all_spins
from tilewright.blocks.start import COUNTS, EMPTY, GARBAGE, Start
from tilewright.blocks.state import State


class Origin(NamedTuple):
    """What the advice depends on in the game that a position is from. None is the usual choice."""

    preset: str | None = None
    height: int | None = None
    mode: Mode | None = None
    level: int | None = None
    """The level of gravity, or None if nothing hurries the piece."""


class Diagram(NamedTuple):
    start: Start
    origin: Origin = Origin()
    comment: str = ""
    cleared: int = 0
    """The full rows that were drawn, and that `start` is without."""

    @property
    def notes(self) -> list[str]:
        """What to tell the person who gave it."""
        rows = "1 full row was" if self.cleared == 1 else f"{self.cleared:,} full rows were"
        cleared = [f"{rows} cleared."] if self.cleared else []
        return cleared + ([f"Comment: {self.comment}"] if self.comment.strip() else [])


def drawn(rows: Sequence[str], queue: tuple[Piece, ...] = (), held: Piece | None = None) -> Diagram:
    """Clears the full rows, which diagrams of openers keep to show where each piece went."""
    kept = tuple(row for row in rows if EMPTY in row)
    return Diagram(Start(kept, queue, held), cleared=len(rows) - len(kept))


def origin_of(rules: Rules, level: int | None) -> Origin:
    # `versus` differs from `modern` only in that its level never rises.
    of_tetrio = "tetrio" if has_all_spins(rules) else "tetrio-s1"
    preset = {Turning.ANTICLOCKWISE: "lab", Turning.SRS_PLUS: of_tetrio}.get(rules.turning)
    height = None if rules.height == Rules.named(preset or "modern").height else rules.height
    mode = None if mode_of(rules) is Mode.MARATHON else mode_of(rules)
    return Origin(preset, height, mode, level)


def diagram_of_state(state: State, rows: Sequence[str] = (), level: int | None = None) -> Diagram:
    """Draws a state. Without `rows` to give their colours, the filled cells are garbage."""
    field = state.field
    rows = rows or [
        "".join(GARBAGE if field.is_filled(x, y) else EMPTY for x in range(field.width))
        for y in range(max(field.heights))
    ]
    start = Start(
        tuple(rows),
        state.queue,
        state.held,
        back_to_back=state.back_to_back,
        bag=state.bag or (),
        has_held=state.has_held,
        **{name: getattr(state, name) for name in COUNTS},
    )
    return Diagram(start, origin_of(state.rules, level))


def diagram_of(game: Game) -> Diagram:
    return diagram_of_state(game.state, game.rows, game.level)
