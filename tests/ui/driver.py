"""Works a game's real window, with its real AI process, on SDL's dummy screen."""

import contextlib
import time

import pygame

from tilewright.app.play.launch import Launch

PATIENCE_SECONDS = 120


class Driver:
    def __init__(self, screen, frames, warnings):
        self.screen, self.session, self.frames = screen, screen.activity, frames
        self.warnings = warnings

    @property
    def game(self):
        return self.session.game

    def post(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))
        next(self.frames, None)

    def press(self, *names):
        for name in names:
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.Event(kind, key=pygame.key.key_code(name)))
        next(self.frames, None)

    def click(self, box):
        design = self.screen.front().own_design()
        scale = min(a / b for a, b in zip(self.window.size, design, strict=True))
        position = [round(scale * part) for part in box.center]
        self.post(pygame.MOUSEBUTTONDOWN, button=1, pos=position)

    def click_button(self, name):
        key = pygame.key.key_code(name)
        self.click([each for each in self.screen.front().buttons() if each.has_key(key)][-1].box)

    @property
    def window(self):
        return self.frames.gi_frame.f_locals["window"]

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline
            next(self.frames)


@contextlib.contextmanager
def driven(game_window, **launch):
    warnings = []
    with game_window(Launch(**launch), warnings.append) as (screen, frames):
        next(frames)
        yield Driver(screen, frames, warnings)
