"""One game that an AI plays to its end, as in `solve` and `fpga connect`."""

import abc
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from tilewright import blocks, twenty48
from tilewright.blocks import autoplay as blocks_autoplay
from tilewright.blocks import players as blocks_players
from tilewright.blocks.timeline import rewound
from tilewright.core.errors import InputError
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player
from tilewright.core.processes import ignoring_interrupts
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.players import prepare

GameT = TypeVar("GameT")


class Ending(NamedTuple):
    seconds: float
    was_interrupted: bool


@dataclass
class AiGame(abc.ABC, Generic[GameT]):
    """A game and its player, whom the user called `name`."""

    game: GameT
    name: str
    player: Player
    pace: float | None = None
    """The moves in a second of the game's own clock, if it has one."""
    unit: ClassVar[str]
    watchable_pace: ClassVar[float] = 0
    """The most moves a second that a person can follow, or 0 if any speed will do."""

    @property
    @abc.abstractmethod
    def count(self) -> int:
        """The moves that have been made."""

    @abc.abstractmethod
    def prepare(self, limit: Limit, *, is_recorded: bool) -> None:
        """Loads or compiles the player, so that this is not timed."""

    @abc.abstractmethod
    def _moves(self, limit: Limit, cap: int) -> Iterator[Analysis[Any]]: ...

    @abc.abstractmethod
    def _rewind_to_whole_move(self) -> None: ...

    @abc.abstractmethod
    def _save(self, path: Path) -> None: ...

    def play(
        self, limit: Limit, cap: int, out: Path | None, after_move: Callable[[Analysis[Any]], None]
    ) -> Ending:
        """Plays until the game is over, has `cap` moves, or Ctrl-C is pressed."""
        start, was_interrupted = time.perf_counter(), False
        try:
            for analysis in self._moves(limit, cap):
                after_move(analysis)
        except KeyboardInterrupt:
            was_interrupted = True
        finally:
            seconds = time.perf_counter() - start
            # The record is also saved if the player has failed, or the output's reader has gone.
            with ignoring_interrupts():
                if was_interrupted:
                    self._rewind_to_whole_move()
                if out is not None:
                    self._save(out)
        return Ending(seconds, was_interrupted)


class Twenty48AiGame(AiGame[twenty48.Game]):
    unit = "moves"

    @property
    def count(self) -> int:
        return self.game.move_count

    def prepare(self, limit: Limit, *, is_recorded: bool) -> None:
        prepare(self.player, self.game.board, self.game.rules)

    def _moves(self, limit: Limit, cap: int) -> Iterator[Analysis[Any]]:
        return autoplay(self.game, self.player, limit, cap)

    def _rewind_to_whole_move(self) -> None:
        moves, self.game = self.game.moves, twenty48.Game(self.game.rules, self.game.seed)
        for move in moves:
            self.game.play(move)
        self.game.ai_used = True

    def _save(self, path: Path) -> None:
        twenty48.write_record(self.game, path)


class BlocksAiGame(AiGame[blocks_autoplay.AnyGame]):
    unit, watchable_pace = "pieces", 25

    @property
    def count(self) -> int:
        return self.game.pieces

    def prepare(self, limit: Limit, *, is_recorded: bool) -> None:
        if is_recorded and not isinstance(self.game, blocks.Game):
            raise InputError("the research game has no inputs, and so no record for --out")
        blocks_players.prepare(self.player, self.game.rules, limit)

    def _moves(self, limit: Limit, cap: int) -> Iterator[Analysis[Any]]:
        return blocks_autoplay.autoplay(self.game, self.player, limit, cap, self.pace)

    def _rewind_to_whole_move(self) -> None:
        if isinstance(game := self.game, blocks.Game):
            self.game = rewound(game, game.pieces, is_practice=False)

    def _save(self, path: Path) -> None:
        assert isinstance(self.game, blocks.Game)
        blocks.write_record(self.game, path)
