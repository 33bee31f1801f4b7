"""The options that mean the same in every command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tilewright.blocks import players as blocks_players
from tilewright.blocks.modes import Mode
from tilewright.blocks.versus import STRENGTHS
from tilewright.core.errors import one_of
from tilewright.twenty48.players import BUILT_IN
from tilewright.twenty48.rules import Spawn

BLOCKS_PLAYERS = (
    f"{', '.join(blocks_players.BUILT_IN)}, a file from train, tbp:COMMAND for anyone's bot, or "
    "your own package.module:Name."
)
PLAYER_HELP = (
    f"For 2048: {', '.join(BUILT_IN)} or your own. For blocks: {BLOCKS_PLAYERS} "
    "Settings follow a colon, as in beam:width=64."
)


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
    int | None, option("--goal", "TILE", "Play for its chance.  [default: twice the highest tile]")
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
FirstSeed = Annotated[int, option("--seed", "N", "The first game's. The rest count up.")]
ClusterAddress = Annotated[
    str | None, option("--cluster", "ADDRESS", "Play on this Dask scheduler's workers.")
]
JournalPath = Annotated[
    Path | None,
    option("--out", "FILE", "Add each finished game here. A rerun plays only the rest."),
]
