"""The JSON of the coach of 2048, from figures that all differ, so that no two can be mixed up."""

from tests.boards import TRAP
from tilewright import Analysis
from tilewright.app.views.twenty48 import advice_fields
from tilewright.twenty48 import Move, Rules
from tilewright.twenty48.coach import Advice
from tilewright.twenty48.coach.chances import Chance, Chances

CHANCES = Chances(1024, {Move.DOWN: Chance(0.8, 0.1, 0.05), Move.LEFT: Chance(0.3, 0.2, 0.07)})
REASONS = [
    "any new tile then ends the game",
    "it lifts your 512 out of the corner",
    "it parts the 256 from the 512",
]


def by_move(down, left):
    return {"up": None, "right": None, "down": down, "left": left}


def test_each_key_of_a_hint_has_its_own_figure():
    analysis = Analysis({Move.DOWN: 900, Move.LEFT: 400}, 3, 77)
    assert advice_fields(Advice(TRAP, Rules(), analysis, 1.5, CHANCES, False)) == {
        "board": TRAP.rows,
        "best": "down",
        "moves": by_move(900, 400),
        "values_are_scores": False,
        "level": "best",
        "goal": 1024,
        "beside": 0,
        "chances": by_move(0.8, 0.3),
        "uncertainties": by_move(0.1, 0.2),
        "exact": False,
        "reasons": {"up": [], "right": [], "down": [], "left": REASONS},
        "depth": 3,
        "nodes": 77,
        "seconds": 1.5,
    }
