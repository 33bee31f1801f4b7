"""A game that was played in another program, whose reader says where each piece locked."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tilewright.blocks.diagram import diagram_of
from tilewright.blocks.field import Placement
from tilewright.blocks.finesse import Touch
from tilewright.blocks.game import Game, practice_at
from tilewright.blocks.modes import Mode, with_mode
from tilewright.blocks.motion import Falling, Input, Motion
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import Rules, spawn_place
from tilewright.blocks.start import LONGEST_QUEUE
from tilewright.blocks.state import State
from tilewright.core.errors import InputError

MOST_PIECES = 10_000


class Source(NamedTuple):
    program: str
    player: str = ""
    round: int | None = None
    """Counted from 1. A game that is not part of a match has none."""

    def __str__(self) -> str:
        parts = self.program, f"round {self.round}" * bool(self.round), self.player
        return ", ".join(filter(None, parts))


class ImportedGame(Game):
    """It has no log. `moments` has the game as it stood when each piece appeared.

    With `clutches`, a piece that has no room after a clear appears higher up.
    """

    def __init__(
        self, rules: Rules, pieces: Sequence[Piece], source: Source, *, clutches: bool = False
    ) -> None:
        self.source, self._clutches = source, clutches
        self._pieces, self._dealt = pieces, 0
        self.moments: tuple[ImportedGame, ...] = ()
        super().__init__(rules, 0)
        self._remember()

    def _deal(self) -> None:
        while len(self.state.queue) <= self.rules.previews:
            self.state = self.state.revealed(self._pieces[self._dealt])
            self._dealt += 1

    def _lay_garbage(self) -> None:
        """Does nothing: the reader says when the rows of a dig rise."""

    def raise_garbage(self, holes: Sequence[int]) -> None:
        """Raises rows at once. The piece's moment gets them too, as in `receive`."""
        for game in (self, self.moments[-1]):
            game.state = replace(game.state, field=game.field.raised(holes))
            game._raise_rows(holes)
            game._motion = Motion(game.field, game.state.queue[0], game.rules, game.level)

    def _spawn(self) -> None:
        super()._spawn()
        if self.over and self._clutches and self.state.combo and not self.state.is_locked_out:
            column, lowest = spawn_place(self.rules, self._motion.piece)
            rows = (r for r in range(lowest, self.field.height) if self._motion.fits(0, column, r))
            self._falling = next((Falling(0, column, row, row) for row in rows), None)
            self.over = self._falling is None

    def _remember(self) -> None:
        moment = copy.copy(self)
        moment.moments = ()
        self.moments += (moment,)

    @property
    def motion(self) -> Motion:
        return self._motion

    def note_key(self, action: Input, touch: Touch) -> None:
        self.keystrokes = self.keystrokes.after(action, touch, is_blocked=False)

    def hold(self) -> None:
        self.state = self.state.hold()
        self._deal()
        self._spawn()

    def receive(self, rows: int) -> None:
        """The piece's moment gets it too, since the player saw it before choosing a place."""
        for game in (self, self.moments[-1]):
            game.state, game.received = game.state.attacked(rows), game.received + rows

    def lock(self, placement: Placement, after: State) -> None:
        if self.pieces >= MOST_PIECES:
            raise InputError(f"it has more than the limit of {MOST_PIECES:,} pieces")
        self._place(placement, after)
        self._remember()

    def practice_from(self, pieces: int) -> Game:
        """Gives a game of our own from that moment, with the pieces that came in this one."""
        moment = self.moments[pieces]
        start, dealt = diagram_of(moment).start, moment._dealt
        # Whole bags, so that those which are drawn afterwards are bags too.
        end = min(self._dealt, dealt + LONGEST_QUEUE // 2)
        queue = (*start.queue, *self._pieces[dealt : end + -end % len(Piece)])
        rules = with_mode(self.rules, Mode.MARATHON)
        return practice_at(replace(start, queue=queue, bag=()), rules)
