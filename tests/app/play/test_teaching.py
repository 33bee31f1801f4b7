"""Lessons, the person's level and placing tiles by hand, with no screen."""

import shutil
from pathlib import Path

import pytest

from tests.app.play.client import playing_2048
from tests.boards import MIDDLE, random_game
from tilewright.app.play.twenty48 import menus
from tilewright.twenty48 import Board, Game, Move, Rules, coach, write_record
from tilewright.twenty48.coach.lessons import LESSONS
from tilewright.twenty48.coach.practice import Practice, Step
from tilewright.twenty48.coach.preferences import Mode, Preferences, preferences_file

SAMPLES = Path(__file__).parents[2] / "samples"
STEPS = [Step(lesson, n) for lesson in LESSONS for n in range(len(lesson.exercises))]


def hint_of(client):
    client.session.ask_hint()
    return client.wait_for(lambda: client.session.hint)


@pytest.mark.parametrize("step", STEPS, ids=lambda step: f"{step.lesson.name} {step.number}")
def test_the_hints_can_solve_each_exercise_which_is_not_solved_at_its_start(step):
    exercise = step.exercise
    assert not exercise.is_done(exercise.board, exercise.board)

    def is_solved(seed):
        game = Game(seed=seed, start=exercise.board)
        practice = Practice(exercise.board, Rules(), 0, step)
        while not practice.follow(game):
            game.play(coach.advise(game, level=exercise.level, jobs=1).best)
        return practice.has_succeeded

    assert any(map(is_solved, range(10)))


def test_a_first_start_offers_the_lessons_and_a_broken_rule_fails_a_try():
    with playing_2048() as client:
        session = client.session
        assert session.offers_lessons
        client.choose(menus.lessons_menu(session), "The corner")
        session.move(Move.DOWN, 0)
        assert (session.ended_step, session.has_succeeded) == (STEPS[0], False)
        assert client.wait_for(lambda: session.coaching.last_grade).advice.level == "512"
        assert menus.go_on(session, STEPS[0], is_done=False) is None
        assert (client.game.board, session.practice.tries) == (STEPS[0].exercise.board, 1)
    with playing_2048() as client:
        assert not client.session.offers_lessons


def test_a_finished_lesson_is_remembered():
    lesson = next(each for each in LESSONS if each.name == "The chain")
    with playing_2048() as client:
        session = client.session
        while not session.has_succeeded:
            session.begin(step := Step(lesson, 2))
            while not session.ended_step:
                session.move(coach.advise(client.game).best, 0)
        assert menus.go_on(session, step, is_done=True).title == "Lessons"
    assert preferences_file(pytest.fail).read().lessons_done == ["The chain"]


@pytest.mark.parametrize(("is_helped", "level"), [(False, "512"), (True, "2048")])
def test_the_level_goes_by_recent_unaided_games(home, is_helped, level):
    (folder := home / "2048" / "games").mkdir(parents=True)
    game = random_game(Rules(), 0, 1000)
    game.undo_used = is_helped
    write_record(game, folder / "game-20260101-000000.json")
    with playing_2048() as client:
        assert hint_of(client).level == level


def test_a_level_from_the_menu_is_remembered_and_one_from_the_command_is_not():
    with playing_2048() as client:
        client.session.pupil.choose_level(coach.Level.MAKES_1024)
    with playing_2048(level=coach.Level.MAKES_4096) as client:
        assert hint_of(client).level == "4096"
    with playing_2048() as client:
        assert hint_of(client).level == "1024"


def test_the_frozen_sample_of_the_preferences(home):
    (home / "2048").mkdir(parents=True)
    shutil.copy(SAMPLES / "coach-v1.json", home / "2048" / "coach.json")
    found = preferences_file(pytest.fail).read()
    assert found == Preferences(Mode.GRADES, coach.Level.MAKES_1024, ["The corner"])


def test_new_tiles_can_be_placed_by_hand():
    with playing_2048(game=Game(start=MIDDLE)) as client:
        session = client.session
        client.choose(menus.practice_menu(session), "Place the new tiles by hand")
        explorer = session.front()
        explorer.move(Move.LEFT)
        explorer.move(Move.RIGHT)
        explorer.touch(0)
        assert (explorer.awaits_tile, explorer.advice) == (True, None)
        explorer.touch(3)
        explorer.touch(3)
        placed = Board.from_rows([[2, 4, 0, 4], [4, 8, 16, 0], *MIDDLE.rows[2:]])
        assert client.wait_for(lambda: explorer.advice).board == placed
        explorer.practise()
        assert (
            client.wait_for(lambda: session.front() is session and session.practice).start == placed
        )
