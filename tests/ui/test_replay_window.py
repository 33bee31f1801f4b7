import contextlib
from pathlib import Path

import pygame
import pytest

from tests.boards import TRAP, random_game
from tests.ui.driver import Driver, driven
from tilewright import Limit, blocks
from tilewright.app.play.blocks.replay import BlocksReplay
from tilewright.app.play.launch import Launch
from tilewright.app.play.twenty48.replay import Twenty48Replay
from tilewright.blocks.game import log_of
from tilewright.blocks.timeline import Timeline
from tilewright.core.player import ValueKind
from tilewright.twenty48 import Game, Rules
from tilewright.twenty48.transcript import Transcript
from tilewright.ui.blocks import window as blocks_window
from tilewright.ui.blocks.replay import BlocksReplayPage
from tilewright.ui.page import desktop
from tilewright.ui.replay import WIDE
from tilewright.ui.twenty48.replay import Twenty48ReplayPage
from tilewright.ui.twenty48.window import game_window

BLOCKS_GAME = Path(__file__).parents[1] / "samples" / "blocks-game-modern-v1.json"


@contextlib.contextmanager
def replaying(game, replay_type, page_type):
    warnings = []
    replay = replay_type(game, Launch(limit=Limit(depth=2)).ai, desktop(warnings.append))
    with page_type(replay).in_own_window() as (screen, frames):
        next(frames)
        yield Driver(screen, frames, warnings)


@pytest.mark.slow
def test_stepping_scrubbing_and_jumping_between_mistakes():
    game = random_game(Rules(), 0, 1000)
    with replaying(Transcript.of(game), Twenty48Replay, Twenty48ReplayPage) as window:
        session = window.session
        window.press("left", "right", "right", "left")
        assert session.step == 1
        window.click(WIDE.scrubber)
        assert abs(session.step - game.move_count / 2) <= 1
        window.post(pygame.MOUSEMOTION, pos=(10_000, 0), buttons=(1, 0, 0))
        window.press("t")
        assert (session.step, window.screen.is_open) == (game.move_count, True)
        window.wait_for(lambda: session.review)
        turns = sorted(each.turn for each in session.review.mistakes)
        window.press("p", "p", "n")
        assert session.step == turns[-1]
        window.click(WIDE.worst[0])
        assert session.step == session.review.mistakes[0].turn
        window.press("home", "space", *"5" * 9)
        window.wait_for(lambda: not session.is_playing)
        assert session.step == game.move_count
        window.press("l", "t")
        assert session.result.moves == game.moves[: session.review.downfall.turn]


def test_blocks_is_replayed_exported_and_taken_over(home):
    timeline = Timeline(blocks.read_record(BLOCKS_GAME))
    with replaying(timeline, BlocksReplay, BlocksReplayPage) as window:
        window.press("right", "right", "n", "g", "t")
    assert window.session.result.pieces == 2
    assert window.warnings == [f"Saved {path}" for path in home.glob("blocks/gifs/*.gif")] != []
    with driven(blocks_window.game_window, game=timeline.game_from(2)) as window:
        assert (window.game.rows, window.session.paused) == (timeline.at(2).rows, True)


def test_a_timeline_has_every_piece():
    game, fields = blocks.Game(seed=1), []
    while game.pieces < 40:
        fields.append((game.rows, game.score, game.piece, log_of(game)))
        position, plans = blocks.choices_in(game)
        game.follow(plans[blocks.make_player().analyse(position, game.rules, Limit()).best])
    timeline = Timeline(game)
    for pieces, expected in enumerate(fields):
        seen = timeline.at(pieces)
        assert (seen.rows, seen.score, seen.piece, log_of(timeline.game_from(pieces))) == expected


@pytest.mark.slow
def test_the_game_over_screen_leads_to_the_review_and_back():
    with driven(game_window, game=Game(seed=0, start=TRAP)) as window:
        window.press("left")
        window.click_button("v")
        replay = window.session.front()
        window.wait_for(lambda: replay.review)
        assert replay.step == 0
        window.press("escape")
        assert (window.screen.is_open, window.screen.cover, window.game.over) == (True, None, True)
        window.press("v", "home", "t", "h")
        window.wait_for(lambda: window.session.hint)
        assert window.game.board == TRAP
        assert window.session.hint.analysis.kind is ValueKind.POINTS
        window.press("8")
        window.wait_for(lambda: window.game.move_count)
        assert window.session.player == "ntuple"
