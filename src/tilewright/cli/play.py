"""`tilewright play`."""

import contextlib
from dataclasses import replace
from typing import Annotated, Any

import typer

from tilewright.app.games import game_named
from tilewright.app.games.descriptor import AnyDescriptor
from tilewright.app.games.options import PositionOptions, RuleOptions, goal_from
from tilewright.app.play.launch import Launch
from tilewright.cli import options, output
from tilewright.cli.games import part_of
from tilewright.core.errors import NoDisplayError, one_of
from tilewright.core.generator import require_seed
from tilewright.core.limit import limit_in_ms
from tilewright.core.machine import require_jobs
from tilewright.twenty48.coach.practice import ENDGAMES


def open_game(game: AnyDescriptor, launch: Launch[Any, Any]) -> None:
    from tilewright.ui.shell import ClosedEarlyError

    window = part_of(game, "window")
    try:
        with contextlib.suppress(ClosedEarlyError), window(launch, output.note) as (_, frames):
            for _frame in frames:
                pass
    except NoDisplayError as error:
        advice = f"tilewright solve {game.name} plays in the terminal"
        raise NoDisplayError(f"{error}; {advice}") from error


def play(
    game_name: options.GameName = "2048",
    rules: options.RulesName = None,
    size: options.SizeText = None,
    spawn: options.SpawnName = None,
    stop_at: options.StopAt = None,
    level: options.Level = None,
    mode: options.ModeName = None,
    lines: options.Lines = None,
    opponent: options.OpponentText = None,
    opponent_pps: options.OpponentPace = None,
    pps: options.Pace = None,
    seed: options.Seed = None,
    new: Annotated[bool, typer.Option("--new", help="Do not resume the saved game.")] = False,
    start: Annotated[
        str | None,
        options.option("--from", "POSITION", "Practise from here. It takes any form of hint's."),
    ] = None,
    queue: options.Queue = None,
    hold: options.Hold = None,
    page: options.Page = None,
    endgame: Annotated[
        str | None,
        options.option("--endgame", "NAME", f"For 2048: practise {one_of(list(ENDGAMES))}."),
    ] = None,
    goal: options.Goal = None,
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
    game = game_named(game_name)
    asked = RuleOptions(rules, size, spawn, stop_at, level, mode, lines, opponent, opponent_pps)
    game_rules = game.rules(asked)
    game.check_weights(weights, ["auto"], game_rules)
    launch = Launch[Any, Any](
        rules=None if asked == RuleOptions() else game_rules,
        seed=None if seed is None else require_seed(seed),
        new=new,
        player=player,
        weights=weights,
        limit=limit_in_ms(depth, nodes, time_ms),
        jobs=require_jobs(jobs),
        goal=goal_from(goal),
        pace=game.pace(pps, game_rules),
    )
    if any(each is not None for each in (start, endgame, queue, hold, page)):
        position = PositionOptions(queue, hold, page, endgame=endgame, nibbles=nibbles)
        opening = game.game_at(start, position, asked, launch.seed, output.note_once)
        launch = replace(launch, game=opening)
    open_game(game, launch)
