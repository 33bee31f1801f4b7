"""`tilewright play`."""

from typing import Annotated

import typer

from tilewright.cli import options, output
from tilewright.core.errors import NoDisplayError
from tilewright.core.generator import require_seed
from tilewright.core.limit import limit_in_ms


def play(
    game: options.GameName = "2048",
    rules: options.RulesName = None,
    size: options.SizeText = None,
    spawn: options.SpawnName = None,
    stop_at: options.StopAt = None,
    seed: options.Seed = None,
    new: Annotated[bool, typer.Option("--new", help="Do not resume the saved game.")] = False,
    player: Annotated[
        str | None,
        typer.Option("--player", metavar="NAME", help=f"Start with an AI: {options.PLAYER_HELP}"),
    ] = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    jobs: options.Jobs = None,
) -> None:
    """Play in a window.

    The saved game resumes, unless the options ask for other rules or another seed.
    """
    from tilewright.ui.twenty48.session import Launch
    from tilewright.ui.twenty48.window import play_in_window

    options.check_game(game)
    asked = (rules, size, spawn, stop_at)
    launch = Launch(
        rules=None if asked == (None,) * len(asked) else options.rules_from(*asked),
        seed=None if seed is None else require_seed(seed),
        new=new,
        player=player,
        limit=limit_in_ms(depth, nodes, time_ms),
        jobs=options.jobs_from(jobs),
    )
    try:
        play_in_window(launch, warn=output.note)
    except NoDisplayError as error:
        raise NoDisplayError(f"{error}; tilewright solve plays in the terminal") from error
