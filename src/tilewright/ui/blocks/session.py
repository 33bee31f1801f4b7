"""What the window does, apart from drawing: the clock, held keys, hints, and an AI's speed."""

import collections
import time
from collections.abc import Callable

from tilewright.blocks.field import Placement
from tilewright.blocks.game import Game, Step, continuation_of
from tilewright.blocks.motion import Input
from tilewright.blocks.pieces import Spin
from tilewright.blocks.players import parse_player
from tilewright.blocks.record import MAX_TICKS
from tilewright.blocks.rules import Rules, Turning
from tilewright.blocks.stack import Lock
from tilewright.blocks.storage import FILES
from tilewright.ui.ai_link import FLAT_OUT, AiLink
from tilewright.ui.blocks.repeat import AutoRepeat
from tilewright.ui.blocks.thinking import think
from tilewright.ui.launch import Launch
from tilewright.ui.session import GameSession
from tilewright.ui.widgets import stepped

SPEEDS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, FLAT_OUT)
"""Of the game's clock, while an AI plays."""

_FIRST_SPEED = 1 / 2
# After a longer stall the game loses the time, rather than drop a piece that nobody saw.
_LONGEST_FRAME_SECONDS = 0.1
_PLAYING_SECONDS_A_FRAME = 0.006
_MOST_PIECES_AHEAD = 32
_TICKS_TO_SHOW_AN_INSTANT_PLAN = 12
# An AI leaves room in the record for a person to play on.
_MOST_AI_TICKS = MAX_TICKS // 5


class Session(GameSession[Game]):
    def __init__(self, launch: Launch[Rules], repeat: AutoRepeat, warn: Callable[[str], None]):
        super().__init__(FILES, AiLink(think, parse_player, launch), warn)
        self.speed: float = _FIRST_SPEED
        self.shows_hints = False
        self.hint: Placement | None = None
        self.last_feat: tuple[Lock, float] | None = None
        """The last piece that cleared lines or spun, and when."""
        self._repeat = repeat
        self._plan: collections.deque[Step] = collections.deque()
        self._clock: float | None = None
        self._ticks_due = 0.0
        self.paused = self._open(launch, Game, Rules()) or launch.opening is not None

    def _position_for_ai(self) -> Game:
        return continuation_of(self.game)

    def _restart_ai(self) -> None:
        self._plan.clear()
        self.hint = None
        super()._restart_ai()
        if self.shows_hints and self.player is None and not self.game.over:
            self.ai.allow(1)

    def _on_ai_failure(self) -> None:
        self.shows_hints, self.hint = False, None
        self.set_paused(True)

    def _step(self, step: Step, now: float) -> None:
        game = self.game
        pieces, could_hold = game.pieces, game.may_hold
        game.follow([step])
        if game.pieces != pieces and (lock := game.last_lock):
            if lock.cleared or lock.clear.spin is not Spin.NONE:
                self.last_feat = lock, now
        elif game.may_hold == could_hold:
            return
        self._repeat.stop_dropping()
        self._note_progress()
        if self.player is None and self.shows_hints:
            self._restart_ai()

    def press(self, key: int, action: Input, now: float) -> None:
        """A person's input, which also takes the game back from an AI."""
        if self.paused or self.game.over:
            # A direction can be held in readiness.
            self._repeat.press(key, action, now)
            self._repeat.stop_dropping()
            return
        if self.player is not None:
            self.choose_player(None)
        # Where pieces turn only one way, either key turns them.
        if action is Input.CLOCKWISE and self.game.rules.turning is Turning.ANTICLOCKWISE:
            action = Input.ANTICLOCKWISE
        self.notices.dismiss()
        self._repeat.press(key, action, now)
        self._step(action, now)

    def release(self, key: int, now: float) -> None:
        self._repeat.release(key, now)

    def release_all(self) -> None:
        self._repeat.release_all()

    def choose_player(self, player: str | None) -> None:
        self._repeat.release_all()
        super().choose_player(player)

    def change_speed(self, steps: int) -> None:
        self.speed = stepped(SPEEDS, self.speed, steps)

    def set_paused(self, paused: bool) -> None:
        self.paused = paused and not self.game.over
        self.notices.dismiss()
        self._repeat.restart(self._clock or 0)
        self.ledger.changed(self.game, by_hand=True)

    def toggle_hints(self) -> None:
        self.shows_hints = not self.shows_hints
        if self.player is None:
            self._restart_ai()

    def restart(self, rules: Rules) -> None:
        self.last_feat = None
        self._repeat.restart(self._clock or 0)
        self._replace_game(Game(rules))

    def _advance(self, now: float) -> None:
        seconds, self._clock = min(now - (self._clock or now), _LONGEST_FRAME_SECONDS), now
        if self.player is None and self.ai.answers:
            self.hint = self._use_answer().analysis.best
        if not self.paused and not self.game.over:
            ticks = seconds * self.game.rules.ticks_a_second
            if self.player is None:
                self._run_for_person(ticks, now)
            else:
                self._run_for_ai(ticks, now)

    def _run_for_person(self, ticks: float, now: float) -> None:
        for action in self._repeat.due(now):
            self._step(action, now)
        whole, self._ticks_due = divmod(self._ticks_due + ticks, 1)
        for _ in range(int(whole)):
            self._step(None, now)

    def _run_for_ai(self, ticks: float, now: float) -> None:
        """The clock waits for the AI, so its game is the same at any speed and on any computer."""
        self._ticks_due = (
            FLAT_OUT if self.speed == FLAT_OUT else self._ticks_due + ticks * self.speed
        )
        deadline = time.perf_counter() + _PLAYING_SECONDS_A_FRAME
        while self._ticks_due >= 1 and time.perf_counter() < deadline:
            if self._plan:
                self._step(step := self._plan.popleft(), now)
                self._ticks_due -= step is None
            elif not self.ai.answers:
                break
            elif self.game.ticks >= _MOST_AI_TICKS:
                self.choose_player(None)
                self.set_paused(True)
                self.notices.say(f"An AI plays at most {_MOST_AI_TICKS:,} ticks of a game.")
            else:
                answer = self._use_answer()
                self._plan.extend(answer.plan)
                self.hint = answer.analysis.best
                if None not in answer.plan:
                    self._ticks_due -= _TICKS_TO_SHOW_AN_INSTANT_PLAN
        self._ticks_due = self._ticks_due if self._ticks_due < 1 else 0
        if self.player is not None:
            self.ai.allow(int(min(2 + self.speed, _MOST_PIECES_AHEAD)))

    def close(self) -> None:
        # The piece in play has moved since the last lock was saved.
        self.ledger.changed(self.game, by_hand=True)
        super().close()
