"""The options of `train`. An option that was not given is None."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tilewright.twenty48.training.recipe import Recipe


@dataclass(frozen=True, kw_only=True)
class TrainOptions:
    out: Path | None
    resume: bool
    seconds: float | None
    games: int | None
    jobs: int
    as_json: bool
    size: str | None
    # For Blocks.
    generations: int | None
    beam: int | None
    # For 2048, but for the seed, the rules and alpha.
    recipe: "Recipe"
    checkpoint: float | None
    plot: Path | None
    pack: Path | None
