"""A session of 2048: moves, undo, hints, practice, and the pace of an AI."""

import collections
import math
import time
from collections.abc import Callable
from io import BufferedReader

from tilewright import formats
from tilewright.app.games.twenty48 import Twenty48
from tilewright.app.play.activity import NOTICE_SECONDS, FrontEnd
from tilewright.app.play.launch import Launch, PlayerOptions
from tilewright.app.play.menus import Menu, Setting
from tilewright.app.play.pace import FLAT_OUT, MOVES_A_SECOND, Animation, pace_text, stepped
from tilewright.app.play.session import EXPERT, PERSON, GameSession, PlayerChoice
from tilewright.app.play.twenty48.ai_player import Decision, PlayOn
from tilewright.app.play.twenty48.coaching import Advise, Coaching
from tilewright.app.play.twenty48.editor import Editor
from tilewright.app.play.twenty48.explorer import Explorer
from tilewright.app.play.twenty48.history import Twenty48History
from tilewright.app.play.twenty48.pupil import Pupil
from tilewright.app.play.twenty48.quiz import Quiz
from tilewright.app.play.twenty48.replay import Twenty48Replay
from tilewright.core.errors import InputError, PlayerError
from tilewright.render.text import board_text
from tilewright.render.transition import Transition
from tilewright.twenty48.board import Board, has_stopped
from tilewright.twenty48.coach.advice import Advice
from tilewright.twenty48.coach.goals import usual_goal
from tilewright.twenty48.coach.judge import opened_tables
from tilewright.twenty48.coach.notebook import Card
from tilewright.twenty48.coach.practice import Practice, Step, game_at
from tilewright.twenty48.coach.preferences import Mode
from tilewright.twenty48.game import Game, continuation_of, is_staged, was_helped
from tilewright.twenty48.players import make_player
from tilewright.twenty48.record import MAX_MOVES
from tilewright.twenty48.rules import Move, Rules
from tilewright.twenty48.transcript import Transcript

PACES, _FIRST_PACE = (*MOVES_A_SECOND, FLAT_OUT), 8
_PLAYERS = {
    "1": PERSON,
    "9": EXPERT,
    "2": PlayerChoice("minimax", "Minimax", "expects the worst tile"),
    "3": PlayerChoice("beam", "Beam", "follows a few good lines"),
    "4": PlayerChoice("mcts", "MCTS", "samples many games"),
    "7": PlayerChoice("expectimax", "Expectimax", "averages over the tiles"),
    "8": PlayerChoice("ntuple", "N-tuple", "a learned network, on 4x4"),
}
_MOST_LEFT_GAMES = 20
# Flat out, moves get this much of each frame, and the AI may run this far ahead.
_PLAYING_SECONDS_A_FRAME = 0.004
_MOST_MOVES_AHEAD = 128
# An AI leaves room in the record for a person to play on.
_MOST_AI_MOVES = MAX_MOVES // 2


def check_launch(launch: Launch[Rules, Game]) -> None:
    """Refuses a wrong player, network or table, before any saved game is touched."""
    if launch.weights is not None:
        from tilewright.twenty48.network.chance_file import read_any_header

        read_any_header(launch.weights)
    if launch.player is not None:
        make_player(launch.player, weights=launch.weights)
    opened_tables(launch.tables)


