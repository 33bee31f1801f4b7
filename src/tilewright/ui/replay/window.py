"""The window that shows a replay of either game by itself."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from tilewright.app.play.activity import FrontEnd
from tilewright.render.tiles import tile_icon
from tilewright.ui import shell
from tilewright.ui.page import WIDE_DESIGN
from tilewright.ui.replay.page import ReplayPage


@contextlib.contextmanager
def replay_window(
    make_page: Callable[[FrontEnd], ReplayPage[Any, Any]],
    warn: Callable[[str], None],
    step: int = 0,
) -> Iterator[tuple[ReplayPage[Any, Any], Iterator[None]]]:
    """Opens the window, and yields its page and its frames."""
    page = make_page(FrontEnd(warn, shell.clipboard, shell.copy))
    page.activity.step = step
    with (
        shell.open_window("Tilewright Replay", WIDE_DESIGN, tile_icon()) as window,
        contextlib.closing(page),
        contextlib.closing(page.activity),
    ):
        yield page, shell.frames(window, page, WIDE_DESIGN)
