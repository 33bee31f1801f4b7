"""Turns text such as `beam:width=64,eval=score` or `package.module:Name` into a player."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from tilewright.core.errors import InputError, PlayerError, explain, one_of, quoted
from tilewright.core.imports import is_class_path, load_class, source_file_of
from tilewright.core.limit import Limit, limit_in_ms
from tilewright.core.player import Player

_BOUNDS = ("depth", "nodes", "time_ms")
_WORDS = {"true": True, "false": False}


def _value(text: str) -> object:
    for number in (int, float):
        try:
            return number(text)
        except ValueError:
            continue
    return _WORDS.get(text.lower(), text)


def _settings(text: str) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for item in filter(str.strip, text.split(",")):
        name, equals, value = map(str.strip, item.partition("="))
        if not (name and equals and value):
            raise InputError(f"a player's setting must look like name=value, not {quoted(item)}")
        if name in settings:
            raise InputError(f"the setting {quoted(name)} is given twice")
        settings[name] = _value(value)
    return settings


@dataclass(frozen=True)
class PlayerSpec:
    name: str
    path: str
    settings: dict[str, Any]
    limit: Limit | None = None
    """A built-in player's own `depth`, `nodes` and `time_ms` settings, if it has any."""

    @classmethod
    def parse(cls, text: str, built_in: Mapping[str, str]) -> Self:
        """Parses a player's text, and imports nothing. `built_in` gives `module:Name` by name."""
        head, _, rest = map(str.strip, text.partition(":"))
        if head.lower() in built_in:
            settings = _settings(rest)
            bounds = [settings.pop(name, None) for name in _BOUNDS]
            limit = limit_in_ms(*bounds) if bounds != [None] * len(bounds) else None
            return cls(head.lower(), built_in[head.lower()], settings, limit)
        attribute, _, rest = map(str.strip, rest.partition(":"))
        if not is_class_path(f"{head}:{attribute}"):
            raise InputError(
                f"player must be {one_of([*built_in, 'package.module:Name'])}, not {quoted(text)}"
            )
        return cls(f"{head}:{attribute}", f"{head}:{attribute}", _settings(rest))

    @property
    def is_built_in(self) -> bool:
        return self.name != self.path

    @property
    def own_module(self) -> Path | None:
        """The source file of a user's own player."""
        return None if self.is_built_in else source_file_of(self.path)

    @property
    def input_files(self) -> list[Path]:
        """The files that the text names: the player's weights, and a user's own module."""
        named = self.settings.get("weights"), self.own_module
        return [Path(str(each)) for each in named if each is not None]

    def _factory(self) -> tuple[Callable[..., Any], Mapping[str, inspect.Parameter]]:
        factory = load_class("player", self.path, PlayerError)
        try:
            return factory, inspect.signature(factory).parameters
        except ValueError as error:
            raise InputError(f"player {self.name} is not a class with an analyse method") from error

    def is_open_to(self, setting: str) -> bool:
        """Tells whether the player would use such a setting, if it were offered."""
        return setting not in self.settings and setting in self._factory()[1]

    def with_weights(self, path: Path | None) -> Self:
        """Returns the spec with this file of weights, in place of any in the text."""
        if path is None:
            return self
        return replace(self, settings=self.settings | {"weights": str(path)})

    def build(self, offered: Mapping[str, object]) -> Player:
        """Makes the player. It gets an `offered` setting that it takes and does not have yet."""
        factory, parameters = self._factory()
        takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
        for setting in self.settings:
            if setting not in parameters and not takes_any:
                known = [*parameters, *(_BOUNDS if self.is_built_in else ())]
                raise InputError(
                    f"player {self.name} has no setting {quoted(setting)}; "
                    f"it takes {one_of(known or ['none'])}"
                )
        taken = {name: value for name, value in offered.items() if name in parameters}
        try:
            player: Player = factory(**taken | self.settings)
        except InputError as error:
            raise InputError(f"player {self.name}: {error}") from error
        except Exception as error:
            raise PlayerError(f"player {self.name} failed to start: {explain(error)}") from error
        if not callable(getattr(player, "analyse", None)):
            raise InputError(f"player {self.name} has no method analyse(position, rules, limit)")
        if self.limit is not None:
            vars(player)["own_limit"] = self.limit
        return player
