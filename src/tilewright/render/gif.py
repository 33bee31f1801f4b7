"""A recorded game as an animated GIF."""

import itertools
from pathlib import Path
from typing import NamedTuple

import pygame
from PIL import Image

from tilewright.core.files import replacing
from tilewright.render import palette
from tilewright.render.canvas import Box, Canvas
from tilewright.render.reels import Reel

MOST_FRAMES = 600

_DESIGN = (608, 656)
_PIXELS = (456, 492)
_AREA = Box(16, 64, 576, 576)
_STEP_MS, _SLIDE_MS, _LAST_MS = 160, 40, 2500
_SLIDE = (0.15, 0.35, 0.7)
_FRAMES_FOR_PALETTE = 12


class _Frame(NamedTuple):
    step: int
    progress: float
    ms: int


def _frames(reel: Reel, first: int, last: int) -> list[_Frame]:
    """A long game is sampled evenly, and only a short one has room for tiles to slide."""
    count = min(last - first, MOST_FRAMES - 1)
    slide = _SLIDE if reel.is_animated and count * (len(_SLIDE) + 1) < MOST_FRAMES else ()
    frames = [_Frame(first, 1, _STEP_MS)]
    for number in range(1, count + 1):
        step = first + number * (last - first) // count
        frames += [*(_Frame(step, part, _SLIDE_MS) for part in slide), _Frame(step, 1, _STEP_MS)]
    return [*frames[:-1], _Frame(last, 1, _LAST_MS)]


def _picture(reel: Reel, frame: _Frame) -> Image.Image:
    surface = pygame.Surface(_PIXELS)
    canvas = Canvas(surface, _DESIGN)
    canvas.clear(palette.BACKGROUND)
    figures = "   ".join(f"{name} {value:,}" for name, value in reel.figures(frame.step).items())
    canvas.text(figures, (_AREA.left, 34), 34, palette.TEXT, most_width=380)
    canvas.text(f"{reel.unit} {frame.step:,}", (_AREA.right, 34), 34, palette.FAINT_TEXT, "right")
    reel.draw(canvas, _AREA, frame.step, frame.progress)
    return Image.frombytes("RGB", _PIXELS, pygame.image.tobytes(surface, "RGB"))


def _palette_for(reel: Reel, frames: list[_Frame]) -> Image.Image:
    """Makes one palette for all frames, without which a tile's colour would flicker."""
    samples = [*frames[:: max(1, len(frames) // _FRAMES_FOR_PALETTE)], frames[-1]]
    sheet = Image.new("RGB", (_PIXELS[0], _PIXELS[1] * len(samples)))
    for place, frame in enumerate(samples):
        sheet.paste(_picture(reel, frame), (0, _PIXELS[1] * place))
    colours = sheet.quantize(255 - len(palette.SOLID), Image.Quantize.MAXCOVERAGE)
    colours.putpalette([*itertools.chain(*palette.SOLID), *(colours.getpalette() or ())][: 3 * 255])
    return colours


def write_gif(path: Path, reel: Reel, first: int, last: int) -> None:
    frames = _frames(reel, first, last)
    colours = _palette_for(reel, frames)
    pictures = (
        _picture(reel, frame).quantize(palette=colours, dither=Image.Dither.NONE)
        for frame in frames
    )
    with replacing(path) as file:
        durations = [frame.ms for frame in frames]
        next(pictures).save(
            file, "GIF", save_all=True, append_images=pictures, duration=durations, loop=0
        )
