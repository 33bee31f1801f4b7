"""2048, as the front ends see it."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from tilewright import formats
from tilewright.app import inputs
from tilewright.app.games.descriptor import GameDescriptor, Tell
from tilewright.app.options import RULES, Options, size_from
from tilewright.app.views import twenty48 as views
from tilewright.core.errors import InputError, require_int
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis
from tilewright.render import plot, twenty48_text
from tilewright.render.text import board_text
from tilewright.twenty48.autoplay import autoplay, default_max_moves
from tilewright.twenty48.board import Board
from tilewright.twenty48.coach import Advice, Review, keep_findings, review, with_earlier_games
from tilewright.twenty48.coach.advice import Coach
from tilewright.twenty48.coach.goals import goal_ahead
from tilewright.twenty48.coach.practice import dealt, game_at
from tilewright.twenty48.game import Game
from tilewright.twenty48.levels.ladder import Level, level_named
from tilewright.twenty48.notation import BoardFormat
from tilewright.twenty48.players import check_weights, make_player, parse_player, prepare
from tilewright.twenty48.record import MAX_MOVES
from tilewright.twenty48.rules import Move, Rules, describe
from tilewright.twenty48.storage import FILES
from tilewright.twenty48.transcript import Transcript

if TYPE_CHECKING:
    from tilewright.arena.games import Contest

_BITBOARD_NOTE = (
    "The bitboard's lowest digit was taken as the top left. For the highest: --nibbles high."
)


class Twenty48(GameDescriptor[Rules]):
    files, names, rules_type, unit, bench_preset = FILES, ("2048",), Rules, "moves", "classic"
    foreign_options: ClassVar[dict[str, str]] = {
        "mode lines opponent opponent_pps pps queue hold page fumen": "blocks, not 2048"
    }
    rule_options = RULES.replace(" level", "")
    views, texts = views, twenty48_text
    describe = staticmethod(describe)
    parse_player = staticmethod(parse_player)
    plot_review = staticmethod(plot.plot_review)

    def __init__(self, options: Options, rules: Rules | None = None) -> None:
        super().__init__(options, rules)
        check_weights(options.weights, options.players or [options.player], self.rules)

    @property
    def coach_level(self) -> Level | None:
        return None if self.options.level is None else level_named(self.options.level)

    @staticmethod
    def rules_from(options: Options) -> Rules:
        changes: dict[str, Any] = {} if options.size is None else size_from(options.size)._asdict()
        if options.spawn is not None:
            changes["spawn"] = options.spawn
        if options.stop_at is not None:
            changes["stop_at"] = options.stop_at or None
        return Rules.named("classic" if options.rules is None else options.rules, **changes)

    def move_cap(self) -> int:
        self.options.refuse("level", "blocks, and for the coach of 2048")
        if self.options.max_moves is None:
            return default_max_moves(self.rules)
        return require_int("max-moves", self.options.max_moves, 1, MAX_MOVES)

    def board_format(self, tell: Tell) -> BoardFormat:
        options = self.options
        return BoardFormat(
            is_top_left_high=formats.is_top_left_high(options.nibbles),
            size=size_from(options.size) if options.size else None,
            exponents=options.exponents,
            columns=options.columns,
            on_bitboard=lambda: tell(_BITBOARD_NOTE),
            on_masked_tiles=tell,
        )

    def practice_game(self, tell: Tell) -> Game:
        word, endgame, seed = self.options.start, self.options.endgame, self.options.seed
        if word is None:
            word = board_text(dealt(endgame or "", seed))
        elif endgame is not None:
            raise InputError("give --from or --endgame, not both")
        return game_at(inputs.one_board([word], self.board_format(tell)), self.rules, seed)

    def new_game(self) -> Game:
        return Game(self.rules, self.options.seed)

    def autoplay(self, game: Game, cap: int) -> Iterator[Analysis[Move]]:
        ai = self.options
        player = make_player(ai.player, seed=game.seed, jobs=ai.cores, weights=ai.weights)
        prepare(player, game.board, game.rules)
        return autoplay(game, player, ai.limit, cap)

    def rewound(self, game: Game) -> Game:
        whole = Game(game.rules, game.seed)
        for move in game.moves:
            whole.play(move)
        whole.ai_used = True
        return whole

    def contest(self) -> "Contest":
        from tilewright.app.views.standings import twenty48_fields
        from tilewright.arena.games import Contest
        from tilewright.arena.twenty48 import play_fixture

        return Contest(
            play_fixture=play_fixture,
            # The players' own defaults are for watching one game. This is equal work, and less.
            usual_limit=Limit(nodes=10_000),
            games_when_bare=6,
            own_fields=twenty48_fields,
        )

    def adviser(self, tell: Tell) -> Callable[[Board], Advice]:
        """Makes the coach, and returns a function that asks it about one board."""
        ai = self.options
        coach = Coach(
            player=ai.player,
            weights=ai.weights,
            tables=ai.table or (),
            seed=ai.seed or 0,
            jobs=ai.cores,
        )

        start: Board | None = None

        def advise(board: Board) -> Advice:
            nonlocal start
            # In a game that is followed, a goal that has been made gives way to the usual one.
            start = start if ai.follow and start else board
            goal = goal_ahead(ai.goal, start, board)
            advice = coach.advise(board, self.rules, ai.limit, goal, self.coach_level)
            for table, reason in coach.tables_passed_over(advice):
                tell(f"The chances are not from {table.path}: {reason}.")
            return advice

        return advise

    def hints(self, words: list[str], tell: Tell) -> Iterator[Advice | InputError]:
        board_format, advise, board = self.board_format(tell), self.adviser(tell), None
        for board in inputs.boards_in(words, board_format):
            try:
                yield board if isinstance(board, InputError) else advise(board)
            except InputError as error:
                yield error
        if board is None:
            raise InputError(inputs.NO_BOARD)

    def review(self, played: Transcript, on_progress: Callable[[float], None]) -> Review:
        ai = self.options
        found = review(
            played,
            goal=ai.goal,
            level=self.coach_level,
            tables=ai.table or (),
            player=ai.player,
            weights=ai.weights,
            limit=ai.limit,
            jobs=ai.cores,
            on_progress=on_progress,
        )
        return with_earlier_games(found)

    def keep_findings(self, review: Review, tell: Tell | None, warn: Tell) -> None:
        keep_findings(review, tell=tell, warn=warn)
