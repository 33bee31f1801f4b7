"""The window that shows a replay of either game by itself."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from tilewright.app.play.activity import FrontEnd
from tilewright.app.play.blocks.replay import BlocksReplay
from tilewright.app.play.blocks.settings import read_settings, settings_path
from tilewright.app.play.launch import Launch
from tilewright.app.play.twenty48.replay import Twenty48Replay
from tilewright.blocks.timeline import Timeline
from tilewright.render.palette import PIECE_COLOURS
from tilewright.render.tiles import tile_icon
from tilewright.twenty48.transcript import Transcript
from tilewright.ui import shell
from tilewright.ui.blocks.replay import BlocksReplayPage
from tilewright.ui.blocks.settings import VOCABULARY
from tilewright.ui.page import WIDE_DESIGN
from tilewright.ui.replay.page import ReplayPage
from tilewright.ui.twenty48.replay import Twenty48ReplayPage


@contextlib.contextmanager
def replay_window(
    game: Transcript | Timeline,
    launch: Launch[Any, Any],
    warn: Callable[[str], None],
    step: int = 0,
) -> Iterator[tuple[ReplayPage[Any, Any], Iterator[None]]]:
    """Opens the window, and yields its page and its frames."""
    front_end, path = FrontEnd(warn, shell.clipboard, shell.copy), settings_path()
    page: ReplayPage[Any, Any]
    if isinstance(game, Transcript):
        page = Twenty48ReplayPage(Twenty48Replay(game, launch, front_end))
    else:
        colours = read_settings(path, VOCABULARY).colours if path.exists() else PIECE_COLOURS
        page = BlocksReplayPage(BlocksReplay(game, launch, front_end), colours)
    page.activity.step = step
    with (
        shell.open_window("Tilewright Replay", WIDE_DESIGN, tile_icon()) as window,
        contextlib.closing(page),
        contextlib.closing(page.activity),
    ):
        yield page, shell.frames(window, page, WIDE_DESIGN)
