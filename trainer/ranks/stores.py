"""The key-value stores through which ranks find each other, and find out who is missing."""

import functools
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from datetime import timedelta
from typing import Any, TypeVar

import torch.distributed as dist

from .job import START_SECONDS, NoTransportError, RankError
from .stopwatch import clock
from .watchdog import TICK, beat

Value = TypeVar("Value")
_ROLL_CALL_SECONDS = 5
_POLL_SECONDS = 0.2
_Store: Any = dist.Store if dist.is_available() else object  # type: ignore[attr-defined]
_NO_STORE = "rank 0 or its launcher died or cannot be reached"


class RelayedStore(_Store):  # type: ignore[misc]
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
    if not dist.is_available():
        raise NoTransportError("this build of torch cannot connect workers: it has no torch.distributed")
    try:
        store, rank, size = _answer_within(START_SECONDS, _rendezvous)
        return (
            rank,
            size,
            _answer_within(START_SECONDS + _ROLL_CALL_SECONDS, lambda: _fresh_part(store, rank, size)),
        )
    except (RuntimeError, TimeoutError) as error:
        cause = str(error).partition("\n")[0] or "no answer"
        raise RankError(f"the other ranks did not start, or rank 0 cannot be reached ({cause})") from None


def call_roll(store: Any, rank: int, size: int) -> str | None:
    """Who is missing, if anyone. When a collective call fails, every healthy rank signs in here."""

    def absentees() -> list[int]:
        store.set(f"present/{rank}", "")
        time.sleep(_ROLL_CALL_SECONDS)
        return _lacking(store, "present", range(size))

    try:
        absent = _answer_within(_ROLL_CALL_SECONDS * 1.5, absentees)
    except (RuntimeError, TimeoutError):
        return _NO_STORE
    return f"rank {', '.join(map(str, absent))} died or stopped answering" if absent else None


def answers(store: Any, seconds: float) -> bool:
    """Whether the machine that keeps the store, which is rank 0's, can be reached."""
    try:
        _answer_within(seconds, lambda: store.check(["anything"]))
    except (RuntimeError, TimeoutError):
        return False
    return True


def _lacking(store: Any, prefix: str, ranks: range) -> list[int]:
    """The `ranks` that have no entry. By halves, since each question costs a round trip."""
    if store.check([f"{prefix}/{rank}" for rank in ranks]):
        return []
    if len(ranks) == 1:
        return list(ranks)
    half = len(ranks) // 2
    return _lacking(store, prefix, ranks[:half]) + _lacking(store, prefix, ranks[half:])


@functools.cache  # a script may train several runs, and rank 0 may be the one that hosts the store
def _rendezvous() -> tuple[Any, int, int]:
    meeting = dist.rendezvous("env://", timeout=timedelta(seconds=START_SECONDS))  # type: ignore[attr-defined]
    store, rank, size = next(meeting)
    return store, rank, size


def _fresh_part(store: Any, rank: int, size: int) -> Any:
    """An empty part of torchrun's store, which after a restart still holds the dead ranks' addresses.

    Launchers count restarts differently, so the leader names the part. Any rank may be restarted while the
    others wait here, so each follows the newest name, until the leader has listed its own token there.
    """
    token, deadline = uuid.uuid4().hex, clock.now() + START_SECONDS
    if rank == 0:
        store.set("big2/part", token)
    while True:
        part = dist.PrefixStore(f"big2/{store.get('big2/part').decode()}", store)  # type: ignore[attr-defined]
        part.set(f"joined/{rank}", token)
        if rank == 0 and not _lacking(part, "joined", range(size)):
            tokens = part.multi_get([f"joined/{other}" for other in range(size)])
            part.set("members", b" ".join(tokens).decode())
        if part.check(["members"]) and token.encode() in part.get("members"):
            return part
        if clock.now() > deadline:
            absent = _lacking(part, "joined", range(size)) or [0]
            raise RankError(f"rank {', '.join(map(str, absent))} did not start")
        time.sleep(_POLL_SECONDS)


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
