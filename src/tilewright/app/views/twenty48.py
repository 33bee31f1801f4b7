"""Advice, reviews and games of 2048, as JSON."""

from tilewright.core.player import ValueKind
from tilewright.twenty48.coach import Advice, Chances, Review, Verdict
from tilewright.twenty48.coach.endgames import Endgame
from tilewright.twenty48.coach.findings import Account
from tilewright.twenty48.coach.habits import CostlyHabit, trend_of
from tilewright.twenty48.game import Game
from tilewright.twenty48.rules import Move


def _chance_fields(chances: Chances) -> dict[str, object]:
    by_name = {move.name.lower(): chances.by_move.get(move) for move in Move}
    return {
        "level": chances.level,
        "goal": chances.goal,
        "beside": chances.beside,
        "chances": {name: each and each.value for name, each in by_name.items()},
        "uncertainties": {name: each and each.uncertainty for name, each in by_name.items()},
        "exact": chances.is_exact,
    }


def advice_fields(advice: Advice) -> dict[str, object]:
    analysis = advice.analysis
    return {
        "board": advice.board.rows,
        "best": None if advice.best is None else advice.best.name.lower(),
        "moves": {move.name.lower(): analysis.get(move) for move in Move},
        "values_are_scores": analysis.kind is ValueKind.POINTS,
        **_chance_fields(advice.chances),
        "reasons": {m.name.lower(): [r.text for r in advice.reasons.get(m, [])] for m in Move},
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "seconds": round(advice.seconds, 6),
    }


def _verdict_fields(review: Review, verdict: Verdict) -> dict[str, object]:
    reasons = review.reasons_at(verdict.turn)
    return {
        "move": verdict.turn + 1,
        "board": review.position_before(verdict.turn).rows,
        "played": verdict.played.name.lower(),
        "best": verdict.best.name.lower(),
        "cost": verdict.cost,
        "share": verdict.share,
        "grade": verdict.grade,
        "reasons": [each.text for each in reasons],
        "habit": reasons[0].habit if reasons else None,
        **_chance_fields(review.chances[verdict.turn]),
    }


def _account_fields(account: Account) -> dict[str, object]:
    figures = {name: getattr(account, name) for name in ("start", "given_away", "luck", "end")}
    return {"goal": account.goal, "move": account.turns[0] + 1, **figures}


def _habit_fields(review: Review, costly: CostlyHabit) -> dict[str, object]:
    trend = trend_of(costly, len(review.verdicts), review.earlier_games)
    figures = {"count": costly.times, "share": costly.share, "example": costly.example + 1}
    return {"habit": costly.habit, **figures, "trend": trend and trend.direction}


def _endgame_fields(endgame: Endgame) -> dict[str, object]:
    place = {"tiles": endgame.tiles, "move": endgame.turns[0] + 1, "moves": len(endgame.turns)}
    figures = {"score": endgame.score, "exact": endgame.is_exact, "mistakes": endgame.mistakes}
    return {**place, **figures, "passed": endgame.is_passed}


def review_fields(review: Review, seconds: float) -> dict[str, object]:
    (board, score), fall, lost_at = review.transcript.last, review.downfall, None
    if fall is not None:
        lost_at = _verdict_fields(review, review.verdicts[fall.turn])
        lost_at["cause"] = "move" if fall.is_own_fault else "tile"
    return {
        "board": board.rows,
        "score": score,
        "moves": len(review.transcript),
        "level": review.level,
        "accuracy": review.accuracy,
        "habits": [_habit_fields(review, each) for each in review.habits],
        "mistakes": [_verdict_fields(review, each) for each in review.mistakes],
        "lost_at": lost_at,
        "values_are_scores": review.is_in_points,
        "exact": review.is_exact,
        "goals": [_account_fields(each) for each in review.accounts],
        "endgames": [*map(_endgame_fields, review.endgames)],
        "seconds": round(seconds, 3),
    }


def game_fields(game: Game) -> dict[str, object]:
    figures = {"score": game.score, "max_tile": game.board.max_tile, "moves": game.move_count}
    return {**figures, "board": game.board.rows, "won": game.won}
