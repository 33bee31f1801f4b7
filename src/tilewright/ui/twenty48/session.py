"""What the window does, apart from drawing: moves, undo, practice, and the pace of an AI."""

import collections
import math
import time
from collections.abc import Callable

from tilewright.app.play.launch import Launch
from tilewright.render.tiles import Transition
from tilewright.twenty48.board import Board, has_stopped
from tilewright.twenty48.coach.advice import Advice
from tilewright.twenty48.coach.chances import next_goal
from tilewright.twenty48.coach.practice import Practice, game_at
from tilewright.twenty48.game import Game, continuation_of, is_staged
from tilewright.twenty48.players import parse_player
from tilewright.twenty48.record import MAX_MOVES
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.storage import FILES
from tilewright.ui.ai_link import FLAT_OUT, AiLink
from tilewright.ui.notices import NOTICE_SECONDS
from tilewright.ui.session import GameSession
from tilewright.ui.thinker import Answer
from tilewright.ui.twenty48.coaching import Coaching, Mode
from tilewright.ui.twenty48.thinking import Question, think
from tilewright.ui.widgets import stepped

PACES = (1, 2, 4, 8, 15, 30, 60, 200, FLAT_OUT)
"""Moves a second."""

_FIRST_PACE = 8
_MOST_LEFT_GAMES = 20
_ANIMATION_SECONDS = 0.2
_SHORTEST_ANIMATION_SECONDS = 0.06
# Flat out, moves get this much of each frame, and the AI may run this far ahead.
_PLAYING_SECONDS_A_FRAME = 0.004
_MOST_MOVES_AHEAD = 128
# An AI leaves room in the record for a person to play on.
_MOST_AI_MOVES = MAX_MOVES // 2


