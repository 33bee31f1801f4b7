"""A game that cannot join the past games is not overwritten, in either game."""

import functools
import time

import pytest

from tests.app.play.client import playing_2048, playing_blocks
from tests.boards import random_game
from tilewright import blocks, twenty48


def blocks_game(pieces):
    game = blocks.Game(seed=1)
    game.follow([blocks.Input.HARD_DROP] * pieces)
    return game


class Home:
    def __init__(self, folder, package, opened, game_of, restart):
        self.folder, self.package, self.game_of = folder, package, game_of
        self.opened, self.restart = opened, restart
        self.save, self.archive = folder / "current.json", folder / "games"
        folder.mkdir(parents=True)

    def with_save(self, length):
        self.package.write_record(self.game_of(length), self.save)
        return self.save.read_bytes()

    @property
    def archived(self):
        return [path.read_bytes() for path in self.archive.iterdir()]


@pytest.fixture(params=["2048", "blocks"])
def place(request, home):
    if request.param == "blocks":
        return Home(home / "blocks", blocks, playing_blocks, blocks_game, lambda s: s.restart(0))
    game_of = functools.partial(random_game, twenty48.Rules(), 1)
    return Home(home / "2048", twenty48, playing_2048, game_of, lambda s: s.restart())


@pytest.mark.parametrize("restarts", [True, False])
def test_the_old_save_stays_until_it_is_archived_and_the_new_game_is_saved_too(place, restarts):
    old = place.with_save(5)
    place.archive.write_text("a file in the way")
    with place.opened(new=not restarts) as client:
        if restarts:
            place.restart(client.session)
        seed = client.game.seed
    assert place.save.read_bytes() == old
    assert "stays in current.json" in client.warnings[0]
    with place.opened() as client:
        assert client.game.seed == seed != 1
    assert place.save.read_bytes() == old
    place.archive.unlink()
    with place.opened() as client:
        assert (client.game.seed, client.warnings) == (seed, [])
    assert place.archived == [old]


def test_a_finished_game_that_was_never_archived_is_archived_once(place):
    finished = place.with_save(10_000)
    for _ in range(2):
        with place.opened() as client:
            assert client.game.seed != 1
        place.save.write_bytes(finished)
    assert place.archived == [finished]


def test_with_no_room_to_write_the_save_itself_is_archived(place):
    resource = pytest.importorskip("resource")
    old, limits = place.with_save(5), resource.getrlimit(resource.RLIMIT_FSIZE)
    with place.opened() as client:
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(old) - 1, limits[1]))
        try:
            place.restart(client.session)
            client.wait_for(lambda: client.warnings)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert place.save.read_bytes() == old
    assert place.archived == [old]


def test_a_game_that_a_slow_disk_is_still_archiving_is_listed(place):
    place.with_save(5)
    with place.opened() as client:
        client.session.autosave.writer.submit(lambda: time.sleep(0.3))
        place.restart(client.session)
        client.session.list_games()
        history = client.session.front()
        client.wait_for(lambda: not history.is_loading)
        assert [game.seed for game in history.games] == [1]
