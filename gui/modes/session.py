"""One window's life: what its modes share, and which of them is on the screen."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from big2.errors import Big2Error
from big2.language import cause, phrase, sentences
from big2.rules import PRESETS, Rules

from ..model.controls import Control, shortcut
from ..model.dialogs import Dialog, Help, Message
from ..model.home import Home
from ..model.house_rules import rules_on_offer, title_of
from ..model.library import Library
from ..model.practice_book import PracticeBook
from ..model.preferences import SettingsFile
from ..model.words import at_table, rules_title, sentence
from ..processes.coach import Coach
from ..processes.opponents import SeatedAgents
from ..processes.process import AgentProcess
from ..processes.stock import Stock
from ..processes.warming import Warming

Result = TypeVar("Result")
_RETRY_SECONDS = 5  # between two tries at what could not be saved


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
            Control(
                phrase("How to play"),
                "f1",
                show_help,
                "top",
                help=phrase("the rules and the keys; ? does the same"),
            ),
            shortcut("?", show_help),
            shortcut("escape", self.session.dismiss_notice),
        ]

    def dialog_controls(self) -> list[Control]:
        if self.dialog is None:
            return []
        close = Control(phrase("Close"), "escape", lambda: self.show(None), "bottom")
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
        self,
        home: Home,
        players: AgentProcess,
        coach: AgentProcess,
        games_folder: Path | None = None,
        warming: Warming | None = None,
    ) -> None:
        self.home, self.library, self.practice = home, Library(home), PracticeBook(home)
        self.games_folder = games_folder  # if the command line names one
        self.given_rules: dict[str, Rules] = {}  # likewise a rules file, by its name
        self.unsaved: dict[object, Callable[[], object]] = {}  # the writes of records that failed, by owner
        self.opponents, self.coach, self.stock = SeatedAgents(players), Coach(coach), Stock(coach)
        self.inspect = False  # whether a new table opens with the inspector
        self.notice = ""
        self.cues: list[str] = []  # the sounds that are yet to be played
        self.now = 0.0  # in seconds, on any clock
        self._settings = SettingsFile(home)
        self.preferences = self._settings.preferences
        self._warming = warming
        self.readiness = 0.0 if warming else 1.0  # the share of the kernels that have been compiled or loaded
        self._modes: list[Mode] = []
        self._wait: _Wait | None = None
        self._offer, self._next_retry = rules_on_offer(home.rules), 0.0

    @property
    def mode(self) -> Mode:
        return self._modes[-1]

    @property
    def waiting(self) -> str:
        """What the window is waiting for, if anything."""
        return self._wait.text if self._wait else ""

    def read_rules(self) -> dict[str, Rules]:
        """The presets, and the house rules as their folder has them now."""
        self._offer = rules_on_offer(self.home.rules)
        return self._offer

    def rules_title(self, rules: Rules) -> str:
        """House rules go by the name of their file. If several files have them, the chosen one counts."""
        files = [*self.given_rules.items(), *(item for item in self._offer.items() if item[0] not in PRESETS)]
        names = [name for name, known in files if at_table(known) == at_table(rules)]
        chosen = self.preferences.rules
        return rules_title(rules, title_of(chosen if chosen in names else next(iter(names), "")))

    def open(self, mode: Mode) -> None:
        if self._modes:
            self._put_aside()
        self._modes.append(mode)
        mode.appear()

    def back(self) -> None:
        self._put_aside()
        self._modes.pop().close()
        self.mode.appear()

    def replace(self, mode: Mode) -> None:
        self.open(mode)
        self._modes.pop(-2).close()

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

    def await_engine(self) -> None:
        """Blocks until a game can be made without compiling in this process."""
        if self._warming:
            self._warming.load_engine()

    def with_engine(self, then: Callable[[], object]) -> None:
        """As `await_engine`, for when the window is running."""
        if self._warming and not self._warming.engine.done():
            ready: Future[None] = Future()  # since leaving a wait cancels its future

            def pass_on(_: object) -> None:
                if ready.set_running_or_notify_cancel():
                    ready.set_result(None)

            self._warming.engine.add_done_callback(pass_on)
            self.wait_for(ready, lambda _: self.with_engine(then), phrase("Setting the table…"), "")
        else:
            self.await_engine()
            then()

    def tell(self, *notices: str) -> None:
        self.notice = sentences(*dict.fromkeys((self.notice, *notices)))

    def sound(self, cue: str) -> None:
        if self.preferences.sound:
            self.cues.append(cue)

    def dismiss_notice(self) -> None:
        self.notice = ""

    def update(self, now: float) -> bool:
        self.now = now
        self.opponents.update(now)
        changed = self._finish_waiting() | self.mode.update(now) | self.coach.update()
        if self._warming and self.readiness != (share := self._warming.share):
            self.readiness, changed = share, True
        self._settings.store_changes()
        if now >= self._next_retry:
            self._next_retry = now + _RETRY_SECONDS
            changed |= self._save_what_is_owed(insist=False)
        while self.home.problems:
            self.tell(self.home.problems.pop(0))
            changed = True
        return changed

    def close(self) -> None:
        while self._modes:
            self._modes.pop().close()
        self._settings.store_changes()
        self._save_what_is_owed(insist=True)
        self.home.flush()

    def _save_what_is_owed(self, insist: bool) -> bool:
        """Returns whether a record was saved. Only `insist` goes on past a failure, which may take long."""
        owed = len(self.unsaved)
        for write in list(self.unsaved.values()):
            try:
                self.tell(phrase("Now saved as {path}.", path=write()))
            except OSError:
                if not insist:
                    break
        self.library.flush()
        self.practice.flush()
        self.home.retry()
        return len(self.unsaved) < owed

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
            self.mode.show(Message(wait.failure, sentence(cause(error))))
        return True
