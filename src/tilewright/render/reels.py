"""A recorded game of either kind, as a picture for each step."""

from tilewright.blocks import rules as blocks_rules
from tilewright.blocks.timeline import Timeline
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.pieces import Grid, draw_preview
from tilewright.render.tiles import Transition, draw_board
from tilewright.twenty48.rules import describe
from tilewright.twenty48.transcript import Transcript

_PREVIEW_WIDTH = 130
_PREVIEW_PITCH = 72


class Twenty48Reel:
    """Step n is the board after n moves."""

    game, unit, is_animated = "2048", "move", True

    def __init__(self, transcript: Transcript) -> None:
        self.course = transcript
        self.length = len(transcript)
        seed = "" if transcript.seed is None else f", seed {transcript.seed}"
        self.settings = describe(transcript.rules) + seed

    def figures(self, step: int) -> dict[str, int]:
        return {"score": self.course.before(step).score}

    def is_over_at(self, step: int) -> bool:
        return not self.course.before(step).board.legal_moves(self.course.rules)

    def draw(self, canvas: Canvas, area: Box, step: int, progress: float = 1) -> None:
        """`progress` runs from 0 to 1 through the move that led there."""
        course, transition = self.course, None
        if step and progress < 1:
            move, tile = course.move(step - 1), course.new_tile(step - 1)
            transition = Transition(
                course.before(step - 1).board, move, course.rules.movement, tile
            )
        draw_board(canvas, area, course.before(step).board, transition, progress)


class BlocksReel:
    """Step n is the field after n pieces, with an outline where the next one went."""

    game, unit, is_animated = "Blocks", "piece", False

    def __init__(self, timeline: Timeline) -> None:
        self.course = timeline
        self.length = len(timeline)
        self.settings = f"{blocks_rules.describe(timeline.rules)}, seed {timeline.seed}"

    def figures(self, step: int) -> dict[str, int]:
        game = self.course.at(step)
        return {"score": game.score, "lines": game.lines, "level": game.level}

    def is_over_at(self, step: int) -> bool:
        return self.course.at(step).over

    def draw(self, canvas: Canvas, area: Box, step: int, progress: float = 1) -> None:
        game, rules = self.course.at(step), self.course.rules
        headroom = blocks_rules.spawn_top(rules) + 1 - rules.height
        grid = Grid(area.inflate(-2 * _PREVIEW_WIDTH, -12), rules.width, rules.height, headroom)
        grid.draw_well(canvas)
        for y, row in enumerate(game.rows):
            grid.draw_row(canvas, row, y, fade=0.6 * game.over)
        if game.piece is not None:
            grid.draw_cells(canvas, game.piece.cells, palette.PIECE_COLOURS[game.piece.piece.name])
        if step < self.length and (lock := self.course.at(step + 1).last_lock):
            grid.draw_outline(canvas, lock.placement.cells, palette.TEXT)
        queues = {"HOLD": () if game.held is None else (game.held,), "NEXT": game.next}
        sides = grid.box.left - _PREVIEW_WIDTH / 2 - 4, grid.box.right + _PREVIEW_WIDTH / 2 + 4
        for (label, pieces), x in zip(queues.items(), sides, strict=True):
            canvas.text(label, (x, area.top + 64), 17, palette.FAINT_TEXT, "centre")
            for place, piece in enumerate(pieces):
                draw_preview(canvas, piece, (x, area.top + 112 + _PREVIEW_PITCH * place))


Reel = Twenty48Reel | BlocksReel
