"""A match of several rounds, as the terminal shows it."""

from tilewright.blocks.figures import clear_name, clock_text
from tilewright.blocks.tetrio.playback import FRAMES_A_SECOND
from tilewright.blocks.tetrio.summary import MatchSummary, PlayerSummary, Side
from tilewright.render.text import printable, table_text

_LONGEST_NAME = 32
_ADVICE = "To review one side of one round, add --round N --game N."


def _name(player: str) -> str:
    return printable(" ".join(player.split()))[:_LONGEST_NAME] or "-"


def _players_table(players: list[PlayerSummary]) -> str:
    rows = [["", *(_name(each.name) for each in players)]]
    rows.append(["rounds won", *(f"{each.wins:,}" for each in players)])
    rows.append(["pieces", *(f"{each.total('pieces'):,}" for each in players)])
    for rate in players[0].rates:
        values = (each.rates[rate] for each in players)
        texts = ("-" if v is None else f"{v:.{1 if 'minute' in rate else 2}f}" for v in values)
        rows.append([rate.replace("_per_", " a "), *texts])
    rows.append(["finesse faults", *(f"{each.total('faults'):,}" for each in players)])
    for kind, _ in sum((each.clears for each in players[1:]), players[0].clears).most_common():
        rows.append([clear_name(kind), *(f"{each.clears[kind]:,}" for each in players)])
    return table_text(rows)


def _side_cells(side: Side) -> list[str]:
    result = "won" if side.has_won else "lost"
    if not (game := side.game):
        return [_name(side.player), result, *"----"]
    counts = (f"{each:,}" for each in (game.pieces, game.attack, game.received))
    return [_name(side.player), result, clock_text(game.ticks / FRAMES_A_SECOND), *counts]


def match_text(summary: MatchSummary) -> str:
    rows = [["round", "game", "player", "", "time", "pieces", "attack", "received"]]
    for number, sides in enumerate(summary.rounds, 1):
        rows += ([str(number), str(n), *_side_cells(side)] for n, side in enumerate(sides, 1))
    return "\n\n".join([_players_table(summary.players), table_text(rows), _ADVICE])
