"""Code that may not be there: an optional library, or a user's `package.module:Name`."""

import importlib.util
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tilewright.core.errors import InputError, TilewrightError, explain
from tilewright.core.own_modules import is_hidden_by_installed_module, look_in_current_folder_for


def is_class_path(text: str) -> bool:
    module_name, _, attribute = text.partition(":")
    return all(part.isidentifier() for part in (*module_name.split("."), attribute))


def source_file_of(path: str | None) -> Path | None:
    """Finds the file that `package.module:Name` would be loaded from, if there is one."""
    if path is None or not is_class_path(path.strip()):
        return None
    look_in_current_folder_for(module_name := path.strip().partition(":")[0])
    try:
        spec = importlib.util.find_spec(module_name)
    except Exception:
        # Finding a module runs its package's code. `load_class` explains a failure in that.
        return None
    return Path(spec.origin) if spec and spec.origin and Path(spec.origin).is_file() else None


def load_class(
    kind: str, path: str, failure: type[TilewrightError] = InputError
) -> Callable[..., Any]:
    """Loads a class that messages call a `kind`. If its module fails, `failure` is raised."""
    module_name, attribute = path.split(":")
    look_in_current_folder_for(module_name)
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        hint = "; leave out .py" if module_name.endswith(".py") else ""
        raise InputError(f"{kind} {path}: there is no module named {error.name!r}{hint}") from error
    except Exception as error:
        raise failure(f"{kind} {path} failed to import: {explain(error)}") from error
    factory: Callable[..., Any] | None = getattr(module, attribute, None)
    if not callable(factory):
        if is_hidden_by_installed_module(module_name):
            raise InputError(f"{kind} {path}: an installed module has that name, so rename yours")
        raise InputError(f"{kind} {path}: {module_name} has no class named {attribute!r}")
    return factory


def how_to_install(need: str, extra: str) -> str:
    return f'{need}: run pip install "tilewright[{extra}]", or in a clone ".[{extra}]"'


def require_extra(module: str, need: str, extra: str, error: type[Exception] = InputError) -> None:
    if importlib.util.find_spec(module) is None:
        raise error(how_to_install(need, extra))
