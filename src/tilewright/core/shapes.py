"""Checks the shape of data read from JSON or TOML, with errors that a user can act on."""

import re
from typing import Any, TypeVar

from tilewright.core.errors import InputError, one_of, quoted

T = TypeVar("T")

_TYPES_IN_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "a text in quotes",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def shaped(value: object, shape: type[T], name: str = "") -> T:
    """Converts the value to a type that msgspec knows, such as a dataclass or `list[int]`.

    An error names the field, starting from `name`. msgspec does not report the keys of a `dict`,
    so convert its values one by one where the user must be told which is wrong.
    """
    # Imported here, so that commands which read no file start sooner.
    import msgspec

    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        complaint, _, path = str(error).partition(" - at `$")
    path = path.removesuffix("`")
    field = (name + path).lstrip(".") or "it"
    if absent := re.fullmatch(r"Object missing required field `(.*)`", complaint):
        within = f" from {field}" if name or path else ""
        raise InputError(f"the field {quoted(absent[1])} is missing{within}")
    if unknown := re.fullmatch(r"(?s)Object contains unknown field `(.*)`", complaint):
        known = () if path else getattr(shape, "__struct_encode_fields__", ())
        advice = f"; it may have {one_of(known)}" if known else ""
        raise InputError(f"{field} has no field {quoted(unknown[1])}{advice}")
    if expected := re.fullmatch(r"Expected `([\w |]+)`(.*?)(?:, got .*)?", complaint):
        types = one_of(_TYPES_IN_WORDS.get(each, each) for each in expected[1].split(" | "))
        given = "" if "[...]" in path else f", not {quoted(_value_at(value, path))}"
        raise InputError(f"{field} must be {types}{expected[2]}{given}")
    raise InputError(f"{field} is not valid: {complaint[:200]}")


def _value_at(value: Any, path: str) -> object:
    """Follows a path such as `.moves[3].piece`."""
    for key, index in re.findall(r"\.([^.[]+)|\[(\d+)\]", path):
        value = value[key or int(index)]
    return value
