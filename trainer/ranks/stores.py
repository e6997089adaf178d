"""The key-value stores through which ranks find each other, and find out who is missing."""

import functools
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from datetime import timedelta
from typing import Any, TypeVar

from torch.distributed import PrefixStore, Store, rendezvous  # type: ignore[attr-defined]

from .job import START_SECONDS, RankError
from .stopwatch import clock
from .watchdog import TICK, beat

Value = TypeVar("Value")
_ROLL_CALL_SECONDS = 5
_NO_STORE = "rank 0 or its launcher died or cannot be reached"


class RelayedStore(Store):
    """For the ranks of one machine: their supervisor passes every entry on to all of them.

    torch's own stores need a port that is open to the network, or a temporary file, which a killed run leaves
    behind and whose path Windows can open only if it fits the ANSI code page.
    """

    def __init__(self, entries: Mapping[str, bytes], publish: Callable[[str, bytes], None]) -> None:
        super().__init__()
        self._entries, self._publish = entries, publish

    def set(self, key: str, value: str | bytes) -> None:
        self._publish(key, value.encode() if isinstance(value, str) else value)

    def get(self, key: str) -> bytes:
        self.wait([key])
        return self._entries[key]

    def check(self, keys: list[str]) -> bool:
        return all(key in self._entries for key in keys)

    def wait(self, keys: list[str], timeout: timedelta | None = None) -> None:
        """With no time-out of its own: the supervisor notices a rank that fails to start."""
        while not self.check(keys):
            beat()
            time.sleep(0.01)

    def clone(self) -> "RelayedStore":
        return self


def join_launched_ranks() -> tuple[int, int, Any]:
    """This rank, the number of ranks and their store, from the variables that torchrun sets."""
    try:
        store, rank, size = _answer_within(START_SECONDS, _rendezvous)
        return rank, size, _answer_within(START_SECONDS + TICK, lambda: _fresh_part(store, rank, size))
    except (RuntimeError, TimeoutError) as error:
        cause = str(error).partition("\n")[0] or "no answer"
        raise RankError(f"the other ranks did not start, or rank 0 cannot be reached ({cause})") from None


def call_roll(store: Any, rank: int, size: int) -> str | None:
    """Who is missing, if anyone. When a collective call fails, every healthy rank signs in here."""

    def absentees() -> list[int]:
        store.set(f"present/{rank}", "")
        time.sleep(_ROLL_CALL_SECONDS)
        return [other for other in range(size) if not store.check([f"present/{other}"])]

    try:
        absent = _answer_within(_ROLL_CALL_SECONDS * 1.5, absentees)
    except (RuntimeError, TimeoutError):
        return _NO_STORE
    return f"rank {', '.join(map(str, absent))} died or stopped answering" if absent else None


@functools.cache  # a script may train several runs, and rank 0 may be the one that hosts the store
def _rendezvous() -> tuple[Any, int, int]:
    store, rank, size = next(rendezvous("env://", timeout=timedelta(seconds=START_SECONDS)))
    return store, rank, size


def _fresh_part(store: Any, rank: int, size: int) -> Any:
    """An empty part of torchrun's store, which after a restart still holds the dead ranks' addresses.

    Launchers count restarts differently, so the leader names the part, in answer to each rank's new token.
    """
    token, deadline = uuid.uuid4().hex, clock.now() + START_SECONDS
    if rank:
        store.set(f"big2/token/{rank}", token)
        part = store.get(f"big2/answer/{token}").decode()
        store.set(f"big2/{part}/joined/{rank}", "")
        store.wait([f"big2/{part}/complete"])
    else:
        part = token
        while absent := [
            other for other in range(1, size) if not store.check([f"big2/{part}/joined/{other}"])
        ]:
            if clock.now() > deadline:
                raise RankError(f"rank {', '.join(map(str, absent))} did not start")
            for other in absent:
                if store.check([f"big2/token/{other}"]):
                    store.set(f"big2/answer/{store.get(f'big2/token/{other}').decode()}", part)
            time.sleep(0.05)
        store.set(f"big2/{part}/complete", "")
    return PrefixStore(f"big2/{part}", store)


def _answer_within(seconds: float, ask: Callable[[], Value]) -> Value:
    """Ask in a thread: a call to a store hears no signal, and never returns if its machine vanished."""
    answer: Future[Value] = Future()

    def run() -> None:
        try:
            answer.set_result(ask())
        except Exception as error:
            answer.set_exception(error)

    thread, deadline = threading.Thread(target=run, daemon=True), clock.now() + seconds
    thread.start()
    while thread.is_alive() and clock.now() < deadline:
        beat()
        thread.join(TICK)
    return answer.result(timeout=0)
