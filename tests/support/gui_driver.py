"""Drives the table as a user does, through mouse and key events, with a clock that the test controls."""

from concurrent.futures import Future

import pygame
from big2.gui.modes.playing import Playing
from big2.gui.modes.reviewing import Review
from big2.gui.modes.watching import Watching
from big2.gui.processes import thinking
from big2.gui.screen import Screen

from big2.rules import load_rules

KEYS = {
    "enter": pygame.K_RETURN,
    "escape": pygame.K_ESCAPE,
    "tab": pygame.K_TAB,
    "space": pygame.K_SPACE,
    "backspace": pygame.K_BACKSPACE,
    "left": pygame.K_LEFT,
    "right": pygame.K_RIGHT,
    "up": pygame.K_UP,
    "down": pygame.K_DOWN,
    "home": pygame.K_HOME,
    "end": pygame.K_END,
    "f1": pygame.K_F1,
}


class InlineProcess:
    """Runs each call at once, in this process, so that a test is quick and can see inside the agents."""

    def __init__(self):
        thinking._agents.clear()
        thinking._file_times.clear()

    def submit(self, function, *arguments):
        future = Future()
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future


class User:
    def __init__(self, session, size=(1280, 720)):
        self.surface = pygame.Surface(size, depth=32)
        self.screen = Screen(session, self.surface)
        self.now = 0.0
        self.wait(0)

    @property
    def session(self):
        return self.screen.session

    @property
    def status(self):
        return self.session.scene().status.text

    @property
    def moves(self):
        return [str(play.move) for play in self.session.position.plays]

    def wait(self, seconds=1.0):
        """Returns whether the screen was drawn again."""
        self.now += seconds
        return self.screen.frame(self.now)

    def wait_for_turn(self):
        for _ in range(200):
            if self.session.on_turn or self.session.ended:
                return
            self.wait()
        raise AssertionError(f"the turn never came: {self.status}")

    def send(self, kind, **attributes):
        self.screen.handle(pygame.Event(kind, **attributes))

    def press(self, *names, mod=0):
        for name in names:
            key, text = (KEYS[name], "") if name in KEYS else (ord(name), name)
            self.send(pygame.KEYDOWN, key=key, mod=mod, unicode=text)
            self.send(pygame.KEYUP, key=key, mod=mod, unicode=text)
            self.wait(0)

    def spot(self, name):
        return next(spot for spot in self.screen.canvas.hotspots if spot.name == name)

    def point_at(self, name):
        """Near the left edge, which is the part of a card in a hand that can be seen."""
        area, scale = self.spot(name).area, self.screen.canvas.scale
        place = ((area.left + min(area.width / 2, 10)) * scale, area.centery * scale)
        self.send(pygame.MOUSEMOTION, pos=place)
        return place

    def hover(self, name):
        """The tooltip's text."""
        canvas = self.screen.canvas
        return next(canvas.under(canvas.to_units(self.point_at(name)))).tip()

    def click(self, *names):
        for name in names:
            self.send(pygame.MOUSEBUTTONDOWN, pos=self.point_at(name), button=pygame.BUTTON_LEFT)
            self.wait(0)

    def pixels(self):
        return pygame.image.tobytes(self.surface, "RGB")


def playing(folder, against="greedy", rules="classic", seed=7, size=(1280, 720), process=None):
    players = ("you", *([against] * 3 if isinstance(against, str) else against))
    return User(Playing(process or InlineProcess(), players, load_rules(rules), seed, folder), size)


def watching(folder, agent="greedy", rules="classic", seed=7, size=(1280, 720)):
    return User(Watching(InlineProcess(), (agent,) * 4, load_rules(rules), seed, folder), size)


def replaying(record, agent="champion", size=(1280, 720)):
    return User(Review.of_record(InlineProcess(), record, agent), size)
