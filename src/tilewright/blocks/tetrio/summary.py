"""How each player did in a match, over the rounds that could be played back."""

import collections
from typing import NamedTuple

from tilewright.blocks.imported import ImportedGame
from tilewright.blocks.tetrio import Replay
from tilewright.blocks.tetrio.playback import FRAMES_A_SECOND
from tilewright.core.errors import InputError


class Side(NamedTuple):
    """It has a game, or else an error."""

    player: str
    has_won: bool
    game: ImportedGame | None = None
    error: InputError | None = None


class PlayerSummary(NamedTuple):
    name: str
    wins: int
    games: list[ImportedGame]

    def total(self, count: str) -> int:
        return sum(getattr(game, count) for game in self.games)

    @property
    def clears(self) -> collections.Counter[str]:
        return sum((game.clears for game in self.games), collections.Counter())

    @property
    def rates(self) -> dict[str, float | None]:
        """Each is None with nothing to divide by."""
        seconds, pieces = self.total("ticks") / FRAMES_A_SECOND, self.total("pieces")
        fractions = {
            "pieces_per_second": (pieces, seconds),
            "attack_per_minute": (60 * self.total("attack"), seconds),
            "attack_per_piece": (self.total("attack"), pieces),
            "keys_per_piece": (self.total("locked_keys"), pieces),
        }
        return {name: count / each if each else None for name, (count, each) in fractions.items()}


class MatchSummary(NamedTuple):
    rounds: list[list[Side]]

    @property
    def errors(self) -> list[InputError]:
        return [side.error for sides in self.rounds for side in sides if side.error]

    @property
    def players(self) -> list[PlayerSummary]:
        by_name = collections.defaultdict(list)
        for side in (side for sides in self.rounds for side in sides):
            by_name[side.player].append(side)
        return [
            PlayerSummary(name, sum(s.has_won for s in sides), [s.game for s in sides if s.game])
            for name, sides in by_name.items()
        ]


def summary_of(replay: Replay) -> MatchSummary:
    rounds: list[list[Side]] = [[] for _ in replay.rounds]
    for number, side in replay.places():
        player, has_won, *_ = replay.rounds[number][side]
        try:
            rounds[number].append(Side(player, has_won, replay.game(number, side)))
        except InputError as error:
            rounds[number].append(Side(player, has_won, error=error))
    return MatchSummary(rounds)
