"""A recorded game of either kind, as a picture for each step."""

from tilewright.blocks import modes
from tilewright.blocks.imported import ImportedGame
from tilewright.blocks.timeline import Timeline
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.pieces import Colours, draw_preview, grid_for
from tilewright.render.text import printable
from tilewright.render.tiles import draw_board
from tilewright.render.transition import Transition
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

    def __init__(self, timeline: Timeline, colours: Colours = palette.PIECE_COLOURS) -> None:
        self.course, self.colours = timeline, colours
        self.length = len(timeline)
        self.settings = f"{modes.describe(timeline.rules)}, seed {timeline.seed}"
        if isinstance(timeline.game, ImportedGame):
            self.settings = printable(str(timeline.game.source))

    def figures(self, step: int) -> dict[str, int]:
        game = self.course.at(step)
        return {"score": game.score, "lines": game.lines, "level": game.level}

    def draw(self, canvas: Canvas, area: Box, step: int, progress: float = 1) -> None:
        game = self.course.at(step)
        grid = grid_for(area.inflate(-2 * _PREVIEW_WIDTH, -12), game.rules, self.colours)
        grid.draw_game(canvas, game)
        if step < self.length and (lock := self.course.at(step + 1).last_lock):
            grid.draw_outline(canvas, lock.placement.cells, palette.TEXT)
        queues = {"HOLD": () if game.held is None else (game.held,), "NEXT": game.next}
        sides = grid.box.left - _PREVIEW_WIDTH / 2 - 4, grid.box.right + _PREVIEW_WIDTH / 2 + 4
        for (label, pieces), x in zip(queues.items(), sides, strict=True):
            canvas.text(label, (x, area.top + 64), 17, palette.FAINT_TEXT, "centre")
            for place, piece in enumerate(pieces):
                draw_preview(
                    canvas, piece, (x, area.top + 112 + _PREVIEW_PITCH * place), self.colours
                )


Reel = Twenty48Reel | BlocksReel
