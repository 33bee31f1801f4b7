"""The mistakes that a player has made, to be asked again at growing intervals."""

import json
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from tilewright.core import warning
from tilewright.core.errors import InputError, require_int, require_number
from tilewright.core.files import JsonFormat, write_atomically
from tilewright.core.presets import fields_to_store, stored_rules
from tilewright.core.shapes import shaped
from tilewright.core.storage import SharedFile
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import Chance, Chances
from tilewright.twenty48.coach.findings import Review
from tilewright.twenty48.coach.goals import standing
from tilewright.twenty48.coach.past_games import keep_figures
from tilewright.twenty48.endgame import require_goal
from tilewright.twenty48.endgame.words import SYMMETRIES
from tilewright.twenty48.levels.ladder import Level, level_named
from tilewright.twenty48.rules import Move, Rules, variants_of
from tilewright.twenty48.storage import FILES

FORMAT = JsonFormat("tilewright-2048-notebook", version=2)
MOST_CARDS = 2000
FROM_A_REVIEW = 5
"""How many of a review's worst mistakes become cards."""

_RETRY_SECONDS = 600
_DAY = 86_400
_GROWTH = 2.5
_LONGEST_STREAK = 8
_LATEST = 1e11
_TRANSPOSED = {Move.UP: Move.LEFT, Move.LEFT: Move.UP, Move.DOWN: Move.RIGHT, Move.RIGHT: Move.DOWN}
_MIRRORED = {Move.LEFT: Move.RIGHT, Move.RIGHT: Move.LEFT}
_UPSIDE_DOWN = {Move.UP: Move.DOWN, Move.DOWN: Move.UP}


def _turned_board(board: Board, symmetry: int) -> Board:
    rows = [list(row) for row in zip(*board.rows, strict=True)] if symmetry & 4 else board.rows
    rows = [row[::-1] for row in rows] if symmetry & 1 else rows
    return Board.from_rows(rows[::-1] if symmetry & 2 else rows)


def _turned_move(move: Move, symmetry: int) -> Move:
    for bit, images in (4, _TRANSPOSED), (1, _MIRRORED), (2, _UPSIDE_DOWN):
        move = images.get(move, move) if symmetry & bit else move
    return move


@dataclass(frozen=True)
class Card:
    board: Board
    rules: Rules
    chances: Chances
    due: float = 0
    """When to ask it next, in seconds since 1970."""
    streak: int = 0
    """Right answers in a row."""

    def turned(self, symmetry: int) -> Self:
        board, chances = _turned_board(self.board, symmetry), self.chances
        by_move = {_turned_move(move, symmetry): each for move, each in chances.by_move.items()}
        excused = frozenset(_turned_move(move, symmetry) for move in chances.excused)
        rules = replace(self.rules, width=board.width, height=board.height)
        advised = None if chances.advised is None else _turned_move(chances.advised, symmetry)
        chances = replace(chances, by_move=by_move, table=None, excused=excused, advised=advised)
        return replace(self, board=board, rules=rules, chances=chances)

    @property
    def key(self) -> object:
        """What identifies the card, which is the same in every symmetry."""
        images = (_turned_board(self.board, symmetry) for symmetry in SYMMETRIES)
        # Each level has its own goal on a board, but a person should meet the board only once.
        goal = self.chances.goal if self.chances.level is Level.BEST else None
        return min((each.width, each.exponents) for each in images), variants_of(self.rules), goal

    def answered(self, *, is_right: bool, now: float) -> Self:
        if not is_right:
            return replace(self, due=now + _RETRY_SECONDS, streak=0)
        wait = _DAY * _GROWTH**self.streak
        return replace(self, due=now + wait, streak=min(self.streak + 1, _LONGEST_STREAK))


def cards_from(review: Review) -> list[Card]:
    transcript, worst = review.transcript, review.mistakes[:FROM_A_REVIEW]
    return [
        Card(transcript.before(each.turn).board, transcript.rules, review.chances[each.turn])
        for each in (worst if review.is_by_chance else ())
    ]


