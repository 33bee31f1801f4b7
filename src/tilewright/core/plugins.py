"""Finds a user's own class from text such as `package.module:Name`."""

import importlib
from collections.abc import Callable
from typing import Any

from tilewright.core.errors import InputError, TilewrightError, explain


def is_class_path(text: str) -> bool:
    module_name, _, attribute = text.partition(":")
    return all(part.isidentifier() for part in (*module_name.split("."), attribute))


def load_class(
    kind: str, path: str, failure: type[TilewrightError] = InputError
) -> Callable[..., Any]:
    """Messages call it a `kind`. `failure` is raised if the module's own code fails."""
    module_name, attribute = path.split(":")
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        hint = "; leave out .py" if module_name.endswith(".py") else ""
        raise InputError(f"{kind} {path}: there is no module named {error.name!r}{hint}") from error
    except Exception as error:
        raise failure(f"{kind} {path} failed to import: {explain(error)}") from error
    factory: Callable[..., Any] | None = getattr(module, attribute, None)
    if not callable(factory):
        raise InputError(f"{kind} {path}: {module_name} has no class named {attribute!r}")
    return factory
