"""The options that mean the same in every command."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from tilewright.blocks import field
from tilewright.blocks import players as blocks_players
from tilewright.blocks import rules as blocks
from tilewright.blocks.modes import Mode
from tilewright.blocks.versus import STRENGTHS
from tilewright.core.errors import InputError, one_of, quoted, require_int
from tilewright.core.machine import require_jobs
from tilewright.twenty48.endgame import require_goal
from tilewright.twenty48.notation import Size
from tilewright.twenty48.players import BUILT_IN
from tilewright.twenty48.rules import MAX_SIDE, MIN_SIDE, Rules, Spawn

BLOCKS_PLAYERS = (
    f"{', '.join(blocks_players.BUILT_IN)}, a file from train, tbp:COMMAND for anyone's bot, or "
    "your own package.module:Name."
)
PLAYER_HELP = (
    f"For 2048: {', '.join(BUILT_IN)} or your own. For blocks: {BLOCKS_PLAYERS} "
    "Settings follow a colon, as in beam:width=64."
)
_LARGEST_BOARD = Size(MAX_SIDE, MAX_SIDE)


def option(flag: str, metavar: str, help_text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help_text)


GameName = Annotated[str, typer.Argument(metavar="[GAME]", help="2048 or blocks.")]
RulesName = Annotated[
    str | None,
    option(
        "--rules", "NAME", "For 2048: classic or lab. For blocks: modern, versus, lab or research."
    ),
]
SizeText = Annotated[
    str | None, option("--size", "WxH", "For 2048: 2x2 to 8x8. For blocks: 4x4 to 16x24.")
]
Level = Annotated[int | None, option("--level", "N", "For blocks: the first level, up to 20.")]
ModeName = Annotated[str | None, option("--mode", "NAME", f"For blocks: {one_of(Mode)}.")]
Lines = Annotated[
    int | None, option("--lines", "N", "The lines of a sprint, or rows to dig.  [default: 40, 10]")
]
OpponentText = Annotated[
    str | None,
    option("--opponent", "NAME", f"For versus: {', '.join(STRENGTHS)}, or any player."),
]
OpponentPace = Annotated[float | None, option("--opponent-pps", "N", "Its pieces a second.")]
Pace = Annotated[float | None, option("--pps", "N", "For blocks: the AI's pieces a second.")]
Queue = Annotated[
    str | None, option("--queue", "PIECES", "For blocks: the piece in play and the next, as TIO.")
]
Hold = Annotated[str | None, option("--hold", "PIECE", "For blocks: the held piece.")]
Combo = Annotated[
    int | None, option("--combo", "N", "For blocks: the pieces in a row that have just cleared.")
]
BackToBack = Annotated[
    bool | None,
    typer.Option(
        "--back-to-back/--no-back-to-back",
        help="For blocks: whether the last clear was a quad or a T-spin.",
    ),
]
Garbage = Annotated[int | None, option("--garbage", "N", "For blocks: the rows that wait to rise.")]
Page = Annotated[int | None, option("--page", "N", "Of a fumen.  [default: 1]")]
SpawnName = Annotated[
    str | None,
    option("--spawn", "PLACE", f"Where new tiles go: {', '.join(Spawn)}.  [default: random]"),
]
StopAt = Annotated[
    int | None, option("--stop-at", "TILE", "End the game, won, at this tile; 0 for never.")
]
Goal = Annotated[
    int | None, option("--goal", "TILE", "Play for its chance.  [default: the next great tile]")
]
Seed = Annotated[int | None, option("--seed", "N", "0 to 4294967295.  [default: random]")]
PlayerText = Annotated[str, option("--player", "NAME", PLAYER_HELP)]
WeightsPath = Annotated[
    Path | None, option("--weights", "FILE", "For 2048: a network from train, in place of ours.")
]
Nibbles = Annotated[
    str | None,
    option(
        "--nibbles", "END", "Which end of a bitboard is the top left: low or high.  [default: low]"
    ),
]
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
    typer.Option(
        "--max-moves",
        "--max-pieces",
        metavar="N",
        help="Cap on a game.  [default: for 2048 100000, or 20000 above 16 cells; "
        "for blocks 1000 in a marathon, or 1000000 under research]",
    ),
]
RecordPath = Annotated[Path | None, option("--out", "FILE", "Write the game's record here.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON, one object a line.")]


def size_from(text: str, smallest: int = MIN_SIDE, largest: Size = _LARGEST_BOARD) -> Size:
    side = "([0-9]{1,2})"
    match = re.fullmatch(rf"\s*{side}(?:\s*[xX*\N{{MULTIPLICATION SIGN}}]\s*{side})?\s*", text)
    size = Size(int(match[1]), int(match[2] or match[1])) if match else None
    if size is None or not all(
        smallest <= n <= most for n, most in zip(size, largest, strict=True)
    ):
        raise InputError(
            f"size must be WxH, from {smallest}x{smallest} to {largest.width}x{largest.height}, "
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


def blocks_rules_from(name: str, size: str | None, level: int | None) -> blocks.Rules:
    changes: dict[str, Any] = {}
    if size is not None:
        changes = size_from(size, field.MIN_SIDE, Size(field.MAX_WIDTH, field.MAX_HEIGHT))._asdict()
    if level is not None:
        changes["start_level"] = require_int("level", level, 1, blocks.MAX_START_LEVEL)
    return blocks.Rules.named(name, **changes)


def goal_from(goal: int | None) -> int | None:
    return None if goal is None else require_goal(goal)


def jobs_from(jobs: int | None) -> int:
    return require_jobs(jobs)
