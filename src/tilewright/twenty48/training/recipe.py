"""What a user asks of a network's training, and the header that comes of it."""

from dataclasses import dataclass, replace
from pathlib import Path

from tilewright.core.errors import InputError
from tilewright.core.generator import seed_or_random
from tilewright.core.training import require_same_seed
from tilewright.twenty48.network.method import Method, Training
from tilewright.twenty48.network.shape import USUAL_NETWORK, Network, stages_from, tuples_from
from tilewright.twenty48.network.weights_file import Header, read_header
from tilewright.twenty48.rules import Rules, describe, preset_of

# Coherence scales a rate down by itself. A plain one must start lower.
_ALPHA_BY_COHERENCE = {True: 1.0, False: 0.1}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """A user's wishes. None is the usual, or for a resumed network what its file says."""

    seed: int | None = None
    network: str | None = None
    stages: str | None = None
    alpha: float | None = None
    trace_decay: float | None = None
    coherence: bool | None = None
    restarts: bool | None = None
    corner: bool | None = None
    survival: int | None = None
    tables: bool | None = None
    block: bool | None = None
    late_starts: int | None = None
    optimism: int | None = None
    rules: str | None = None
    """The name of a preset."""
    spawn: str | None = None
    stop_at: int | None = None
    """The tile to stop at, or 0 for none."""

    def _method(self, base: Method) -> Method:
        if self.coherence is not None and self.coherence != base.coherence:
            base = replace(base, alpha=_ALPHA_BY_COHERENCE[self.coherence])
        given = {name: getattr(self, name) for name in vars(base)}
        return replace(base, **{name: value for name, value in given.items() if value is not None})

    def _rules(self, base: Rules) -> Rules:
        stop_at = base.stop_at if self.stop_at is None else self.stop_at or None
        spawn = base.spawn if self.spawn is None else self.spawn
        return Rules.named(self.rules or preset_of(base), spawn=spawn, stop_at=stop_at)

    def new_header(self) -> Header:
        tuples = tuples_from(USUAL_NETWORK if self.network is None else self.network)
        method, optimism = self._method(Method()), self.optimism or 0
        return Header(
            Network(tuples, stages_from(self.stages or "")),
            self._rules(Rules.named("classic" if self.rules is None else self.rules)),
            Training(seed=seed_or_random(self.seed), method=method, optimism=optimism),
        )

    def resumed_header(self, path: Path) -> Header:
        """Gives the header to go on under. Only the method may change, and stages be added."""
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
