"""What the reviews of both games share: the grades, and the way that one is run to its end."""

import contextlib
import enum
from collections.abc import Callable, Generator
from typing import TypeVar

from tilewright.core.errors import InputError, TilewrightError, quoted
from tilewright.core.limit import Limit

ReviewT = TypeVar("ReviewT")


class Grade(enum.StrEnum):
    """How bad a move was, from the best grade to the worst."""

    GOOD = "good"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


def grade_of(share: float, *thresholds: float) -> Grade:
    """Grades a loss, given the least shares of an inaccuracy, a mistake and a blunder."""
    return list(Grade)[sum(share >= least for least in thresholds)]


def require_type(name: str, value: object, kinds: tuple[type, ...], wanted: str) -> None:
    """Refuses an argument of another type. Both games have a `Game`, so the module is named."""
    if not isinstance(value, kinds):
        kind = type(value)
        is_ours = kind.__module__.startswith("tilewright")
        found = f"a {kind.__module__}.{kind.__name__}" if is_ours else quoted(value)
        raise InputError(f"{name} must be {wanted}, not {found}")


def require_limit(limit: Limit | None) -> Limit:
    require_type("limit", limit, (Limit, type(None)), "a Limit")
    return limit or Limit()


def run_review(
    steps: Generator[float | ReviewT, None, None],
    limit: Limit,
    on_progress: Callable[[float], None] | None,
) -> ReviewT:
    """Takes a reviewer's steps, which are the shares of the work done and last the review."""
    with contextlib.closing(steps):
        # The searches that a cancellation cut short would give wrong verdicts.
        while not (limit.cancellation and limit.cancellation.cancelled):
            if not isinstance(step := next(steps), float):
                return step
            if on_progress is not None:
                on_progress(step)
    raise TilewrightError("the review was cancelled")
