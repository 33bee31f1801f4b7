"""Players as users write them, well and badly."""

import os
import time


class Leftmost:
    def __init__(self, sign=1):
        self.sign = sign

    def analyse(self, position, rules, limit):
        print("thinking aloud")
        return {move: self.sign * int(move) for move in position.legal_moves(rules)}


class Raises:
    def analyse(self, position, rules, limit):
        return 1 / 0


class Forgets:
    def analyse(self, position, rules, limit):
        return {}


class NotANumber:
    def analyse(self, position, rules, limit):
        return dict.fromkeys(range(4), float("nan"))


class AnswersAMove:
    def analyse(self, position, rules, limit):
        return "left"


class Dies:
    def analyse(self, position, rules, limit):
        os._exit(3)


class Exits:
    def analyse(self, position, rules, limit):
        raise SystemExit(0)


class Hangs:
    def analyse(self, position, rules, limit):
        time.sleep(3600)


class Tires(Leftmost):
    """Raises Ctrl-C in itself, in the game with the seed 3 or after `moves` moves."""

    def __init__(self, seed, moves=10**9):
        super().__init__()
        self.moves = 0 if seed == 3 else moves

    def analyse(self, position, rules, limit):
        if not self.moves:
            raise KeyboardInterrupt
        self.moves -= 1
        return super().analyse(position, rules, limit)


class Lowest:
    """For Blocks."""

    def analyse(self, position, rules, limit):
        return {placement: -placement.row for placement in position.placements}
