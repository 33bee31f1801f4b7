"""The public functions that build, open, check and remove exact tables for 2048."""

import os
from collections.abc import Callable
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.core.machine import require_jobs
from tilewright.twenty48.endgame import builder
from tilewright.twenty48.endgame.distiller import distil_table
from tilewright.twenty48.endgame.estimate import Estimate, estimate
from tilewright.twenty48.endgame.formation import Formation
from tilewright.twenty48.endgame.library import list_tables, open_table, remove_table, usual_path
from tilewright.twenty48.endgame.problem import Problem
from tilewright.twenty48.endgame.table import Table
from tilewright.twenty48.endgame.verifier import verify_table
from tilewright.twenty48.rules import Rules

__all__ = [
    "Table",
    "build_table",
    "distil_table",
    "estimate_table",
    "list_tables",
    "open_table",
    "remove_table",
    "verify_table",
]


def _problem_from(rules: Rules | None, formation: str | None, goal: int | None) -> Problem:
    shape = None if formation is None else Formation.parse(formation)
    return Problem.of(Rules() if rules is None else rules, shape, goal)


def estimate_table(
    rules: Rules | None = None,
    *,
    formation: str | None = None,
    goal: int | None = None,
    jobs: int | None = None,
) -> Estimate:
    return estimate(_problem_from(rules, formation, goal), require_jobs(jobs))


def build_table(
    rules: Rules | None = None,
    *,
    formation: str | None = None,
    goal: int | None = None,
    then: str | os.PathLike[str] | None = None,
    path: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    on_progress: Callable[[float], None] = lambda _share: None,
) -> Table:
    """Builds a table, by default in the user's library. An unfinished build goes on."""
    problem, sequel = _problem_from(rules, formation, goal), None
    if then is not None:
        if not (sequel := open_table(then)).header.is_complete:
            raise InputError(
                f"{sequel.path} is distilled, and only a whole table can be gone on in"
            )
        problem = problem.followed_by(sequel.problem)
    target = usual_path(problem) if path is None else Path(path).expanduser()
    return builder.build(problem, target, require_jobs(jobs), on_progress, sequel=sequel)
