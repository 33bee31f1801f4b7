"""The options of `train` that both games have."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class TrainOptions:
    out: Path | None
    resume: bool
    seconds: float | None
    games: int | None
    jobs: int
    as_json: bool
