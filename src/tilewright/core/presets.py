"""Sets of rules, by name and as stored.

Rules can grow. The fields in a class's `ALWAYS_STORED` are in every file, and they begin the key of
each best score, so that list never changes. Any other field needs a default that means what files
without it meant, and is stored only where it differs from that.
"""

import dataclasses
from collections.abc import Mapping
from typing import Any, ClassVar, Protocol, TypeVar

from tilewright.core.errors import FileAccessError, InputError, one_of, quoted


class StorableRules(Protocol):
    """A dataclass that checks its own fields."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    ALWAYS_STORED: ClassVar[tuple[str, ...]]


RulesT = TypeVar("RulesT", bound=StorableRules)


def preset_fields(presets: Mapping[str, dict[str, Any]], name: object) -> dict[str, Any]:
    fields = presets.get(name.strip().lower()) if isinstance(name, str) else None
    if fields is None:
        raise InputError(f"rules must be {one_of(presets)}, not {quoted(name)}")
    return fields


def fields_to_store(rules: StorableRules) -> dict[str, Any]:
    """Gives the fields that a file holds. A new field is left out by rules that do not use it."""
    values = dataclasses.asdict(rules)
    added = sorted(
        field.name
        for field in dataclasses.fields(rules)
        if field.name not in rules.ALWAYS_STORED and getattr(rules, field.name) != field.default
    )
    return {name: values[name] for name in (*rules.ALWAYS_STORED, *added)}


def stored_rules(kind: type[RulesT], fields: object) -> RulesT:
    if not isinstance(fields, dict) or not set(fields) >= set(kind.ALWAYS_STORED):
        raise InputError(f"rules must have the fields {', '.join(kind.ALWAYS_STORED)}")
    known = {field.name for field in dataclasses.fields(kind)}
    if unknown := [name for name in fields if name not in known]:
        raise FileAccessError(f"the rule {quoted(unknown[0])} needs a newer Tilewright")
    return kind(**fields)
