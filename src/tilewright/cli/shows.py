"""What `watch` needs to know of each game. `name` is what the user called the player."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tilewright import blocks, twenty48
from tilewright.blocks import autoplay as blocks_autoplay
from tilewright.blocks import modes
from tilewright.blocks import players as blocks_players
from tilewright.blocks.start import EMPTY
from tilewright.blocks.timeline import rewound
from tilewright.cli.blocks_coach import figure_lines, game_fields
from tilewright.core.errors import InputError
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player
from tilewright.render.text import board_text, compact
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.players import prepare
from tilewright.twenty48.rules import describe, goal_of

if TYPE_CHECKING:
    from rich.text import Text

_COUNTS = ("score", "lines", "level", "pieces")
_WATCHABLE_PIECES = 25


@dataclass
class Twenty48Show:
    game: twenty48.Game
    name: str
    player: Player
    unit = "moves"
    watchable_pace = 0

    @property
    def settings(self) -> str:
        return describe(self.game.rules)

    @property
    def count(self) -> int:
        return self.game.move_count

    @property
    def figures(self) -> str:
        game = self.game
        return f"Score {game.score:,}, highest tile {game.board.max_tile}, moves {self.count:,}"

    @property
    def fields(self) -> dict[str, object]:
        game = self.game
        figures = {"score": game.score, "max_tile": game.board.max_tile, "moves": self.count}
        return {**figures, "board": game.board.rows, "won": game.won}

    @property
    def plain_lines(self) -> list[str]:
        return [board_text(self.game.board)]

    def picture(self, most_lines: int) -> "Text":
        from tilewright.cli.terminal import coloured_board

        return coloured_board(self.game.board, most_lines)

    def status(self, analysis: Analysis[Any], seconds: float) -> str:
        return f"{self.figures}\nDepth {analysis.depth}, {compact(self.count / seconds)} moves/s"

    def ending(self, reason_to_stop: str) -> str:
        game, goal = self.game, goal_of(self.game.rules)
        if game.over and game.won:
            sequel = "" if game.rules.stop_at else ", and played on to the end"
            return f"Won: made {goal}{sequel}"
        if game.over:
            return "Lost: no move is left"
        return f"{reason_to_stop}, after making {goal}" if game.won else reason_to_stop

    def prepare(self, limit: Limit, *, is_recorded: bool) -> None:
        prepare(self.player, self.game.board, self.game.rules)

    def play(self, limit: Limit, cap: int) -> Iterator[Analysis[Any]]:
        return autoplay(self.game, self.player, limit, cap)

    def rewind_to_whole_move(self) -> None:
        """Ctrl-C may have landed in the middle of one."""
        moves, self.game = self.game.moves, twenty48.Game(self.game.rules, self.game.seed)
        for move in moves:
            self.game.play(move)
        self.game.ai_used = True

    def save(self, path: Path) -> None:
        twenty48.write_record(self.game, path)


@dataclass
class BlocksShow:
    game: blocks_autoplay.AnyGame
    name: str
    player: Player
    pace: float | None = None
    unit = "pieces"

    @property
    def watchable_pace(self) -> float:
        return self.pace or _WATCHABLE_PIECES

    @property
    def settings(self) -> str:
        return modes.describe(self.game.rules)

    @property
    def count(self) -> int:
        return self.game.pieces

    @property
    def figures(self) -> str:
        game = self.game
        counts = ", ".join(f"{name} {getattr(game, name):,}" for name in _COUNTS).capitalize()
        return "\n".join([counts, *(figure_lines(game) if isinstance(game, blocks.Game) else ())])

    @property
    def fields(self) -> dict[str, object]:
        game, of_research = self.game, {"ticks": 0, "won": False}
        counts = {name: getattr(game, name) for name in _COUNTS}
        return counts | (game_fields(game) if isinstance(game, blocks.Game) else of_research)

    @property
    def _visible_rows(self) -> list[str]:
        return list(reversed(self.game.rows[: self.game.rules.height]))

    @property
    def plain_lines(self) -> list[str]:
        return [row for row in self._visible_rows if row.strip(EMPTY)]

    def picture(self, most_lines: int) -> "Text":
        from tilewright.cli.terminal import coloured_field

        return coloured_field(self._visible_rows, most_lines)

    def status(self, analysis: Analysis[Any], seconds: float) -> str:
        game = self.game
        queues = {"Next": game.next, "Held": () if game.held is None else (game.held,)}
        coming = (f"{name} {' '.join(p.name for p in q)}" for name, q in queues.items() if q)
        return f"{'   '.join(coming)}\n{self.figures.splitlines()[0]}"

    def ending(self, reason_to_stop: str) -> str:
        if isinstance(self.game, blocks.Game) and self.game.won:
            return "Won"
        return "Lost" if self.game.over else reason_to_stop

    def prepare(self, limit: Limit, *, is_recorded: bool) -> None:
        if is_recorded and not isinstance(self.game, blocks.Game):
            raise InputError("the research game has no inputs, and so no record for --out")
        blocks_players.prepare(self.player, self.game.rules, limit)

    def play(self, limit: Limit, cap: int) -> Iterator[Analysis[Any]]:
        return blocks_autoplay.autoplay(self.game, self.player, limit, cap, self.pace)

    def rewind_to_whole_move(self) -> None:
        if isinstance(game := self.game, blocks.Game):
            self.game = rewound(game, game.pieces, is_practice=False)

    def save(self, path: Path) -> None:
        assert isinstance(self.game, blocks.Game)
        blocks.write_record(self.game, path)


Show = Twenty48Show | BlocksShow
