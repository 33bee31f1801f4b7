"""Drills: short tasks with a goal, each of which has a known solution."""

import enum
import itertools
from collections.abc import Iterator

from tilewright.blocks.drills.openers import Opener, opener_task
from tilewright.blocks.drills.tasks import Task, downstack, perfect_clear, t_spin
from tilewright.blocks.modes import Mode, describe, with_mode
from tilewright.blocks.rules import Rules, is_guideline
from tilewright.core.errors import InputError
from tilewright.core.generator import MAX_SEED

__all__ = ["Drill", "Opener", "Task", "drill_rules", "tasks_of"]


class Drill(enum.StrEnum):
    PERFECT_CLEAR = "perfect clear"
    T_SPIN = "T-spin"
    DOWNSTACK = "downstack"


_MAKERS = {Drill.PERFECT_CLEAR: perfect_clear, Drill.T_SPIN: t_spin, Drill.DOWNSTACK: downstack}


def drill_rules(rules: Rules) -> Rules:
    """Gives the same controls, with no goal of their own."""
    if not is_guideline(rules) or rules.previews < Rules().previews:
        raise InputError(f"drills are for modern or tetrio on 10x20, not {describe(rules)}")
    return with_mode(rules, Mode.MARATHON)


def tasks_of(drill: Drill | Opener, rules: Rules, seed: int) -> Iterator[Task]:
    """Yields tasks without end. A seed from which none can be made is passed over."""
    rules = drill_rules(rules)
    for each in itertools.count(seed):
        if isinstance(drill, Opener):
            yield opener_task(drill, rules, each & MAX_SEED)
        elif task := _MAKERS[drill](rules, each & MAX_SEED):
            yield task
