"""A session of Blocks: the clock, held keys, hints, practice, settings, and an AI's speed."""

import collections
import contextlib
import copy
import functools
import time
from collections.abc import Callable
from dataclasses import replace
from io import BufferedReader

from tilewright import formats
from tilewright.app.games.blocks import Blocks
from tilewright.app.play.activity import FrontEnd
from tilewright.app.play.blocks.ai_players import (
    RESEARCH_PLAYERS,
    AskCoach,
    Decision,
    PlayOn,
    Rival,
)
from tilewright.app.play.blocks.auto_repeat import AutoRepeat
from tilewright.app.play.blocks.countdown import Countdown
from tilewright.app.play.blocks.drilling import Drilling
from tilewright.app.play.blocks.history import BlocksHistory
from tilewright.app.play.blocks.match_menu import games_menu
from tilewright.app.play.blocks.replay import BlocksReplay
from tilewright.app.play.blocks.settings import Settings, read_settings, settings_path
from tilewright.app.play.blocks.settings_editor import SettingsEditor
from tilewright.app.play.blocks.sounds import SOUNDS_OF_INPUTS, sound_of
from tilewright.app.play.launch import Launch
from tilewright.app.play.menus import Menu, Setting, on_or_off
from tilewright.app.play.pace import FLAT_OUT, pace_text, stepped
from tilewright.app.play.session import EXPERT, PERSON, GameSession
from tilewright.blocks import Game, Input, Placement, Rules, Spin, tetrio
from tilewright.blocks.autoplay import new_keyed_game
from tilewright.blocks.drills import Drill, Opener
from tilewright.blocks.finesse import Touch
from tilewright.blocks.game import Step, continuation_of, practice_at, press_key
from tilewright.blocks.modes import USUAL_OPPONENT, Mode, mode_of, with_mode
from tilewright.blocks.notation import read_diagram
from tilewright.blocks.record import MAX_TICKS
from tilewright.blocks.rules import Turning
from tilewright.blocks.stack import Lock
from tilewright.blocks.start import Start
from tilewright.blocks.storage import result_of
from tilewright.blocks.timeline import Timeline, rewound
from tilewright.blocks.versus import VersusGame
from tilewright.core.errors import InputError, PlayerError

PACES = (0.5, 0.8, 1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0)
"""The pieces a second that an AI can be held to, on the game's clock."""

# The speed of that clock, while an AI plays.
_SPEEDS, _FIRST_SPEED = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, FLAT_OUT), 1 / 2
_PIECES_WORTH_KEEPING = 10
_SECONDS_TO_CONFIRM = 2
# After a longer stall the game loses the time, rather than drop a piece that nobody saw.
_LONGEST_FRAME_SECONDS = 0.1
_PLAYING_SECONDS_A_FRAME = 0.006
_MOST_PIECES_AHEAD = 32
_TICKS_TO_SHOW_AN_INSTANT_PLAN = 12
# An AI leaves room in the record for a person to play on.
_MOST_AI_TICKS = MAX_TICKS // 5


