"""`tilewright play`."""

import contextlib
from typing import Any

from tilewright.app.games import game_named
from tilewright.app.games.descriptor import AnyDescriptor
from tilewright.app.options import PLAYERS, RULES, SEARCH, Options, level_option, option
from tilewright.app.play.launch import Launch
from tilewright.cli import output
from tilewright.cli.games import part_of
from tilewright.cli.parsing import takes
from tilewright.core.errors import NoDisplayError


def launch_from(game: AnyDescriptor, /, **others: Any) -> Launch[Any, Any]:
    options = game.options
    return Launch(
        weights=options.weights,
        limit=options.limit,
        jobs=options.cores,
        goal=options.goal,
        level=game.coach_level,
        tables=tuple(options.table or ()),
        **others,
    )


def open_game(game: AnyDescriptor, launch: Launch[Any, Any]) -> None:
    from tilewright.ui.shell import ClosedEarlyError

    window = part_of(game, "window")
    try:
        with contextlib.suppress(ClosedEarlyError), window(launch, output.note) as (_, frames):
            for _frame in frames:
                pass
    except NoDisplayError as error:
        advice = f"tilewright solve {game.files.name} plays in the terminal"
        raise NoDisplayError(f"{error}; {advice}") from error


@takes(
    f"game seed {RULES} pps start queue hold page endgame nibbles goal table weights {SEARCH}",
    level=level_option("In Blocks, start at this level, up to 20."),
)
def play(
    options: Options,
    new: bool = option("--new", "Start a new game, and do not resume the saved one.", False),
    player: str | None = option("--player NAME", f"Start with this AI playing. {PLAYERS}"),
) -> None:
    """Play in a window.

    The saved game resumes, unless the options ask for other rules or another seed.
    """
    game = game_named(options.game)(options)
    is_practice = options.given("start endgame queue hold page")
    launch = launch_from(
        game,
        rules=game.rules if options.given(game.rule_options) else None,
        seed=options.seed,
        new=new,
        player=player,
        pace=options.pps,
        game=game.practice_game(output.note_once) if is_practice else None,
    )
    open_game(game, launch)
