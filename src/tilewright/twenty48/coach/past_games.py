"""The games that the window has kept, and the accuracies that reviews have found in them."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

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
from tilewright.twenty48.game import Game, is_staged
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.storage import FILES

FORMAT = JsonFormat("tilewright-2048-accuracies", version=1)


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


def read_accuracies(path: Path) -> dict[str, float]:
    with FORMAT.open(path) as document:
        found = shaped(document["accuracy"], dict[str, float], "accuracy")
        return {game: require_number("accuracy", value, 0, 1) for game, value in found.items()}


def _write_accuracies(path: Path, accuracies: dict[str, float]) -> None:
    FORMAT.write(path, accuracy=accuracies)


def accuracy_file(warn: Callable[[str], None]) -> SharedFile[dict[str, float]]:
    """Returns the file of accuracies, which are keyed by each game's fingerprint."""
    path = FILES.folder / "accuracies.json"
    return SharedFile(path, read_accuracies, _write_accuracies, dict, warn)


def keep_accuracy(review: Review, warn: Callable[[str], None]) -> None:
    game = review.transcript
    letters = _letters(map(game.move, range(len(game))))
    if review.accuracy is not None:
        with accuracy_file(warn).changing() as kept:
            kept[_fingerprint(game.before(0).board, letters, game.last.board)] = review.accuracy
