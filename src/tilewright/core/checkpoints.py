"""What the training of both games asks of the file that it saves to and resumes from."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.core.files import check_writable
from tilewright.core.generator import random_seed, require_seed
from tilewright.core.outputs import sole_writer

USUAL_CHECKPOINT_SECONDS = 60


@contextlib.contextmanager
def holding_checkpoint(path: Path, *, resume: bool) -> Iterator[None]:
    """No other run may write `path` meanwhile, and only a resumed one may find it there."""
    check_writable(path)
    with sole_writer(path):
        if path.exists() and not resume:
            raise InputError(
                f"{path} exists: add --resume to go on with it, or choose another --out"
            )
        yield


def new_seed(seed: int | None) -> int:
    return random_seed() if seed is None else require_seed(seed)


def require_same_seed(path: Path, stored: int, seed: int | None) -> None:
    if seed not in (None, stored):
        raise InputError(f"{path} was trained with seed {stored}, not {seed}")


def require_pack_replaceable(pack: Path, is_earlier_copy: Callable[[Path], bool]) -> None:
    """A packed network may be all that is left of another training."""
    if pack.is_file() and not is_earlier_copy(pack):
        raise InputError(
            f"{pack} exists, and --pack replaces only a packed network of this same training"
        )
