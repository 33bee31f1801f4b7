"""Perfect clears, as the terminal shows them."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tilewright.blocks.coach.advice import Planned
from tilewright.blocks.start import letters_of
from tilewright.core.errors import one_of
from tilewright.render.blocks_text import marked_rows, placement_text

if TYPE_CHECKING:
    from tilewright.blocks.perfect import Chance


def solution_text(rows: Sequence[str], width: int, number: int, plan: Sequence[Planned]) -> str:
    marks = {cell: each.placement.piece.name for each in plan for cell in each.cells}
    lines = sum(each.clear.lines for each in plan)
    order = letters_of(*(each.placement.piece for each in plan))
    title = f"Solution {number:,}: {lines} line{'s' * (lines > 1)}, in the order {order}"
    steps = (f"{n}. {placement_text(each.placement)}" for n, each in enumerate(plan, 1))
    return "\n".join([title, *marked_rows(rows, width, marks), *steps])


def chance_text(chance: "Chance", top: int) -> str:
    if not chance.lines:
        return "None can be solved: the pieces are too few, or the empty cells no multiple of 4."
    # Rounding must not make it look sure, or hopeless.
    share = min(max(chance.share, 1e-4 * bool(chance.solved)), 1 - 1e-4 * (chance.share < 1))
    lines = [
        f"{share:.2%}: {chance.solved:,} of {chance.queues:,} queues can make a perfect clear "
        f"of {one_of(map(str, chance.lines))} lines."
    ]
    failed = chance.queues - chance.solved
    if failed and top:
        lines += ["These fail:", *textwrap.wrap(" ".join(chance.failures(top)), 100)]
        lines += [f"--top {failed} shows the other {failed - top:,}."] * (failed > top)
    return "\n".join(lines)
