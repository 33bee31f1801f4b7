"""`tilewright train 2048`."""

import contextlib
import math
import shlex
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tilewright.cli import options, output
from tilewright.cli.training_run import Run
from tilewright.core.errors import InputError, require_int, require_number
from tilewright.core.outputs import Costly, check_outputs
from tilewright.core.processes import ignoring_interrupts
from tilewright.twenty48.learning.method import Method, Training
from tilewright.twenty48.learning.network import Network, stages_from, tuples_from
from tilewright.twenty48.rules import describe, preset_of

if TYPE_CHECKING:
    from tilewright.cli.learning_curve import Reporter
    from tilewright.twenty48.learning.learner import Learner
    from tilewright.twenty48.learning.trainer import Trainer
    from tilewright.twenty48.learning.weights_file import Header

USUAL_OUT = Path("2048-weights.safetensors")
USUAL_NETWORK = "4x6"
USUAL_MINUTES = 5
USUAL_INTERVAL = 60
# Coherence scales a rate down by itself. A plain one must start lower.
_ALPHA_BY_COHERENCE = {True: 1.0, False: 0.1}
_MOST_GAMES = 10**12


class Recipe(NamedTuple):
    """What is not given is the usual, or with --resume what the file says."""

    network: str | None
    stages: str | None
    alpha: float | None
    trace_decay: float | None
    coherence: bool | None
    restarts: bool | None
    corner: bool | None
    optimism: int | None
    rules: str | None
    spawn: str | None
    stop_at: int | None


class Extras(NamedTuple):
    checkpoint: float | None
    plot: Path | None
    pack: Path | None


def flag_of(field: str) -> str:
    return "--lambda" if field == "trace_decay" else "--" + field.replace("_", "-")


def _method(recipe: Recipe, base: Method) -> Method:
    if recipe.coherence is not None and recipe.coherence != base.coherence:
        base = replace(base, alpha=_ALPHA_BY_COHERENCE[recipe.coherence])
    given = {name: getattr(recipe, name) for name in vars(base)}
    return replace(base, **{name: value for name, value in given.items() if value is not None})


def _new_header(run: Run, recipe: Recipe) -> "Header":
    from tilewright.twenty48.learning.weights_file import Header

    tuples = tuples_from(USUAL_NETWORK if recipe.network is None else recipe.network)
    method, optimism = _method(recipe, Method()), recipe.optimism or 0
    return Header(
        Network(tuples, stages_from(recipe.stages or "")),
        options.rules_from(recipe.rules, None, recipe.spawn, recipe.stop_at),
        Training(seed=run.new_seed(), method=method, optimism=optimism),
    )


def _resumed_header(run: Run, recipe: Recipe, out: Path) -> "Header":
    """The method may change, and stages may be added. The rest must be as it was."""
    from tilewright.twenty48.learning.weights_file import Header, read_header

    stored = read_header(out)
    training, rules = stored.training, stored.rules
    run.require_same_seed(out, training.seed)
    if recipe.optimism not in (None, training.optimism):
        raise InputError(f"{out} began with optimism {training.optimism}, not {recipe.optimism}")
    if (recipe.rules, recipe.spawn, recipe.stop_at) != (None, None, None):
        stop_at = (rules.stop_at or 0) if recipe.stop_at is None else recipe.stop_at
        name, spawn = recipe.rules or preset_of(rules), recipe.spawn or rules.spawn
        if (wanted := options.rules_from(name, None, spawn, stop_at)) != rules:
            raise InputError(f"{out} was trained for {describe(rules)}, not {describe(wanted)}")
    network = Network(
        stored.network.tuples if recipe.network is None else tuples_from(recipe.network),
        stored.network.stages if recipe.stages is None else stages_from(recipe.stages),
    )
    return Header(network, rules, replace(training, method=_method(recipe, training.method)))


def _is_packed(path: Path) -> bool:
    from tilewright.twenty48.learning.weights_file import open_weights

    with contextlib.suppress(InputError), open_weights(path) as file:
        return "rows" not in file
    return False


def _check_extras(extras: Extras, out: Path) -> None:
    from tilewright.render.plot import check_plot_path

    if extras.checkpoint is not None:
        require_number("checkpoint", extras.checkpoint, 0.1, 10**6)
    if extras.plot is not None:
        check_plot_path(extras.plot)
    if extras.pack is not None and extras.pack.is_file() and not _is_packed(extras.pack):
        raise InputError(f"{extras.pack} exists, and --pack replaces only a packed network")
    check_outputs(extras.plot)
    check_outputs(out, extras.plot, extras.pack, may_replace=Costly.NETWORK)


def _keep(learner: "Learner", out: Path, plot: Path | None) -> None:
    learner.save(out)
    _draw(learner, plot)


def _draw(learner: "Learner", plot: Path | None) -> None:
    if plot is not None:
        from tilewright.render.plot import plot_learning

        header = learner.header
        plot_learning(plot, f"{header.network}, {header.training.method}", learner.mean_scores)


def _train(
    trainer: "Trainer", reporter: "Reporter", seconds: float, out: Path, extras: Extras
) -> None:
    start = saved = now = time.perf_counter()
    interval = extras.checkpoint or USUAL_INTERVAL
    try:
        while not trainer.is_finished and now < start + seconds:
            if now >= saved + interval:
                _keep(trainer.snapshot(), out, extras.plot)
                saved = now = time.perf_counter()
            trainer.run(min(reporter.interval, start + seconds - now, saved + interval - now))
            now = time.perf_counter()
            reporter.update(now - start)
    finally:
        took = time.perf_counter() - start
        with ignoring_interrupts():
            _keep(trainer.snapshot(), out, extras.plot)
        reporter.finish(took)
        path = shlex.quote(str(out))
        output.note(f"Saved. Try: tilewright bench --weights {path} --depth 1 --games 1000")


def train_2048(run: Run, recipe: Recipe, extras: Extras) -> None:
    out = run.out or USUAL_OUT
    games = None if run.games is None else require_int("games", run.games, 1, _MOST_GAMES)
    seconds = run.seconds
    if seconds is None:
        seconds = 60 * USUAL_MINUTES if games is None else math.inf
    run.check_out(out)
    _check_extras(extras, out)
    header = _resumed_header(run, recipe, out) if run.resume else _new_header(run, recipe)

    from tilewright.cli.learning_curve import reporting
    from tilewright.twenty48.learning.learner import load_learner, new_learner
    from tilewright.twenty48.learning.packing import write_packed
    from tilewright.twenty48.learning.trainer import Trainer

    learner = load_learner(out, header) if run.resume else new_learner(header)
    trainer = Trainer(learner, run.jobs, games)
    if seconds or not run.resume:
        with output.results() as stream, reporting(stream, trainer, run.as_json) as reporter:
            _train(trainer, reporter, seconds, out, extras)
    else:
        _draw(learner, extras.plot)
    if extras.pack is not None:
        write_packed(extras.pack, trainer.snapshot())
        output.note(f"Packed into {extras.pack}: {extras.pack.stat().st_size:,} bytes.")
