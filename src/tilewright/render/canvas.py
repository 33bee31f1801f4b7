"""Draws a design of fixed proportions at the surface's own resolution, so it is always sharp."""

import contextlib
import functools
import warnings
from collections.abc import Sequence
from typing import Literal

import pygame

from tilewright.render.palette import BACKGROUND, Colour

Box = pygame.FRect
Align = Literal["left", "centre", "right"]

_OVERSAMPLING = 4
_MOST_SPRITES = 600
_EVEN_TYPE_PIXELS = 100
# Of the size, in the font that comes with Pygame.
_CAPITAL_HEIGHT = 0.5
_FIXED_FONTS = ("dejavusansmono", "menlo", "consolas", "liberationmono", "couriernew")


@functools.lru_cache(maxsize=128)
def _font(pixels: int) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(None, pixels)


@functools.lru_cache(maxsize=_MOST_SPRITES)
def _advance(letter: str, pixels: int) -> int:
    return _font(pixels).size(letter)[0]


def _set_without_kerning(text: str, pixels: int, colour: Colour) -> pygame.Surface:
    """The font's own kerning pushes pairs such as "wr" apart."""
    font, x = _font(pixels), 0
    size = sum(_advance(letter, pixels) for letter in text), font.get_linesize()
    image = pygame.Surface(size, pygame.SRCALPHA)
    image.fill((*colour, 0))
    for letter in text:
        if advance := _advance(letter, pixels):
            image.blit(font.render(letter, True, colour), (x, 0), None, pygame.BLEND_RGBA_MAX)
        x += advance
    return image


