"""The libraries that are installed only when asked for."""

import importlib.util

from tilewright.core.errors import InputError


def how_to_install(need: str, extra: str) -> str:
    return f'{need}: run pip install "tilewright[{extra}]", or in a clone ".[{extra}]"'


def require_extra(module: str, need: str, extra: str, error: type[Exception] = InputError) -> None:
    if importlib.util.find_spec(module) is None:
        raise error(how_to_install(need, extra))
