"""A monitor's picture in a terminal, with half a character for each ten pixels square."""

import numpy as np

from tilewright.fpga.parts.lib.frame import Picture

_SQUARE = 10
# That leaves the last line of 24 free.
_SHOWN_LINES = 460
# For each level of a colour, the nearest of xterm's six.
_LEVELS = np.array([0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 5])
_FIRST_OF_CUBE = 16


def picture_text(picture: Picture) -> str:
    """Draws each square in the colour that fills most of it, since small print would be specks."""
    # A picture of another mode is sampled down to 640x480.
    height, width = picture.shape
    picture = picture[np.arange(_SHOWN_LINES) * height // 480][:, np.arange(640) * width // 640]
    squares = picture.reshape(_SHOWN_LINES // _SQUARE, _SQUARE, -1, _SQUARE)
    samples = squares[:, 1::2, :, 1::2].swapaxes(1, 2).reshape(len(squares), squares.shape[2], -1)
    colours = np.sort(samples)[..., samples.shape[-1] // 8]
    red, green, blue = (_LEVELS[colours >> shift & 15] for shift in (8, 4, 0))
    numbers = (_FIRST_OF_CUBE + 36 * red + 6 * green + blue).tolist()
    lines = (
        "".join(
            f"\x1b[38;5;{upper};48;5;{lower}m\N{UPPER HALF BLOCK}"
            for upper, lower in zip(uppers, lowers, strict=True)
        )
        for uppers, lowers in zip(numbers[::2], numbers[1::2], strict=True)
    )
    return "".join(f"\x1b[{row};1H{line}\x1b[m" for row, line in enumerate(lines, 1))
