"""The options of `train` that both games have."""

from dataclasses import dataclass
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.core.files import check_writable
from tilewright.core.generator import random_seed, require_seed


@dataclass(frozen=True, kw_only=True)
class Run:
    out: Path | None
    resume: bool
    seconds: float | None
    games: int | None
    seed: int | None
    jobs: int
    as_json: bool

    def check_out(self, out: Path) -> None:
        check_writable(out)
        if out.exists() and not self.resume:
            raise InputError(
                f"{out} exists: add --resume to go on with it, or choose another --out"
            )

    def new_seed(self) -> int:
        return random_seed() if self.seed is None else require_seed(self.seed)

    def require_same_seed(self, out: Path, stored: int) -> None:
        if self.seed not in (None, stored):
            raise InputError(f"{out} was trained with seed {stored}, not {self.seed}")
