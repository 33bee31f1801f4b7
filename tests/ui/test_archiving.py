"""A game that cannot join the past games is not overwritten, in either window."""

import pytest

from tests.boards import random_game
from tests.ui.driver import driven
from tilewright import blocks, twenty48
from tilewright.ui.blocks.window import game_window as blocks_window
from tilewright.ui.twenty48.window import game_window as twenty48_window


def blocks_game(pieces):
    game = blocks.Game(seed=1)
    game.follow([blocks.Input.HARD_DROP] * pieces)
    return game


class Home:
    def __init__(self, folder, package, game_window, game_of):
        self.folder, self.package, self.game_of = folder, package, game_of
        self.opened = lambda **launch: driven(game_window, **launch)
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
    parts = {
        "2048": (twenty48, twenty48_window, lambda n: random_game(twenty48.Rules(), 1, n)),
        "blocks": (blocks, blocks_window, blocks_game),
    }
    return Home(home / request.param, *parts[request.param])


@pytest.mark.parametrize("by_key", [True, False])
def test_the_old_save_stays_until_it_is_archived_and_the_new_game_is_saved_too(place, by_key):
    old = place.with_save(5)
    place.archive.write_text("a file in the way")
    with place.opened(new=not by_key) as window:
        if by_key:
            window.press("r")
        seed = window.game.seed
    assert place.save.read_bytes() == old
    assert "stays in current.json" in window.warnings[0]
    with place.opened() as window:
        assert window.game.seed == seed != 1
    assert place.save.read_bytes() == old
    place.archive.unlink()
    with place.opened() as window:
        assert (window.game.seed, window.warnings) == (seed, [])
    assert place.archived == [old]


def test_a_finished_game_that_was_never_archived_is_archived_once(place):
    finished = place.with_save(10_000)
    for _ in range(2):
        with place.opened() as window:
            assert window.game.seed != 1
        place.save.write_bytes(finished)
    assert place.archived == [finished]


def test_with_no_room_to_write_the_save_itself_is_archived(place):
    resource = pytest.importorskip("resource")
    old, limits = place.with_save(5), resource.getrlimit(resource.RLIMIT_FSIZE)
    with place.opened() as window:
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(old) - 1, limits[1]))
        try:
            window.press("r")
            window.wait_for(lambda: window.warnings)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert place.save.read_bytes() == old
    assert place.archived == [old]
