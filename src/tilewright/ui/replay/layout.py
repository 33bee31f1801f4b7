"""Where everything is, in the units of the design. Drawing and the mouse both read it."""

from typing import NamedTuple

from tilewright.render.canvas import Box
from tilewright.ui.widgets import cells_of


class Layout(NamedTuple):
    picture: Box
    scrubber: Box
    figures: list[Box]
    chances: Box
    verdict: Box
    summary: Box
    review_bar: Box
    bars: list[Box]

    @property
    def track(self) -> Box:
        return self.scrubber.inflate(-28, -16)

    @property
    def worst(self) -> list[Box]:
        """The rows of the list of the worst mistakes."""
        left, top, width, _ = self.summary
        return cells_of(Box(left + 8, top + 34, width - 16, 110), 1, 4, gap=2)


WIDE = Layout(
    picture=Box(24, 72, 576, 500),
    scrubber=Box(24, 584, 952, 68),
    figures=cells_of(Box(624, 72, 352, 70), 2, 1),
    chances=Box(624, 150, 352, 150),
    verdict=Box(624, 308, 352, 62),
    summary=Box(624, 378, 352, 152),
    review_bar=Box(624, 538, 352, 34),
    bars=[Box(24, 664, 952, 34)],
)
TALL = Layout(
    picture=Box(24, 150, 576, 546),
    scrubber=Box(24, 704, 576, 68),
    figures=cells_of(Box(24, 72, 284, 70), 2, 1),
    chances=Box(24, 780, 330, 152),
    verdict=Box(24, 940, 576, 62),
    summary=Box(362, 780, 238, 152),
    review_bar=Box(24, 1010, 576, 34),
    bars=cells_of(Box(24, 1052, 576, 76), 1, 2),
)
