"""A session of Blocks with its real workers, and no window."""

import json
from pathlib import Path

import pytest

from tests.app.play.client import playing_blocks
from tests.blocks.staging import MODERN, stage
from tilewright.app.play.blocks import menus
from tilewright.app.worker import Worker
from tilewright.blocks import Game, Input, read_record
from tilewright.blocks.modes import Mode, with_mode

SAMPLES = Path(__file__).parents[2] / "samples"


class Clock:
    """Time that passes only when it is told to, so that a busy machine changes nothing."""

    def __init__(self, session):
        self._session, self.now = session, 1
        session.update(self.now)

    def run_for(self, seconds):
        for _ in range(round(60 * seconds)):
            self.now += 1 / 60
            self._session.update(self.now)

    def drop_piece(self):
        self._session.press(1, Input.HARD_DROP, self.now)


def test_a_race_waits_for_its_countdown_and_keeps_the_lowest_time():
    times = []
    with playing_blocks(rules=with_mode(MODERN, Mode.SPRINT, goal_lines=1)) as client:
        session, clock = client.session, Clock(client.session)
        for seconds, is_best in (2, True), (1, True), (3, False):
            clock.drop_piece()
            assert (session.count, client.game.pieces, client.game.ticks) == (3, 0, 0)
            clock.run_for(1.5 + seconds)
            stage(client.game, "###....###", "I")
            clock.drop_piece()
            assert (client.game.won, session.has_set_best) == (True, is_best)
            times.append(client.game.ticks)
            assert session.autosave.best_score(client.game) == min(times)
            session.restart(clock.now)
        assert session.autosave.best_score(Game(MODERN)) == 0
    assert times == pytest.approx([120, 60, 180], abs=2)


@pytest.mark.slow
def test_a_person_plays_on_while_the_opponent_thinks(monkeypatch):
    with playing_blocks(rules=with_mode(MODERN, Mode.VERSUS, opponent="bcts"), seed=1) as client:
        with monkeypatch.context() as patch:
            patch.setattr(Worker, "receive", lambda worker: None)
            clock = Clock(client.session)
            clock.run_for(1.6)
            for _ in range(8):
                clock.drop_piece()
                clock.run_for(0.7)
        game = client.game
        assert (game.pieces, game.rival.pieces, game.ticks >= 8 * 42) == (8, 0, True)
        assert client.session.rival.status(game)
        client.wait_for(lambda: game.plan, lambda: clock.now)
        clock.run_for(0.05)
        assert (game.rival.pieces, game.ticks - game.rival.ticks < 5) == (1, True)
    with playing_blocks() as client:
        assert (client.game.rows, client.game.rival.ticks) == (game.rows, game.rival.ticks)


@pytest.mark.slow
def test_a_record_does_not_start_the_program_that_it_names(tmp_path):
    document = json.loads((SAMPLES / "blocks-game-versus-v2.json").read_bytes())
    for game in document, document["rival"]:
        game["rules"]["opponent"] = f"tbp:touch {tmp_path / 'started'}"
    (tmp_path / "game.json").write_text(json.dumps(document), encoding="utf-8")
    with playing_blocks(game=read_record(tmp_path / "game.json")) as client:
        assert client.game.is_practice
        menus.new_game_menu(client.session).accept.run()
        client.wait_for(lambda: client.game.rival.pieces)
        assert (client.game.rules.opponent, (tmp_path / "started").exists()) == ("easy", False)


def test_sounds_follow_the_volume_and_stop_when_muted():
    heard = []
    with playing_blocks(lambda *sound: heard.append(sound)) as client:
        for _ in range(2):
            client.session.press(1, Input.HARD_DROP, 0)
            client.session.toggle_sound()
        assert heard == [("lock", 0.5), ("clear", 0.5)]


def test_a_failing_player_pauses_the_game():
    with playing_blocks(player="tests.own_players:Raises") as client:
        assert "ZeroDivisionError" in client.wait_for(lambda: client.warnings)[0]
        assert (client.session.player, client.session.paused) == (None, True)


def test_gravity_that_is_turned_on_in_the_menu_waits_for_it_to_close():
    with playing_blocks() as client:
        client.session.practise_afresh()
        client.session.open_menu(menu := menus.practice_menu(client.session))
        next(row for row in menu.rows if row.label == "Gravity").change(1)
        (clock := Clock(client.session)).run_for(1)
        assert client.game.ticks == 0
        menu.is_open = False
        clock.run_for(1)
        assert client.game.ticks == pytest.approx(60, abs=1)
