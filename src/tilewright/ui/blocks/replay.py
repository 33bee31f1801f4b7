"""The page that replays a game of Blocks: each piece as it was played, beside the judge's plan."""

import pygame

from tilewright.app.play.blocks.replay import BlocksReplay, copy_fumen
from tilewright.blocks.coach.findings import MISTAKE, Review, Verdict
from tilewright.blocks.figures import figure_texts
from tilewright.blocks.finesse import strokes_text
from tilewright.blocks.game import Game
from tilewright.render.blocks_text import cost_text, placement_text
from tilewright.render.canvas import Box, Canvas
from tilewright.render.palette import FAINT_TEXT, PANEL, TEXT, WARNING, ink_on, mixed
from tilewright.render.pieces import Colours, Grid, draw_preview, grid_for
from tilewright.render.reels import BlocksReel
from tilewright.ui.blocks.settings import stored_colours
from tilewright.ui.replay import ReplayPage
from tilewright.ui.widgets import Button

_QUEUE_WIDTH = 132
_PREVIEW_PITCH = 64
_RIVAL_WIDTH = 84


class BlocksReplayPage(ReplayPage[BlocksReplay, Review]):
    def __init__(self, replay: BlocksReplay, colours: Colours | None = None) -> None:
        self._colours = colours or stored_colours()
        finesse = Button("F", "Finesse", replay.go_to_fault)
        fumen = Button("C", "Fumen", lambda: copy_fumen(replay, replay.timeline.at(replay.step)))
        super().__init__(replay, BlocksReel(replay.timeline, self._colours), finesse, fumen)

    def shortcut(self, key: int) -> None:
        if key == pygame.K_c:
            copy_fumen(self.activity, self.activity.timeline)

    def _draw_step(self, canvas: Canvas, now: float) -> None:
        replay, step, area = self.activity, self.activity.step, self.layout.picture
        verdict = replay.review.verdicts[step] if replay.review and step < replay.length else None
        game = replay.timeline.at(step)
        size = (area.width - _QUEUE_WIDTH) / 2 - 12, area.height - 34
        boxes = [Box((x, area.top + 28), size) for x in (area.left + 10, area.right - size[0] - 6)]
        own, other = grids = [grid_for(box, game.rules, self._colours) for box in boxes]
        for grid, label in zip(grids, ("PLAYED", "THE COACH'S PLAN"), strict=True):
            canvas.text(label, (grid.box.centerx, area.top + 12), 17, FAINT_TEXT, "centre")
            grid.draw_game(canvas, game)
        self._draw_queues(canvas, area, game)
        if step < replay.length and (lock := replay.timeline.at(step + 1).last_lock):
            own.draw_cells(canvas, lock.placement.cells, self._colours[lock.placement.piece.name])
            is_mistake = verdict is not None and verdict.share >= MISTAKE
            own.draw_outline(canvas, lock.placement.cells, WARNING if is_mistake else TEXT)
        if verdict is not None:
            self._draw_plan(canvas, other, verdict)
        self._draw_figures(canvas, game, verdict)

    def _draw_plan(self, canvas: Canvas, grid: Grid, verdict: Verdict) -> None:
        for number, (placement, cells, _) in enumerate(verdict.plan, 1):
            colour = mixed(self._colours[placement.piece.name], PANEL, 0.45 * (number > 1))
            grid.draw_cells(canvas, cells, colour)
            for cell in filter(grid.shows, cells):
                at = grid.cell(*cell).center
                canvas.text(str(number), at, grid.side, ink_on(colour), "centre")
        grid.draw_outline(canvas, verdict.plan[0].cells, TEXT)

    def _draw_queues(self, canvas: Canvas, area: Box, game: Game) -> None:
        held = () if game.held is None else (game.held,)
        for label, pieces, y in ("HOLD", held, area.top + 12), ("NEXT", game.next, area.top + 124):
            canvas.text(label, (area.centerx, y), 17, FAINT_TEXT, "centre")
            for place, piece in enumerate(pieces):
                at = area.centerx, y + 46 + _PREVIEW_PITCH * place
                draw_preview(canvas, piece, at, self._colours)

    def _draw_figures(self, canvas: Canvas, game: Game, verdict: Verdict | None) -> None:
        box, replay, rival = self.layout.chances, self.activity, self.activity.timeline.rival
        canvas.box(box, PANEL)
        room = box.width - 28 - _RIVAL_WIDTH * (rival is not None)
        if rival is not None:
            area = Box(box.right - _RIVAL_WIDTH, box.top + 4, _RIVAL_WIDTH - 12, box.height - 14)
            is_end = replay.step == replay.length
            shown = rival.at(len(rival)) if is_end else rival.at_tick(game.ticks)
            grid_for(area, game.rules, self._colours).draw_game(canvas, shown)
        time, pace, attack, keys, faults = figure_texts(game).values()
        lines = [
            (f"{time}, {game.lines:,} lines, level {game.level}", TEXT),
            (f"{pace} pieces a second, {attack} attack a minute", FAINT_TEXT),
            (f"{keys} keys a piece, {faults} finesse fault{'s' * (game.faults != 1)}", FAINT_TEXT),
        ]
        if verdict is not None and verdict.fault is not None:
            lines.append((f"Keys: {strokes_text(verdict.fault.used)}", WARNING))
            lines.append((f"Shorter: {strokes_text(verdict.fault.shorter)}", TEXT))
        for row, (line, colour) in enumerate(lines):
            canvas.text(line, (box.left + 14, box.top + 20 + 27 * row), 21, colour, most_width=room)

    def _verdict_lines(self, review: Review, turn: int) -> tuple[str, str]:
        verdict = review.verdicts[turn]
        if verdict.played == verdict.best:
            return "The coach's own move", placement_text(verdict.played)
        title = f"{verdict.grade.capitalize()}. Best: {placement_text(verdict.best)}"
        return title, cost_text(review, verdict)

    def _remark_on(self, review: Review, turn: int) -> str:
        return review.verdicts[turn].played.piece.name
