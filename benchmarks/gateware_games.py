"""Whole games on the gateware, seen at its pins and held to the software engine after every move.

The clock is slowed to four cycles a bit. Moves come in turn from a bouncing button, a letter and an
arrow key. After each, the screen, the 7-segment display and the LEDs must all be right.
"""

import argparse
import collections
import itertools
import multiprocessing
import random
import time

from tilewright import Limit
from tilewright.fpga.virtual.game_board import GameBoard
from tilewright.gateware.designs import GAMES
from tilewright.gateware.host import referee
from tilewright.gateware.host.screen import board_rules, read_screen
from tilewright.gateware.timing import DEFAULT_BAUD, Timing
from tilewright.gateware.twenty48.ports import BUTTONS, switches_for
from tilewright.twenty48 import Board, Game, Move, Spawn, make_player

SCALED = Timing(clock_hz=4 * DEFAULT_BAUD, debounce_ms=0.1)
SETTINGS = [board_rules(name, spawn) for name in ("classic", "lab") for spawn in Spawn]
NEARLY_WON = Board.from_rows([[1024, 512, 256, 128], [0, 0, 64, 64], [0] * 4, [0] * 4])
ARROWS = (b"\x1b[A", b"\x1b[C", b"\x1b[B", b"\x1b[D")


class Rig:
    def __init__(self, timing=SCALED, design=GAMES["2048"]):
        self.board = GameBoard(design.build(timing), timing)
        self.board.settle()
        self._ways = itertools.cycle(["button", "letter", "arrow"])

    def shown(self):
        self.board.settle()
        return read_screen(self.board.uart.terminal.text)

    def start(self, rules, seed, loaded=None):
        """`loaded` is written into the board's registers, where no pin could put it."""
        self.board.switches.set_all(switches_for(rules))
        self.board.uart.send(referee.keys_to_start(seed))
        self.check(Game(rules, seed))
        if loaded is not None:
            cells = sum(exponent << 4 * at for at, exponent in enumerate(loaded.exponents))
            self.board.simulation["engine.cells"] = cells
        return Game(rules, seed, start=loaded)

    def play(self, game, move):
        """An illegal move is made too, and must change nothing."""
        if (way := next(self._ways)) == "button":
            self.board.buttons.tap(BUTTONS[move])
        else:
            self.board.uart.send(ARROWS[move] if way == "arrow" else b"wdsa"[move : move + 1])
        if move in game.board.legal_moves(game.rules):
            game.play(move)
        self.check(game)

    def check(self, game):
        referee.check(self.shown(), game)
        is_lost = game.over and not game.won
        digits = "Good" if game.won else "LoSt" if is_lost else str(game.board.max_tile)
        assert self.board.digits.text == digits
        assert self.board.leds.levels == switches_for(game.rules) | game.won << 3 | is_lost << 4

    def finish(self, game, choose):
        while not game.over:
            self.play(game, choose(game))
        for move in Move:
            self.play(game, move)


def run(rules, least_moves):
    rig, chance, player = Rig(), random.Random(0), make_player("expectimax", jobs=1)

    def at_random(game):
        return chance.choice(list(Move))

    def well(game):
        return player.analyse(game.board, rules, Limit(depth=4)).best

    counts = collections.Counter()
    kinds = itertools.cycle([(at_random, None)] * 4 + [(well, None), (well, NEARLY_WON)])
    while counts["moves"] < least_moves or not counts["lost"] or not counts["won, loaded"]:
        choose, loaded = next(kinds)
        game = rig.start(rules, chance.getrandbits(32), loaded)
        rig.finish(game, choose)
        counts["moves"] += game.move_count
        counts["lost" if not game.won else "won, loaded" if loaded else "won"] += 1
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=100_000, help="at least this many in all")
    each = -(-parser.parse_args().moves // len(SETTINGS))
    start = time.perf_counter()
    with multiprocessing.Pool() as pool:
        results = pool.starmap(run, [(rules, each) for rules in SETTINGS], chunksize=1)
    for rules, counts in zip(SETTINGS, results, strict=True):
        print(f"{rules.movement:6}{rules.spawn:9}", dict(sorted(counts.items())))
    moves = sum(counts["moves"] for counts in results)
    print(f"All {moves:,} moves matched, in {time.perf_counter() - start:.0f} s.")


if __name__ == "__main__":
    main()
