from unittest import mock

import pytest

from tilewright.render.canvas import Box, Canvas
from tilewright.twenty48 import Board, Move
from tilewright.twenty48.coach.chances import Chance, Chances
from tilewright.ui.twenty48.chance_panel import draw_chances


@pytest.mark.parametrize(
    ("uncertainty", "how", "figure"),
    [(0, "PERFECT PLAY", "75.00%"), (0.1, "ESTIMATED AT LEVEL BEST", "75% ±10")],
)
def test_the_panel_says_whether_its_chances_are_exact(uncertainty, how, figure):
    canvas, board = mock.create_autospec(Canvas, instance=True), Board.from_rows([[8, 0], [4, 2]])
    chances = Chances(16, {Move.UP: Chance(0.75, uncertainty)})
    draw_chances(canvas, Box(0, 0, 300, 200), board, chances, Move.UP)
    texts = [call.args[0] for call in canvas.text.call_args_list]
    assert texts[:5] == [f"CHANCE OF 16, {how}", "Up", figure, "Right", "illegal"]
