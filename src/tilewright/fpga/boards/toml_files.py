"""What a board's description and a saved wiring have in common."""

import tomllib
from typing import Any

from tilewright.core.errors import InputError


def parse_toml(text: str, format_name: str, noun: str) -> dict[str, Any]:
    """Parses a document that must be of that format. `noun` names its kind in an error."""
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid TOML: {error}") from None
    if document.get("format") != format_name:
        raise InputError(f'{noun} must start with format = "{format_name}"')
    return document
