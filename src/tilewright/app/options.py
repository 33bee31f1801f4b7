"""The options that several commands share, each declared once with its flag and its help."""

import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from tilewright.blocks import players as blocks_players
from tilewright.blocks.modes import Mode
from tilewright.blocks.versus import STRENGTHS
from tilewright.core.errors import InputError, one_of, quoted
from tilewright.core.generator import MAX_SEED, require_seed
from tilewright.core.limit import limit_in_ms
from tilewright.core.machine import require_jobs
from tilewright.twenty48.coach.practice import ENDGAMES
from tilewright.twenty48.endgame import require_goal
from tilewright.twenty48.levels.ladder import Level
from tilewright.twenty48.notation import Size
from tilewright.twenty48.players import BUILT_IN
from tilewright.twenty48.rules import MAX_SIDE, MIN_SIDE

USUAL_GAMES = 100
_LARGEST_BOARD = Size(MAX_SIDE, MAX_SIDE)

PLAYERS_OF_2048 = f"The players of 2048 are {', '.join(BUILT_IN)}, and your own MODULE:NAME."
PLAYERS_OF_BLOCKS = (
    f"The players of Blocks are {', '.join(blocks_players.BUILT_IN)}, a file from train, "
    "tbp:COMMAND for another program, and your own MODULE:NAME."
)
PLAYERS = f"{PLAYERS_OF_2048} {PLAYERS_OF_BLOCKS} Settings follow a colon, as in beam:width=64."

# Groups of names, for the commands that take them all.
RULES = "rules size spawn stop_at level mode lines opponent opponent_pps"
SEARCH = "depth nodes time_ms jobs"


def option(usage: str, text: str, default: object = None) -> Any:
    """Declares an option, as in "--size WxH", or an argument if `usage` has no flag.

    A `default` of `...` makes it required.
    """
    return field(default=default, metadata={"usage": usage, "help": text})


def level_option(in_blocks: str = "") -> Any:
    """Declares --level for a command that has the coach of 2048."""
    levels = f"In 2048, coach at level {one_of(Level)}."
    meaning = "A level makes the tile that it is named for in half its games."
    return option("--level LEVEL", f"{levels} {meaning} {in_blocks}".rstrip())


