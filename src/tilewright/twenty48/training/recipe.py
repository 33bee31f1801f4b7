"""What a user asks of a network's training, and the header that comes of it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from tilewright.core.errors import InputError
from tilewright.core.generator import seed_or_random
from tilewright.core.training import require_same_seed
from tilewright.twenty48.network.chance_file import (
    CHANCE_FORMAT,
    ChanceHeader,
    ChanceMethod,
    ChanceTraining,
    read_chance_header,
    usual_features,
)
from tilewright.twenty48.network.features import ChanceNetwork
from tilewright.twenty48.network.method import Method, Training
from tilewright.twenty48.network.shape import USUAL_NETWORK, Network, stages_from, tuples_from
from tilewright.twenty48.network.weights_file import Header, read_header
from tilewright.twenty48.rules import Rules, describe, preset_of, variants_of

MethodT = TypeVar("MethodT", Method, ChanceMethod)

# Coherence scales a rate down by itself. A plain one must start lower.
_ALPHA_BY_COHERENCE = {True: 1.0, False: 0.1}
_NOT_FOR_CHANCES = {
    name: f"--{name.replace('_', '-')}"
    for name in (
        *("network", "stages", "coherence", "restarts", "corner", "survival", "block"),
        *("late_starts", "optimism", "stop_at"),
    )
}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """A user's wishes. None is the usual, or for a resumed network what its file says."""

    seed: int | None = None
    chance: bool | None = None
    """Whether the network learns the chance of getting through, and not points."""
    size: tuple[int, int] | None = None
    network: str | None = None
    stages: str | None = None
    alpha: float | None = None
    trace_decay: float | None = None
    coherence: bool | None = None
    restarts: bool | None = None
    corner: bool | None = None
    survival: int | None = None
    tables: bool | None = None
    search: bool | None = None
    block: bool | None = None
    late_starts: int | None = None
    optimism: int | None = None
    rules: str | None = None
    """The name of a preset."""
    spawn: str | None = None
    stop_at: int | None = None
    """The tile to stop at, or 0 for none."""

    def _changed(self, base: MethodT) -> MethodT:
        given = {name: getattr(self, name) for name in vars(base)}
        return replace(base, **{name: value for name, value in given.items() if value is not None})

    def _method(self, base: Method) -> Method:
        if self.coherence is not None and self.coherence != base.coherence:
            base = replace(base, alpha=_ALPHA_BY_COHERENCE[self.coherence])
        return self._changed(base)

    def _rules(self, base: Rules) -> Rules:
        stop_at = base.stop_at if self.stop_at is None else self.stop_at or None
        spawn = base.spawn if self.spawn is None else self.spawn
        return Rules.named(self.rules or preset_of(base), spawn=spawn, stop_at=stop_at)

    def learns_chance(self, resumed: Path | None) -> bool:
        if resumed is None or not resumed.exists():
            return bool(self.chance)
        if not (is_chance := CHANCE_FORMAT.is_format_of(resumed)) and self.chance:
            raise InputError(f"{resumed} is no chance network, and cannot change its aim")
        return is_chance

    def chance_header(self, resumed: Path | None) -> ChanceHeader:
        """Gives the header to begin or go on under. Only the method may change."""
        if given := [
            flag for name, flag in _NOT_FOR_CHANCES.items() if vars(self)[name] is not None
        ]:
            raise InputError(f"{given[0]} is not for a chance network")
        width, height = sorted(self.size or (4, 4), reverse=True)
        rules = replace(self._rules(Rules()), width=width, height=height)
        if resumed is None:
            network = ChanceNetwork(usual_features(rules), width, height)
            method = ChanceMethod(tables=height == width)
            stored = ChanceHeader(
                network, rules, ChanceTraining(seed=seed_or_random(self.seed), method=method)
            )
        else:
            stored = read_chance_header(resumed)
            require_same_seed(resumed, stored.training.seed, self.seed)
            if variants_of(rules) or (self.size and rules != stored.rules):
                trained_for = describe(stored.rules)
                raise InputError(f"{resumed} was trained for {trained_for}, not {describe(rules)}")
        if self.tables and stored.rules.height != stored.rules.width:
            raise InputError(f"the shipped tables are not for {describe(stored.rules)}")
        method = self._changed(stored.training.method)
        return replace(stored, training=replace(stored.training, method=method))

    def _require_fit_for_points(self) -> None:
        if self.search is not None:
            raise InputError("--search is only for a network that is trained with --chance")
        if self.size not in (None, (4, 4)):
            size = "x".join(map(str, self.size or ()))
            raise InputError(f"a network plays 4x4, not {size}; one with --chance also plays 4x3")

    def new_header(self) -> Header:
        self._require_fit_for_points()
        tuples = tuples_from(USUAL_NETWORK if self.network is None else self.network)
        method, optimism = self._method(Method()), self.optimism or 0
        return Header(
            Network(tuples, stages_from(self.stages or "")),
            self._rules(Rules.named("classic" if self.rules is None else self.rules)),
            Training(seed=seed_or_random(self.seed), method=method, optimism=optimism),
        )

    def resumed_header(self, path: Path) -> Header:
        """Gives the header to go on under. Only the method may change, and stages be added."""
        self._require_fit_for_points()
        stored = read_header(path)
        training, rules = stored.training, stored.rules
        require_same_seed(path, training.seed, self.seed)
        if self.optimism not in (None, training.optimism):
            raise InputError(f"{path} began with optimism {training.optimism}, not {self.optimism}")
        if self.survival is not None and bool(self.survival) != bool(training.method.survival):
            aim = "survival" if training.method.survival else "points"
            raise InputError(f"{path} has learned {aim}, and cannot change its aim")
        names_rules = (self.rules, self.spawn, self.stop_at) != (None, None, None)
        if names_rules and (wanted := self._rules(rules)) != rules:
            raise InputError(f"{path} was trained for {describe(rules)}, not {describe(wanted)}")
        network = Network(
            stored.network.tuples if self.network is None else tuples_from(self.network),
            stored.network.stages if self.stages is None else stages_from(self.stages),
        )
        return Header(network, rules, replace(training, method=self._method(training.method)))
