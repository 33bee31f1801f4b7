"""Positions and games as fumen, the notation in which players share them."""

from collections.abc import Sequence
from dataclasses import replace

from tilewright.blocks.diagram import Diagram, diagram_of, drawn
from tilewright.blocks.field import Placement
from tilewright.blocks.fumen.codec import HEIGHT, WIDTH, Page, encode
from tilewright.blocks.fumen.extras import extras_of, with_extras, without_extras
from tilewright.blocks.fumen.pasted import pages_in
from tilewright.blocks.fumen.quiz import Quiz
from tilewright.blocks.game import Game
from tilewright.blocks.rules import Rules
from tilewright.blocks.stack import painted
from tilewright.blocks.start import EMPTY, LONGEST_QUEUE, held_in, letters_of, pieces_in
from tilewright.blocks.timeline import Timeline
from tilewright.core.errors import InputError, require_int


def _placed_on(page: Page) -> str:
    return page.placement.piece.name if page.placement and page.locks else ""


def _quiz_on_last(pages: Sequence[Page]) -> Quiz:
    """Follows a quiz to the last page, taking from it each piece that is placed on the way."""
    quiz, placed = Quiz(), ""
    for page in pages:
        if page.comment is not None:
            quiz = Quiz.in_comment(page.comment)
        elif placed and (advanced := quiz.after(placed)) != quiz:
            # The extras were true of the position before.
            quiz = advanced._replace(remark=without_extras(advanced.remark))
        placed = _placed_on(page)
    return quiz


def read_fumen(text: str, page: int = 1) -> Diagram:
    """Reads one page. With no quiz, the queue is the pieces that are placed from that page on."""
    pages = pages_in(text)
    index = require_int("page", page, 1, len(pages)) - 1
    quiz = _quiz_on_last(pages[: index + 1])
    queue = quiz.queue or "".join(map(_placed_on, pages[index:]))
    diagram = drawn(
        pages[index].rows, pieces_in("queue", queue[:LONGEST_QUEUE]), held_in(quiz.held)
    )
    return with_extras(diagram._replace(comment=quiz.remark))


def _fitted(rows: Sequence[str]) -> tuple[str, ...]:
    if {len(row) for row in rows} - {WIDTH} or "".join(rows[HEIGHT:]).strip(EMPTY):
        raise InputError(f"a fumen holds only a field {WIDTH} wide and up to {HEIGHT} high")
    return tuple(rows[:HEIGHT])


def fumen_of_diagram(diagram: Diagram) -> str:
    start = diagram.start
    quiz = Quiz(letters_of(start.held), letters_of(*start.queue), extras_of(diagram))
    return encode([Page(_fitted(start.rows), comment=quiz.comment)])


def fumen_of_solutions(
    rows: Sequence[str], solutions: Sequence[Sequence[Placement]], rules: Rules
) -> str | None:
    """Makes a page for each piece of each solution. A field that no fumen holds gets none."""
    pages = []
    for number, solution in enumerate(solutions if rules.width == WIDTH else (), 1):
        field = (*rows, *[EMPTY * WIDTH] * (HEIGHT - len(rows)))
        for placement in solution:
            pages.append(Page(field, placement, f"Solution {number}"))
            field = painted(field, placement)[0]
    return encode(pages) if pages else None


def _extras_on_page(game: Game) -> str:
    """Gives a game's extras, without those that hold only for one queue or one piece."""
    start, origin, *_ = diagram_of(game)
    return extras_of(Diagram(replace(start, bag=(), has_held=False), origin._replace(level=None)))


def fumen_of_game(timeline: Timeline, first: int = 0, last: int | None = None) -> str:
    """Makes a fumen with a page for each piece, and one for the field that they leave."""
    pages, game = [], timeline.at(first)
    for after in map(timeline.at, range(first + 1, (len(timeline) if last is None else last) + 1)):
        assert after.last_lock is not None
        placement = after.last_lock.placement
        inside = placement if all(y < HEIGHT for _, y in placement.cells) else None
        pages.append(Page(_fitted(game.rows), inside, _extras_on_page(game)))
        game = after
    # The stack that lost the game may be higher than a fumen.
    return encode([*pages, Page(_fitted(game.rows[:HEIGHT]), None, _extras_on_page(game))])
