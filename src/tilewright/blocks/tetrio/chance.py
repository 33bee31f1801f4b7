"""TETR.IO's pieces and holes, which follow from a replay's seed."""

from tilewright.blocks.pieces import Piece

_MODULUS, _MULTIPLIER = 2**31 - 1, 16807
_BAG = [Piece[name] for name in "ZLOSIJT"]
_AWKWARD_FIRST = (Piece.S, Piece.Z, Piece.O)


class Lehmer:
    """Park and Miller's generator."""

    def __init__(self, seed: int) -> None:
        self._state = seed % _MODULUS or _MODULUS - 1

    def fraction(self) -> float:
        self._state = _MULTIPLIER * self._state % _MODULUS
        return (self._state - 1) / (_MODULUS - 1)

    def pick(self, count: int) -> int:
        return int(self.fraction() * count)


def pieces_for(seed: int, count: int, *, avoids_awkward_first: bool = False) -> list[Piece]:
    """Deals at least so many. An S, Z or O that would come first may go to the end of its bag."""
    chance, pieces = Lehmer(seed), list[Piece]()
    while len(pieces) < count:
        bag = list(_BAG)
        for place in range(len(bag) - 1, 0, -1):
            other = chance.pick(place + 1)
            bag[place], bag[other] = bag[other], bag[place]
        while avoids_awkward_first and not pieces and bag[0] in _AWKWARD_FIRST:
            bag.append(bag.pop(0))
        pieces += bag
    return pieces
