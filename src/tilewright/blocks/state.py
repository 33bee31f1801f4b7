"""The game as a value, with no clock and no chance of its own."""

import dataclasses
import itertools
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Self

from tilewright.blocks.checks import check_field, check_pieces, check_rules, check_width
from tilewright.blocks.field import Field, Placement
from tilewright.blocks.pieces import Piece, Spin
from tilewright.blocks.rules import Blocking, Dealing, Rules, counts_chains, has_all_spins
from tilewright.blocks.scoring import KINDS_OF_CLEAR, Clear, attacks_for, chain_gain
from tilewright.core.errors import IllegalMoveError, InputError, quoted, require_member
from tilewright.core.generator import Generator

FULL_BAG = tuple(Piece)
_PERCENT = 100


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
    chain: int = 0
    """The back-to-back count: the difficult clears in a row, less one. Some rules keep none."""
    opener_left: int = 0
    """The pieces still to come whose attack cancels twice as much."""
    opener_sent: int = 0
    garbage_rows: int = 0
    """The rows at the bottom that are garbage, if the rules reward clearing them."""
    attacks: tuple[int, ...] = ()
    """`garbage`, as the attacks that it came in, if each has a hole of its own."""
    hole: int | None = None
    """The hole of the first of those, once some of it has risen."""
    is_locked_out: bool = False
    """Whether a piece has locked wholly above the visible field."""
    last_clear: Clear = dataclasses.field(default=Clear(), compare=False)

    @classmethod
    def opening(cls, rules: Rules) -> Self:
        """Makes the state of a new game, with an empty field and no piece yet."""
        field = Field.empty(rules.width, rules.height + rules.hidden_rows)
        bag = FULL_BAG if rules.dealing is Dealing.BAG else None
        return cls(rules, field, bag=bag, opener_left=rules.opener_pieces)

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
        attacks = (*self.attacks, rows) if rows and self.rules.holes_by_attack else self.attacks
        return replace(self, garbage=self.garbage + rows, attacks=attacks)

    def _without_garbage(self, rows: int) -> Self:
        """Takes away the rows that have waited longest."""
        attacks, hole, left = self.attacks, self.hole, rows
        while attacks and attacks[0] <= left:
            attacks, hole, left = attacks[1:], None, left - attacks[0]
        attacks = (attacks[0] - left, *attacks[1:]) if attacks else ()
        return replace(self, garbage=self.garbage - rows, attacks=attacks, hole=hole)

    def risen(self, holes: Sequence[int]) -> Self:
        """Raises a waiting row of garbage for each hole."""
        counted = len(holes) * bool(self.rules.digging_attack)
        is_cut_short = self.attacks and len(holes) not in itertools.accumulate(self.attacks)
        return replace(
            self._without_garbage(len(holes)),
            hole=holes[-1] if is_cut_short else None,
            field=self.field.raised(holes),
            garbage_rows=self.garbage_rows + counted,
            last_clear=self.last_clear._replace(holes=tuple(holes)),
        )

    def _holes(self, rows: int, generator: Generator) -> list[int]:
        holes, hole = list[int](), self.hole
        starts = set(itertools.accumulate(self.attacks))
        for row in range(rows):
            if hole is None or row in starts or generator.pick(_PERCENT) < self.rules.messiness:
                hole = generator.pick(self.rules.width)
            holes.append(hole)
        return holes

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
        spin, rules = require_member("spin", placement.spin, Spin), self.rules
        is_all_spin = spin is not Spin.NONE and placement.piece != Piece.T
        if is_all_spin and not (has_all_spins(rules) and spin is Spin.MINI):
            raise IllegalMoveError(f"{placement} cannot spin: only a T can")
        if lines and (spin, lines) not in KINDS_OF_CLEAR and not has_all_spins(rules):
            raise IllegalMoveError(f"{placement} cannot clear {lines} lines")
        if not lines:
            return Clear(0, spin, is_all_spin=is_all_spin)
        clear = Clear(
            lines, spin, self.combo, False, not any(after.columns), is_all_spin=is_all_spin
        )
        if not (gain := chain_gain(clear, rules)):
            return clear._replace(chain=self.chain)
        chain = self.chain + gain - (not self.back_to_back)
        return clear._replace(is_back_to_back=chain > 0, chain=chain * counts_chains(rules))

    def _cancelled(self, attacks: Sequence[int]) -> tuple[int, list[int]]:
        """Gives the waiting rows that the attacks cancel, and what is left of them to send."""
        waiting, sent = self.garbage, list[int]()
        for attack in attacks:
            is_doubled = self.opener_left and not sent and waiting >= self.opener_sent
            sent += [attack - waiting] * (attack > waiting)
            waiting = max(waiting - attack * (2 if is_doubled else 1), 0)
        return self.garbage - waiting, sent

    def locked(self, placement: Placement, multiplier: float = 1) -> Self:
        """Locks a piece and cancels garbage, but lets none rise."""
        state, rules = self.hold() if placement.uses_hold else self, self.rules
        field, rows = self.field.place(placement)
        if state.queue[:1] != (placement.piece,):
            raise IllegalMoveError(f"{placement} is not of the piece in play")
        if not any(self.field.is_filled(x, y - 1) for x, y in placement.cells):
            raise IllegalMoveError(f"{placement} rests on nothing")
        clear = self._clear_by(placement, field, len(rows))
        dug = sum(row < self.garbage_rows for row in rows)
        attacks = attacks_for(clear, rules, multiplier, digs=dug > 0)
        cancelled, sent = self._cancelled(attacks)
        is_chained = chain_gain(clear, rules) > 0 if rows else self.back_to_back
        return replace(
            state._without_garbage(cancelled) if cancelled else state,
            field=field,
            queue=state.queue[1:],
            has_held=False,
            combo=self.combo + 1 if rows else 0,
            back_to_back=is_chained,
            chain=clear.chain * is_chained if rows else self.chain,
            opener_left=max(self.opener_left - 1, 0),
            opener_sent=(self.opener_sent + sum(sent)) * (self.opener_left > 1),
            garbage_rows=self.garbage_rows - dug,
            is_locked_out=self.is_locked_out or (rules.locks_out and placement.row >= rules.height),
            last_clear=clear._replace(attack=sum(attacks), sent=sum(sent), attacks=tuple(sent)),
        )

    def advance(
        self,
        placement: Placement,
        generator: Generator | None = None,
        *,
        multiplier: float = 1,
        travelling: int = 0,
    ) -> Self:
        """Locks a piece, which need only fit and rest: a way there is not looked for.

        `generator` draws the holes of the garbage that rises. With none, it goes on waiting.
        A game with a clock gives its attack's `multiplier`, and the rows that cannot rise yet.
        """
        state, rules = self.locked(placement, multiplier), self.rules
        is_blocked = state.last_clear.lines and rules.blocking is Blocking.FULL
        rising = min(state.garbage - travelling, rules.most_rising)
        if rising <= 0 or is_blocked or not generator:
            return state
        return state.risen(state._holes(rising, generator))
