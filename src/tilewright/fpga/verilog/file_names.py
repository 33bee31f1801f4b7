"""The names of files as a design gives them, which may be paths from any system."""

import re


def parts_of(name: str) -> list[str]:
    """Splits a path from any system into its parts, without those that `..` takes back."""
    parts: list[str] = []
    for part in re.split(r"[\\/]+", name.strip()):
        if part == ".." and parts and parts[-1] != "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return parts


def is_absolute(name: str) -> bool:
    return bool(re.match(r"\s*(?:[A-Za-z]:)?[\\/]", name))