class BlocksSession(GameSession[Game, Decision]):
    """A game of Blocks. `play_sound` gets the name of each sound, and a volume up to 1."""

    _descriptor, _name_of_a_turn, _history_type = Blocks, "piece", BlocksHistory

    def __init__(
        self,
        launch: Launch[Rules, Game],
        front_end: FrontEnd,
        settings: Settings,
        play_sound: Callable[[str, float], None],
    ) -> None:
        super().__init__(launch, front_end, {"1": PERSON, "7": EXPERT, **RESEARCH_PLAYERS})
        self.speed: float = 1 if launch.pace else _FIRST_SPEED
        self.shows_hints = False
        self.hint: Placement | None = None
        self.last_feat: tuple[Lock, float] | None = None
        """The last piece that cleared lines or spun, and when."""
        self.has_gravity = False
        """Whether the clock runs in practice, so that pieces fall and lock by themselves."""
        self.rival, self._pace, self._play_sound = Rival(launch.rules), launch.pace, play_sound
        self._use_settings(settings)
        self._plan: collections.deque[Step] = collections.deque()
        self._clock: float | None = None
        self._ticks_due, self._countdown = 0.0, Countdown()
        self.drilling: Drilling | None = None
        self._practice_from: Game | None = None
        self._restart_asked: tuple[int, float] | None = None
        is_resumed = self._open_game(self._new_game) or launch.game is not None
        if (vetted := self._vetted(self.game)) is not self.game:
            self._replace_game(vetted)
        self.paused = is_resumed and self.player is None and not self.is_clock_stopped
        self._count_down()
        self._restart_ai()

    def _use_settings(self, settings: Settings) -> None:
        self.settings = settings
        self._repeat = AutoRepeat(settings.times)

    def _change_settings(self, changes: dict[str, str]) -> Settings:
        try:
            stored = read_settings(settings_path(), self.settings.vocabulary)
            self._use_settings(stored.changed(changes))
            self.settings.write(settings_path())
        except InputError as error:
            self._use_settings(self.settings.changed(changes))
            self.notices.warn(f"The settings are not saved: {error}.")
        if changes.keys() & {"sound", "volume"}:
            self._sound("clear", at_any_speed=True)
        return self.settings

    def toggle_sound(self) -> None:
        self._change_settings({"sound": on_or_off(not self.settings.has_sound)})

    def open_settings(self) -> None:
        # The file may have been edited since the session began.
        with contextlib.suppress(InputError):
            self._use_settings(read_settings(settings_path(), self.settings.vocabulary))
        self._open_dialog(SettingsEditor(self, self.settings, self._change_settings))

    def _new_game(self, rules: Rules, seed: int | None = None) -> Game:
        may_start = self.rival.may_start(rules)
        return new_keyed_game(rules if may_start else replace(rules, opponent=USUAL_OPPONENT), seed)

    def _vetted(self, game: Game) -> Game:
        if not isinstance(game, VersusGame) or self.rival.may_start(game.rules):
            return game
        self.notices.say("Only --opponent starts that game's opponent, so this is practice.")
        return rewound(game, game.pieces, is_practice=True)

    def _count_down(self) -> None:
        is_raced = not (self.player or self.game.is_practice or self.game.ticks or self.game.pieces)
        self._countdown = Countdown(self.settings.times["countdown_ms"] / 1e3 * is_raced)

    @property
    def count(self) -> int:
        """The countdown's figure: 3, 2 and 1, and then 0 for the game."""
        return self._countdown.figure

    @property
    def is_clock_stopped(self) -> bool:
        return self.game.is_practice and not self.has_gravity and self.player is None

    @property
    def has_set_best(self) -> bool:
        return 0 < result_of(self.game).value == self.autosave.best_score(self.game)

    def _request_to_play(self, player: str) -> PlayOn | AskCoach:
        game, ai = continuation_of(self.game), self._launch.ai
        return PlayOn(game, ai, player, self._pace) if self.player else AskCoach(game, ai)

    def _restart_ai(self) -> None:
        self._plan.clear()
        self.hint = None
        super()._restart_ai()
        if self.shows_hints and self.player is None and not self.game.over:
            if (drilling := self.drilling) and drilling.task:
                drilling.note_hint()
                self.hint = drilling.task.hint(self.game)
            self._decisions.allow(int(self.hint is None))

    def _on_failure(self, error: PlayerError) -> None:
        self.player, self.shows_hints, self.hint = None, False, None
        self.set_paused(True)
        super()._on_failure(error)

    def _sound(self, name: str | None, *, at_any_speed: bool = False) -> None:
        is_slow_enough = at_any_speed or self.player is None or self.speed <= 1
        if name and is_slow_enough and self.settings.has_sound:
            self._play_sound(name, self.settings.volume / 100)

    def _step(self, step: Step, now: float, touch: Touch = Touch.UNKNOWN) -> None:
        game = self.game
        pieces, could_hold, was_over = game.pieces, game.may_hold, game.over
        if step is None:
            game.tick()
        elif press_key(game, step, touch) and touch is Touch.PRESS:
            self._sound(SOUNDS_OF_INPUTS.get(step))
            self._repeat.note_input(step, now)
        if game.pieces != pieces and (lock := game.last_lock):
            if step is None:
                self._repeat.note_own_lock(now)
            self._sound(sound_of(lock))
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
        """Takes a person's input, and the game back from an AI. `key` is any number for the key."""
        if mode_of(self.game.rules) is Mode.MARATHON and not self.paused:
            self._countdown = Countdown()
        if self.drilling and self.drilling.verdict is not None:
            self.drilling.wants_task |= action is Input.HARD_DROP
            return
        if self.paused or self.game.over or self.count:
            # A direction can be held in readiness.
            self._repeat.press(key, action, now)
            self._repeat.stop_dropping()
            return
        if self.player is not None:
            self.choose_player(None)
        elif self._repeat.ignores(action, now):
            return
        # Where pieces turn only one way, either key turns them.
        if action is Input.CLOCKWISE and self.game.rules.turning is Turning.ANTICLOCKWISE:
            action = Input.ANTICLOCKWISE
        self.notices.dismiss()
        self._repeat.press(key, action, now)
        self._step(action, now, Touch.PRESS)

    def release(self, key: int, now: float) -> None:
        self._repeat.release(key, now)

    def _step_aside(self) -> None:
        self._repeat.release_all()
        self.set_paused(self.paused or not self.is_clock_stopped)

    def lose_focus(self) -> None:
        if self.player is None:
            self._step_aside()

    def choose_player(self, player: str | None) -> None:
        self._repeat.release_all()
        self._countdown = Countdown() if player else self._countdown
        if player and self.drilling:
            self.drilling.note_hint()
        super().choose_player(player)

    def change_speed(self, steps: int) -> None:
        self.speed = stepped(_SPEEDS, self.speed, steps)

    def _choose_pace(self, pace: float | None) -> None:
        self._pace, self.speed = pace, 1 if pace else self.speed
        self._restart_ai()

    def players_menu(self) -> Menu:
        pace = Setting("Pace", (None, *PACES), self._pace, pace_text, self._choose_pace)
        return self._players_menu(pace)

    def set_paused(self, paused: bool) -> None:
        self.paused = paused and not self.game.over
        self.notices.dismiss()
        self._repeat.restart(self._clock or 0)
        self.autosave.changed(self.game)

    def toggle_hints(self) -> None:
        self.shows_hints = not self.shows_hints
        if self.player is None:
            self._restart_ai()

    def _go_on_with(self, game: Game) -> None:
        self.last_feat = None
        self._repeat.restart(self._clock or 0)
        if self.drilling and not self.drilling.owns(game):
            self._end_drill()
        self._replace_game(game)
        self._is_passing = self.drilling is not None
        self._count_down()
        self._judge()

    def _judge(self) -> None:
        if self.drilling:
            self.drilling.judge(self.game)

    def _note_progress(self) -> None:
        super()._note_progress()
        self._judge()

    def drill(self, drill: Drill | Opener) -> None:
        """Begins a drill, whose first task takes this game's place when it is ready."""
        drilling = Drilling(drill, self.game.rules)
        self._end_drill()
        self.drilling = drilling
        self.notices.say("Making the first task...")

    def _end_drill(self) -> None:
        if self.drilling:
            self.drilling.worker.close()
        self.drilling = None

    def _hear_of_tasks(self, drilling: Drilling) -> None:
        try:
            game = drilling.next_game()
        except PlayerError as error:
            self._end_drill()
            self.notices.say(f"That cannot be drilled: {error}.")
        else:
            if game:
                self.take_over(game)
                self.notices.dismiss()

    def start(self, rules: Rules) -> None:
        self._go_on_with(self._new_game(rules))

    def take_over(self, game: Game) -> None:
        self.player, self._practice_from = None, copy.copy(game) if game.is_practice else None
        self._go_on_with(self._vetted(game))
        self.paused = not self.is_clock_stopped

    def restart(self, now: float) -> None:
        """Starts again, in practice from its position. A long game needs a second call for it."""
        game, asked = self.game, self._restart_asked
        is_confirmed = asked is not None and asked[0] == game.seed and now < asked[1]
        self.notices.dismiss()
        if game.is_practice:
            self._go_on_with(copy.copy(self._practice_from or rewound(game, 0, is_practice=True)))
        elif is_confirmed or game.over or game.pieces < _PIECES_WORTH_KEEPING:
            self.start(game.rules)
        else:
            self._restart_asked = game.seed, now + _SECONDS_TO_CONFIRM
            self.notices.say("Press it again to restart.")

    def undo(self) -> None:
        if not self.game.is_practice:
            self.notices.say("Undo is for practice.")
            return
        self.game = rewound(self.game, max(self.game.pieces - 1, 0), is_practice=True)
        self.last_feat = None
        self.choose_player(None)
        self._note_progress()

    def practise_here(self) -> None:
        self._count_as_help()
        pieces = max(self.game.pieces - self.game.over, 0)
        self.take_over(rewound(self.game, pieces, is_practice=True))

    def practise_afresh(self) -> None:
        self.take_over(practice_at(Start(), with_mode(self.game.rules, Mode.MARATHON)))

    def _replay_of(self, game: Game) -> BlocksReplay:
        replay = BlocksReplay(Timeline(game), self._launch.ai, self.front_end)
        replay.await_worst_turn()
        return replay

    def _showing(self, game: Game, back: Callable[[], None] = lambda: None) -> Callable[[], None]:
        return functools.partial(self._open_dialog, self._replay_of(game), self._resume, back)

    def _read_replay(self, replay: tetrio.Replay) -> Callable[[], None]:
        def open_game(number: int, side: int) -> None:
            self._load(lambda: self._showing(replay.game(number, side), offer_games))

        def offer_games() -> None:
            menu.is_open = True
            self.open_menu(menu)

        menu = games_menu(replay, open_game)
        return offer_games if replay.is_match else self._showing(replay.game(*replay.places()[0]))

    def _read(self, stream: BufferedReader, name: str) -> Callable[[], None]:
        if replay := formats.tetrio_replay_in(stream, name):
            return self._read_replay(replay)
        if isinstance(found := formats.blocks_in(stream, name), Game):
            return self._showing(found)
        if not found.strip():
            raise InputError("it holds no position")
        return functools.partial(self._practise_diagram, found)

    def _practise_diagram(self, text: str) -> None:
        rules = with_mode(self.game.rules, Mode.MARATHON)
        diagram = read_diagram(text, rules.width)
        self.take_over(practice_at(diagram.start, rules))
        if diagram.notes:
            self.notices.say(" ".join(diagram.notes))

    def _hear_from_rival(self, game: VersusGame) -> None:
        try:
            self.rival.update(game)
        except PlayerError as error:
            self.set_paused(True)
            self.notices.warn(f"The opponent stopped: {error}.")

    def _advance(self, now: float) -> None:
        seconds, self._clock = min(now - (self._clock or now), _LONGEST_FRAME_SECONDS), now
        if self.player is None and self._decisions.replies:
            self.hint = self._use_decision().best
        if isinstance(self.game, VersusGame) and not self.paused:
            self._hear_from_rival(self.game)
        if self.drilling:
            self._hear_of_tasks(self.drilling)
        ticks = seconds * self.game.rules.ticks_a_second
        is_judged = self.drilling and self.drilling.verdict is not None
        if self.paused or self.game.over or self.menu.is_open or is_judged:
            return
        if self.count:
            self._sound(self._countdown.run(seconds))
            self._repeat.restart(now)
        elif self.player is None:
            self._run_for_person(0 if self.is_clock_stopped else ticks, now)
        else:
            self._run_for_ai(ticks, now)

    def _run_for_person(self, ticks: float, now: float) -> None:
        for action in self._repeat.due(now):
            self._step(action, now, Touch.REPEAT)
        whole, self._ticks_due = divmod(self._ticks_due + ticks, 1)
        for _ in range(int(whole)):
            self._step(None, now)

    def _run_for_ai(self, ticks: float, now: float) -> None:
        """Plays the AI's plans. The clock waits for them, so its game is the same anywhere."""
        self._ticks_due += FLAT_OUT if self.speed == FLAT_OUT else ticks * self.speed
        game, deadline = self.game, time.perf_counter() + _PLAYING_SECONDS_A_FRAME
        while self._ticks_due >= 1 and time.perf_counter() < deadline:
            if game.over or (isinstance(game, VersusGame) and game.wants_plan):
                break
            if self._plan:
                self._step(step := self._plan.popleft(), now)
                self._ticks_due -= step is None
            elif not self._decisions.replies:
                break
            elif game.ticks >= _MOST_AI_TICKS:
                self.choose_player(None)
                self.set_paused(True)
                self.notices.say(f"An AI plays at most {_MOST_AI_TICKS:,} ticks of a game.")
            else:
                decision = self._use_decision()
                self._plan.extend(decision.plan)
                self.hint = decision.best
                if None not in decision.plan:
                    self._ticks_due -= _TICKS_TO_SHOW_AN_INSTANT_PLAN
        self._ticks_due = self._ticks_due if self._ticks_due < 1 else 0
        if self.player is not None and not (isinstance(game, VersusGame) and self._plan):
            self._decisions.allow(int(min(2 + self.speed, _MOST_PIECES_AHEAD)))

    def close(self) -> None:
        # The piece in play has moved since the last lock was saved.
        self.autosave.changed(self.game)
        self.rival.worker.close()
        self._end_drill()
        super().close()
