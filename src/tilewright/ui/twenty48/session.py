"""What the window does, apart from drawing: moves, undo, hints, and the pace of an AI."""

import collections
import time
from collections.abc import Callable

from tilewright.core.player import Analysis
from tilewright.render.tiles import Transition
from tilewright.twenty48.game import Game, continuation_of
from tilewright.twenty48.players import parse_player
from tilewright.twenty48.record import MAX_MOVES
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.storage import FILES
from tilewright.ui.ai_link import FLAT_OUT, AiLink
from tilewright.ui.launch import Launch
from tilewright.ui.notices import NOTICE_SECONDS
from tilewright.ui.session import GameSession
from tilewright.ui.thinker import Answer
from tilewright.ui.twenty48.thinking import think
from tilewright.ui.widgets import stepped

PACES = (1, 2, 4, 8, 15, 30, 60, 200, FLAT_OUT)
"""Moves a second."""

_FIRST_PACE = 8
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
        self.hint: Analysis[Move] | None = None
        self.awaits_hint = False
        self.last_answer: Answer | None = None
        self.won_at: float | None = None
        self._animation: tuple[Transition, float, float] | None = None
        self._move_times: collections.deque[float] = collections.deque(maxlen=4096)
        self._next_ai_move = 0.0
        self._previous_game: Game | None = None
        self._left_at = 0.0
        self._open(launch, Game, Rules())

    def _leave(self, game: Game) -> None:
        super()._leave(game)
        self._animation = self.won_at = None
        if game.move_count:
            self._previous_game, self._left_at = game, time.perf_counter()
            if not game.over:
                self.notices.say("New game. U brings the last one back.")

    def _position_for_ai(self) -> Game:
        return continuation_of(self.game)

    def _restart_ai(self) -> None:
        self.hint, self.awaits_hint = None, False
        self._move_times.clear()
        super()._restart_ai()

    def _on_ai_failure(self) -> None:
        self.awaits_hint = self.paused = False

    def _play(self, move: Move, now: float, seconds: float) -> None:
        game = self.game
        before, had_won = game.board, game.won
        transition = Transition(before, move, game.rules.movement, game.play(move))
        is_visible = seconds >= _SHORTEST_ANIMATION_SECONDS
        self._animation = (transition, now, seconds) if is_visible else None
        if game.won and not had_won:
            self.won_at = now
        self._note_progress()

    def move(self, move: Move, now: float) -> None:
        """A person's move, which also takes the game back from an AI."""
        if self.paused and self.player is None:
            return
        if self.player is not None:
            self.choose_player(None)
        if move in self.game.board.legal_moves(self.game.rules):
            self.won_at = self._previous_game = None
            self.notices.dismiss()
            self._play(move, now, _ANIMATION_SECONDS)
            if self.awaits_hint:
                self.ai.cancel()
            self.hint, self.awaits_hint = None, False

    def choose_player(self, player: str | None) -> None:
        self.last_answer = self.won_at = None
        super().choose_player(player)

    def change_pace(self, steps: int) -> None:
        self.pace = stepped(PACES, self.pace, steps)
        self._next_ai_move = 0.0
        self._move_times.clear()

    def toggle_pause(self) -> None:
        if self.won_at is not None and self.player is None:
            # Space is the natural key to put the winner's card away.
            self.won_at = None
            return
        self.paused = not self.paused and not self.game.over
        self._move_times.clear()
        if self.player is not None and (self.hint is not None or self.awaits_hint):
            self._restart_ai()

    def ask_hint(self) -> None:
        self.won_at = None
        if not self.game.over and self.hint is None and not self.awaits_hint:
            self.paused |= self.player is not None
            self.ai.request("auto", self._position_for_ai(), is_hint=True)
            self.ai.allow(1)
            self.awaits_hint = True

    def undo(self) -> None:
        # An AI starts on a new game at once, so its moves do not count while the offer shows.
        is_offered = time.perf_counter() < self._left_at + NOTICE_SECONDS
        self.ledger.settle_result(self.game)
        if self._previous_game is not None and (is_offered or not self.game.move_count):
            self.game, self._previous_game = self._previous_game, None
            self.notices.say("The last game is back.")
        elif self.game.move_count:
            self.game.undo()
        else:
            self.notices.say("There is no move to undo.")
            return
        self.ledger.changed(self.game, by_hand=True)
        self.come_back()

    def restart(self, rules: Rules | None = None) -> None:
        self._replace_game(Game(rules or self.game.rules))

    def take_over(self, game: Game) -> None:
        self.player = None
        self._replace_game(game)

    def step_aside(self) -> None:
        """For a review, which in a game that goes on is help, and which needs the AI's memory."""
        if not self.game.over:
            self.ledger.mark_helped(self.game)
        self.ledger.save()
        self.ai.close()

    def come_back(self) -> None:
        """To the game as it now stands, after an undo or a review. An AI waits for Space."""
        self._animation = self.won_at = None
        self.paused = self.player is not None and not self.game.over
        self._restart_ai()

    def _advance(self, now: float) -> None:
        if self.awaits_hint and self.ai.answers:
            self.hint, self.awaits_hint = self._use_answer().analysis, False
        elif self.player is not None and not self.paused and not self.is_behind_menu:
            self._play_answers(now)

    def _play_answers(self, now: float) -> None:
        interval = 1 / self.pace
        deadline = time.perf_counter() + _PLAYING_SECONDS_A_FRAME
        while self.ai.answers and now >= self._next_ai_move and time.perf_counter() < deadline:
            if self.game.move_count >= _MOST_AI_MOVES:
                self.choose_player(None)
                self.notices.say(f"An AI plays at most {_MOST_AI_MOVES:,} moves of a game.")
                return
            self.last_answer = answer = self._use_answer()
            self._play(answer.plan, now, min(_ANIMATION_SECONDS, interval))
            self._move_times.append(now)
            # A late move may be made up for within the frame, but not by a burst later.
            self._next_ai_move = max(self._next_ai_move, now - 1 / 60) + interval
        self.ai.allow(int(min(2 + self.pace / 15, _MOST_MOVES_AHEAD)))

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