class Session(GameSession[Game]):
    """A move changes the game at once and its animation only follows, so no key is ever lost."""

    def __init__(self, launch: Launch[Rules], warn: Callable[[str], None]) -> None:
        super().__init__(FILES, AiLink(think, parse_player, launch), warn)
        self.pace: float = _FIRST_PACE
        self.is_behind_menu = False
        self.coaching = Coaching(self.ai, self.notices.warn)
        self.coaching.goal = launch.goal
        self.practice: Practice | None = None
        self.left_games: list[Game] = []
        self._ending_hidden_on: Board | None = None
        self._chosen_mode: Mode | None = None
        self._hint_asked_on: Question | None = None
        self._coach_has_failed = False
        self.last_answer: Answer | None = None
        self.won_at: float | None = None
        self._animation: tuple[Transition, float, float] | None = None
        self._move_times: collections.deque[float] = collections.deque(maxlen=4096)
        self._next_ai_move = 0.0
        self._left_at = -math.inf
        self._open(launch, Game, Rules())
        self._follow_game()

    @property
    def mode(self) -> Mode:
        return self._chosen_mode or (Mode.GRADES if self.practice else Mode.OFF)

    @property
    def _wants_hint(self) -> bool:
        is_asked = self._hint_asked_on == self.coaching.question_on(self.game)
        return not self.game.over and (is_asked or (self.mode is Mode.HINTS and not self.player))

    @property
    def hint(self) -> Advice | None:
        question = self.coaching.question_on(self.game)
        return self.coaching.advice(question, is_hint=True) if self._wants_hint else None

    @property
    def awaits_hint(self) -> bool:
        return self._wants_hint and self.hint is None and not self._coach_has_failed

    @property
    def shows_ending(self) -> bool:
        return self.game.over and self.game.board is not self._ending_hidden_on

    @property
    def shows_ai_keys(self) -> bool:
        return self.player is not None and not self._wants_hint

    def _follow_game(self) -> None:
        """A game that began from a position is practice. Another try of it keeps the tally."""
        game, practice = self.game, self.practice
        setting = game.start, game.rules, next_goal(game.start, self.coaching.goal)
        if not is_staged(game):
            self.practice = None
        elif practice is None or (practice.start, practice.rules, practice.goal) != setting:
            self.practice = Practice(*setting)
        if self.practice is not None:
            self.practice.is_settled = game.move_count > 0

    def _end_try(self) -> None:
        """With an undo or an AI, what follows is no longer the person's own."""
        if self.practice is not None:
            self.practice.follow(self.game, is_left=True)
            self.practice.is_settled = True

    def _replace_game(self, game: Game) -> None:
        self._end_try()
        super()._replace_game(game)
        self.coaching.start_again()
        self._follow_game()

    def _leave(self, game: Game) -> None:
        super()._leave(game)
        self._animation = self.won_at = None
        if game.move_count:
            if len(self.left_games) >= _MOST_LEFT_GAMES:
                # Tries of a position must not crowd out the game that was left for them.
                self.left_games.remove(
                    min(self.left_games, key=lambda g: (not is_staged(g), g.move_count))
                )
            self.left_games.append(game)
            self._left_at = time.perf_counter()
            if not game.over and not is_staged(game):
                self.notices.say("B brings the last game back.")

    def _position_for_ai(self) -> Game:
        return continuation_of(self.game)

    def _restart_ai(self) -> None:
        self._hint_asked_on, self._coach_has_failed = None, False
        self.coaching.lose_link()
        self._move_times.clear()
        super()._restart_ai()

    def _on_ai_failure(self) -> None:
        self.paused, self._coach_has_failed = False, True
        self.coaching.lose_link()

    def _play(self, move: Move, now: float, seconds: float) -> None:
        game = self.game
        before, had_won = game.board, game.won
        transition = Transition(before, move, game.rules.movement, game.play(move))
        is_visible = seconds >= _SHORTEST_ANIMATION_SECONDS
        self._animation = (transition, now, seconds) if is_visible else None
        has_ended_try = self.practice is not None and self.practice.follow(game)
        if has_ended_try or (game.won and not had_won):
            self.won_at = now
        self._note_progress()

    def move(self, move: Move, now: float) -> None:
        """A person's move, which also takes the game back from an AI."""
        if self.paused and self.player is None:
            return
        if self.player is not None:
            self.choose_player(None)
        if move in self.game.board.legal_moves(self.game.rules):
            self.won_at, self._left_at = None, -math.inf
            self.notices.dismiss()
            if self.mode is Mode.GRADES and self.hint is None:
                self.ledger.mark_helped(self.game)
                self.coaching.grade(self.game, move)
            self._play(move, now, _ANIMATION_SECONDS)

    def choose_player(self, player: str | None) -> None:
        self.last_answer = self.won_at = None
        super().choose_player(player)

    def choose_mode(self, mode: Mode) -> None:
        self._chosen_mode, self._coach_has_failed = mode, False

    def choose_goal(self, goal: int | None) -> None:
        """Practice takes it up once the menu has closed."""
        self.coaching.goal = goal

    def choose_pace(self, pace: float) -> None:
        self.pace, self._next_ai_move = pace, 0.0
        self._move_times.clear()

    def change_pace(self, steps: int) -> None:
        self.choose_pace(stepped(PACES, self.pace, steps))

    def put_card_away(self) -> bool:
        """Returns whether the winner's card was showing."""
        game = self.game
        is_showing = self.won_at is not None and self.player is None and not game.over
        if self.shows_ending and has_stopped(game.board, game.rules):
            is_showing, self._ending_hidden_on = True, game.board
        self.won_at = None
        return is_showing

    def toggle_pause(self) -> None:
        if self.put_card_away():
            return
        self.paused = not self.paused and not self.game.over
        self._move_times.clear()
        if self.player is not None and not self.paused:
            self._restart_ai()

    def ask_hint(self) -> None:
        self.won_at, self._coach_has_failed = None, False
        if not self.game.over:
            self.paused |= self.player is not None
            self._hint_asked_on = self.coaching.question_on(self.game)

    def bring_back(self, game: Game | None = None) -> None:
        """One of the `left_games`, or else the last. The present game joins their far end."""
        if self.left_games:
            self.left_games.remove(game := game or self.left_games[-1])
            present = self.game
            self._replace_game(game)
            self.left_games.sort(key=lambda each: each is not present)
            self._left_at = -math.inf
            self.come_back()
            self.notices.say("The game before is back.")

    def undo(self) -> None:
        # An AI starts on a new game at once, so its moves do not count while the offer shows.
        is_offered = time.perf_counter() < self._left_at + NOTICE_SECONDS
        self.ledger.settle_result(self.game)
        if self.game.move_count:
            self._end_try()
        if self.left_games and (is_offered or not self.game.move_count):
            self.game, self._left_at = self.left_games.pop(), -math.inf
            self.coaching.start_again()
            self._follow_game()
            self.notices.say("The last game is back.")
        elif self.game.move_count:
            self.game.undo()
        else:
            self.notices.say("There is no move to undo.")
            return
        self.ledger.changed(self.game, by_hand=True)
        self.come_back()

    def restart(self, rules: Rules | None = None) -> None:
        """With no `rules`, practice starts again from its position, with fresh tiles."""
        is_another_try = self.practice is not None and rules is None
        game = self.game
        self._replace_game(
            game_at(game.start, game.rules) if is_another_try else Game(rules or game.rules)
        )

    def take_over(self, game: Game) -> None:
        self.player = None
        self._replace_game(game)

    def come_back(self) -> None:
        """To the game as it now stands, after an undo or a review. An AI waits for Space."""
        self._animation = self.won_at = None
        self.paused = self.player is not None and not self.game.over
        self._restart_ai()

    def _advance(self, now: float) -> None:
        if self.player is None or self.paused:
            self._consult_coach()
        elif not self.is_behind_menu:
            self._play_answers(now)

    def _consult_coach(self) -> None:
        if self._coach_has_failed or self.is_behind_menu:
            return
        if self.practice and self.practice.goal != next_goal(self.game.start, self.coaching.goal):
            self._follow_game()
        coaching, practice, present = (
            self.coaching,
            self.practice,
            self.coaching.question_on(self.game),
        )
        wanted = [(present, True)] if self._wants_hint else []
        if practice is not None and practice.best_chance is None:
            start = coaching.question_on(Game(practice.rules, start=practice.start))
            advice = coaching.advice(start, is_hint=False)
            practice.best_chance = advice.chances.top if advice else None
            wanted.append((start, False))
        # The grade is then ready as soon as the move is made.
        if self.mode is Mode.GRADES and self.player is None and not self.game.over:
            wanted.append((present, False))
        coaching.update(wanted)
        if self.hint is not None:
            self.ledger.mark_helped(self.game)

    def _play_answers(self, now: float) -> None:
        interval = 1 / self.pace
        deadline = time.perf_counter() + _PLAYING_SECONDS_A_FRAME
        while self.ai.answers and now >= self._next_ai_move and time.perf_counter() < deadline:
            if self.game.move_count >= _MOST_AI_MOVES:
                self.choose_player(None)
                self.notices.say(f"An AI plays at most {_MOST_AI_MOVES:,} moves of a game.")
                return
            self._end_try()
            self.last_answer = answer = self._use_answer()
            self._play(answer.plan, now, min(_ANIMATION_SECONDS, interval))
            self._move_times.append(now)
            # A late move may be made up for within the frame, but not by a burst later.
            self._next_ai_move = max(self._next_ai_move, now - 1 / 60) + interval
        self.ai.allow(int(min(2 + self.pace / 15, _MOST_MOVES_AHEAD)))

    def close(self) -> None:
        super().close()
        self.coaching.close()

    def animation(self, now: float) -> tuple[Transition | None, float]:
        """The last move, and how far it has come, from 0 to 1."""
        if self._animation is None:
            return None, 1.0
        transition, start, seconds = self._animation
        return transition, min(1.0, (now - start) / seconds)

    def measured_pace(self, now: float) -> float | None:
        """The moves a second that the AI has really made of late."""
        times = self._move_times
        while len(times) > 2 and times[0] < now - 2:
            times.popleft()
        span = times[-1] - times[0] if times else 0
        return (len(times) - times.count(times[0])) / span if span else None
