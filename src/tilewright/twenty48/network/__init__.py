"""N-tuple networks: their shape, their files, and the form in which players hold them."""

from pathlib import Path

SHIPPED_WEIGHTS = Path(__file__).with_name("shipped.safetensors")
SHIPPED_CHANCES = {
    (4, 4): Path(__file__).with_name("chances-4x4.safetensors"),
    (4, 3): Path(__file__).with_name("chances-4x3.safetensors"),
}
"""The chance networks, by the board's longer side and its shorter."""


def shipped_chances_for(width: int, height: int) -> Path | None:
    return SHIPPED_CHANCES.get((max(width, height), min(width, height)))
