"""The list of past games, and the steps of a replay."""

import multiprocessing
from types import SimpleNamespace

from tests.app.play.client import PATIENCE_SECONDS, playing_2048, playing_blocks
from tests.blocks.staging import MODERN, play
from tests.boards import random_game
from tilewright import Limit
from tilewright.blocks import Game, write_record
from tilewright.twenty48 import Rules


def test_helped_games_of_blocks_are_plotted_apart_from_unaided_ones(home):
    (folder := home / "blocks" / "games").mkdir(parents=True)
    games = [play(Game(MODERN, day), ".X" * day) for day in (1, 2, 3)]
    games[1].ai_used = True
    for day, game in enumerate(games, 1):
        write_record(game, folder / f"game-2026010{day}-000000.json")
    with playing_blocks(seed=4) as client:
        client.session.list_games()
        history = client.session.front()
        client.wait_for(lambda: history.games)
        (scores, *_), place = history.plots()
    assert (list(scores.values), place) == ([games[0].score, games[2].score], 1)


def test_a_replay_goes_to_the_nearest_mistake_in_either_direction():
    with playing_2048(game=random_game(Rules(), 0, 20)) as client:
        client.session.review()
        replay, steps = client.session.front(), []
        replay.review = SimpleNamespace(mistakes=[SimpleNamespace(turn=n) for n in (9, 3, 15)])
        for direction in -1, -1, -1, -1, 1, 1, 1:
            replay.go_to_mistake(direction)
            steps.append(replay.step)
    assert steps == [15, 9, 3, 3, 9, 15, 15]


def test_closing_in_the_middle_of_a_review_keeps_the_game_and_leaves_no_process():
    with playing_2048(game=random_game(Rules(), 0, 20), limit=Limit(depth=60)) as client:
        client.session.review()
        client.session.front().update(0)
        children = multiprocessing.active_children()
        assert children
    for child in children:
        child.join(PATIENCE_SECONDS)
    assert not multiprocessing.active_children()
    with playing_2048() as client:
        assert (client.game.move_count, client.game.ai_used) == (20, True)