@functools.lru_cache(maxsize=_MOST_SPRITES)
def _lettering(text: str, pixels: int, colour: Colour) -> tuple[pygame.Surface, int]:
    """The text, and how far below its top the middle of a capital lies."""
    # Small type is set large and shrunk, since snapping each letter to pixels spaces it unevenly.
    factor = min(_OVERSAMPLING, 1 + _EVEN_TYPE_PIXELS // pixels)
    font, image = _font(factor * pixels), _set_without_kerning(text, factor * pixels, colour)
    if factor > 1:
        image = pygame.transform.smoothscale_by(image, 1 / factor)
    return image, round((font.get_ascent() - _CAPITAL_HEIGHT * factor * pixels / 2) / factor)


@functools.lru_cache(maxsize=8)
def _fixed_font(pixels: int) -> pygame.Font:
    """Returns one of the system's fixed-width fonts, or else the usual font."""
    pygame.font.init()
    with warnings.catch_warnings(action="ignore"):
        return pygame.Font(pygame.font.match_font(_FIXED_FONTS), pixels)


@functools.lru_cache(maxsize=_MOST_SPRITES)
def _character(character: str, width: int, colour: Colour) -> pygame.Surface:
    size = round(_EVEN_TYPE_PIXELS * width / _fixed_font(_EVEN_TYPE_PIXELS).size("0")[0])
    image = _fixed_font(max(4, size)).render(character, True, colour)
    if image.get_width() > width + 1:
        return pygame.transform.smoothscale(image, (width, image.get_height()))
    return image


@functools.lru_cache(maxsize=_MOST_SPRITES)
def _disc(radius: int, colour: Colour) -> pygame.Surface:
    """A circle with a smooth edge, whose quarters are the corners of a rounded box."""
    side = 2 * radius * _OVERSAMPLING
    large = pygame.Surface((side, side), pygame.SRCALPHA)
    large.fill((*colour, 0))
    pygame.draw.ellipse(large, colour, large.get_rect())
    return pygame.transform.smoothscale(large, (2 * radius, 2 * radius))


@functools.lru_cache(maxsize=2)
def _shade(size: tuple[int, int]) -> pygame.Surface:
    shade = pygame.Surface(size)
    shade.fill(BACKGROUND)
    return shade


class Canvas:
    """The design is scaled to fit the surface, and centred on it."""

    def __init__(self, surface: pygame.Surface, design: tuple[int, int]) -> None:
        self._surface = surface
        width, height = surface.get_size()
        self._scale = min(width / design[0], height / design[1])
        self._left = (width - self._scale * design[0]) / 2
        self._top = (height - self._scale * design[1]) / 2

    def to_design(self, x: float, y: float) -> tuple[float, float]:
        return (x - self._left) / self._scale, (y - self._top) / self._scale

    def _to_pixels(self, x: float, y: float) -> tuple[int, int]:
        return round(self._left + self._scale * x), round(self._top + self._scale * y)

    def _rect(self, box: Box) -> pygame.Rect:
        size = round(self._scale * box.width), round(self._scale * box.height)
        return pygame.Rect(self._to_pixels(box.left, box.top), size)

    def clear(self, colour: Colour) -> None:
        self._surface.fill(colour)

    def fill(self, box: Box, colour: Colour) -> None:
        """Boxes that touch are drawn with no seam between them."""
        (left, top), (right, bottom) = (self._to_pixels(*p) for p in (box.topleft, box.bottomright))
        self._surface.fill(colour, (left, top, right - left, bottom - top))

    def character(self, character: str, cell: Box, colour: Colour) -> None:
        """Draws a character in a terminal's font, as wide as the cell."""
        # The font refuses what has no width.
        with contextlib.suppress(pygame.error, ValueError):
            image = _character(character, max(1, round(self._scale * cell.width)), colour)
            self._surface.blit(image, image.get_rect(center=self._to_pixels(*cell.center)))

    def box(self, box: Box, colour: Colour, radius: float = 10) -> None:
        rect = self._rect(box)
        r = min(round(self._scale * radius), rect.width // 2, rect.height // 2)
        self._surface.fill(colour, rect.inflate(-2 * r, 0))
        if r > 0:
            for side, x in enumerate((rect.left, rect.right - r)):
                self._surface.fill(colour, (x, rect.top + r, r, rect.height - 2 * r))
                for end, y in enumerate((rect.top, rect.bottom - r)):
                    self._surface.blit(_disc(r, colour), (x, y), (side * r, end * r, r, r))

    def polygon(self, points: Sequence[tuple[float, float]], colour: Colour) -> None:
        corners = [self._to_pixels(*point) for point in points]
        pygame.draw.polygon(self._surface, colour, corners)
        pygame.draw.aalines(self._surface, colour, True, corners)

    def line(self, points: Sequence[tuple[float, float]], colour: Colour) -> None:
        if len(points) > 1:
            pygame.draw.aalines(self._surface, colour, False, [self._to_pixels(*p) for p in points])

    def image(self, image: pygame.Surface, box: Box) -> None:
        if (rect := self._rect(box)).size != image.get_size():
            image = pygame.transform.smoothscale(image, rect.size)
        self._surface.blit(image, rect)

    def dim(self, box: Box, amount: float) -> None:
        """Fades what is drawn there toward the background."""
        rect = self._rect(box)
        shade = _shade(rect.size)
        shade.set_alpha(round(255 * amount))
        self._surface.blit(shade, rect)

    def text_width(self, text: str, size: float) -> float:
        return sum(_advance(each, _EVEN_TYPE_PIXELS) for each in text) * size / _EVEN_TYPE_PIXELS

    def text(
        self,
        text: str,
        at: tuple[float, float],
        size: float,
        colour: Colour,
        align: Align = "left",
        most_width: float | None = None,
    ) -> None:
        """Draws text with the middle of its capitals level with `at`, shrunk to `most_width`."""
        if not text:
            return
        if most_width is not None and (width := self.text_width(text, size)) > most_width:
            size *= 0.98 * most_width / width
        image, middle = _lettering(text, max(4, round(self._scale * size)), colour)
        x, y = self._to_pixels(*at)
        x -= {"left": 0, "centre": image.get_width() // 2, "right": image.get_width()}[align]
        self._surface.blit(image, (x, y - middle))

    def wrap(self, text: str, size: float, width: float) -> list[str]:
        lines = [""]
        for word in text.split():
            if lines[-1] and self.text_width(f"{lines[-1]} {word}", size) > width:
                lines.append(word)
            else:
                lines[-1] = f"{lines[-1]} {word}".lstrip()
        return lines
