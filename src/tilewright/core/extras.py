"""The libraries that are installed only when asked for."""

import importlib.util

from tilewright.core.errors import InputError


def missing_extra(need: str, extra: str) -> InputError:
    return InputError(f'{need}: in the project\'s folder, run pip install ".[{extra}]"')


def require_extra(module: str, need: str, extra: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise missing_extra(need, extra)
