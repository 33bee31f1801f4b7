"""The game as a value, with no clock and no chance of its own."""

import dataclasses
from dataclasses import KW_ONLY, dataclass, replace
from typing import Self

from tilewright.blocks.checks import check_field, check_pieces, check_rules, check_width
from tilewright.blocks.field import Field, Placement
from tilewright.blocks.pieces import Piece, Spin
from tilewright.blocks.rules import Blocking, Dealing, Rules
from tilewright.blocks.scoring import KINDS_OF_CLEAR, Clear, attack_for, is_difficult
from tilewright.core.errors import IllegalMoveError, InputError, quoted, require_member
from tilewright.core.generator import Generator

FULL_BAG = tuple(Piece)
_PERCENT = 100


def _holes(rules: Rules, rows: int, generator: Generator) -> tuple[int, ...]:
    holes: list[int] = []
    for _ in range(rows):
        is_drawn = not holes or generator.pick(_PERCENT) < rules.messiness
        holes.append(generator.pick(rules.width) if is_drawn else holes[-1])
    return tuple(holes)


@dataclass(frozen=True, slots=True)
class State:
    """A game as an immutable, hashable value. `queue` has the piece in play and the previews."""

    rules: Rules
    field: Field
    queue: tuple[Piece, ...] = ()
    held: Piece | None = None
    _: KW_ONLY
    has_held: bool = False
    """Whether the hold has been used since the last piece locked."""
    bag: tuple[Piece, ...] | None = None
    """What can follow the queue, if the pieces are known to come in bags. It is never empty."""
    combo: int = 0
    """The pieces in a row that have just cleared lines."""
    back_to_back: bool = False
    garbage: int = 0
    """The rows that wait to rise."""
    is_locked_out: bool = False
    """Whether a piece has locked wholly above the visible field."""
    last_clear: Clear = dataclasses.field(default=Clear(), compare=False)

    @classmethod
    def opening(cls, rules: Rules) -> Self:
        """Makes the state of a new game, with an empty field and no piece yet."""
        field = Field.empty(rules.width, rules.height + rules.hidden_rows)
        return cls(rules, field, bag=FULL_BAG if rules.dealing is Dealing.BAG else None)

    @property
    def may_hold(self) -> bool:
        return self.rules.can_hold and not self.has_held

    def revealed(self, piece: Piece) -> Self:
        """Adds a piece to the queue. One that the bag lacks shows that there is no bag."""
        bag = None
        if self.bag is not None and piece in self.bag:
            bag = tuple(each for each in self.bag if each != piece) or FULL_BAG
        return replace(self, queue=(*self.queue, piece), bag=bag)

    def dealt(self, generator: Generator) -> Self:
        """Draws pieces until there is one in play, with all its previews."""
        state = self
        while len(state.queue) <= self.rules.previews:
            choices = state.bag or FULL_BAG
            state = state.revealed(choices[generator.pick(len(choices))])
        return state

    def attacked(self, rows: int) -> Self:
        return replace(self, garbage=self.garbage + rows)

    def hold(self) -> Self:
        if not self.may_hold or not self.queue:
            raise IllegalMoveError("the hold cannot be used now")
        returning = () if self.held is None else (self.held,)
        return replace(self, queue=returning + self.queue[1:], held=self.queue[0], has_held=True)

    def placements(self) -> list[Placement]:
        """Lists the legal moves, with no gravity to hurry them. A game that is over has none."""
        # Imported here, so that the rules of the game can be used without waiting for Numba.
        from tilewright.blocks.movegen import find_placements

        check_rules(rules := self.rules)
        check_field(field := self.field)
        if not isinstance(self.queue, tuple):
            raise InputError(f"queue must be a tuple, not {quoted(self.queue)}")
        check_pieces(self.queue, self.held)
        check_width(field, rules)
        if self.is_locked_out or not self.queue:
            return []
        from_hold = self.hold().queue[:1] if self.may_hold else ()
        return find_placements(field, rules, self.queue[:1] + from_hold)

    def _clear_by(self, placement: Placement, after: Field, lines: int) -> Clear:
        spin = require_member("spin", placement.spin, Spin)
        if spin is not Spin.NONE and placement.piece != Piece.T:
            raise IllegalMoveError(f"{placement} cannot spin: only a T can")
        if lines and (spin, lines) not in KINDS_OF_CLEAR:
            raise IllegalMoveError(f"{placement} cannot clear {lines} lines")
        if not lines:
            return Clear(0, spin)
        is_back_to_back = self.back_to_back and is_difficult(lines, spin)
        clear = Clear(lines, spin, self.combo, is_back_to_back, not any(after.columns))
        attack = attack_for(clear, self.rules)
        return clear._replace(attack=attack, sent=max(attack - self.garbage, 0))

    def advance(self, placement: Placement, generator: Generator | None = None) -> Self:
        """Locks a piece, which need only fit and rest: a way there is not looked for.

        `generator` draws the holes of the garbage that rises. With none, it goes on waiting.
        """
        state, rules = self.hold() if placement.uses_hold else self, self.rules
        field, rows = self.field.place(placement)
        if state.queue[:1] != (placement.piece,):
            raise IllegalMoveError(f"{placement} is not of the piece in play")
        if not any(self.field.is_filled(x, y - 1) for x, y in placement.cells):
            raise IllegalMoveError(f"{placement} rests on nothing")
        clear = self._clear_by(placement, field, len(rows))
        garbage = max(self.garbage - clear.attack, 0)
        if garbage and generator and not (rows and rules.blocking is Blocking.FULL):
            holes = _holes(rules, min(garbage, rules.most_rising), generator)
            field, garbage = field.raised(holes), garbage - len(holes)
            clear = clear._replace(holes=holes)
        return replace(
            state,
            field=field,
            queue=state.queue[1:],
            has_held=False,
            combo=self.combo + 1 if rows else 0,
            back_to_back=is_difficult(len(rows), clear.spin) if rows else self.back_to_back,
            garbage=garbage,
            is_locked_out=self.is_locked_out or placement.row >= rules.height,
            last_clear=clear,
        )
