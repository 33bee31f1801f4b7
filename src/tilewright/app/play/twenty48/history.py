"""The past games of 2048, which are reviewed while they are shown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tilewright.app.play.history import History, Plot
from tilewright.app.worker import Job, Request, Task
from tilewright.core.errors import InputError
from tilewright.core.warning import warn
from tilewright.render.text import compact
from tilewright.twenty48 import Game, coach, read_record
from tilewright.twenty48.coach.past_games import PastGame, figures_file, keep_figures, past_games
from tilewright.twenty48.levels.ladder import GOALS, Level, has_levels
from tilewright.twenty48.rules import describe, preset_of

_MOST_REVIEWED = 50


@dataclass(frozen=True)
class FindAccuracies(Request[tuple[str, float | None]]):
    """Asks for the accuracy of each game, by its fingerprint. None means that it cannot be had."""

    games: Sequence[tuple[PastGame, Level]]
    jobs: int

    def replies(self, task: Task) -> Iterator[tuple[str, float | None]]:
        for game, level in self.games:
            try:
                review = coach.review(read_record(game.path), level=level, jobs=self.jobs)
                keep_figures(review, warn, game.ended.timestamp())
            except InputError:
                yield game.fingerprint, None
            else:
                yield game.fingerprint, review.accuracy


class Twenty48History(History[Game, PastGame]):
    """Games are reviewed at the user's own level, so that their accuracies can be compared."""

    needs_ai_memory, _failure_heading = True, "The games are not reviewed"
    accuracies: Mapping[str, float | None] = {}
    _job: Job[tuple[str, float | None]] | None = None

    def _level_of(self, game: PastGame) -> Level:
        rules = game.rules
        is_fit = (
            has_levels(rules) and game.highest_tile < GOALS[-1] and rules.stop_at in (None, *GOALS)
        )
        return self._ai.level or Level.MAKES_2048 if is_fit else Level.BEST

    def _read(self, present: Game) -> tuple[list[PastGame], list[InputError]]:
        games, faults = past_games(present)
        try:
            wanted = {(game.fingerprint, self._level_of(game)) for game in games}
            kept = figures_file(self.notices.warn).read()
            self.accuracies = {f.game: f.accuracy for f in kept if (f.game, f.level) in wanted}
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
        return game.rules, game.is_practice, game.was_helped, self._level_of(game)

    def _plots_of(self, games: list[PastGame]) -> list[Plot]:
        kind = "in practice" if games[0].is_practice else "with help" if games[0].was_helped else ""
        title = f"{f'score {kind}'.strip()}: {describe(games[0].rules)}"
        accuracies = [self.accuracies.get(game.fingerprint) for game in games]
        return [
            Plot(title, [game.score for game in games], compact),
            Plot(
                f"accuracy at level {self._level_of(games[0])}", accuracies, "{:.0%}".format, top=1
            ),
        ]

    def update(self, now: float) -> None:
        super().update(now)
        if self._job and self._job.replies:
            self.accuracies = {**self.accuracies, **dict(self._job.replies)}
            self._job.replies.clear()
            self._fill_rows()
        latest = self.games[:_MOST_REVIEWED]
        left = [(g, self._level_of(g)) for g in latest if g.fingerprint not in self.accuracies]
        if left and self._job is None:
            self._job = self.worker.start(FindAccuracies(left, self._ai.jobs), ahead=len(left))
        status = self.worker.wait_reason or f"Reviewing: {len(left)} to go"
        self.status = status if left and self._job and self._job.is_active else ""
