"""The past games of 2048, which are reviewed while they are shown."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from tilewright.app.play.history import History, Plot
from tilewright.app.worker import Job, Request, Task
from tilewright.core.errors import InputError
from tilewright.core.warning import warn
from tilewright.render.text import compact
from tilewright.twenty48 import Game, coach, read_record
from tilewright.twenty48.coach.past_games import PastGame, accuracy_file, keep_accuracy, past_games
from tilewright.twenty48.rules import describe, preset_of

_MOST_REVIEWED = 50


@dataclass(frozen=True)
class FindAccuracies(Request[tuple[str, float | None]]):
    """Asks for the accuracy of each game, by its fingerprint. None means that it cannot be had."""

    paths: Mapping[str, Path]
    jobs: int

    def replies(self, task: Task) -> Iterator[tuple[str, float | None]]:
        for fingerprint, path in self.paths.items():
            try:
                keep_accuracy(review := coach.review(read_record(path), jobs=self.jobs), warn)
            except InputError:
                yield fingerprint, None
            else:
                yield fingerprint, review.accuracy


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

    def update(self, now: float) -> None:
        super().update(now)
        if self._job and self._job.replies:
            self.accuracies = {**self.accuracies, **dict(self._job.replies)}
            self._job.replies.clear()
            self._fill_rows()
        latest = self.games[:_MOST_REVIEWED]
        left = {g.fingerprint: g.path for g in latest if g.fingerprint not in self.accuracies}
        if left and self._job is None:
            self._job = self.worker.start(FindAccuracies(left, self._ai.jobs), ahead=len(left))
        status = self.worker.wait_reason or f"Reviewing: {len(left)} to go"
        self.status = status if left and self._job and self._job.is_active else ""
