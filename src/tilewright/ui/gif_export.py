"""The request that saves a replay as a GIF, so that its window keeps moving."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tilewright.app.worker import Request, Task
from tilewright.core.files import explaining_os_errors, unused_path
from tilewright.render.reels import Reel


@dataclass(frozen=True)
class SaveGif(Request[Path]):
    reel: Reel
    folder: Path

    def replies(self, task: Task) -> Iterator[Path]:
        from tilewright.render.gif import write_gif

        with explaining_os_errors(self.folder, "write in"):
            self.folder.mkdir(parents=True, exist_ok=True)
        write_gif(path := unused_path(self.folder, "game", ".gif"), self.reel, 0, self.reel.length)
        yield path
