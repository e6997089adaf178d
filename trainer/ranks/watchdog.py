"""What breaks into a run from outside its loop: a signal to stop, or the finding that it hangs."""

import math
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any, Self

from big2.errors import Big2Error

from ..reporting.console import tell
from .stopwatch import clock

TICK = 0.1  # seconds, like the next three
_EXTRA_AT_START = 10.0  # for the steps that happen only once, such as waking a GPU
_WAIT_FOR_A_BEAT = 1.0  # before an interruption is forced on the main thread
_WAIT_FOR_THE_END = 10.0  # before a main thread that ignores it is given up
# Compilers, debuggers and bots with a time limit of their own, which may rightly hold up a run for minutes.
_EXCUSED_MODULES = {
    "big2.agents.programs.agent",
    "numba.core.dispatcher",
    "torch._dynamo.convert_frame",
    "torch._inductor.compile_fx",
    "bdb",
    "pydevd",
}
_LIBRARIES = {*sys.stdlib_module_names, "numpy", "numba", "torch"}


class Interruption(BaseException):
    """Unwinds a run from wherever it is. Its message says what hangs; one without a message is a stop."""


class Watchdog:
    """A thread and signal handlers, which last as long as `watching`.

    A stop signal only sets `signal`, so that the update under way can finish. If that takes more than `grace`
    seconds, or if no beat comes for `limit` seconds, an `Interruption` is raised in the run.
    """

    def __init__(self, give_up: Callable[[str], None], *, interactive: bool = False) -> None:
        """`give_up` is called from the thread if the run ignores an interruption.

        If `interactive`, a stop is announced, and a second Ctrl-C does not wait for the update.
        """
        self.signal = 0
        self.grace = 0.0
        self.limit = math.inf
        self.launcher: int | None = None  # the id of a parent process with which this one should end
        self._give_up, self._interactive = give_up, interactive
        self._rank, self._process_id = 0, os.getpid()
        self._old_handlers: dict[int, Any] = {}
        self._interruption: Interruption | None = None
        self._beaten = self._raised = self._forcing = False
        self._done = threading.Event()

    @contextmanager
    def watching(self) -> Iterator[Self]:
        """A hang leaves this block as a Big2Error; a stop just ends it."""
        global _listening
        outer = _listening  # a callback may train another run
        thread = threading.Thread(target=self._watch, name="big2 watchdog", daemon=True)
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                for number in _stop_signals():
                    self._old_handlers[number] = signal.signal(number, self._on_signal) or signal.SIG_DFL
                    stack.callback(signal.signal, number, self._old_handlers[number])
            thread.start()
            try:
                yield self
            except Interruption as interruption:
                if interruption.args:
                    raise Big2Error(str(interruption)) from interruption
            finally:
                self._done.set()
                thread.join()
                if _listening is self:
                    _listening = outer

    def expect_start(self, rank: int, rank_timeout: float) -> None:
        """From now on this process is a rank, whose `beat` comes here. There is nothing to save yet."""
        global _listening
        self._rank, self.limit, self._beaten = rank, rank_timeout + _EXTRA_AT_START, True
        _listening = self

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        """Another `limit` for this block."""
        outer, self._beaten, self.limit = self.limit, True, seconds
        try:
            yield
        finally:
            self._beaten, self.limit = True, outer

    def beat(self) -> None:
        self._beaten = True
        if self._interruption:
            self._raised = True
            raise self._interruption

    def interrupt(self, *complaint: str) -> None:
        """End the run at its next beat, or by force if none comes. Any thread may call this."""
        self._interruption = self._interruption or Interruption(*complaint)

    def _on_signal(self, number: int, _frame: object) -> None:
        if os.getpid() != self._process_id:  # a fork by the user's code, which has no watchdog
            signal.signal(number, self._old_handlers[number])
            signal.raise_signal(number)
            return
        forced, self._forcing = self._forcing, False
        again = self._interactive and self.signal and number == signal.SIGINT
        if not forced:
            self.signal = number
        if (forced or again) and not (self._raised or self._done.is_set()):  # or it would break into the save
            self.interrupt()
            self.beat()

    def _watch(self) -> None:
        last_progress, modules, stop_asked = clock.now(), 0, math.inf
        while not self._interruption:
            if self._done.wait(TICK):
                return
            now = clock.now()
            if self._beaten or modules != len(sys.modules) or (now - last_progress > 0.5 and _is_excused()):
                self._beaten, last_progress, modules = False, now, len(sys.modules)
            if self.signal and stop_asked == math.inf:
                stop_asked = now
                if self._interactive and self.grace:
                    tell("\nStopping after this update; Ctrl-C again does not wait for it.")
            if now - stop_asked >= self.grace:
                self.interrupt()
            elif now - last_progress > self.limit and not self._beaten:
                self.interrupt(
                    f"rank {self._rank} has made no progress for {self.limit:g} s{_whereabouts()}. "
                    "If it is only slow, raise rank_timeout"
                )
            elif self.launcher not in (None, os.getppid()):
                self.interrupt(f"the launcher of rank {self._rank} is gone")
        self._see_interruption_through()

    def _see_interruption_through(self) -> None:
        if self._ends_within(_WAIT_FOR_A_BEAT):
            return
        if self._old_handlers and not self._raised:
            self._forcing = True
            _signal_main_thread()
        if not self._ends_within(_WAIT_FOR_THE_END):
            self._give_up(str(self._interruption) or f"rank {self._rank} does not stop{_whereabouts()}")

    def _ends_within(self, seconds: float) -> bool:
        deadline = clock.now() + seconds
        while clock.now() < deadline:
            if self._done.wait(TICK):
                return True
        return False


_listening: Watchdog | None = None
_activities: list[str] = []


def beat() -> None:
    """Say that this rank is getting somewhere. If the run is to end, this is where it does."""
    if _listening:
        _listening.beat()


@contextmanager
def inside(activity: str) -> Iterator[None]:
    """Beat, and name what runs in this block, such as "the bot X", in case it hangs."""
    beat()
    _activities.append(activity)
    try:
        yield
    finally:
        _activities.pop()


def _whereabouts() -> str:
    within = "".join(f" in {activity}" for activity in _activities[-1:])
    for frame, line in traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0]):
        if _module_of(frame).partition(".")[0] not in _LIBRARIES:
            return f"{within}, at line {line} of {frame.f_code.co_filename} ({frame.f_code.co_qualname})"
    return within


def _stop_signals() -> list[int]:
    """SIGHUP and SIGBREAK each exist on some systems only. One that is ignored, as under nohup, stays so."""
    others = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    return [signal.SIGINT, *(number for number in others if signal.getsignal(number) != signal.SIG_IGN)]


def _signal_main_thread() -> None:
    """Only a real signal wakes a thread that sleeps or waits."""
    if hasattr(signal, "pthread_kill"):
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        signal.raise_signal(signal.SIGINT)


def _is_excused() -> bool:
    stacks = map(traceback.walk_stack, sys._current_frames().values())
    return any(_module_of(frame) in _EXCUSED_MODULES for stack in stacks for frame, _ in stack)


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))
