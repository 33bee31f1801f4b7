"""The components of Blocks, each against the software."""

import itertools
import random

from tests.blocks import reference
from tests.blocks.staging import dealt
from tests.fpga.sim.simulations import simulation_of
from tests.gateware.streams import receiver, sender, simulate
from tilewright.gateware.blocks.clearer import RowClearer
from tilewright.gateware.blocks.fit import FitChecker
from tilewright.gateware.blocks.payloads import PLACED, RULES
from tilewright.gateware.blocks.pieces import PieceGenerator
from tilewright.gateware.blocks.scorer import Scorer
from tilewright.gateware.lib.repeater import Repeater


def served(part, cells, payload):
    """Gives the part one order, and plays its memory until it has taken that."""
    part["i.payload"], part["i.valid"] = payload, 1
    for _ in range(3000):
        part.run(0)
        if part["i.ready"]:
            part["field.ready"] = 0
            part.run(1)
            return
        place = divmod(part["field.address"], 32)
        part["field.ready"] = is_served = part["field.valid"]
        part["field.read_data"] = cells.get(place, 0)
        if is_served and part["field.is_write"]:
            cells[place] = part["field.write_data"]
        part.run(1)
    raise AssertionError("it never finished")


def test_the_fit_check_for_every_piece_rotation_and_place():
    chance, checker = random.Random(1), simulation_of(FitChecker())
    cells = {(x, y): 1 for x in range(10) for y in range(22) if chance.random() < 0.1}
    for (colour, name), turns in itertools.product(enumerate(reference.NAMES, 1), range(4)):
        pivot = [1, -1]
        for before in range(turns):
            pivot = [
                a + b
                for a, b in zip(pivot, reference.kicks(name, before, before + 1)[0], strict=True)
            ]
        box = reference.cells_of(name, turns, *pivot)
        for x, y in itertools.product(range(-3, 10), (0, 7, 18, 19, 20, 21, 22)):
            placed = {"rotation": turns, "colour": colour, "corner": {"x": x % 16, "y": y}}
            served(checker, cells, PLACED.const(placed).as_bits())
            covered = [(x + right, y - up) for right, up in box]
            assert checker["fits"] == all(
                0 <= at < 10 and row < 22 and (at, row) not in cells for at, row in covered
            )


def test_the_clearer_with_full_rows_anywhere():
    chance, clearer = random.Random(2), simulation_of(RowClearer())
    for full in [(), (0,), (21,), (21, 19), (3, 6), (21, 20, 18), (0, 1, 2, 3), (18, 19, 20, 21)]:
        rows = [[chance.randint(1, 7) for _ in range(10)] for _ in range(22)]
        for y in set(range(22)) - set(full):
            rows[y][y % 10] = 0
        cells = {(x, y): colour for y, row in enumerate(rows) for x, colour in enumerate(row)}
        served(clearer, cells, 0)
        wanted = [[0] * 10] * len(full) + [row for row in rows if 0 in row]
        assert cells == {(x, y): each for y, row in enumerate(wanted) for x, each in enumerate(row)}
        assert clearer["lines"] == len(full)


def test_the_scorer():
    clears, scorer = random.Random(3).choices(range(5), k=120), Scorer()

    async def check(context):
        score = lines = 0
        for count in clears:
            await sender(scorer.i, [count])(context)
            score, lines = score + [0, 100, 300, 500, 800][count] * (1 + lines // 10), lines + count
            figures, level = context.get(scorer.figures), 1 + lines // 10
            assert (figures.score, figures.lines, figures.level) == (score, lines, level)
            assert context.get(scorer.ticks_a_row) == max(2, 16 - level)

    simulate(scorer, check)


def test_the_generator_deals_the_softwares_pieces():
    generator, colours = PieceGenerator(), []

    async def deal(context):
        await sender(generator.seed, [77])(context)
        await receiver(generator.o, 200, colours)(context)

    simulate(generator, deal)
    assert colours == [1 + piece for piece in dealt(RULES, 77, 200)]


def test_a_repeater_counts_ticks():
    repeater, ticks = simulation_of(Repeater(delay=5, period=2)), []
    repeater["o.ready"] = 1
    for cycle in range(60):
        repeater["level"], repeater["tick"] = cycle < 31, cycle % 3 == 2
        repeater.run(1)
        ticks += [(cycle + 1) // 3] * repeater["o.valid"]
    assert ticks == [0, 5, 7, 9]
