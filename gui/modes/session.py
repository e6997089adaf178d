"""One window's life: what its modes share, and which of them is on the screen."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from big2.errors import Big2Error
from big2.rules import Rules

from ..model.controls import Control, shortcut
from ..model.dialogs import Dialog, Help, Message
from ..model.home import Home
from ..model.library import Library
from ..model.preferences import SettingsFile
from ..model.words import sentence
from ..processes.coach import Coach
from ..processes.opponents import SeatedAgents
from ..processes.process import AgentProcess

Result = TypeVar("Result")


class Mode:
    """Something that the window can be doing."""

    title = ""
    detail = ""
    mouse_tips = ""  # for the help

    def __init__(self, session: "Session") -> None:
        self.session = session
        self.dialog: Dialog | None = None

    @property
    def rules(self) -> Rules:
        """Those that the help explains."""
        raise NotImplementedError

    def update(self, now: float) -> bool:
        """Let time pass, in seconds on any clock. Returns whether anything has changed."""
        return False

    def appear(self) -> None:
        """This mode has come to the front, for the first time or again."""

    def disappear(self) -> None:
        """Another mode has come to the front, so work that only served the screen can be dropped."""

    def close(self) -> None:
        """This mode is left for good."""

    def show(self, dialog: Dialog | None) -> None:
        self.dialog = dialog

    def controls(self) -> list[Control]:
        def show_help() -> None:
            self.show(Help(self.rules))

        return [
            Control("How to play", "f1", show_help, "top", help="the rules and the keys; ? does the same"),
            shortcut("?", show_help),
            shortcut("escape", self.session.dismiss_notice),
        ]

    def dialog_controls(self) -> list[Control]:
        if self.dialog is None:
            return []
        close = Control("Close", "escape", lambda: self.show(None), "bottom")
        return [close, *self.dialog.controls(), shortcut("return", close.run)]

    def press(self, *keys: str) -> None:
        """Do what the first of `keys` that means anything stands for: they are names of one key."""
        controls = {control.key: control for control in reversed(self.dialog_controls() or self.controls())}
        control = next((controls[key] for key in keys if key in controls), None)
        if control and control.enabled:
            control.run()


class _Wait(NamedTuple):
    future: Future[Any]
    then: Callable[[Any], object]
    text: str
    failure: str


class Session:
    """The modes form a stack: the start screen lies at the bottom, and a review on top of its game."""

    def __init__(
        self, home: Home, players: AgentProcess, coach: AgentProcess, games_folder: Path | None = None
    ) -> None:
        self.home, self.library = home, Library(home)
        self.games_folder = games_folder or home.games
        self.opponents, self.coach = SeatedAgents(players), Coach(coach)
        self.inspect = False  # whether a new table opens with the inspector
        self.notice = ""
        self.now = 0.0  # in seconds, on any clock
        self._settings = SettingsFile(home)
        self.preferences = self._settings.preferences
        self._modes: list[Mode] = []
        self._wait: _Wait | None = None

    @property
    def mode(self) -> Mode:
        return self._modes[-1]

    @property
    def waiting(self) -> str:
        """What the window is waiting for, if anything."""
        return self._wait.text if self._wait else ""

    def open(self, mode: Mode) -> None:
        if self._modes:
            self._put_aside()
        self._modes.append(mode)
        mode.appear()

    def back(self) -> None:
        self._put_aside()
        self._modes.pop().close()
        self.mode.appear()

    def to_start_screen(self) -> None:
        self._put_aside()
        while len(self._modes) > 1:
            self._modes.pop().close()
        self.mode.appear()

    def wait_for(
        self, future: Future[Result], then: Callable[[Result], object], text: str, failure: str
    ) -> None:
        """Call `then` with the result, unless the user has left. An error is shown, titled `failure`."""
        self._stop_waiting()
        self._wait = _Wait(future, then, text, failure)

    def tell(self, *notices: str) -> None:
        self.notice = " ".join(dict.fromkeys(filter(None, (self.notice, *notices))))

    def dismiss_notice(self) -> None:
        self.notice = ""

    def update(self, now: float) -> bool:
        self.now = now
        self.opponents.update(now)
        changed = self._finish_waiting() | self.mode.update(now) | self.coach.update()
        self._settings.store_changes()
        while self.home.problems:
            self.tell(self.home.problems.pop(0))
            changed = True
        return changed

    def close(self) -> None:
        while self._modes:
            self._modes.pop().close()
        self._settings.store_changes()
        self.home.flush()

    def _put_aside(self) -> None:
        self._stop_waiting()
        self.mode.disappear()

    def _stop_waiting(self) -> None:
        if self._wait:
            self._wait.future.cancel()
        self._wait = None

    def _finish_waiting(self) -> bool:
        if self._wait is None or not self._wait.future.done():
            return False
        wait, self._wait = self._wait, None
        try:
            wait.then(wait.future.result())
        except Big2Error as error:
            self.mode.show(Message(wait.failure, sentence(str(error))))
        return True
