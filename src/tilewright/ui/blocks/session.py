"""What the window does, apart from drawing: the clock, held keys, hints, and an AI's speed."""

import collections
import copy
import math
import time
from collections.abc import Callable
from dataclasses import replace

from tilewright.app.play.launch import Launch
from tilewright.blocks.autoplay import new_keyed_game
from tilewright.blocks.field import Placement
from tilewright.blocks.finesse import Touch
from tilewright.blocks.game import Game, Step, continuation_of, press_key
from tilewright.blocks.modes import USUAL_OPPONENT, Mode, mode_of
from tilewright.blocks.motion import Input
from tilewright.blocks.pieces import Spin
from tilewright.blocks.players import parse_player
from tilewright.blocks.record import MAX_TICKS
from tilewright.blocks.rules import Rules, Turning
from tilewright.blocks.scoring import is_difficult
from tilewright.blocks.stack import Lock
from tilewright.blocks.storage import FILES
from tilewright.blocks.timeline import rewound
from tilewright.blocks.versus import VersusGame
from tilewright.core.errors import PlayerError
from tilewright.ui.ai_link import FLAT_OUT, AiLink
from tilewright.ui.blocks.keys import Keys
from tilewright.ui.blocks.repeat import AutoRepeat
from tilewright.ui.blocks.rival import RivalLink
from tilewright.ui.blocks.sound import Sounds
from tilewright.ui.blocks.thinking import think
from tilewright.ui.session import GameSession
from tilewright.ui.widgets import stepped

SPEEDS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, FLAT_OUT)
"""Of the game's clock, while an AI plays."""

_FIRST_SPEED = 1 / 2
_COUNTS = 3
# After a longer stall the game loses the time, rather than drop a piece that nobody saw.
_LONGEST_FRAME_SECONDS = 0.1
_PLAYING_SECONDS_A_FRAME = 0.006
_MOST_PIECES_AHEAD = 32
_TICKS_TO_SHOW_AN_INSTANT_PLAN = 12
# An AI leaves room in the record for a person to play on.
_MOST_AI_TICKS = MAX_TICKS // 5
_SOUNDS = {Input.LEFT: "step", Input.RIGHT: "step", Input.HOLD: "hold"} | dict.fromkeys(
    (Input.CLOCKWISE, Input.ANTICLOCKWISE, Input.HALF_TURN), "turn"
)


def _sound_of(lock: Lock) -> str:
    clear = lock.clear
    if not clear.lines:
        return "garbage" if clear.holes else "lock"
    if clear.is_perfect:
        return "perfect"
    return "feat" if is_difficult(clear.lines, clear.spin) else "clear"


