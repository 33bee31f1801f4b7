"""Two games that send each other garbage, and their record."""

import os
from pathlib import Path
from typing import Any

from tilewright.blocks import record
from tilewright.blocks.game import Game
from tilewright.blocks.rules import Rules
from tilewright.core.errors import InputError
from tilewright.core.files import JsonFormat, prefixing_errors
from tilewright.core.generator import MAX_SEED
from tilewright.core.shapes import shaped

FORMAT = JsonFormat("tilewright-blocks-match", version=1, most_bytes=record.FORMAT.most_bytes)
SIDES = (0, 1)


class Match:
    """Two games in a duel. Each has its own pieces and holes, which follow from the seed."""

    def __init__(self, rules: Rules | None = None, seed: int | None = None) -> None:
        first = Game(Rules.named("versus") if rules is None else rules, seed)
        self.games = first, Game(first.rules, MAX_SEED - first.seed)
        self.players = ["", ""]
        self.forfeits: list[str | None] = [None, None]
        """The reason of each side that has given up."""

    def exchange(self) -> None:
        """Hands each side the garbage that the other has sent since the last exchange."""
        for side, game in enumerate(self.games):
            game.receive_from(self.games[1 - side])

    def has_lost(self, side: int) -> bool:
        return self.games[side].over or self.forfeits[side] is not None

    @property
    def over(self) -> bool:
        return any(map(self.has_lost, SIDES))

    @property
    def winner(self) -> int | None:
        """The side that has won, or None while both play on or if both have lost."""
        standing = [side for side in SIDES if not self.has_lost(side)]
        return standing[0] if len(standing) == 1 else None


def to_document(match: Match) -> dict[str, object]:
    return FORMAT.head | {
        "players": match.players,
        "forfeits": match.forfeits,
        "winner": match.winner,
        "games": [record.to_document(game) for game in match.games],
    }


def write_match(match: Match, path: str | os.PathLike[str]) -> None:
    record.write_document(to_document(match), path)


def from_document(document: dict[str, Any]) -> Match:
    games = []
    sides = shaped(document["games"], tuple[dict[str, Any], dict[str, Any]], "games")
    for number, game in enumerate(sides, 1):
        with prefixing_errors(f"game {number}"):
            games.append(record.from_document(game))
    record.require_one_match(*games)
    match = Match(games[0].rules, games[0].seed)
    match.games = games[0], games[1]
    match.players = [*shaped(document["players"], tuple[str, str], "players")]
    match.forfeits = [*shaped(document["forfeits"], tuple[str | None, str | None], "forfeits")]
    if document["winner"] != match.winner:
        raise InputError("its games do not lead to its winner")
    return match


def read_match(path: str | os.PathLike[str]) -> Match:
    with FORMAT.open(Path(path)) as document:
        return from_document(document)
