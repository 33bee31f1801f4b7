"""Sets of rules, by name and as stored."""

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar

from tilewright.core.errors import InputError, one_of, quoted

RulesT = TypeVar("RulesT")


def preset_fields(presets: Mapping[str, dict[str, Any]], name: object) -> dict[str, Any]:
    fields = presets.get(name.strip().lower()) if isinstance(name, str) else None
    if fields is None:
        raise InputError(f"rules must be {one_of(presets)}, not {quoted(name)}")
    return fields


def stored_rules(kind: type[RulesT], fields: object) -> RulesT:
    """`kind` is a dataclass, which checks its own fields."""
    names = [field.name for field in dataclasses.fields(kind)]  # type: ignore[arg-type]
    if not isinstance(fields, dict) or set(fields) != set(names):
        raise InputError(f"rules must have exactly the fields {', '.join(names)}")
    return kind(**fields)
