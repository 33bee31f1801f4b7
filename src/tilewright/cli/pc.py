"""`tilewright pc`."""

import itertools
from dataclasses import replace

from tilewright.app.games.blocks import Blocks
from tilewright.app.options import Options, option
from tilewright.app.views.blocks import chance_fields, solutions_fields
from tilewright.blocks.coach.advice import planned
from tilewright.blocks.coach.setup import Setup
from tilewright.blocks.fumen import fumen_of_solutions
from tilewright.blocks.start import letters_of
from tilewright.cli import output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.cli.parsing import takes
from tilewright.core.errors import InputError, require_int
from tilewright.render.perfect_clears import chance_text, solution_text

_USUAL_SOLUTIONS, _USUAL_FAILURES = 3, 100
_NO_SOLUTION = "No perfect clear can be made with these pieces."


def _show_solutions(setup: Setup, lines: int | None, top: int, *, as_json: bool) -> None:
    from tilewright.blocks.perfect import perfect_clears

    state, rows = setup.state, setup.diagram.start.rows
    found = [
        planned(state, each)
        for each in itertools.islice(perfect_clears(state, lines=lines), top + 1)
    ]
    plans = found[:top]
    fumen = fumen_of_solutions(
        rows, [[each.placement for each in plan] for plan in plans], state.rules
    )
    parts = [solution_text(rows, state.rules.width, *each) for each in enumerate(plans, 1)]
    parts += [fumen] if fumen else []
    parts += ["There are more; --top N shows N of them."] * (len(found) > top)
    output.report(
        as_json,
        solutions_fields(plans, fumen, len(found) > top),
        "\n\n".join(parts or [_NO_SOLUTION]),
    )


@abandoned_on_interrupt()
@takes(
    "rules hold page size jobs as_json",
    queue=option(
        "--queue QUEUE",
        "Name the pieces, as in TIOS, or give a pattern, as in 'T,*p4' or '[IJL]p2'.",
    ),
    lines=option("--lines N", "Clear exactly N lines.  [default: any number]"),
)
def pc(
    options: Options,
    words: list[str] | None = option(
        "POSITION", "POSITION is a fumen, typed rows, or a file. The default is an empty field."
    ),
    may_hold: bool = option("--use-hold/--no-hold", "Let the hold be used.", True),
    top: int | None = option(
        "--top N",
        "Show this many solutions, or queues that fail.  "
        f"[default: {_USUAL_SOLUTIONS} or {_USUAL_FAILURES}; every failure in JSON]",
    ),
) -> None:
    """Find perfect clears in Blocks, exactly.

    For one queue it shows the solutions. For a pattern, it gives the share that can be solved.
    """
    from tilewright.blocks.perfect import chance_of_perfect_clear
    from tilewright.blocks.perfect.patterns import Pattern

    top = top if top is None else require_int("top", top, 1, 10**9)
    setup = Blocks(replace(options, queue=None, lines=None)).setup_in(words or [])
    for note in setup.diagram.notes:
        output.note(note)
    if not (text := options.queue or letters_of(*setup.state.queue)):
        raise InputError("no piece is known, so name them, as in --queue TIOS or --queue '*p4'")
    state, pattern = setup.state, Pattern(text)
    state = replace(state, rules=replace(state.rules, can_hold=state.rules.can_hold and may_hold))
    # They count the rows as they were drawn, and the full ones among them have gone.
    lines = options.lines and max(options.lines - setup.diagram.cleared, 0)
    if queue := pattern.only_queue:
        state = replace(state, queue=queue, has_held=state.has_held and not options.queue)
        top = top or _USUAL_SOLUTIONS
        _show_solutions(setup._replace(state=state), lines, top, as_json=options.as_json)
        return
    with output.progress_bar("solving", 1) as show:
        chance = chance_of_perfect_clear(
            state, text, lines=lines, jobs=options.cores, on_progress=show
        )
    if options.as_json:
        output.show_json(chance_fields(chance, top))
    else:
        output.show(chance_text(chance, top or _USUAL_FAILURES))
