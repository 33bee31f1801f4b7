"""Plays a replay's actions. Unlike key events, they say when the piece moves and falls."""

from tilewright.blocks.finesse import Touch
from tilewright.blocks.imported import ImportedGame
from tilewright.blocks.jstris.actions import Action, Kind
from tilewright.blocks.motion import SIDEWAYS, Falling, Input
from tilewright.core.errors import InputError

_SOFT_DROP_ROWS = (1, 1, 2, 3, 21)
"""How far a piece falls at a step, by the player's speed of soft drop."""
SOFT_DROP_SPEEDS = len(_SOFT_DROP_ROWS)
_HALF_TURN_TRIES = 2
_SLIDES = {Kind.SLIDE_LEFT: Input.LEFT, Kind.SLIDE_RIGHT: Input.RIGHT}


class Playback:
    def __init__(self, game: ImportedGame, soft_drop_speed: int) -> None:
        self._game, self._soft_drop_rows = game, _SOFT_DROP_ROWS[soft_drop_speed]
        self._is_dropping = False
        self._falling = self._appearing()

    def _appearing(self) -> Falling | None:
        """A piece appears a row lower than ours, if there is room."""
        motion = self._game.motion
        falling = None if self._game.over else motion.spawned()
        return falling and motion.lowered(falling, 1)

    def _steered(self, falling: Falling, action: Input) -> Falling:
        motion = self._game.motion
        if action is Input.HALF_TURN:
            tries = [*motion.turns_of(falling.rotation, action)][:_HALF_TURN_TRIES]
            if not any(motion.fits(r, falling.column + x, falling.row + y) for r, x, y, _ in tries):
                return falling
        return motion.steered(falling, action, limits_lifts=False) or falling

    def _raise(self, falling: Falling, rows: int, hole: int) -> Falling:
        game = self._game
        if hole >= game.rules.width:
            raise InputError(f"its garbage has a hole in column {hole + 1}")
        game.raise_garbage([hole] * rows)
        free = (
            y for y in range(falling.row, game.field.height) if game.motion.fits(*falling[:2], y)
        )
        return falling._replace(row=next(free, falling.row))

    def _after(self, falling: Falling, kind: Kind, arguments: tuple[int, ...]) -> Falling | None:
        game = self._game
        match kind:
            case Kind.FALL:
                return game.motion.lowered(
                    falling, self._soft_drop_rows if self._is_dropping else 1
                )
            case Kind.GARBAGE:
                return self._raise(falling, *arguments)
            case Kind.SLIDE_LEFT | Kind.SLIDE_RIGHT | Kind.REPEAT:
                way = _SLIDES.get(kind) or SIDEWAYS[arguments[0]]
                self._game.note_key(way, Touch.REPEAT)
                for _ in range(1 if kind is Kind.REPEAT else game.rules.width):
                    falling = self._steered(falling, way)
                return falling
            case Kind.SOFT_DROP:
                self._is_dropping = not self._is_dropping
                if self._is_dropping:
                    self._game.note_key(Input.SOFT_DROP, Touch.PRESS)
                return falling
        self._game.note_key(action := Input[kind.name], Touch.PRESS)
        if action is Input.HARD_DROP:
            game.lock(placement := game.motion.landing(falling), game.state.locked(placement))
        elif action is not Input.HOLD:
            return self._steered(falling, action)
        elif game.may_hold:
            game.hold()
        else:
            return falling
        return self._appearing()

    def follow(self, action: Action) -> None:
        game = self._game
        if self._falling is not None:
            game.ticks = round(action.milliseconds * game.rules.ticks_a_second / 1000)
            self._falling = self._after(self._falling, action.kind, action.arguments)
