"""What the AI's process does for 2048."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tilewright.core.errors import InputError
from tilewright.core.player import Analysis
from tilewright.twenty48 import coach
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.advice import Coach
from tilewright.twenty48.coach.past_games import keep_accuracy
from tilewright.twenty48.players import make_player, prepare
from tilewright.twenty48.record import MAX_MOVES, read_record
from tilewright.twenty48.rules import Rules
from tilewright.ui.thinker import Request, Thought

_player_for = functools.lru_cache(maxsize=2)(make_player)


@functools.lru_cache(maxsize=1)
def _coach_for(jobs: int, weights: Path | None) -> Coach:
    return Coach(jobs=jobs, weights=weights)


class Question(NamedTuple):
    """For the coach, in the place of a game to play."""

    board: Board
    rules: Rules
    goal: int | None


def _advice(request: Request) -> Iterator[Thought]:
    board, rules, goal = request.game
    adviser = _coach_for(request.jobs, request.weights)
    advice = adviser.advise(board, rules, request.limit, goal, is_deep=request.is_hint)
    yield advice.analysis, advice


def think(request: Request) -> Iterator[Thought]:
    if isinstance(game := request.game, Question):
        return _advice(request)
    player = _player_for(request.player, seed=game.seed, jobs=request.jobs, weights=request.weights)
    prepare(player, game.board, game.rules)
    moves = autoplay(game, player, request.limit, MAX_MOVES)
    return ((analysis, analysis.best) for analysis in moves)


def find_accuracies(request: Request) -> Iterator[Thought]:
    """Of past games: for each, its fingerprint and its accuracy, or None if it cannot be had."""
    for game in request.game:
        try:
            review = coach.review(read_record(game.path), limit=request.limit, jobs=request.jobs)
            keep_accuracy(review, print)
        except InputError:
            yield Analysis({}), (game.fingerprint, None)
        else:
            yield Analysis({}), (game.fingerprint, review.accuracy)
