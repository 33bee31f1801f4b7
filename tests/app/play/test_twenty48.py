"""A session of 2048 with its real worker, and no window."""

import multiprocessing
import time

import pytest

from tests.app.play.client import PATIENCE_SECONDS, playing_2048
from tests.boards import TRAP, random_game
from tilewright import Limit
from tilewright.app.play.pace import FLAT_OUT
from tilewright.app.play.twenty48 import menus
from tilewright.twenty48 import Board, Game, Move, Rules, make_player, read_record, write_record
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.coach.notebook import Notebook
from tilewright.twenty48.game import was_helped

LAB = Rules.named("lab")
PAIR = Board.from_rows([[256, 256, 0, 0], *[[0] * 4] * 3])
NEARLY_WON = Board.from_rows([[1024, 1024, 0, 0], *[[0] * 4] * 3])


def act(client, words):
    """Makes each move, or calls the session's method of that name."""
    for word in words.split():
        if word.upper() in Move.__members__:
            client.session.move(Move[word.upper()], 0)
        else:
            getattr(client.session, word)()


def save(home, game):
    (home / "2048").mkdir(parents=True)
    write_record(game, home / "2048" / "current.json")


def kept_games(home):
    return [read_record(path) for path in sorted((home / "2048" / "games").iterdir())]


def test_a_game_resumes_with_its_undo_history_and_best_score():
    with playing_2048(rules=LAB, seed=7) as client:
        act(client, "left down " * 10)
        board, score = client.game.board, client.game.score
    with playing_2048() as client:
        assert (client.game.board, client.game.score) == (board, score)
        act(client, "undo")
        assert client.game.move_count == 19
        act(client, "restart")
        assert (client.game.score, client.session.autosave.best_score(client.game)) == (0, score)


def test_a_new_game_loses_nothing(home):
    save(home, random_game(Rules(), 1, 9))
    with playing_2048(seed=2) as client:
        assert (client.game.seed, client.game.move_count) == (2, 0)
        act(client, "undo")
        assert (client.game.seed, client.game.move_count) == (1, 9)
        assert client.session.notices.current is not None
        act(client, client.game.board.legal_moves(Rules())[0].name)
        assert client.session.notices.current is None
    assert [game.seed for game in kept_games(home)] == [1]


def test_a_won_game_ends_and_is_kept(home):
    save(home, Game(LAB, 1, start=NEARLY_WON))
    with playing_2048() as client:
        act(client, "left right")
        assert (client.game.over, client.game.won, client.game.move_count) == (True, True, 1)
    with playing_2048() as client:
        assert (client.game.rules, client.game.move_count) == (LAB, 0)
    assert [game.score for game in kept_games(home)] == [2048]


def test_the_winners_card_goes_away_and_does_not_come_back(home):
    save(home, Game(Rules(), 1, start=NEARLY_WON))
    with playing_2048() as client:
        act(client, "left")
        assert client.session.won_at is not None
        act(client, "toggle_pause down")
        assert (client.session.won_at, client.game.move_count) == (None, 2)
        act(client, "undo undo")
        client.session.choose_player("greedy")
        client.wait_for(lambda: client.game.won)
        client.session.choose_player(None)
        assert client.session.won_at is None


def test_an_ai_takes_over_no_unaided_game_and_a_stray_restart_can_be_undone(home, monkeypatch):
    monkeypatch.setattr("tilewright.app.play.twenty48.session.NOTICE_SECONDS", PATIENCE_SECONDS)
    save(home, random_game(Rules(), 1, 9))
    with playing_2048(player="random") as client:
        client.wait_for(lambda: client.game.move_count)
        seed = client.game.seed
        act(client, "restart")
        client.wait_for(lambda: client.game.move_count)
        act(client, "undo restart undo")
        assert client.game.seed == seed != 1
    assert [(game.seed, game.ai_used) for game in kept_games(home)] == [(1, False), (seed, True)]


