"""The colours. Tiles grow lighter up to 2048, so their order shows in any colour vision."""

Colour = tuple[int, int, int]

BACKGROUND = (17, 21, 31)
PANEL = (28, 34, 49)
EMPTY_CELL = (37, 44, 62)
KEY_CAP = (58, 68, 94)
TEXT = (236, 239, 246)
FAINT_TEXT = (151, 161, 184)
DARK_TEXT = (20, 24, 35)
ACCENT = (255, 203, 71)
BAR = (84, 146, 214)
WARNING = (255, 158, 120)
DANGER = (255, 84, 84)

# After Okabe and Ito. Pieces that mirror each other also differ much in lightness.
PIECE_COLOURS = {
    "I": (236, 160, 20),
    "J": (240, 228, 96),
    "L": (48, 118, 214),
    "O": (222, 96, 40),
    "S": (232, 160, 204),
    "T": (110, 196, 240),
    "Z": (0, 146, 112),
    # Garbage.
    "G": (118, 124, 140),
}

_TILES = (
    (66, 74, 100),
    (78, 80, 176),
    (28, 110, 196),
    (0, 134, 156),
    (32, 160, 128),
    (104, 176, 88),
    (170, 186, 62),
    (252, 172, 66),
    (255, 202, 72),
    (255, 224, 138),
    (255, 247, 208),
)
# Past 2048 the ramp runs down again, in hues that the first one does not have.
_GREAT_TILES = (
    (255, 196, 206),
    (246, 140, 178),
    (208, 92, 186),
    (150, 68, 196),
    (104, 44, 150),
    (128, 24, 72),
)
SOLID = (BACKGROUND, PANEL, EMPTY_CELL, *_TILES, *_GREAT_TILES, *PIECE_COLOURS.values())
"""The colours that fill areas, which a GIF must have exactly."""


def tile_colour(exponent: int) -> Colour:
    if exponent <= len(_TILES):
        return _TILES[exponent - 1] if exponent else EMPTY_CELL
    return _GREAT_TILES[(exponent - len(_TILES) - 1) % len(_GREAT_TILES)]


def luminance(colour: Colour) -> float:
    """Relative luminance, as the WCAG contrast ratio uses it."""
    red, green, blue = (((channel / 255 + 0.055) / 1.055) ** 2.4 for channel in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def ink_on(colour: Colour) -> Colour:
    return DARK_TEXT if luminance(colour) > 0.21 else (255, 255, 255)


def mixed(start: Colour, end: Colour, share: float) -> Colour:
    """Mixes two colours in steps of a sixteenth, since each shade is a sprite to keep."""
    red, green, blue = (
        round(a + (b - a) * round(16 * share) / 16) for a, b in zip(start, end, strict=True)
    )
    return red, green, blue
