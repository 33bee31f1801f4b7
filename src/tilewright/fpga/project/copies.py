"""The one rule for choosing among the copies of a module, a header, an image or a macro."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from tilewright.core.errors import InputError, one_of

SPARE_COPY_WORDS = re.compile(
    r"(?<![a-z])(old|bak|backups?|copy|unused|archive|sim|tb|tests?|testbench(es)?)(?![a-z])",
    re.IGNORECASE,
)
"""The words in the path of a copy that is probably not meant."""


class Standing(NamedTuple):
    """How well one copy fits what the project asks for."""

    rank: tuple[int, ...]
    """The copy with the lowest rank is chosen."""
    evidence: tuple[int, ...]
    """How surely the project means this copy. Another with as much makes the choice a guess."""


class Choice(NamedTuple):
    best: Path
    rivals: list[Path]
    """The copies that differ from it, and could be meant as well."""
    is_tied: bool

    def warnings(self, what: str, shown: Callable[[Path], str], remedy: str) -> list[str]:
        """Gives a warning if the choice was a guess, and raises an error if it was a tie."""
        first, *others = map(shown, (self.best, *self.rivals))
        if self.is_tied:
            raise InputError(f"{what} could be the one in {one_of([first, *others])}; {remedy}")
        return [f"{what} is taken from {first}, not {one_of(others)}"] if others else []


def choose(standings: Mapping[Path, Standing], content_of: Callable[[Path], str]) -> Choice:
    """Picks the copy with the best standing. Copies with the same content are not rivals."""
    best = min(standings, key=lambda copy: standings[copy].rank)
    rivals = [
        copy
        for copy, standing in standings.items()
        if copy != best
        and standing.evidence >= standings[best].evidence
        and content_of(copy).split() != content_of(best).split()
    ]
    return Choice(best, rivals, any(standings[c].rank == standings[best].rank for c in rivals))
