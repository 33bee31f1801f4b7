"""A front end with no screen, which works a real session and its real worker."""

import collections
import contextlib
import itertools
import time

from tilewright.app.play.activity import FrontEnd
from tilewright.app.play.blocks.session import BlocksSession
from tilewright.app.play.blocks.settings import Vocabulary, read_settings, settings_path
from tilewright.app.play.launch import Launch
from tilewright.app.play.twenty48.session import Twenty48Session

PATIENCE_SECONDS = 120


class Client:
    def __init__(self, open_session):
        self.warnings, self.clipboard = [], ""
        self.session = open_session(
            FrontEnd(self.warnings.append, lambda: self.clipboard, self.copy)
        )

    @property
    def game(self):
        return self.session.game

    def copy(self, text):
        self.clipboard = text
        return True

    def wait_for(self, condition, clock=time.perf_counter):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := condition()):
            assert time.monotonic() < deadline
            self.session.front().update(clock())
            time.sleep(0.005)
        return found

    def choose(self, menu, label):
        self.session.open_menu(menu)
        menu.choose(next(row for row in menu.rows if row.label == label))

    def close(self):
        self.session.close()


def playing_2048(**launch):
    return contextlib.closing(Client(lambda ui: Twenty48Session(Launch(**launch), ui)))


def playing_blocks(play_sound=lambda name, volume: None, **launch):
    codes = itertools.count(1000)
    vocabulary = Vocabulary(collections.defaultdict(lambda: [next(codes)]), str, int)
    settings = read_settings(settings_path(), vocabulary)
    return contextlib.closing(
        Client(lambda ui: BlocksSession(Launch(**launch), ui, settings, play_sound))
    )