def _fields_of(card: Card) -> dict[str, object]:
    return {
        "rules": fields_to_store(card.rules),
        "board": card.board.rows,
        "goal": card.chances.goal,
        "level": card.chances.level,
        "advised": None if card.chances.advised is None else card.chances.advised.name.lower(),
        "chances": {move.name.lower(): each for move, each in card.chances.by_move.items()},
        "excused": sorted(move.name.lower() for move in card.chances.excused),
        "due": round(card.due),
        "streak": card.streak,
    }


def _chance_from(name: str, stored: object) -> Chance:
    figures = shaped(stored, tuple[float, float, float], f"the chance of {name}")
    return Chance(*(require_number(name, each, 0, 2) for each in figures))


def _card_from(fields: dict[str, Any]) -> Card:
    board, rules = Board.from_rows(fields["board"]), stored_rules(Rules, fields["rules"])
    legal = {move.name.lower(): move for move in board.legal_moves(rules)}
    if not legal or (board.width, board.height) != (rules.width, rules.height):
        raise InputError("a card's board must fit its rules, and have a move")
    chances = shaped(fields["chances"], dict[str, Any], "chances")
    by_move = {move: _chance_from(name, chances[name]) for name, move in legal.items()}
    excused = shaped(fields["excused"], list[Any], "excused")
    moves = frozenset(move for name, move in legal.items() if name in excused)
    # Version 1 has no levels, and its chances are the default player's.
    goal, level = require_goal(fields["goal"], None), level_named(fields.get("level", Level.BEST))
    advised = next((move for name, move in legal.items() if name == fields.get("advised")), None)
    return Card(
        board,
        rules,
        Chances(goal, by_move, None, moves, standing(board, goal), level, advised=advised),
        require_number("due", fields["due"], 0, _LATEST),
        require_int("streak", fields["streak"], 0, _LONGEST_STREAK),
    )


def read_cards(path: Path) -> list[Card]:
    with FORMAT.open(path) as document:
        return [*map(_card_from, shaped(document["cards"], list[dict[str, Any]], "cards"))]


def _write_cards(path: Path, cards: list[Card]) -> None:
    lines = ",\n".join(json.dumps(_fields_of(card)) for card in cards)
    text = f'{{"format": "{FORMAT.name}", "version": {FORMAT.version}, "cards": [\n{lines}\n]}}\n'
    write_atomically(path, text.encode())


class Notebook:
    """The user's cards. Each change is saved at once, so windows and reviews can share them."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._file = SharedFile(
            FILES.folder / "notebook.json", read_cards, _write_cards, list, warn
        )

    def cards(self) -> list[Card]:
        """Returns the cards in the order in which they are due."""
        return sorted(self._file.read(), key=lambda card: card.due)

    def add(self, cards: Iterable[Card], *, again: bool = False) -> int:
        """Returns how many were new. A mistake that is made `again` is due at once."""
        if not (new := {card.key: replace(card, due=time.time()) for card in cards}):
            return 0
        with self._file.changing() as kept:
            before = len(kept)
            kept[:] = [new.pop(card.key) if again and card.key in new else card for card in kept]
            known = {card.key for card in kept}
            kept += [card for key, card in new.items() if key not in known]
            if len(kept) > max(before, MOST_CARDS):
                raise InputError(f"the notebook is full, with {before:,} positions")
            return len(kept) - before

    def record(self, card: Card, *, is_right: bool) -> None:
        key, now = card.key, time.time()
        with self._file.changing() as kept:
            kept[:] = [c.answered(is_right=is_right, now=now) if c.key == key else c for c in kept]

    def remove(self, card: Card) -> None:
        key = card.key
        with self._file.changing() as kept:
            kept[:] = [each for each in kept if each.key != key]


def keep_findings(
    review: Review,
    *,
    tell: Callable[[str], None] | None = None,
    warn: Callable[[str], None] = warning.warn,
) -> None:
    """Stores the figures and puts the worst mistakes in the notebook. A failure only warns."""
    try:
        keep_figures(review, warn)
        added = Notebook(warn).add(cards_from(review))
    except InputError as error:
        warn(f"The review's findings are not kept: {error}.")
        return
    if added and tell:
        count = "A mistake is" if added == 1 else f"{added} mistakes are"
        tell(f"{count} now in your notebook: N in the game's window.")
