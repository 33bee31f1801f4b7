"""Blocks as the terminal shows it: advice, a review, and an AI's game."""

import collections
from collections.abc import Sequence

from tilewright.blocks.autoplay import AnyGame
from tilewright.blocks.bot import Aim
from tilewright.blocks.coach import Advice, Planned, Reason, Review, Verdict
from tilewright.blocks.coach.findings import WORST_SHARE
from tilewright.blocks.coach.setup import fumen_if_it_fits
from tilewright.blocks.diagram import diagram_of
from tilewright.blocks.field import Placement
from tilewright.blocks.figures import clear_counts, clear_name, figure_texts
from tilewright.blocks.finesse import strokes_text
from tilewright.blocks.game import Game
from tilewright.blocks.imported import ImportedGame
from tilewright.blocks.modes import describe
from tilewright.blocks.pieces import Cell, Piece, Spin
from tilewright.blocks.scoring import kind_of
from tilewright.blocks.start import EMPTY, Start, letters_of
from tilewright.core.player import Analysis
from tilewright.render.text import accuracy_parts, other_mistakes_parts, printable

_ABOUT_AS_BAD = 0.95
_MOST_HABITS, _MOST_EXAMPLES = 3, 4
_LYING_OR_STANDING = ("flat", "upright") * 2
_POINTING = ("pointing up", "pointing right", "pointing down", "pointing left")
# By rotation. A J or an L points the way of its short arm.
_ORIENTATIONS = {
    **dict.fromkeys((Piece.I, Piece.S, Piece.Z), _LYING_OR_STANDING),
    **dict.fromkeys((Piece.J, Piece.L, Piece.T), _POINTING),
    Piece.O: ("",) * 4,
}


def placement_text(placement: Placement) -> str:
    """Describes a placement. Columns count from 1, as players count them."""
    first, last = (pick(x for x, _ in placement.cells) + 1 for pick in (min, max))
    columns = f"column {first}" if first == last else f"columns {first}-{last}"
    spin = {Spin.NONE: "", Spin.MINI: ", by a mini spin", Spin.FULL: ", by a spin"}[placement.spin]
    piece = f"{placement.piece.name} {_ORIENTATIONS[placement.piece][placement.rotation]}".strip()
    return f"{'hold, then ' if placement.uses_hold else ''}{piece} in {columns}{spin}"


def cost_text(review: Review, verdict: Verdict) -> str:
    """Says what is wrong with a placement and what it cost, in a sentence without its stop."""
    if verdict.reason is Reason.TOPS_OUT:
        return "It tops out within the pieces that are seen"
    start = f"It {verdict.reason}, and" if verdict.reason else "It"
    if verdict.cost is not None:
        decimals = int(review.aim is not Aim.SCORE)
        return f"{start} costs about {verdict.cost:,.{decimals}f} {review.unit}"
    if verdict.share >= WORST_SHARE:
        return f"{start} is far worse than a random placement"
    if verdict.share >= _ABOUT_AS_BAD:
        times = f"{verdict.share:.1f} times as much as" if verdict.share > 1.25 else "as much as"
        return f"{start} loses about {times} a random placement"
    return f"{start} loses about {verdict.share:.0%} of what a random placement does"


def marked_rows(rows: Sequence[str], width: int, marks: dict[Cell, str]) -> list[str]:
    """Draws the field top first, with a `#` for each filled cell, as high as anything reaches."""
    cells = {
        (x, y): "#" for y, row in enumerate(rows) for x, cell in enumerate(row) if cell != EMPTY
    }
    cells |= marks
    top = max((y for _, y in cells), default=0)
    return ["".join(cells.get((x, y), EMPTY) for x in range(width)) for y in range(top, -1, -1)]


def plan_marks(plan: Sequence[Planned]) -> dict[Cell, str]:
    return {cell: str(number) for number, each in enumerate(plan, 1) for cell in each.cells}


def _pieces_text(start: Start) -> str:
    parts = {
        f"Queue {letters_of(*start.queue)}": True,
        f"hold {letters_of(start.held)}": start.held is not None,
        "the hold is used": start.has_held,
        f"combo {start.combo:,}": start.combo,
        f"back-to-back{f' x{start.chain:,}' * bool(start.chain)}": start.back_to_back,
        f"waiting garbage {start.garbage:,}": start.garbage,
    }
    return ", ".join(part for part, applies in parts.items() if applies)


def _plan_lines(plan: Sequence[Planned]) -> list[str]:
    kinds = (kind_of(each.clear) for each in plan)
    return [
        f"{number}. {placement_text(each.placement)}"
        + (f": {clear_name(kind)}" if kind else "")
        + (", a perfect clear" if each.clear.is_perfect else "")
        for number, (each, kind) in enumerate(zip(plan, kinds, strict=True), 1)
    ]


def advice_text(advice: Advice) -> str:
    diagram, plan = advice.diagram, advice.plan
    lines = [*map(printable, diagram.notes), _pieces_text(diagram.start)]
    lines += marked_rows(diagram.start.rows, advice.state.rules.width, plan_marks(plan))
    lines += _plan_lines(plan) or ["The game is over: the piece has no room."]
    return "\n".join([*lines, *filter(None, [fumen_if_it_fits(diagram)])])