@dataclass(kw_only=True)
class Options:
    """What a user asks of a command. A front end makes one, and `app` works from it."""

    game: str = option("GAME", "GAME is 2048, which is the default, or blocks.", "2048")
    seed: int | None = option(
        "--seed N",
        f"Seed all random choices, with a number from 0 to {MAX_SEED}.  [default: random]",
    )

    # The rules.
    rules: str | None = option(
        "--rules NAME",
        "Choose classic or lab for 2048, and modern, versus, lab or research for Blocks.",
    )
    size: str | None = option("--size WxH", "Choose 2x2 to 8x8, or in Blocks 4x4 to 16x24.")
    spawn: str | None = option(
        "--spawn PLACE",
        "In 2048, place new tiles closest to the others, furthest, or random.  [default: random]",
    )
    stop_at: int | None = option(
        "--stop-at TILE", "In 2048, end the game as won at this tile. 0 means never."
    )
    level: str | None = option("--level N", "In Blocks, start at this level, up to 20.")
    mode: str | None = option("--mode NAME", f"In Blocks, play {one_of(Mode)}.")
    lines: int | None = option(
        "--lines N", "End a sprint or a dig after this many lines.  [default: 40, or 10 in a dig]"
    )
    opponent: str | None = option(
        "--opponent NAME", f"In Blocks, play against {', '.join(STRENGTHS)}, or any player."
    )
    opponent_pps: float | None = option(
        "--opponent-pps N", "Let the opponent place this many pieces a second."
    )
    pps: float | None = option("--pps N", "In Blocks, let the AI place N pieces a second.")

    # The position.
    start: str | None = option(
        "--from POSITION", "Practise from this position, in any form that hint reads."
    )
    endgame: str | None = option(
        "--endgame NAME", f"In 2048, practise the endgame {one_of(ENDGAMES)}."
    )
    follow: bool = option(
        "--follow", "Coach a game of 2048 that you play elsewhere. You type each new tile.", False
    )
    nibbles: str | None = option(
        "--nibbles END",
        "Say whether a bitboard's low or high digit is the top left.  [default: low]",
    )
    exponents: bool = option("--exponents", "Read a cell of 1 as the tile 2, and so on.", False)
    columns: str | None = option(
        "--columns LIST", "Read boards from these columns of a CSV file, as in 2-17 or c0-c15."
    )
    queue: str | None = option(
        "--queue PIECES", "In Blocks, name the piece in play and those that follow, as in TIO."
    )
    hold: str | None = option("--hold PIECE", "In Blocks, name the piece that is held.")
    page: int | None = option("--page N", "Read this page of a fumen.  [default: 1]")
    combo: int | None = option("--combo N", "In Blocks, the last N pieces all cleared lines.")
    back_to_back: bool | None = option(
        "--back-to-back/--no-back-to-back", "In Blocks, the last clear was a quad or a T-spin."
    )
    garbage: int | None = option("--garbage N", "In Blocks, N rows of garbage wait to rise.")

    # The AI.
    player: str = option("--player NAME", f"Use this AI. {PLAYERS}", "auto")
    players: list[str] | None = option(
        "--player NAME", f"Repeat this to compare AIs. {PLAYERS}  [default: auto]"
    )
    weights: Path | None = option("--weights FILE", "In 2048, use this network from train.")
    goal: int | None = option(
        "--goal TILE",
        "In 2048, judge moves by the chance of one more such tile.  [default: one in doubt]",
    )
    table: list[str] | None = option(
        "--table NAME", "In 2048, also consult this table of your own. It may be repeated."
    )
    depth: int | None = option("--depth N", "Look N moves ahead, counting the one being chosen.")
    nodes: int | None = option("--nodes N", "End each search once it has tried N moves.")
    time_ms: float | None = option(
        "--time-ms MS", "End each search after MS milliseconds. Results then vary between runs."
    )
    jobs: int | None = option("--jobs N", "Use this many cores.  [default: all]")

    # The games to play, and what to leave of them.
    games: int | None = option(
        "--games N",
        f"Play N games each.  [default: {USUAL_GAMES}, or 6 for 2048 with no other option]",
    )
    max_moves: int | None = option(
        "--max-moves --max-pieces N",
        "Stop a game after N moves or pieces.  [default: 100000, but 20000 in 2048 on over 16 "
        "cells, 1000 in a marathon, and 1000000 under the research rules]",
    )
    own_limit: bool = option("--own-limit", "Let each AI think as long as it does in solve.", False)
    cluster: str | None = option("--cluster ADDRESS", "Play on this Dask scheduler's workers.")
    out: Path | None = option("--out FILE", "Save the game's record in this file.")
    plot: Path | None = option("--plot FILE", "Draw the results in this PNG, SVG or PDF file.")
    fumen: bool = option("--fumen", "Print a game of Blocks as a fumen, with no window.", False)
    as_json: bool = option("--json", "Print only JSON, with one object on each line.", False)

    def __post_init__(self) -> None:
        self.limit = limit_in_ms(self.depth, self.nodes, self.time_ms)
        self.cores = require_jobs(self.jobs)
        if self.seed is not None:
            require_seed(self.seed)
        if self.goal is not None:
            require_goal(self.goal)

    def given(self, names: str) -> list[str]:
        """Lists the flags of those of the named options that are not at their defaults."""
        declared = {each.name: each for each in fields(self)}
        given = (name for name in names.split() if getattr(self, name) != declared[name].default)
        return [re.split("[ /]", declared[name].metadata["usage"])[0] for name in given]

    def refuse(self, names: str, purpose: str) -> None:
        """Raises an error that says what they are for, if any of the named options was given."""
        if flags := self.given(names):
            raise InputError(f"{flags[0]} is for {purpose}")


def size_from(text: str, smallest: int = MIN_SIDE, largest: Size = _LARGEST_BOARD) -> Size:
    side = "([0-9]{1,2})"
    if match := re.fullmatch(rf"\s*{side}(?:\s*[xX*\N{{MULTIPLICATION SIGN}}]\s*{side})?\s*", text):
        width, height = int(match[1]), int(match[2] or match[1])
        if smallest <= width <= largest.width and smallest <= height <= largest.height:
            return Size(width, height)
    bounds = f"{smallest}x{smallest} to {largest.width}x{largest.height}"
    raise InputError(f"size must be WxH, from {bounds}, not {quoted(text)}")
