"""What is asked of a process that marks one submission, and what it finds."""

import json

import msgspec
from msgspec import Struct, field

RESULT_FILE, REQUEST_FILE = "result.json", "request.json"

_NOT_RUN = "it did not run"


class Settings(Struct, frozen=True, kw_only=True):
    """How every submission is loaded. Paths are absolute."""

    checks: str
    top: str | None = None
    pins: str | None = None
    root: str | None = None
    board: str | None = None
    wires: tuple[str, ...] = ()
    baud: int
    bounce_ms: float


class Check(Struct, kw_only=True):
    name: str
    title: str
    """The first line of its docstring."""
    points: float
    passed: bool = False
    reason: str = _NOT_RUN
    output: str = ""
    picture: bytes = b""
    """A PNG of the board as the check left it, if it failed."""

    @property
    def has_run(self) -> bool:
        return self.reason != _NOT_RUN


class Mark(Struct, kw_only=True):
    """All that was found of one submission."""

    name: str = ""
    fingerprint: str = ""
    """Stands for the files and the settings that this is the result of."""
    checks: list[Check] = field(default_factory=list)
    error: str = ""
    """Why it could not be built, or was stopped."""
    warnings: list[str] = field(default_factory=list)
    wiring: list[str] = field(default_factory=list)
    picture: bytes = b""
    """A PNG of the board as the last check left it."""

    @property
    def points(self) -> float:
        return sum(each.points for each in self.checks if each.passed)

    @property
    def most_points(self) -> float:
        return sum(each.points for each in self.checks)

    @property
    def failed(self) -> list[Check]:
        return [each for each in self.checks if not each.passed]


def encoded(value: object) -> bytes:
    """Goes through `json`, which unlike msgspec takes a file's name that is not valid text."""
    return json.dumps(msgspec.to_builtins(value)).encode()


def decoded(content: bytes) -> Mark:
    return msgspec.convert(json.loads(content), Mark)