class Session(GameSession[Game]):
    def __init__(
        self, launch: Launch[Rules], keys: Keys, sounds: Sounds, warn: Callable[[str], None]
    ):
        super().__init__(FILES, AiLink(think, parse_player, launch), warn)
        self.speed: float = 1 if launch.pace else _FIRST_SPEED
        self.shows_hints = False
        self.hint: Placement | None = None
        self.last_feat: tuple[Lock, float] | None = None
        """The last piece that cleared lines or spun, and when."""
        self.has_gravity = False
        """In practice. Without it the clock stands still, so nothing falls or locks by itself."""
        self.rival, self.sounds = RivalLink(launch.rules), sounds
        self.use_keys(keys)
        self._plan: collections.deque[Step] = collections.deque()
        self._clock: float | None = None
        self._ticks_due = self._countdown = 0.0
        self._practice_from: Game | None = None
        is_resumed = self._open(launch, self._new_game, Rules())
        if (vetted := self._vetted(self.game)) is not self.game:
            self._replace_game(vetted)
        self.paused = (is_resumed or launch.opening is not None) and not self.is_clock_stopped
        self._count_down()

    def use_keys(self, keys: Keys) -> None:
        self.keys, self.sounds.volume = keys, keys.volume / 100 if keys.has_sound else 0
        times = (keys.times[name] for name in ("repeat_delay_ms", "repeat_rate_ms", "soft_drop_ms"))
        self._repeat = AutoRepeat(*times)

    def _new_game(self, rules: Rules, seed: int | None = None) -> Game:
        may_start = self.rival.may_start(rules)
        return new_keyed_game(rules if may_start else replace(rules, opponent=USUAL_OPPONENT), seed)

    def _vetted(self, game: Game) -> Game:
        if not isinstance(game, VersusGame) or self.rival.may_start(game.rules):
            return game
        self.notices.say("Only --opponent starts that game's opponent, so this is practice.")
        return rewound(game, game.pieces, is_practice=True)

    def _count_down(self) -> None:
        is_raced = not (self.game.is_practice or self.game.ticks or self.game.pieces)
        self._countdown = self.keys.times["countdown_ms"] / 1e3 if is_raced else 0.0

    @property
    def count(self) -> int:
        """3, 2 and 1, and then 0 for the game."""
        whole = self.keys.times["countdown_ms"] / 1e3
        return min(math.ceil(_COUNTS * self._countdown / whole), _COUNTS) if whole else 0

    @property
    def is_clock_stopped(self) -> bool:
        return self.game.is_practice and not self.has_gravity and self.player is None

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

    def _sound(self, name: str | None) -> None:
        if name and (self.player is None or self.speed <= 1):
            self.sounds.play(name)

    def _step(self, step: Step, now: float, touch: Touch = Touch.UNKNOWN) -> None:
        game = self.game
        pieces, could_hold, was_over = game.pieces, game.may_hold, game.over
        if step is None:
            game.tick()
        elif press_key(game, step, touch) and touch is Touch.PRESS:
            self._sound(_SOUNDS.get(step))
        if game.pieces != pieces and (lock := game.last_lock):
            self._sound(_sound_of(lock))
            if lock.cleared or lock.clear.spin is not Spin.NONE:
                self.last_feat = lock, now
        elif (game.may_hold, game.over) == (could_hold, was_over):
            return
        self._sound(("won" if game.won else "lost") if game.over else None)
        self._repeat.stop_dropping()
        self._note_progress()
        # An AI thinks ahead, but cannot know of the garbage to come.
        has_news = isinstance(game, VersusGame) and game.pieces != pieces
        if self.shows_hints if self.player is None else has_news:
            self._restart_ai()

    def press(self, key: int, action: Input, now: float) -> None:
        """A person's input, which also takes the game back from an AI."""
        if mode_of(self.game.rules) is Mode.MARATHON and not self.paused:
            self._countdown = 0
        if self.paused or self.game.over or self._countdown:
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
        self._step(action, now, Touch.PRESS)

    def release(self, key: int, now: float) -> None:
        self._repeat.release(key, now)

    def release_all(self) -> None:
        self._repeat.release_all()

    def choose_player(self, player: str | None) -> None:
        self._repeat.release_all()
        self._countdown = 0 if player else self._countdown
        super().choose_player(player)

    def change_speed(self, steps: int) -> None:
        self.speed = stepped(SPEEDS, self.speed, steps)

    def choose_pace(self, pace: float | None) -> None:
        self.ai.pace, self.speed = pace, 1 if pace else self.speed
        self._restart_ai()

    def set_paused(self, paused: bool) -> None:
        self.paused = paused and not self.game.over
        self.notices.dismiss()
        self._repeat.restart(self._clock or 0)
        self.ledger.changed(self.game, by_hand=True)

    def toggle_hints(self) -> None:
        self.shows_hints = not self.shows_hints
        if self.player is None:
            self._restart_ai()

    def come_back(self) -> None:
        """From a screen that has closed the AI's process."""
        self._restart_ai()

    def _go_on_with(self, game: Game) -> None:
        self.last_feat = None
        self._repeat.restart(self._clock or 0)
        self._replace_game(game)
        self._count_down()

    def start(self, rules: Rules) -> None:
        self._go_on_with(self._new_game(rules))
        self._countdown = 0 if self.player else self._countdown

    def take_over(self, game: Game) -> None:
        self.player, self._practice_from = None, copy.copy(game) if game.is_practice else None
        self._go_on_with(self._vetted(game))
        self.paused = not self.is_clock_stopped

    def restart(self) -> None:
        """Practice goes back to where it began."""
        if self.game.is_practice:
            self._go_on_with(
                copy.copy(self._practice_from or rewound(self.game, 0, is_practice=True))
            )
        else:
            self.start(self.game.rules)

    def undo(self) -> None:
        if not self.game.is_practice:
            self.notices.say("Undo is for practice.")
            return
        self.game = rewound(self.game, max(self.game.pieces - 1, 0), is_practice=True)
        self.last_feat = None
        self.choose_player(None)
        self._note_progress()

    def _hear_from_rival(self, game: VersusGame) -> None:
        try:
            self.rival.update(game)
        except PlayerError as error:
            self.set_paused(True)
            self.notices.warn(f"The opponent stopped: {error}.")

    def _advance(self, now: float) -> None:
        seconds, self._clock = min(now - (self._clock or now), _LONGEST_FRAME_SECONDS), now
        if self.player is None and self.ai.answers:
            self.hint = self._use_answer().analysis.best
        if isinstance(self.game, VersusGame) and not self.paused:
            self._hear_from_rival(self.game)
        ticks = seconds * self.game.rules.ticks_a_second
        if self.paused or self.game.over:
            return
        if self._countdown:
            self._run_countdown(seconds, now)
        elif self.player is None:
            self._run_for_person(0 if self.is_clock_stopped else ticks, now)
        else:
            self._run_for_ai(ticks, now)

    def _run_countdown(self, seconds: float, now: float) -> None:
        before, self._countdown = self.count, max(self._countdown - seconds, 0)
        if self.count != before:
            self._sound("count" if self.count else "go")
        self._repeat.restart(now)

    def _run_for_person(self, ticks: float, now: float) -> None:
        for action in self._repeat.due(now):
            self._step(action, now, Touch.REPEAT)
        whole, self._ticks_due = divmod(self._ticks_due + ticks, 1)
        for _ in range(int(whole)):
            self._step(None, now)

    def _run_for_ai(self, ticks: float, now: float) -> None:
        """The clock waits for the AI, so its game is the same at any speed and on any computer."""
        self._ticks_due = (
            FLAT_OUT if self.speed == FLAT_OUT else self._ticks_due + ticks * self.speed
        )
        game, deadline = self.game, time.perf_counter() + _PLAYING_SECONDS_A_FRAME
        while self._ticks_due >= 1 and time.perf_counter() < deadline:
            if game.over or (isinstance(game, VersusGame) and game.wants_plan):
                break
            if self._plan:
                self._step(step := self._plan.popleft(), now)
                self._ticks_due -= step is None
            elif not self.ai.answers:
                break
            elif game.ticks >= _MOST_AI_TICKS:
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
        if self.player is not None and not (isinstance(game, VersusGame) and self._plan):
            self.ai.allow(int(min(2 + self.speed, _MOST_PIECES_AHEAD)))

    def close(self) -> None:
        # The piece in play has moved since the last lock was saved.
        self.ledger.changed(self.game, by_hand=True)
        self.rival.ai.close()
        super().close()
