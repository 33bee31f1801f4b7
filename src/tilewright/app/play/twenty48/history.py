"""The past games of 2048, which are reviewed while they are shown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tilewright.app.play.history import History, Plot
from tilewright.app.worker import Job, Request, Task
from tilewright.core.errors import InputError
from tilewright.core.warning import warn
from tilewright.render.text import compact
from tilewright.twenty48 import coach
from tilewright.twenty48.coach.past_games import PastGame, accuracy_file, keep_accuracy, past_games
from tilewright.twenty48.game import Game
from tilewright.twenty48.record import read_record
from tilewright.twenty48.rules import describe, preset_of

_MOST_REVIEWED = 50


@dataclass(frozen=True)
class FindAccuracies(Request[tuple[str, float | None]]):
    """Asks for each game's fingerprint and accuracy, which is None if it cannot be had."""

    games: Sequence[PastGame]
    jobs: int

    def replies(self, task: Task) -> Iterator[tuple[str, float | None]]:
        for game in self.games:
            try:
                keep_accuracy(review := coach.review(read_record(game.path), jobs=self.jobs), warn)
            except InputError:
                yield game.fingerprint, None
            else:
                yield game.fingerprint, review.accuracy


class Twenty48History(History[Game, PastGame]):
    needs_ai_memory, _failure_heading = True, "The games are not reviewed"
    accuracies: Mapping[str, float | None] = {}
    _job: Job[tuple[str, float | None]] | None = None

    def _read(self, present: Game) -> tuple[list[PastGame], list[InputError]]:
        games, faults = past_games(present)
        try:
            self.accuracies = accuracy_file(self.notices.warn).read()
        except InputError as error:
            faults.append(error)
        return games, faults

    def _describe(self, game: PastGame) -> tuple[str, list[str]]:
        rules, accuracy = game.rules, self.accuracies.get(game.fingerprint)
        kind = "practice" if game.is_practice else "helped" if game.was_helped else "unaided"
        facts = [f"{preset_of(rules)} {rules.width}x{rules.height}", f"tile {game.highest_tile}"]
        facts += [kind + ("" if game.is_over else ", unfinished")]
        facts += [] if accuracy is None else [f"accuracy {accuracy:.0%}"]
        return f"{game.score:,}", facts

    def _category(self, game: PastGame) -> object:
        return game.rules, game.is_practice

    def _plots_of(self, games: list[PastGame]) -> list[Plot]:
        title = f"score{' in practice' * games[0].is_practice}: {describe(games[0].rules)}"
        accuracies = [self.accuracies.get(game.fingerprint) for game in games]
        return [
            Plot(title, [game.score for game in games], compact),
            Plot("accuracy", accuracies, "{:.0%}".format, top=1),
        ]

    def _unreviewed(self) -> list[PastGame]:
        latest = self.games[:_MOST_REVIEWED]
        return [game for game in latest if game.fingerprint not in self.accuracies]

    @property
    def status(self) -> str:
        waiting = len(self._unreviewed()) if self._job and self._job.is_active else 0
        return (self.worker.wait_reason or f"Reviewing: {waiting} to go") if waiting else ""

    def update(self, now: float) -> None:
        super().update(now)
        if self._job is None and (games := self._unreviewed()):
            self._job = self.worker.start(FindAccuracies(games, self._ai.jobs), ahead=len(games))
        if self._job and self._job.replies:
            self.accuracies = {**self.accuracies, **dict(self._job.replies)}
            self._job.replies.clear()
            self._fill_rows()