def _figure_lines(game: Game) -> list[str]:
    figures = ", ".join(
        f"{label} {text}" for label, text in figure_texts(game).items() if text != "-"
    )
    clears = ", ".join(f"{name} {count:,}" for name, count in clear_counts(game).items())
    return [figures.capitalize(), *([f"Clears: {clears}"] if clears else [])]


def review_title(review: Review) -> str:
    game = review.timeline.game
    title, result = describe(game.rules), f"score {game.score:,}"
    if isinstance(game, ImportedGame):
        title, result = str(game.source), f"attack {game.attack:,}"
    figures = f"{game.pieces:,} pieces, {game.lines:,} lines, {result}"
    return printable(f"{title}: {figures}{', won' if game.won else ''}")


def _mistake_text(review: Review, verdict: Verdict) -> str:
    diagram, width = diagram_of(review.position_before(verdict.turn)), review.rules.width
    played = dict.fromkeys(verdict.played.cells, verdict.played.piece.name)
    left, right = (
        marked_rows(diagram.start.rows, width, marks)
        for marks in (played, plan_marks(verdict.plan))
    )
    height = max(len(left), len(right))
    fields = zip(
        *(["." * width] * (height - len(rows)) + rows for rows in (left, right)), strict=True
    )
    column = max(width, len("played")) + 3
    return "\n".join(
        [
            f"Piece {verdict.turn + 1:,}, a {verdict.grade}: {placement_text(verdict.played)}.",
            f"{cost_text(review, verdict)}. {_pieces_text(diagram.start)}.",
            *(f"{own:{column}}{other}" for own, other in [("played", "better"), *fields]),
            *_plan_lines(verdict.plan),
        ]
    )


def _faults_text(review: Review, top: int) -> str:
    """Lists the finesse faults, the commonest first, since those are habits."""
    turns = collections.defaultdict(list)
    for each in review.faults:
        turns[each.played.piece, each.fault].append(each.turn + 1)
    lines = ["Finesse faults:"]
    for (piece, fault), found in sorted(turns.items(), key=lambda each: -len(each[1]))[:top]:
        assert fault is not None
        more = f" and {len(found) - 1:,} more" if len(found) > 1 else ""
        lines.append(
            f"Piece {found[0]:,}{more}, {piece.name}: {strokes_text(fault.used)}. "
            f"Shorter: {strokes_text(fault.shorter)}."
        )
    rest = [f"--top {len(turns)} shows every kind."] if len(turns) > top else []
    return "\n".join(lines + rest)


def _habits_text(review: Review) -> str:
    lines, whole = ["The habits that cost you most:"], sum(each.share for each in review.habits)
    for habit in review.habits[:_MOST_HABITS]:
        count, worst = (
            len(habit.mistakes),
            sorted(m.turn + 1 for m in habit.mistakes[:_MOST_EXAMPLES]),
        )
        where = f"piece{'s' * (count > 1)} {', '.join(map(str, worst))}"
        where += f" and {count - len(worst):,} more" * (count > len(worst))
        lines.append(
            f"- A placement that {habit.reason}: about {habit.share / whole:.0%} of what "
            f"your mistakes cost, in {where}."
        )
    return "\n".join(lines)


def review_text(review: Review, top: int) -> str:
    parts = ["\n".join([review_title(review), *_figure_lines(review.timeline.game)])]
    parts += [_habits_text(review)] if review.habits else []
    parts += accuracy_parts(review.accuracy, (each.grade for each in review.verdicts))
    parts += [_mistake_text(review, each) for each in review.mistakes[:top]]
    parts += other_mistakes_parts(len(review.mistakes), top)
    return "\n\n".join([*parts, _faults_text(review, top)] if top and review.faults else parts)


def visible_rows(game: AnyGame) -> list[str]:
    """Returns the rows that a player sees, top first."""
    return list(reversed(game.rows[: game.rules.height]))


def position_lines(game: AnyGame) -> list[str]:
    return [row for row in visible_rows(game) if row.strip(EMPTY)]


def _counts_text(game: AnyGame) -> str:
    return (
        f"Score {game.score:,}, lines {game.lines:,}, level {game.level:,}, pieces {game.pieces:,}"
    )


def status_text(game: AnyGame, analysis: Analysis[Placement], seconds: float) -> str:
    queues = {"Next": game.next, "Held": () if game.held is None else (game.held,)}
    coming = (f"{name} {' '.join(p.name for p in q)}" for name, q in queues.items() if q)
    return f"{'   '.join(coming)}\n{_counts_text(game)}"


def ending_text(game: AnyGame, reason_to_stop: str) -> str:
    outcome = (
        "Won" if isinstance(game, Game) and game.won else "Lost" if game.over else reason_to_stop
    )
    figures = _figure_lines(game) if isinstance(game, Game) else []
    return "\n".join([f"{outcome}.", _counts_text(game), *figures])