def test_a_newer_releases_files_are_left_alone(home):
    (home / "2048").mkdir(parents=True)
    newer = '{"format": "tilewright-2048-game", "version": 2}'
    (home / "2048" / "current.json").write_text(newer, encoding="utf-8")
    with playing_2048(rules=LAB) as client:
        act(client, "left")
        assert "needs a newer Tilewright" in client.warnings[0]
    assert (home / "2048" / "current.json").read_text(encoding="utf-8") == newer


def test_play_goes_on_where_nothing_can_be_saved(home):
    home.write_bytes(b"a file where the folder should be")
    with playing_2048(rules=LAB) as client:
        act(client, "left")
        assert client.game.move_count == 1
        assert "will not be saved" in client.warnings[0]


def test_the_ai_plays_the_game_that_solve_would():
    limit = Limit(nodes=500)
    with playing_2048(rules=Rules(stop_at=128), seed=4, player="beam", limit=limit) as client:
        client.session.change_speed(9)
        assert client.session.pace == FLAT_OUT
        client.wait_for(lambda: client.game.over)
        expected = Game(Rules(stop_at=128), 4)
        list(autoplay(expected, make_player("beam", seed=4), limit, 1000))
        assert (client.game.moves, client.game.ai_used) == (expected.moves, True)


@pytest.mark.slow
def test_a_hint_is_for_the_present_board_and_counts_as_help():
    with playing_2048(rules=LAB, seed=4, limit=Limit(depth=3)) as client:
        act(client, "ask_hint left up ask_hint")
        assert not client.game.ai_used
        hint = client.wait_for(lambda: client.session.hint)
        assert hint.analysis == make_player().analyse(client.game.board, LAB, Limit(3))
        assert client.game.ai_used
        act(client, "left")
        assert client.session.hint is None


@pytest.mark.parametrize(("name", "cause"), [("Raises", "ZeroDivision"), ("Dies", "unexpectedly")])
def test_a_failing_player_hands_the_game_back(name, cause):
    with playing_2048(player=f"tests.own_players:{name}", limit=Limit(depth=2)) as client:
        assert cause in client.wait_for(lambda: client.warnings)[0]
        assert client.session.player is None
        act(client, "ask_hint")
        assert client.wait_for(lambda: client.session.hint).board == client.game.board


def test_another_try_has_fresh_tiles_and_the_tally_counts_each_once():
    with playing_2048(game=Game(start=PAIR)) as client:
        practice, seeds = client.session.practice, set()
        for words in "left down", "down", "", "down undo left":
            seeds.add(client.game.seed)
            act(client, f"{words} restart")
            assert client.game.board == PAIR
        assert (len(seeds), practice.goal, practice.successes, practice.tries) == (4, 512, 1, 3)
        assert client.wait_for(lambda: practice.at_start).top.value == 1
        client.session.restart(Rules())
        assert (client.session.practice, client.session.mode) == (None, "off")


@pytest.mark.parametrize("words", ["bring_back", "undo " * 3, "restart up bring_back bring_back"])
def test_a_stray_restart_costs_no_game(words):
    with playing_2048(rules=LAB, seed=7) as client:
        act(client, f"left up restart left down {words}")
        assert (client.game.seed, client.game.move_count, was_helped(client.game)) == (7, 2, False)


def test_many_tries_do_not_crowd_out_the_game_that_was_left_and_practice_counts_as_help():
    with playing_2048(rules=LAB, seed=7) as client:
        act(client, "left up")
        client.choose(menus.practice_menu(client.session), "This position")
        act(client, "left restart " * 25)
        client.choose(menus.practice_menu(client.session), "Back to my game")
        assert (client.game.seed, client.game.move_count, client.session.practice) == (7, 2, None)
        assert was_helped(client.game)


def test_undo_after_bringing_a_game_back_undoes_its_move():
    with playing_2048(rules=LAB, seed=7) as client:
        act(client, "left up restart left bring_back undo")
        assert (client.game.seed, client.game.move_count) == (7, 1)


