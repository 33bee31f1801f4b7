"""What the sessions of both games do alike."""

import abc
import functools
from collections.abc import Callable
from concurrent.futures import Future
from io import BufferedReader
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from tilewright import formats
from tilewright.app.background import in_background
from tilewright.app.games.descriptor import AnyDescriptor
from tilewright.app.play.activity import Activity, Dialog, FrontEnd, ResultT
from tilewright.app.play.autosave import Autosave
from tilewright.app.play.history import History
from tilewright.app.play.launch import Launch, PlayerOptions
from tilewright.app.play.menus import Action, Menu, Setting
from tilewright.app.play.replay import Replay
from tilewright.app.worker import Job, Request
from tilewright.core.errors import InputError
from tilewright.core.storage import GameFiles, GameT

DecisionT = TypeVar("DecisionT")


class PlayerChoice(NamedTuple):
    """A row of the menu of who plays. The `spec` of the person is None."""

    spec: str | None
    label: str
    detail: str = ""


Players = dict[str, PlayerChoice]
"""The players on offer, by the digit that chooses each."""
PERSON = PlayerChoice(None, "You")
EXPERT = PlayerChoice("auto", "Expert", "the strongest for these rules")


class GameSession(Activity, abc.ABC, Generic[GameT, DecisionT]):
    """A game in progress, which is saved as it goes, and can be handed to an AI and back.

    `player` is the AI that has the game, or None while a person plays. A front end shows and
    updates whichever activity `front` returns.
    """

    game: GameT
    _descriptor: type[AnyDescriptor]
    _name_of_a_turn: str
    _history_type: type[History[GameT, Any]]
    _decisions: Job[DecisionT]

    def __init__(self, launch: Launch[Any, GameT], front_end: FrontEnd, players: Players) -> None:
        super().__init__(front_end)
        self._files: GameFiles[GameT] = self._descriptor.files
        self._launch, self.player, self.paused = launch, launch.player, False
        self.autosave = Autosave(self._files, self.notices.warn)
        self.players, digits = dict(players), {each.spec: key for key, each in players.items()}
        if self.player is not None and self.player not in digits:
            # The command line's player is offered under the digit of its kind, or else 9.
            digit = digits.get(self._descriptor.parse_player(self.player).name, "9")
            self.players[digit] = PlayerChoice(self.player, self.player, "from the command line")
        self._is_passing = False
        """Whether the game is one of many short ones, which are not kept among the past games."""
        self._dialog: Dialog[Any] | None = None
        self._loading: Future[Callable[[], None]] | None = None

    @abc.abstractmethod
    def _request_to_play(self, player: str) -> Request[DecisionT]: ...

    @abc.abstractmethod
    def _advance(self, now: float) -> None:
        """Plays one frame's worth of the game."""

    @abc.abstractmethod
    def _replay_of(self, game: GameT) -> Replay[GameT, Any]: ...

    @abc.abstractmethod
    def _read(self, stream: BufferedReader, name: str) -> Callable[[], None]:
        """Reads a game or a position on another thread, and returns the call that shows it."""

    @abc.abstractmethod
    def change_speed(self, steps: int) -> None:
        """Makes an AI play faster, or with negative `steps` slower."""

    @abc.abstractmethod
    def take_over(self, game: GameT) -> None:
        """Gives the person this game to play, in the place of the present one."""

    def _open_game(self, new_game: Callable[[Any, int | None], GameT]) -> bool:
        """Takes up the game that the launch asks for, and returns whether that is the saved one."""
        launch, saved, has_begun = self._launch, self.autosave.saved_game, self._files.has_begun
        usual_rules = self._descriptor.rules_type()
        # A seed alone names a game under the usual rules, as in every other command.
        rules = launch.rules or (saved.rules if saved and launch.seed is None else usual_rules)
        if saved and not (saved.over or launch.new or launch.game):
            is_asked_for = rules == saved.rules and launch.seed in (None, saved.seed)
            would_spoil = launch.player is not None and has_begun(saved) and not saved.ai_used
            if is_asked_for and not would_spoil:
                self.game = saved
                if has_begun(saved):
                    self.notices.say("Your game is back where you left it.")
                return True
        self.game = launch.game or new_game(rules, launch.seed)
        if saved:
            self._leave(saved)
        self.autosave.changed(self.game)
        return False

    def _leave(self, game: GameT) -> None:
        """Archives a game that is abandoned. One that is over was archived as it ended."""
        if self._files.has_begun(game) and not (game.over or self._is_passing):
            self.autosave.archive(game)

    def _replace_game(self, game: GameT) -> None:
        self._leave(self.game)
        self.game, self.paused = game, False
        self.autosave.changed(game)
        self._restart_ai()

    def _note_progress(self) -> None:
        if self.game.over and not self._is_passing:
            self.autosave.archive(self.game)
        self.autosave.changed(self.game, can_wait=self.player is not None and not self.game.over)

    def _restart_ai(self) -> None:
        """Sets the AI to the present position. With a person playing, it only gets ready."""
        self._decisions = self.worker.start(self._request_to_play(self.player or "auto"))

    def _use_decision(self) -> DecisionT:
        """Takes the AI's next decision, which counts as help, whether as a move or as a hint."""
        self.autosave.mark_helped(self.game)
        return self._decisions.replies.popleft()

    def _count_as_help(self) -> None:
        """Marks the game as helped by a review or by practice, unless it is over."""
        if not self.game.over:
            self.autosave.mark_helped(self.game)

    def choose_player(self, player: str | None) -> None:
        self.player, self.paused = player, False
        self._restart_ai()

    def _players_menu(self, pace: Setting[Any]) -> Menu:
        rows = [
            Action(label, functools.partial(self.choose_player, spec), detail, digit)
            for digit, (spec, label, detail) in self.players.items()
        ]
        specs = [each.spec for each in self.players.values()]
        selected = specs.index(self.player) if self.player in specs else 0
        return Menu("Who plays", [*rows, pace], selected=selected)

    def _step_aside(self) -> None:
        """Gets ready for a menu or a dialog to open over the game."""

    def _come_back(self) -> None:
        """Takes the game up again as it now stands."""
        self._restart_ai()

    def open_menu(self, menu: Menu) -> None:
        self._step_aside()
        self.menu = menu

    def _open_dialog(
        self,
        dialog: Dialog[ResultT],
        use: Callable[[ResultT], None] = lambda _result: None,
        otherwise: Callable[[], None] = lambda: None,
    ) -> None:
        """Opens a dialog over the game. When it closes, its result, if any, goes to `use`."""
        self._step_aside()
        if dialog.needs_ai_memory:
            self.worker.close()
        self.autosave.save()
        self._dialog, self.menu.is_open = dialog, False
        dialog.afterwards = lambda: otherwise() if dialog.result is None else use(dialog.result)

    def _close_dialog(self) -> None:
        if self._dialog is not None:
            self._dialog.close()
        self._dialog = None

    def front(self) -> Activity:
        """Returns the dialog that is open over the game, or else this session."""
        if (dialog := self._dialog) is not None and not dialog.is_open:
            self._close_dialog()
            self._come_back()
            dialog.afterwards()
        return self._dialog or self

    def _resume(self, game: GameT) -> None:
        """Takes over from a replay."""
        self.take_over(game)

    def review(self) -> None:
        """Opens the replay of the present game, which goes to where the game went wrong."""
        if not self._files.has_begun(self.game):
            self.notices.say(f"There is no {self._name_of_a_turn} to review.")
            return
        self._count_as_help()
        self._open_dialog(replay := self._replay_of(self.game), self._resume)
        replay.await_worst_turn()

    def _history_options(self) -> PlayerOptions:
        return self._launch.ai

    def list_games(self, selected: int = 0) -> None:
        ai = self._history_options()
        history = self._history_type(self.game, self.autosave, ai, self.front_end)
        history.menu.selected = selected

        def read(path: Path) -> Callable[[], None]:
            game = self._files.read_record(path)
            if history.carries_on:
                return lambda: self.take_over(game)
            back = functools.partial(self.list_games, history.menu.selected)
            return functools.partial(self._open_dialog, self._replay_of(game), self._resume, back)

        self._open_dialog(history, lambda path: self._load(lambda: read(path)))

    def _read_from(self, name: str, path: Path | None, text: str | None) -> Callable[[], None]:
        with formats.opened(path, text) as (stream, _):
            return self._read(stream, name)

    def open_file(self, path: Path) -> None:
        """Replays the game in a file, or practises the position in it."""
        self._close_dialog()
        self._come_back()
        self._load(lambda: self._read_from(path.name, path, None))

    def paste(self) -> None:
        """Replays the game on the clipboard, or practises the position there."""
        text = self.front_end.clipboard()
        self._load(lambda: self._read_from("the clipboard", None, text))

    def _load(self, read: Callable[[], Callable[[], None]]) -> None:
        """Reads on another thread, as a long game takes seconds, and later calls the result."""
        self.notices.say("Opening...")
        self._loading, self.menu.is_open = in_background(read), False

    def update(self, now: float) -> None:
        if (loading := self._loading) is not None and loading.done():
            self._loading = None
            self.notices.dismiss()
            try:
                loading.result()()
            except InputError as error:
                self.notices.say(f"That cannot be opened: {error}.")
        super().update(now)
        if self._dialog is None:
            self._advance(now)
        self.autosave.update(now)

    def close(self) -> None:
        self._close_dialog()
        super().close()
        self.autosave.close()
