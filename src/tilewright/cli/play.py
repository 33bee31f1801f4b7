"""`tilewright play`."""

import contextlib
import importlib
from typing import Annotated, Any

import typer

from tilewright.cli import options, output
from tilewright.core.errors import NoDisplayError
from tilewright.core.generator import require_seed
from tilewright.core.limit import limit_in_ms
from tilewright.ui.launch import Launch


def _open(game: str, launch: Launch[Any]) -> None:
    from tilewright.ui.shell import ClosedEarlyError

    package = "blocks" if game == "blocks" else "twenty48"
    window = importlib.import_module(f"tilewright.ui.{package}.window")
    opened = window.game_window(launch, output.note)
    try:
        with contextlib.suppress(ClosedEarlyError), opened as (_, frames):
            for _frame in frames:
                pass
    except NoDisplayError as error:
        raise NoDisplayError(f"{error}; tilewright solve {game} plays in the terminal") from error


def play(
    game_name: options.GameName = "2048",
    rules: options.RulesName = None,
    size: options.SizeText = None,
    spawn: options.SpawnName = None,
    stop_at: options.StopAt = None,
    level: options.Level = None,
    seed: options.Seed = None,
    new: Annotated[bool, typer.Option("--new", help="Do not resume the saved game.")] = False,
    player: Annotated[
        str | None,
        typer.Option("--player", metavar="NAME", help=f"Start with an AI. {options.PLAYER_HELP}"),
    ] = None,
    weights: options.WeightsPath = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    jobs: options.Jobs = None,
) -> None:
    """Play in a window.

    The saved game resumes, unless the options ask for other rules or another seed.
    """
    game = options.game_from(game_name)
    asked = options.RuleOptions(rules, size, spawn, stop_at, level)
    options.check_weights(weights, ["auto"], asked.for_game(game))
    launch = Launch(
        rules=asked.for_game(game) if any(each is not None for each in asked) else None,
        seed=None if seed is None else require_seed(seed),
        new=new,
        player=player,
        weights=weights,
        limit=limit_in_ms(depth, nodes, time_ms),
        jobs=options.jobs_from(jobs),
    )
    _open(game, launch)
