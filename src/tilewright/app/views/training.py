"""The JSON views of the progress of training."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tilewright.blocks.training import bot, linear
    from tilewright.twenty48.training.self_play import Progress, SelfPlay


def network_progress_view(
    trainer: "SelfPlay", scored: "Progress", seconds: float, *, is_total: bool
) -> dict[str, object]:
    """Shows a 2048 network's progress. The mean score and the tiles reached are of `scored`."""
    now, (all_moves, all_games, _) = trainer.progress, trainer.totals
    return {
        "games": now.games,
        "moves": now.moves,
        "seconds": round(seconds, 3),
        "mean_score": scored.mean_score,
        "total": is_total,
        "reach": scored.reach,
        "all_games": all_games,
        "all_moves": all_moves,
    }


def linear_generation_view(
    training: "linear.Training", report: "linear.Report"
) -> dict[str, object]:
    return {
        "generation": training.generation,
        "mean_lines": report.mean_lines,
        "games": report.games,
        "pieces": training.pieces,
        "seconds": round(report.seconds, 3),
    }


def bot_generation_view(training: "bot.Training", report: "bot.Report") -> dict[str, object]:
    return {
        "generation": training.generation,
        "attack_per_piece": report.attack_per_piece,
        "losses": report.losses,
        "error": report.error,
        "samples": training.samples,
        "seconds": round(report.seconds, 3),
    }
