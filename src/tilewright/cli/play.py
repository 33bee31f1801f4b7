"""`tilewright play`."""

import contextlib
import importlib
from dataclasses import replace
from typing import Annotated, Any

import typer

from tilewright.cli import inputs, options, output
from tilewright.core.errors import InputError, NoDisplayError
from tilewright.core.generator import require_seed
from tilewright.core.limit import limit_in_ms
from tilewright.twenty48 import Game, Rules
from tilewright.ui.launch import Launch


def open_game(game: str, launch: Launch[Any]) -> None:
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


def _from_board(
    launch: Launch[Any], game: str, word: str, size: str | None, nibbles: str | None
) -> Launch[Any]:
    if game != "2048":
        raise InputError("--from is for 2048, not blocks")
    board = inputs.one_board([word], options.size_from(size) if size else None, nibbles)
    rules = replace(launch.rules or Rules(), width=board.width, height=board.height)
    opening = Game(rules, launch.seed, start=board)
    if opening.over:
        raise InputError("the game is over on that board")
    return replace(launch, opening=lambda: opening)


def play(
    game_name: options.GameName = "2048",
    rules: options.RulesName = None,
    size: options.SizeText = None,
    spawn: options.SpawnName = None,
    stop_at: options.StopAt = None,
    level: options.Level = None,
    seed: options.Seed = None,
    new: Annotated[bool, typer.Option("--new", help="Do not resume the saved game.")] = False,
    start: Annotated[
        str | None,
        options.option("--from", "BOARD", "For 2048: start at this position, in any form of hint."),
    ] = None,
    nibbles: options.Nibbles = None,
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
    if start is not None:
        launch = _from_board(launch, game, start, size, nibbles)
    open_game(game, launch)