class Twenty48Session(GameSession[Game, Decision]):
    """A game of 2048. A move changes it at once and the animation follows, so no key is lost."""

    _descriptor, _name_of_a_turn, _history_type = Twenty48, "move", Twenty48History

    def __init__(self, launch: Launch[Rules, Game], front_end: FrontEnd) -> None:
        super().__init__(launch, front_end, _PLAYERS)
        self.pace: float = _FIRST_PACE
        self.pupil = Pupil(launch.ai, self.notices.warn)
        self.coaching = Coaching(self.worker, launch.ai, self.pupil, self.notices.warn)
        self.offers_lessons = self.autosave.saved_game is None
        self._step: Step | None = None
        self.practice: Practice | None = None
        self.left_games: list[Game] = []
        self.last_decision: Decision | None = None
        self.last_move: Transition | None = None
        self.animation = Animation()
        self.won_at: float | None = None
        self._ending_hidden_on: Board | None = None
        self._chosen_mode: Mode | None = None
        self._hint_asked_on: Advise | None = None
        self._move_times: collections.deque[float] = collections.deque(maxlen=4096)
        self._next_ai_move, self._left_at = 0.0, -math.inf
        self._open_game(Game)
        self._follow_game()
        self._restart_ai()

    @property
    def mode(self) -> Mode:
        return self._chosen_mode or (Mode.GRADES if self.practice else self.pupil.preferences.mode)

    @property
    def _hint_question(self) -> Advise:
        game = self.game
        return self.coaching.question_on(game.start, game.board, game.rules, is_hint=True)

    @property
    def _practice_goal(self) -> int:
        return self.coaching.goal or usual_goal(self.game.start)

    @property
    def ended_step(self) -> Step | None:
        """The step of a lesson at which a try has just ended, while that is being shown."""
        return None if self.won_at is None else self._step

    @property
    def has_succeeded(self) -> bool:
        return self.practice is not None and self.practice.has_succeeded

    @property
    def wants_hint(self) -> bool:
        is_asked = self._hint_asked_on == self._hint_question
        return not self.game.over and (is_asked or (self.mode is Mode.HINTS and not self.player))

    @property
    def hint(self) -> Advice | None:
        return self.coaching.answers.get(self._hint_question) if self.wants_hint else None

    @property
    def awaits_hint(self) -> bool:
        return self.wants_hint and self.hint is None and not self.coaching.has_failed

    @property
    def best_score(self) -> int:
        """The score to beat, which in practice is that of the best try at the position."""
        if self.practice is not None:
            return max(self.practice.best_score, self.game.score)
        return self.autosave.best_score(self.game)

    @property
    def shows_ending(self) -> bool:
        return self.game.over and self.game.board is not self._ending_hidden_on

    def _follow_game(self) -> None:
        """Makes practice of a game that began from a position. Another try keeps the tally."""
        game, practice = self.game, self.practice
        step = self._step if self._step and self._step.exercise.board == game.start else None
        self._step, self.coaching.lesson_level = step, step.exercise.level if step else None
        setting = game.start, game.rules, self._practice_goal, step
        if not is_staged(game):
            self.practice = None
        elif (
            practice is None
            or (practice.start, practice.rules, practice.goal, practice.step) != setting
        ):
            self.practice = Practice(*setting)
        if self.practice is not None:
            self.practice.is_settled = game.move_count > 0

    def _end_try(self) -> None:
        """Settles a try, since what follows an undo or an AI's move is not the person's own."""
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
        self.animation, self.last_move, self.won_at = Animation(), None, None
        if game.move_count:
            if len(self.left_games) >= _MOST_LEFT_GAMES:
                # Tries of a position must not crowd out the game that was left for them.
                least = min(self.left_games, key=lambda g: (not is_staged(g), g.move_count))
                self.left_games.remove(least)
            self.left_games.append(game)
            self._left_at = time.perf_counter()
            if not game.over and not is_staged(game):
                self.notices.say("B brings the last game back.")

    def _come_back(self) -> None:
        self.animation, self.last_move, self.won_at = Animation(), None, None
        self.paused = self.player is not None and not self.game.over
        self._restart_ai()

    def _request_to_play(self, player: str) -> PlayOn:
        return PlayOn(continuation_of(self.game), player, self._launch.ai)

    def _restart_ai(self) -> None:
        self._hint_asked_on, self.coaching.has_failed = None, False
        self._move_times.clear()
        super()._restart_ai()

    def _on_failure(self, error: PlayerError) -> None:
        self.player, self.paused, self.coaching.has_failed = None, False, True
        super()._on_failure(error)

    def _play(self, move: Move, now: float, pace: float) -> None:
        game = self.game
        before, had_won = game.board, game.won
        self.last_move = Transition(before, move, game.rules.movement, game.play(move))
        self.animation = Animation(now, pace)
        has_ended_try = self.practice is not None and self.practice.follow(game)
        if has_ended_try or (game.won and not had_won):
            self.won_at = now
        self._note_progress()
        if (step := self.ended_step) and self.has_succeeded and step.next is None:
            self.pupil.finish_lesson(step.lesson.name)
        if game.over and not was_helped(game):
            self.pupil.read_games_again(self.autosave.writer.flush)

    def move(self, move: Move, now: float) -> None:
        """Makes a person's move, which also takes the game back from an AI."""
        if self.paused and self.player is None:
            return
        if self.player is not None:
            self.choose_player(None)
        if move in self.game.board.legal_moves(self.game.rules):
            self.won_at, self._left_at = None, -math.inf
            self.notices.dismiss()
            if self.mode is Mode.GRADES and self.hint is None:
                self.autosave.mark_helped(self.game)
                self.coaching.grade(self.game, move)
            self._play(move, now, pace=1)

    def choose_player(self, player: str | None) -> None:
        self.last_decision = self.won_at = None
        super().choose_player(player)

    def choose_mode(self, mode: Mode) -> None:
        self._chosen_mode, self.coaching.has_failed = mode, False
        self.pupil.remember_mode(mode)

    def choose_goal(self, goal: int | None) -> None:
        """Sets the coach's goal. Practice takes it up once the menu has closed."""
        self.coaching.goal = goal

    def _choose_pace(self, pace: float) -> None:
        self.pace, self._next_ai_move = pace, 0.0
        self._move_times.clear()

    def players_menu(self) -> Menu:
        pace = Setting("Pace (5, 6)", PACES, self.pace, pace_text, self._choose_pace)
        return self._players_menu(pace)

    def change_speed(self, steps: int) -> None:
        self._choose_pace(stepped(PACES, self.pace, steps))

    def _put_card_away(self) -> bool:
        """Hides the winner's card, and returns whether it was showing."""
        game = self.game
        is_showing = self.won_at is not None and self.player is None and not game.over
        if self.shows_ending and has_stopped(game.board, game.rules):
            is_showing, self._ending_hidden_on = True, game.board
        self.won_at = None
        return is_showing

    def leave(self) -> None:
        self.is_open = self._put_card_away()

    def toggle_pause(self) -> None:
        if self._put_card_away():
            return
        self.paused = not self.paused and not self.game.over
        self._move_times.clear()
        if self.player is not None and not self.paused:
            self._restart_ai()

    def ask_hint(self) -> None:
        self.won_at, self.coaching.has_failed = None, False
        if not self.game.over:
            self.paused |= self.player is not None
            self._hint_asked_on = self._hint_question

    def bring_back(self, game: Game | None = None) -> None:
        """Goes back to one of the `left_games`, or the last. This game joins their far end."""
        if self.left_games:
            self.left_games.remove(game := game or self.left_games[-1])
            present = self.game
            self._replace_game(game)
            self.left_games.sort(key=lambda each: each is not present)
            self._left_at = -math.inf
            self._come_back()
            self.notices.say("The game before is back.")

    def undo(self) -> None:
        # An AI starts on a new game at once, so its moves do not count while the offer shows.
        is_offered = time.perf_counter() < self._left_at + NOTICE_SECONDS
        self.autosave.settle_result(self.game)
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
        self.autosave.changed(self.game)
        self._come_back()

    def restart(self, rules: Rules | None = None) -> None:
        """Starts a new game. With no `rules`, practice tries its position again, with new tiles."""
        if self.practice is not None and rules is None:
            self._replace_game(game_at(self.game.start, self.game.rules))
        else:
            self._replace_game(Game(rules or self.game.rules))

    def take_over(self, game: Game) -> None:
        self.player = None
        self._replace_game(game)

    def practise(self, board: Board, rules: Rules | None = None) -> None:
        if board == self.game.board and self.game.move_count:
            self._count_as_help()
        try:
            self.take_over(game_at(board, rules or self.game.rules))
        except InputError as error:
            self.notices.say(f"There is nothing to practise: {error}.")

    def begin(self, step: Step) -> None:
        """Starts an exercise of a lesson."""
        self._step, self.offers_lessons, self._chosen_mode = step, False, None
        self.practise(step.exercise.board, Rules())

    def explore(self) -> None:
        self._count_as_help()
        game, ai = self.game, self._launch.ai._replace(goal=self.coaching.goal)
        explorer = Explorer(game.board, game.rules, ai, self.pupil, self.front_end)
        self._open_dialog(explorer, self.practise)

    def _practise_card(self, card: Card) -> None:
        goal, level = card.chances.goal, card.chances.level
        self.choose_goal(None if goal == usual_goal(card.board, level) else goal)
        self.practise(card.board, card.rules)

    def edit(self) -> None:
        self._open_dialog(Editor(self.game.board, self.game.rules, self.front_end), self.practise)

    def open_notebook(self) -> None:
        self.coaching.writer.flush()
        self._open_dialog(Quiz(self.front_end), self._practise_card)

    def _replay_of(self, game: Game) -> Twenty48Replay:
        ai = self._launch.ai._replace(level=self.pupil.level_for(game.board, game.rules, None))
        return Twenty48Replay(Transcript.of(game), ai, self.front_end)

    def _history_options(self) -> PlayerOptions:
        level = self.pupil.chosen_level or self.pupil.level_by_games
        return self._launch.ai._replace(level=level)

    def _resume(self, game: Game) -> None:
        """Takes over from a replay, unless that would only mark this same game as helped."""
        if game.board != self.game.board or (is_staged(game) and not game.move_count):
            self.take_over(game)

    def _practise_as_read(self, board: Board, notes: list[str]) -> None:
        self.practise(board)
        for note in notes:
            self.notices.say(note)

    def _read(self, stream: BufferedReader, name: str) -> Callable[[], None]:
        notes: list[str] = []
        found = formats.first_game_or_board_in(stream, name, notes.append)
        if isinstance(found, Board):
            return lambda: self._practise_as_read(found, notes)
        if isinstance(found, Transcript):
            replay = Twenty48Replay(found, self._launch.ai, self.front_end)
            return lambda: self._open_dialog(replay, self._resume)
        if found is None:
            raise InputError(f"{name} has no board and no game")
        if isinstance(found, InputError):
            raise found
        raise InputError(f"{name} is a game of Blocks, which tilewright replay shows")

    def copy_board(self) -> None:
        if self.front_end.copy(board_text(self.game.board)):
            self.notices.say("The board is copied.")

    def _advance(self, now: float) -> None:
        if self.menu.is_open:
            return
        if self.player is not None and not self.paused:
            self._play_decisions(now)
        elif not self.coaching.has_failed:
            self._consult_coach()

    def _consult_coach(self) -> None:
        if self.practice and self.practice.goal != self._practice_goal:
            self._follow_game()
        coaching, practice, game = self.coaching, self.practice, self.game
        wanted = [self._hint_question] if self.wants_hint else []
        if practice is not None and practice.at_start is None and practice.step is None:
            wanted.append(start := coaching.question_for(game.start, game.rules, practice.goal))
            advice = coaching.answers.get(start)
            practice.at_start = advice.chances if advice else None
        # The grade is then ready as soon as the move is made.
        if self.mode is Mode.GRADES and self.player is None and not game.over:
            wanted.append(coaching.question_on(game.start, game.board, game.rules))
        coaching.update(wanted)
        if self.hint is not None:
            self.autosave.mark_helped(self.game)

    def _play_decisions(self, now: float) -> None:
        job, deadline = self._decisions, time.perf_counter() + _PLAYING_SECONDS_A_FRAME
        while job.replies and now >= self._next_ai_move and time.perf_counter() < deadline:
            if self.game.move_count >= _MOST_AI_MOVES:
                self.choose_player(None)
                self.notices.say(f"An AI plays at most {_MOST_AI_MOVES:,} moves of a game.")
                return
            self._end_try()
            self.last_decision = self._use_decision()
            self._play(self.last_decision.move, now, self.pace)
            self._move_times.append(now)
            # A late move may be made up for within the frame, but not by a burst later.
            self._next_ai_move = max(self._next_ai_move, now - 1 / 60) + 1 / self.pace
        job.allow(int(min(2 + self.pace / 15, _MOST_MOVES_AHEAD)))

    def measured_pace(self, now: float) -> float | None:
        """Returns the moves a second that the AI has really made of late."""
        times = self._move_times
        while len(times) > 2 and times[0] < now - 2:
            times.popleft()
        span = times[-1] - times[0] if times else 0
        return (len(times) - times.count(times[0])) / span if span else None

    def close(self) -> None:
        super().close()
        self.coaching.writer.close()
        self.pupil.close()
