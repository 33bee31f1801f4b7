"""2048, as the front ends see it."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from tilewright import formats
from tilewright.app import inputs
from tilewright.app.ai_game import Twenty48AiGame
from tilewright.app.games.descriptor import GameDescriptor, Tell, refusing
from tilewright.app.games.options import (
    PlayerOptions,
    PositionOptions,
    RuleOptions,
    goal_from,
    refuse,
    size_from,
)
from tilewright.app.views import twenty48 as views
from tilewright.core.errors import InputError, require_int
from tilewright.core.limit import Limit
from tilewright.render import twenty48_text
from tilewright.render.plot import plot_review
from tilewright.render.text import board_text
from tilewright.twenty48.autoplay import default_max_moves
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach import Advice, Review, keep_findings, review
from tilewright.twenty48.coach.advice import Coach
from tilewright.twenty48.coach.practice import dealt, game_at
from tilewright.twenty48.game import Game
from tilewright.twenty48.notation import BoardFormat
from tilewright.twenty48.players import check_weights, make_player, parse_player
from tilewright.twenty48.record import MAX_MOVES
from tilewright.twenty48.rules import Rules, describe
from tilewright.twenty48.storage import FILES
from tilewright.twenty48.transcript import Transcript

if TYPE_CHECKING:
    from tilewright.arena.games import Contest

_BITBOARD_NOTE = (
    "The bitboard's lowest digit was taken as the top left. For the highest: --nibbles high."
)


def rules_from(asked: RuleOptions) -> Rules:
    refuse(asked, "level mode lines opponent opponent_pps", "blocks, not 2048")
    changes: dict[str, Any] = {} if asked.size is None else size_from(asked.size)._asdict()
    if asked.spawn is not None:
        changes["spawn"] = asked.spawn
    if asked.stop_at is not None:
        changes["stop_at"] = asked.stop_at or None
    return Rules.named("classic" if asked.name is None else asked.name, **changes)


def _move_cap(asked: int | None, rules: Rules) -> int:
    if asked is None:
        return default_max_moves(rules)
    return require_int("max-moves", asked, 1, MAX_MOVES)


def _pace(asked: float | None, rules: Rules) -> None:
    if asked is not None:
        raise InputError("--pps is for blocks, not 2048")


def _board_format(position: PositionOptions, asked: RuleOptions, tell: Tell) -> BoardFormat:
    return BoardFormat(
        is_top_left_high=formats.is_top_left_high(position.nibbles),
        size=size_from(asked.size) if asked.size else None,
        exponents=bool(position.exponents),
        columns=position.columns,
        on_bitboard=lambda: tell(_BITBOARD_NOTE),
    )


def _game_at(
    word: str | None, position: PositionOptions, asked: RuleOptions, seed: int | None, tell: Tell
) -> Game:
    refuse(position, "queue hold page", "blocks, not 2048")
    if position.endgame is not None and word is not None:
        raise InputError("give --from or --endgame, not both")
    word = board_text(dealt(position.endgame or "", seed)) if word is None else word
    board = inputs.one_board([word], _board_format(position, asked, tell))
    return game_at(board, rules_from(asked), seed)


def _ai_game(
    rules: Rules, seed: int | None, ai: PlayerOptions, pace: float | None
) -> Twenty48AiGame:
    game = Game(rules, seed)
    player = make_player(ai.player, seed=game.seed, jobs=ai.jobs, weights=ai.weights)
    return Twenty48AiGame(game, ai.player, player)


def _contest(rules: Rules) -> "Contest":
    from tilewright.app.views.standings import twenty48_fields
    from tilewright.arena.games import Contest
    from tilewright.arena.twenty48 import play_fixture

    return Contest(
        play_fixture=play_fixture,
        # The players' own defaults are for watching one game. This is equal work, and less.
        usual_limit=Limit(nodes=10_000),
        games_when_bare=6,
        own_fields=twenty48_fields,
        successes=lambda standing: standing.wins,
        most_milestones=64,
        score="score",
        moves="moves",
        milestone="tile",
        success="won",
    )


class BoardAdviser:
    """Advises on one board after another, as the options of `hint` say."""

    def __init__(
        self, position: PositionOptions, asked: RuleOptions, ai: PlayerOptions, tell: Tell
    ) -> None:
        self._goal, self._limit, self._follows = goal_from(ai.goal), ai.limit, position.follow
        self.rules, self.board_format = rules_from(asked), _board_format(position, asked, tell)
        check_weights(ai.weights, [ai.player], self.rules)
        self._coach = Coach(
            player=ai.player, weights=ai.weights, tables=ai.table or (), seed=ai.seed, jobs=ai.jobs
        )

    def advise(self, board: Board) -> Advice:
        """In a game that is followed, a goal that has been made gives way to the usual one."""
        is_passed = self._follows and board.max_tile >= (self._goal or 0)
        return self._coach.advise(board, self.rules, self._limit, None if is_passed else self._goal)


def _hints(
    words: list[str], position: PositionOptions, asked: RuleOptions, ai: PlayerOptions, tell: Tell
) -> Iterator[Advice | InputError]:
    adviser, board = BoardAdviser(position, asked, ai, tell), None
    for board in inputs.boards_in(words, adviser.board_format):
        try:
            yield board if isinstance(board, InputError) else adviser.advise(board)
        except InputError as error:
            yield error
    if board is None:
        raise InputError(inputs.NO_BOARD)


def _review(game: Transcript, ai: PlayerOptions, on_progress: Callable[[float], None]) -> Review:
    return review(
        game,
        goal=ai.goal,
        player=ai.player,
        weights=ai.weights,
        limit=ai.limit,
        jobs=ai.jobs,
        on_progress=on_progress,
    )


TWENTY48: GameDescriptor[Rules, Advice, Review] = GameDescriptor(
    files=FILES,
    views=views,
    texts=twenty48_text,
    rules_type=Rules,
    rules=rules_from,
    describe=describe,
    parse_player=parse_player,
    check_weights=check_weights,
    move_cap=_move_cap,
    pace=_pace,
    game_at=_game_at,
    ai_game=_ai_game,
    bench_preset="classic",
    contest=_contest,
    recognises=lambda *_: True,
    hints=_hints,
    follower=BoardAdviser,
    review=_review,
    keep_findings=keep_findings,
    plot_review=plot_review,
    course=lambda transcript: transcript,
    fumen=refusing("--fumen is for blocks, not 2048"),
)
