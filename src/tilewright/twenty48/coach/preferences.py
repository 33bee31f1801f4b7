"""What the window remembers of its coach from one start to the next."""

import enum
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tilewright.core.files import JsonFormat
from tilewright.core.shapes import shaped
from tilewright.core.storage import SharedFile
from tilewright.twenty48.levels.ladder import Level
from tilewright.twenty48.storage import FILES

FORMAT = JsonFormat("tilewright-2048-coach", version=1, most_bytes=1 << 16)


class Mode(enum.StrEnum):
    OFF = "off"
    HINTS = "hints"
    GRADES = "grades"


@dataclass
class Preferences:
    mode: Mode = Mode.OFF
    level: Level | None = None
    """None leaves the level to the user's games."""
    lessons_done: list[str] = field(default_factory=list)


def read_preferences(path: Path) -> Preferences:
    with FORMAT.open(path) as document:
        return shaped(document, Preferences)


def _write_preferences(path: Path, preferences: Preferences) -> None:
    FORMAT.write(path, **asdict(preferences))


def preferences_file(warn: Callable[[str], None]) -> SharedFile[Preferences]:
    path = FILES.folder / "coach.json"
    return SharedFile(path, read_preferences, _write_preferences, Preferences, warn)
