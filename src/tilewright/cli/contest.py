"""What `bench` and `versus` share: their seeds, the file of their games, and where they play."""

import os.path
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tilewright.cli import options, output
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.core.errors import InputError, require_int
from tilewright.core.generator import MAX_SEED, require_seed
from tilewright.core.imports import require_extra
from tilewright.core.limit import Limit
from tilewright.core.outputs import sole_writer
from tilewright.core.player_spec import PlayerSpec

if TYPE_CHECKING:
    from tilewright.arena.games import Fixture
    from tilewright.arena.journal import Journal
    from tilewright.core.runner import Runner

FirstSeed = Annotated[
    int, typer.Option("--seed", metavar="N", help="The first game's. The rest count up.")
]
ClusterAddress = Annotated[
    str | None, options.option("--cluster", "ADDRESS", "Play on this Dask scheduler's workers.")
]
JournalPath = Annotated[
    Path | None,
    options.option("--out", "FILE", "Add each finished game here. A rerun plays only the rest."),
]


def seeds_from(seed: int, games: int) -> range:
    seeds = range(require_seed(seed), seed + require_int("games", games, 1, MAX_SEED + 1))
    if seeds[-1] > MAX_SEED:
        raise InputError(f"{games:,} games from seed {seed} would pass the last seed, {MAX_SEED}")
    return seeds


def weights_of(spec: PlayerSpec, offered: Path | None) -> Path | None:
    if offered is not None and spec.is_open_to("weights"):
        return offered
    named = spec.settings.get("weights")
    path = None if named is None else Path(os.path.expanduser(str(named)))  # noqa: PTH111
    # A user's own player may mean something else by the word.
    return path if path and (spec.is_built_in or os.path.isfile(path)) else None  # noqa: PTH113


@contextmanager
def journal_at(
    out: Path | None,
    game: str,
    first_games: list["Fixture"],
    specs: list[PlayerSpec],
    seeds: range,
    former_limit: Limit | None = None,
) -> Iterator["Journal | None"]:
    """Refused while another run has it open: the two would erase or mix their games."""
    from tilewright.arena.blocks import has_forfeit
    from tilewright.arena.journal import MOST_GAMES, Journal

    if out is None:
        yield None
        return
    if (wanted := len(seeds) * len(first_games)) > MOST_GAMES:
        raise InputError(f"--out holds at most {MOST_GAMES:,} games, not {wanted:,}")
    with sole_writer(out):
        # Finding a user's module runs its package's code, which may print.
        with output.results():
            modules = [spec.own_module for spec in specs]
        journal = Journal(out, game, first_games, modules, former_limit)
        for module in journal.changed_modules:
            output.note(
                f"{module} has changed, so its games are played again. "
                f"The earlier ones go to {journal.backup}."
            )
        games = journal.games.items()
        if forfeits := [key for key, each in games if key[1] in seeds and has_forfeit(each)]:
            output.note(f"Matches that ended in a forfeit are played again: {len(forfeits):,}.")
            journal.forget(forfeits)
        keys = ((each.player, seed) for seed in seeds for each in first_games)
        if found := sum(key in journal.games for key in keys):
            output.note(f"{out} has {found:,} of the {wanted:,} games already.")
        if 0 < found < wanted and not journal.is_of_this_release:
            output.note("Another release played those, and its players may have differed.")
        yield journal


def cores_for(games: int, jobs: int | None, cluster: str | None) -> int:
    if cluster is not None and jobs is not None:
        raise InputError("--jobs is for this machine; a cluster's workers have their own cores")
    return min(options.jobs_from(jobs), games)


def runner_on(
    cluster: str | None, cores: int, first_games: list["Fixture"]
) -> AbstractContextManager["Runner"]:
    if cluster is None:
        from tilewright.core.pool import Pool

        return Pool(cores)
    require_extra("distributed", "--cluster needs Dask", "cluster")
    from tilewright.arena.cluster import open_cluster

    files = {side.weights for each in first_games for side in each.sides if side.weights}
    return open_cluster(cluster, files, output.note)


def warming_up(cluster: str | None) -> AbstractContextManager[None]:
    """Until the first game, Ctrl-C has nothing to wait for but the removal of a cluster's files."""
    return abandoned_on_interrupt() if cluster is None else nullcontext()


def note_if_stopped(played: int, games: int) -> None:
    if played < games and (played or isinstance(sys.exception(), KeyboardInterrupt)):
        output.note(f"Stopped after {played:,} of {games:,} games.")