def test_a_blunder_is_kept_though_a_restart_follows_and_the_goal_menu_keeps_the_tally():
    with playing_2048(game=Game(start=TRAP)) as client:
        act(client, "left restart")
        client.session.open_menu(menu := menus.coach_menu(client.session))
        for steps in -1, 1:
            menu.rows[1].change(steps)
            client.session.update(0)
        menu.is_open = False
        client.wait_for(lambda: Notebook(pytest.fail).cards())
        assert (client.session.practice.tries, client.session.coaching.verdicts) == (1, [])


@pytest.mark.parametrize(("moves", "is_help"), [(9, True), (1000, False)])
def test_a_review_counts_as_help_unless_the_game_is_over(moves, is_help):
    with playing_2048(game=random_game(Rules(), 1, moves)) as client:
        act(client, "review")
        assert client.session.front().step == client.game.move_count
        assert was_helped(client.game) == is_help


def test_the_editor_refuses_a_board_that_cannot_be_played():
    with playing_2048() as client:
        act(client, "edit")
        editor = client.session.front()
        editor.clear()
        editor.accept()
        assert (client.session.front(), editor.fault) == (editor, "That board has no tile.")
        editor.put(0, 8)
        editor.double(1, 99)
        editor.double(1, -9)
        editor.accept()
        assert (client.session.front(), client.game.board) == (client.session, PAIR)


def test_practice_shows_the_best_try_and_not_the_best_of_whole_games():
    with playing_2048(game=random_game(Rules(), 1, 1000)) as client:
        act(client, "undo")
        assert client.session.best_score > 512
        client.session.practise(PAIR, Rules())
        assert client.session.best_score == 0
        act(client, "left restart")
        assert (client.game.score, client.session.best_score) == (0, 512)


def test_a_mistake_that_a_slow_disk_is_still_keeping_is_in_the_quiz():
    with playing_2048(game=Game(start=TRAP)) as client:
        client.wait_for(lambda: client.session.practice.at_start)
        client.session.coaching.writer.submit(lambda: time.sleep(0.3))
        act(client, "left")
        client.wait_for(lambda: client.session.coaching.last_grade)
        act(client, "open_notebook")
        assert len(client.session.front().cards) == 1


def kill_the_worker(client):
    client.wait_for(multiprocessing.active_children)
    for child in multiprocessing.active_children():
        child.kill()
    assert "ended unexpectedly" in client.wait_for(lambda: client.warnings)[0]


def test_a_coach_that_has_crashed_is_not_shown_as_thinking_and_a_hint_starts_it_again():
    with playing_2048(game=Game(start=PAIR), limit=Limit(depth=1)) as client:
        act(client, "down")
        kill_the_worker(client)
        assert not client.session.coaching.is_grading
        act(client, "ask_hint")
        assert client.wait_for(lambda: client.session.coaching.last_grade).advice.board == PAIR


def test_past_games_are_not_shown_as_under_review_after_a_crash(home):
    save(home, random_game(Rules(), 1, 1000))
    with playing_2048() as client:
        act(client, "list_games")
        history = client.session.front()
        assert client.wait_for(lambda: history.status) == "Reviewing: 1 to go"
        kill_the_worker(client)
        assert history.status == ""


def test_a_dropped_file_closes_the_menu_that_was_made_for_the_game_before(tmp_path):
    (tmp_path / "board.txt").write_text(str(PAIR.rows), encoding="utf-8")
    with playing_2048() as client:
        client.session.open_menu(menu := menus.practice_menu(client.session))
        client.session.open_file(tmp_path / "board.txt")
        client.wait_for(lambda: client.session.practice)
        assert (client.game.board, menu.is_open) == (PAIR, False)


def test_a_dropped_code_says_how_its_large_tiles_were_read(tmp_path):
    (tmp_path / "code").write_text("0121002312ff3fff", encoding="utf-8")
    with playing_2048() as client:
        said = []
        client.session.notices.say = lambda text, **_: said.append(text)
        client.session.open_file(tmp_path / "code")
        client.wait_for(lambda: client.session.practice)
        assert client.game.board.rows[3] == [8, 2048, 4096, 8192]
        assert any("8192 down to 512" in text for text in said)
