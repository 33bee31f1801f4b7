"""What the coaches of both games share: the grades, the checks of arguments, and progress."""

import enum
from collections.abc import Callable

from tilewright.core.errors import InputError, TilewrightError, quoted
from tilewright.core.limit import Limit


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


def progress_reporter(
    limit: Limit, on_progress: Callable[[float], None] | None
) -> Callable[[float], None]:
    """Returns a function that passes on the share that is done, or raises after a cancellation."""

    def report(share: float) -> None:
        # The searches that a cancellation cut short would give wrong verdicts.
        if limit.cancellation and limit.cancellation.cancelled:
            raise TilewrightError("the review was cancelled")
        if on_progress:
            on_progress(share)

    return report
