"""What a player is shown."""

from dataclasses import dataclass

from tilewright.blocks.field import Field, Placement
from tilewright.blocks.pieces import Piece


@dataclass(frozen=True, slots=True)
class Position:
    """`placements` are the legal moves: each set of cells that a piece can reach, once."""

    field: Field
    piece: Piece
    next: tuple[Piece, ...]
    held: Piece | None
    placements: tuple[Placement, ...]
