"""Drives the table as a user does, through mouse and key events, with a clock that the test controls."""

import functools
from concurrent.futures import Future

import pygame
import pytest
from big2.gui import app, commands
from big2.gui.model.home import Home, default_folder
from big2.gui.processes import coach, coaching, thinking

from big2.analysis import advice, practice, reviews
from big2.errors import Big2Error
from big2.language import use_language

_FEW_WORLDS = 16
_KEYS = {"enter": "return"}


class InlineProcess:
    """Runs each call at once, in this process, so that a test is quick and can see inside the agents.

    While it is `held`, calls wait as they would behind a slow one.
    """

    def __init__(self, held=False):
        self.held, self.waiting = held, []

    def submit(self, function, *arguments):
        future = Future()
        self.waiting.append((future, function, arguments))
        if not self.held:
            self.release()
        return future

    def hold_until(self, other):
        assert other.done()

    def close(self):
        self.waiting = []

    def release(self):
        """Returns the functions that were still wanted."""
        self.held, calls, self.waiting = False, self.waiting, []
        calls = [call for call in calls if call[0].set_running_or_notify_cancel()]
        for future, function, arguments in calls:
            try:
                future.set_result(function(*arguments))
            except Big2Error as error:
                future.set_exception(error)
        return [function for _, function, _ in calls]


class User:
    def __init__(self, screen, size):
        self.screen, self.session, self.now = screen, screen.session, 0.0
        self.surface = pygame.Surface(size, depth=32)
        screen.resize(self.surface)
        self.wait(0)

    @property
    def mode(self):
        return self.session.mode

    @property
    def status(self):
        return self.mode.scene().status.text

    @property
    def moves(self):
        return [str(play.move) for play in self.mode.scene().plays]

    def wait(self, seconds=1.0):
        """Returns whether the screen was drawn again."""
        self.now += seconds
        for event in pygame.event.get():  # those that the widgets post
            self.screen.handle(event)
        return self.screen.frame(self.now)

    def wait_until(self, condition):
        """Only the last frame is drawn, which saves most of a test's time."""
        for _ in range(400):
            if condition():
                self.screen.draw()
                return
            self.now += 1
            self.session.update(self.now)
        raise AssertionError("it never happened")

    def wait_for_turn(self):
        self.wait_until(lambda: self.mode.handling.on_turn or self.mode.game.ended)

    def finish_game(self):
        """With the weakest play at each turn."""
        self.wait_for_turn()
        while not self.mode.game.ended:
            self.press("tab")
            self.press("enter" if self.mode.handling.hand.selected else "p")
            self.wait_for_turn()

    def play(self, move):
        """With the mouse, and then a key."""
        self.wait()  # or a card that was just clicked would take a double click
        self.click(*move.cards)
        self.press("enter" if move.cards else "p")

    def let_the_coach_work(self):
        self.session.coach.process.release()
        self.wait(0)
        self.wait_until(lambda: not self.session.coach.busy)
        self.wait(0)

    def send(self, kind, **attributes):
        self.screen.handle(pygame.Event(kind, **attributes))

    def press(self, *names, mod=0):
        for name in names:
            typed = len(name) == 1
            key = ord(name) if typed else pygame.key.key_code(_KEYS.get(name, name))
            self.send(pygame.KEYDOWN, key=key, mod=mod, unicode=name * typed)
            if typed and not mod:
                self.send(pygame.TEXTINPUT, text=name)
            self.send(pygame.KEYUP, key=key, mod=mod, unicode=name * typed)
            self.wait(0)

    def pick(self, label, title=None):
        """Opens a drop-down menu with the mouse, and clicks `title` in it if that is given."""
        self.click(label)
        self.wait(0.2)
        if title:
            items = self.screen.widgets._elements[label].current_state.options_selection_list.item_list
            self.click_at(next(item for item in items if item["text"] == title)["button_element"].rect.center)
            for _ in range(3):  # the library passes the choice on a step at each frame
                self.wait(0.2)

    def spot(self, name):
        return next(spot for spot in reversed(self.screen.canvas.hotspots) if spot.name == name)

    def spots(self):
        return [spot.name for spot in self.screen.canvas.hotspots]

    def point_at(self, name, above=0):
        """Near the left edge, which is the part of a card in a hand that can be seen."""
        area, scale = self.spot(name).area, self.screen.canvas.scale
        place = ((area.left + min(area.width / 2, 10)) * scale, (area.centery - above) * scale)
        self.send(pygame.MOUSEMOTION, pos=place)
        return place

    def hover(self, name):
        """The tooltip's text."""
        canvas = self.screen.canvas
        return next(canvas.under(canvas.to_units(self.point_at(name)))).tip()

    def click_at(self, place):
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.send(kind, pos=place, button=pygame.BUTTON_LEFT)
        self.wait(0)

    def click(self, *names):
        for name in names:
            self.click_at(self.point_at(name))

    def drag(self, start, *over, above=0):
        self.send(pygame.MOUSEBUTTONDOWN, pos=(place := self.point_at(start)), button=pygame.BUTTON_LEFT)
        for name in over:
            place = self.point_at(name, above)
        self.send(pygame.MOUSEBUTTONUP, pos=place, button=pygame.BUTTON_LEFT)
        self.wait(0)

    def scroll(self, name, notches):
        """Downwards if positive."""
        self.point_at(name)
        self.send(pygame.MOUSEWHEEL, x=0, y=-notches)
        self.wait(0)

    def pixels(self):
        return pygame.image.tobytes(self.surface, "RGB")

    def close(self):
        self.session.close()


@pytest.fixture
def launch(monkeypatch):
    """Runs a command line up to its first frame, with no window. The coach starts out held."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.delenv("BIG2_LANGUAGE", raising=False)
    monkeypatch.setattr(pygame.system, "get_pref_locales", list)
    pygame.display.init()
    pygame.display.set_mode((1, 1))  # the widgets convert their pictures to the display's format
    for module in (coaching, practice):
        monkeypatch.setattr(module, "Analysis", functools.partial(advice.Analysis, worlds=_FEW_WORLDS))
    for name in ("deal_value", "review_decision"):
        monkeypatch.setattr(coach, name, functools.partial(getattr(reviews, name), worlds=_FEW_WORLDS))
    users = []

    def launch(command, *arguments, size=(1024, 700), players=None):
        def run(begin, folder):
            users.append(
                User(
                    app._start(
                        begin,
                        Home(default_folder()),
                        folder,
                        players or InlineProcess(),
                        InlineProcess(held=True),
                    ),
                    size,
                )
            )

        thinking._agents.clear()
        thinking._file_times.clear()
        monkeypatch.setattr(commands, "_run", run)
        name, *words = command.split()
        getattr(commands, name)([*words, *map(str, arguments)])
        return users[-1]

    yield launch
    for user in users:
        user.session.home.flush()
    use_language("en")
