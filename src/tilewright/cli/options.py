"""The options that mean the same in every command."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from tilewright.core.cores import MAX_JOBS, available_cores
from tilewright.core.errors import InputError, quoted, require_int
from tilewright.twenty48.autoplay import default_max_moves
from tilewright.twenty48.notation import Size
from tilewright.twenty48.players import BUILT_IN
from tilewright.twenty48.record import MAX_MOVES
from tilewright.twenty48.rules import MAX_SIDE, MIN_SIDE, PRESETS, Rules, Spawn

PLAYER_HELP = (
    f"{', '.join(BUILT_IN)} or your own package.module:Name, with any settings after a colon, "
    "as in beam:width=64,eval=score."
)


def option(flag: str, metavar: str, help_text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help_text)


GameName = Annotated[str, typer.Argument(metavar="[GAME]", help="The game.")]
RulesName = Annotated[
    str | None, option("--rules", "NAME", f"{' or '.join(PRESETS)}.  [default: classic]")
]
SizeText = Annotated[str | None, option("--size", "WxH", "From 2x2 to 8x8.  [default: 4x4]")]
SpawnName = Annotated[
    str | None,
    option("--spawn", "PLACE", f"Where new tiles go: {', '.join(Spawn)}.  [default: random]"),
]
StopAt = Annotated[
    int | None, option("--stop-at", "TILE", "End the game, won, at this tile; 0 for never.")
]
Seed = Annotated[int | None, option("--seed", "N", "0 to 4294967295.  [default: random]")]
PlayerText = Annotated[str, option("--player", "NAME", PLAYER_HELP)]
Depth = Annotated[
    int | None, option("--depth", "N", "Moves to look ahead, the one being chosen included.")
]
Nodes = Annotated[int | None, option("--nodes", "N", "Moves to try in each search.")]
TimeMs = Annotated[
    float | None, option("--time-ms", "MS", "Time for each search. Results then vary.")
]
Jobs = Annotated[int | None, option("--jobs", "N", "Cores to use.  [default: all]")]
MaxMoves = Annotated[
    int | None,
    option("--max-moves", "N", "Cap on a game.  [default: 100000, or 20000 above 16 cells]"),
]
RecordPath = Annotated[Path | None, option("--out", "FILE", "Write the game's record here.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON, one object a line.")]


def check_game(name: str) -> None:
    if name != "2048":
        raise InputError(f"game must be 2048, not {quoted(name)}")


def size_from(text: str) -> Size:
    match = re.fullmatch(r"\s*([0-9])(?:\s*[xX*\N{MULTIPLICATION SIGN}]\s*([0-9]))?\s*", text)
    size = Size(int(match[1]), int(match[2] or match[1])) if match else None
    if size is None or not all(MIN_SIDE <= side <= MAX_SIDE for side in size):
        raise InputError(
            f"size must be WxH, from {MIN_SIDE}x{MIN_SIDE} to {MAX_SIDE}x{MAX_SIDE}, "
            f"not {quoted(text)}"
        )
    return size


def rules_from(name: str | None, size: str | None, spawn: str | None, stop_at: int | None) -> Rules:
    changes: dict[str, Any] = {} if size is None else size_from(size)._asdict()
    if spawn is not None:
        changes["spawn"] = spawn
    if stop_at is not None:
        changes["stop_at"] = stop_at or None
    return Rules.named("classic" if name is None else name, **changes)


def jobs_from(jobs: int | None) -> int:
    return available_cores() if jobs is None else require_int("jobs", jobs, 1, MAX_JOBS)


def max_moves_from(max_moves: int | None, rules: Rules) -> int:
    if max_moves is None:
        return default_max_moves(rules)
    return require_int("max-moves", max_moves, 1, MAX_MOVES)
