"""Code that may not be there: an optional library, or a user's `package.module:Name`.

A user's module may be in the current folder, which is never on `sys.path`. There it would serve
every library that tries an optional import, as Numba tries `coverage`.
"""

import contextlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from tilewright.core.errors import InputError, TilewrightError, explain


def _top_name(module_name: object) -> str:
    return str(module_name).partition(".")[0]


def _importer() -> str | None:
    """Names the top-level module whose import statement, or call, is being served."""
    frame = inspect.currentframe()
    while frame is not None:
        name = frame.f_globals.get("__name__")
        if name != __name__ and _top_name(name) != "importlib":
            return _top_name(name)
        frame = frame.f_back
    return None


class _OwnModuleFinder:
    """A finder that Python asks last, so that no user's file hides an installed module."""

    def __init__(self) -> None:
        self.named: dict[str, str] = {}
        """The folder that each named module is looked for in."""
        self._found: dict[str | None, str] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # A package finds its own submodules, by its `path`.
        if path is not None or not (folder := self.named.get(name) or self._found.get(_importer())):
            return None
        if (spec := PathFinder.find_spec(name, [folder])) is not None:
            self._found[name] = folder
        return spec


_finder = _OwnModuleFinder()


def _look_in_current_folder_for(module_name: str) -> None:
    """Lets this module be imported from the current folder, and so too whatever it imports."""
    # The folder may have been deleted.
    with contextlib.suppress(OSError):
        _finder.named[_top_name(module_name)] = str(Path.cwd())
    if _finder not in sys.meta_path:
        sys.meta_path.append(_finder)


def _is_hidden_by_installed_module(module_name: str) -> bool:
    """Tells whether the current folder has a file of this name, and another was imported."""
    name = _top_name(module_name)
    own, imported = Path(f"{name}.py"), getattr(sys.modules.get(name), "__file__", None)
    return own.is_file() and (imported is None or Path(imported).resolve() != own.resolve())


def is_class_path(text: str) -> bool:
    module_name, _, attribute = text.partition(":")
    return all(part.isidentifier() for part in (*module_name.split("."), attribute))


def source_file_of(path: str | None) -> Path | None:
    """Finds the file that `package.module:Name` would be loaded from, if there is one."""
    if path is None or not is_class_path(path.strip()):
        return None
    _look_in_current_folder_for(module_name := path.strip().partition(":")[0])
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
    _look_in_current_folder_for(module_name)
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        hint = "; leave out .py" if module_name.endswith(".py") else ""
        raise InputError(f"{kind} {path}: there is no module named {error.name!r}{hint}") from error
    except Exception as error:
        raise failure(f"{kind} {path} failed to import: {explain(error)}") from error
    factory: Callable[..., Any] | None = getattr(module, attribute, None)
    if not callable(factory):
        if _is_hidden_by_installed_module(module_name):
            raise InputError(f"{kind} {path}: an installed module has that name, so rename yours")
        raise InputError(f"{kind} {path}: {module_name} has no class named {attribute!r}")
    return factory


def how_to_install(need: str, extra: str) -> str:
    return f'{need}: run pip install "tilewright[{extra}]", or in a clone ".[{extra}]"'


def require_extra(module: str, need: str, extra: str, error: type[Exception] = InputError) -> None:
    if importlib.util.find_spec(module) is None:
        raise error(how_to_install(need, extra))
