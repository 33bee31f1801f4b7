"""Best scores and times, and their file."""

import json
from pathlib import Path
from typing import NamedTuple

from tilewright.core.errors import InputError
from tilewright.core.files import read_document, write_atomically
from tilewright.core.presets import StorableRules, fields_to_store

VERSION = 1
_MAX_BYTES = 4 << 20


class Result(NamedTuple):
    """What a game competes with. 0 is no result, such as the time of a race not yet finished."""

    value: int
    is_time: bool = False

    def beats(self, best: int) -> bool:
        if not self.value or not best:
            return self.value > 0
        return self.value < best if self.is_time else self.value > best


def category_of(rules: StorableRules, *, was_helped: bool) -> str:
    """Gives the key of a best. Games compete under the same rules, and helped ones apart."""
    fields = " ".join(f"{name}={value}" for name, value in fields_to_store(rules).items())
    return f"{fields} {'helped' if was_helped else 'unaided'}".lower()


def _format_of(game_name: str) -> str:
    return f"tilewright-{game_name}-scores"


def read_bests(path: Path, game_name: str) -> dict[str, int]:
    """Reads the best result of each category."""
    best = read_document(path, _format_of(game_name), VERSION, _MAX_BYTES).get("best")
    if not isinstance(best, dict) or any(type(value) is not int for value in best.values()):
        raise InputError(f"{path}: best must give a whole number for each kind of game")
    return best


def write_bests(path: Path, game_name: str, best: dict[str, int]) -> None:
    document = {"format": _format_of(game_name), "version": VERSION, "best": best}
    write_atomically(path, json.dumps(document, indent=1).encode())
