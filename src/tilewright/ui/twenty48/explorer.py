"""The page on which the user places the new tiles."""

import pygame

from tilewright.app.play.twenty48.explorer import Explorer
from tilewright.render.canvas import Canvas
from tilewright.render.palette import ACCENT
from tilewright.render.tiles import TileGrid, draw_board, draw_marks
from tilewright.twenty48.rules import describe
from tilewright.ui import widgets
from tilewright.ui.move_keys import ACROSS, DOWNWARDS
from tilewright.ui.twenty48.chance_panel import draw_hint
from tilewright.ui.twenty48.page import MOVE_OF_KEY, BoardPage, move_keys_button
from tilewright.ui.widgets import Button, buttons_in, draw_note, draw_status


class ExplorerPage(BoardPage[Explorer]):
    _cell = 0

    @property
    def cell(self) -> int:
        """The empty cell that the keys have chosen."""
        cells = self.activity.board.exponents
        return cells.index(0) if cells[self._cell] and 0 in cells else self._cell

    def buttons(self) -> list[Button]:
        explorer = self.activity
        placing = [
            Button("2", "Put a 2", lambda: explorer.place(self.cell, 1), other_keys=[pygame.K_KP2]),
            Button("4", "Put a 4", lambda: explorer.place(self.cell, 2), other_keys=[pygame.K_KP4]),
            Button("Space", "At random", explorer.place_at_random),
        ]
        buttons = [
            *(placing if explorer.awaits_tile else [move_keys_button("Move")]),
            Button("U", "Undo", explorer.undo),
            Button("Enter", "Practise it", explorer.practise, other_keys=[pygame.K_KP_ENTER]),
            Button("Esc", "Close", explorer.leave),
        ]
        return buttons_in(self.bars, buttons)

    def _step_to_empty_cell(self, key: int) -> None:
        """Goes through the empty cells by rows for left and right, and by columns otherwise."""
        board = self.activity.board
        empty = [cell for cell, exponent in enumerate(board.exponents) if not exponent]
        empty.sort(key=lambda cell: cell % board.width if key in DOWNWARDS else 0)
        self._cell = empty[(empty.index(self.cell) + (ACROSS | DOWNWARDS)[key]) % len(empty)]

    def _press_other_key(self, key: int, now: float) -> None:
        if key in MOVE_OF_KEY and self.activity.awaits_tile:
            self._step_to_empty_cell(key)
        elif key in MOVE_OF_KEY:
            self.activity.move(MOVE_OF_KEY[key])

    def click(self, point: tuple[float, float], now: float) -> None:
        if (cell := TileGrid(self.layout.board, self.activity.board).cell_at(point)) is not None:
            self.activity.touch(cell)
        super().click(point, now)

    def draw(self, canvas: Canvas, now: float) -> None:
        explorer, layout, board = self.activity, self.layout, self.activity.board
        self.draw_frame(canvas, "By hand", describe(explorer.rules))
        draw_board(canvas, layout.board, board)
        figures = {"MOVES": f"{explorer.moves:,}", "SUM OF TILES": f"{board.tile_sum:,}"}
        widgets.draw_figures(canvas, layout.figures[:2], figures)
        if explorer.awaits_tile:
            how = ["Click a cell for a 2, and again for a 4.", "Or use the arrows, and 2 or 4."]
            draw_status(canvas, layout.status, "Place the new tile", how)
            draw_marks(canvas, layout.board, board, [self.cell], ACCENT)
        elif not board.legal_moves(explorer.rules):
            draw_status(canvas, layout.status, "The game is over here", [])
        else:
            draw_status(canvas, layout.status, "Your move", ["Then you place the new tile."])
            if advice := explorer.advice:
                draw_hint(canvas, layout, advice)
            elif not explorer.coaching.has_failed:
                draw_note(canvas, layout.coach, explorer.worker.wait_reason or "Thinking...")
        widgets.draw_notice(canvas, layout.board, explorer.notices.current)
