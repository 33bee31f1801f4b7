"""Finds a user's own modules in the current folder, which is never on `sys.path`.

There it would serve every library that tries an optional import, as Numba tries `coverage`.
"""

import contextlib
import inspect
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType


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


def look_in_current_folder_for(module_name: str) -> None:
    """Lets this module be imported from the current folder, and so too whatever it imports."""
    # The folder may have been deleted.
    with contextlib.suppress(OSError):
        _finder.named[_top_name(module_name)] = str(Path.cwd())
    if _finder not in sys.meta_path:
        sys.meta_path.append(_finder)


def is_hidden_by_installed_module(module_name: str) -> bool:
    """Tells whether the current folder has a file of this name, and another was imported."""
    name = _top_name(module_name)
    own, imported = Path(f"{name}.py"), getattr(sys.modules.get(name), "__file__", None)
    return own.is_file() and (imported is None or Path(imported).resolve() != own.resolve())
