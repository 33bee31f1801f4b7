"""A player's advice on one board, as `hint` and `hint --follow` show it."""

import time
from dataclasses import dataclass
from typing import Self

from tilewright.core.limit import Limit
from tilewright.core.player import Analysis, Player, ValueKind
from tilewright.render.text import bar_lengths, table_text
from tilewright.twenty48.board import Board, has_stopped
from tilewright.twenty48.players import consult, hint_limit, prepare
from tilewright.twenty48.rules import Move, Rules

_BAR_WIDTH = 20


@dataclass(frozen=True)
class Advice:
    board: Board
    rules: Rules
    analysis: Analysis[Move]
    seconds: float

    @classmethod
    def of(cls, player: Player, board: Board, rules: Rules, limit: Limit) -> Self:
        prepare(player, board, rules)
        start = time.perf_counter()
        analysis = consult(player, board, rules, hint_limit(player, board, rules, limit))
        return cls(board, rules, analysis, time.perf_counter() - start)

    @property
    def headline(self) -> str:
        analysis, rules = self.analysis, self.rules
        if analysis.best is None:
            has_won = has_stopped(self.board, rules)
            return (
                f"The game is over: {f'{rules.stop_at} is made' if has_won else 'no move is left'}."
            )
        depth = f"depth {analysis.depth}, " if analysis.depth else ""
        return f"Best move: {analysis.best.name.lower()} ({depth}{self.seconds:.2g} s)"

    @property
    def text(self) -> str:
        analysis = self.analysis
        if analysis.best is None:
            return self.headline
        bars, is_score = bar_lengths(analysis), analysis.kind is ValueKind.POINTS
        table = [["move", "expected further score" if is_score else "value", "behind", ""]]
        style = ",.0f" if is_score else ",.1f"
        for move in sorted(Move, key=lambda move: -bars.get(move, 0)):
            if move not in analysis:
                table.append([move.name.lower(), "illegal", "", ""])
                continue
            behind = analysis[analysis.best] - analysis[move]
            bar = ("#" * round(_BAR_WIDTH * bars[move])).ljust(_BAR_WIDTH)
            table.append([move.name.lower(), f"{analysis[move]:{style}}", f"{behind:{style}}", bar])
        return f"{self.headline}\n{table_text(table)}"

    @property
    def fields(self) -> dict[str, object]:
        analysis = self.analysis
        return {
            "board": self.board.rows,
            "best": None if analysis.best is None else analysis.best.name.lower(),
            "moves": {move.name.lower(): analysis.get(move) for move in Move},
            "values_are_scores": analysis.kind is ValueKind.POINTS,
            "depth": analysis.depth,
            "nodes": analysis.nodes,
            "seconds": round(self.seconds, 6),
        }
