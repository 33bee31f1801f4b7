"""The parts of each game that only a desktop has, and that `app.games` therefore cannot name."""

import pkgutil
from typing import Any

from tilewright.app.games.descriptor import AnyDescriptor

# They are given by name, so that none is loaded before it is needed.
PARTS = {
    "2048": {
        "window": "tilewright.ui.twenty48.window:game_window",
        "reel": "tilewright.render.reels:Twenty48Reel",
        "replay": "tilewright.app.play.twenty48.replay:Twenty48Replay",
        "replay_page": "tilewright.ui.twenty48.replay:Twenty48ReplayPage",
        "picture": "tilewright.cli.terminal:coloured_board",
        "trainer": "tilewright.cli.train_2048:train_2048",
    },
    "blocks": {
        "window": "tilewright.ui.blocks.window:game_window",
        "reel": "tilewright.render.reels:BlocksReel",
        "replay": "tilewright.app.play.blocks.replay:BlocksReplay",
        "replay_page": "tilewright.ui.blocks.replay:BlocksReplayPage",
        "picture": "tilewright.cli.terminal:coloured_field",
        "trainer": "tilewright.cli.train_blocks:train_blocks",
    },
}


def part_of(game: AnyDescriptor | type[AnyDescriptor], part: str) -> Any:
    return pkgutil.resolve_name(PARTS[game.files.name][part])
