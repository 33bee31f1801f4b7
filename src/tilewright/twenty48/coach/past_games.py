"""The games that the window has kept, and the figures that reviews have found in them."""

import hashlib
import time
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from tilewright.core import warning
from tilewright.core.errors import InputError, require_bool, require_int, require_number
from tilewright.core.files import JsonFormat
from tilewright.core.generator import require_seed
from tilewright.core.past_games import Summary, list_games, time_of
from tilewright.core.presets import stored_rules
from tilewright.core.shapes import shaped
from tilewright.core.storage import SharedFile
from tilewright.twenty48 import record
from tilewright.twenty48.board import Board, has_stopped
from tilewright.twenty48.coach.findings import Review
from tilewright.twenty48.coach.habits import GAMES_COMPARED, GameFigures
from tilewright.twenty48.game import Game, is_staged
from tilewright.twenty48.levels.ladder import Level, has_levels, level_for_results
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.storage import FILES

FORMAT = JsonFormat("tilewright-2048-accuracies", version=2)
_GAMES_FOR_LEVEL = 9


@dataclass(frozen=True)
class PastGame(Summary):
    highest_tile: int
    fingerprint: str


def _fingerprint(start: Board, letters: str, last: Board) -> str:
    return hashlib.sha256(f"{start.rows}{letters.upper()}{last.rows}".encode()).hexdigest()[:16]


def _letters(moves: Iterable[Move]) -> str:
    return "".join(move.name[0] for move in moves)


def _summary_of(path: Path) -> PastGame:
    with record.FORMAT.open(path) as document:
        rules, letters = stored_rules(Rules, document["rules"]), str(document["moves"])
        start, last = Board.from_rows(document["start"]), Board.from_rows(document["board"])
        is_practice = is_staged(Game(rules, seed := require_seed(document["seed"]), start=start))
        helps = [require_bool(name, document[name]) for name in ("undo_used", "ai_used")]
        return PastGame(
            path,
            time_of(path),
            rules,
            seed,
            letters.upper(),
            require_int("score", document["score"], 0, 2**1000),
            has_stopped(last, rules) or not last.legal_moves(rules),
            is_practice,
            is_practice or any(helps),
            last.max_tile,
            _fingerprint(start, letters, last),
        )


def past_games(present: Game | None = None) -> tuple[list[PastGame], list[InputError]]:
    if present is None or present.over:
        return list_games(FILES.folder, _summary_of, None)
    in_progress = present.rules, present.seed, _letters(present.moves)
    return list_games(FILES.folder, _summary_of, in_progress)


def read_figures(path: Path) -> list[GameFigures]:
    with FORMAT.open(path) as document:
        if document["version"] == 1:
            old = shaped(document["accuracy"], dict[str, float], "accuracy").items()
            found = [GameFigures(game=game, level=Level.BEST, accuracy=each) for game, each in old]
        else:
            found = shaped(document["games"], list[GameFigures], "games")
        for each in found:
            require_number("accuracy", each.accuracy, 0, 1)
            for count in each.moves, *each.habits.values():
                require_int("a count of moves", count, 0, record.MAX_MOVES)
        return found


def _write_figures(path: Path, games: list[GameFigures]) -> None:
    FORMAT.write(path, games=[*map(asdict, games)])


def figures_file(warn: Callable[[str], None]) -> SharedFile[list[GameFigures]]:
    return SharedFile(FILES.folder / "accuracies.json", read_figures, _write_figures, list, warn)


def _figures_of(
    review: Review, kept: list[GameFigures], played: float | None
) -> GameFigures | None:
    """Gives nothing for a review by other terms than the usual, since figures are compared."""
    if review.accuracy is None or not review.is_usual:
        return None
    game = review.transcript
    letters = _letters(map(game.move, range(len(game))))
    fingerprint = _fingerprint(game.before(0).board, letters, game.last.board)
    first_review = next((each.time for each in kept if each.game == fingerprint), 0)
    return GameFigures(
        game=fingerprint,
        level=review.level,
        accuracy=review.accuracy,
        time=round(played or first_review or time.time()),
        moves=len(game),
        was_helped=game.was_helped,
        habits={each.habit: each.times for each in review.habits},
    )


def keep_figures(review: Review, warn: Callable[[str], None], played: float | None = None) -> None:
    """`played` is the time of the game, if that is known."""
    with figures_file(warn).changing() as kept:
        if new := _figures_of(review, kept, played):
            others = [each for each in kept if (each.game, each.level) != (new.game, new.level)]
            kept[:] = sorted([*others, new], key=lambda each: each.time)


def with_earlier_games(review: Review, warn: Callable[[str], None] = warning.warn) -> Review:
    """Adds the figures of the latest games that compare with this one, for its habits' trends."""
    try:
        kept = figures_file(warn).read()
    except InputError as error:
        warn(f"Earlier games cannot be compared: {error}.")
        return review
    if (own := _figures_of(review, kept, None)) is None:
        return review
    earlier = [
        each
        for each in kept
        if (each.level, each.was_helped) == (own.level, own.was_helped)
        and each.moves
        and each.game != own.game
        and each.time <= own.time
    ]
    return replace(review, earlier_games=tuple(earlier[-GAMES_COMPARED:]))


def users_level() -> Level | None:
    """Gives the level of the user's latest unaided games of classic 4x4, if there are any."""
    tiles = [
        game.highest_tile
        for game in past_games()[0]
        if game.is_over and not game.was_helped and has_levels(game.rules)
    ]
    return level_for_results(tiles[:_GAMES_FOR_LEVEL]) if tiles else None
