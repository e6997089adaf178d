"""All that crosses between processes. A rank that dies or hangs becomes an error that names it."""

import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from torch import Tensor

from big2.errors import Big2Error

from .stopwatch import Stopwatch
from .watchdog import beat, expecting_beats

Value = TypeVar("Value")
_START_TIMEOUT = timedelta(minutes=10)  # machines start at different times, and compile the kernels
_ROLL_CALL_SECONDS = 5
_NO_STORE = "rank 0 or its launcher died or cannot be reached"


class RankError(Big2Error):
    """Another rank is gone or does not answer."""


class Ranks:
    """This process's place among those of a run. Alone, it needs no process group at all."""

    def __init__(self, rank: int = 0, size: int = 1, store: Any = None) -> None:
        self.rank, self.size = rank, size
        self.watch = Stopwatch()
        self._store = store
        self._group: Any = None
        self._in_roll_call = False
        if size > 1:
            with self._waiting():
                dist.init_process_group(
                    "gloo", store=store, rank=rank, world_size=size, timeout=_START_TIMEOUT
                )

    @classmethod
    def from_file(cls, path: str, rank: int, size: int) -> "Ranks":
        return cls(rank, size, dist.FileStore(path, -1))  # type: ignore[attr-defined]

    @classmethod
    def from_environment(cls) -> "Ranks":
        """From the variables that torchrun sets."""
        try:
            store, rank, size = next(dist.rendezvous("env://", timeout=_START_TIMEOUT))  # type: ignore[attr-defined]
            return cls(rank, size, _fresh_part(store, rank, size))
        except dist.DistError:
            raise RankError(
                "the other ranks did not start, or the launcher of rank 0 cannot be reached"
            ) from None

    @property
    def leader(self) -> bool:
        """Whether this is the rank that owns the run folder."""
        return self.rank == 0

    @contextmanager
    def training(self, device: torch.device, timeout: float) -> Iterator[None]:
        """Once every rank is ready, wait no longer than `timeout` seconds for any."""
        if self.size > 1:
            backend = "cpu:gloo,cuda:nccl" if device.type == "cuda" and dist.is_nccl_available() else "gloo"
            with self._waiting():
                dist.barrier()
                self._group = dist.new_group(timeout=timedelta(seconds=timeout), backend=backend)

        def complaint() -> str:  # a store whose machine has vanished never answers the roll call
            return (
                _NO_STORE
                if self._in_roll_call
                else f"rank {self.rank} has made no progress for over {timeout:g} s"
            )

        with expecting_beats(timeout + 2 * _ROLL_CALL_SECONDS, complaint):
            yield

    def average(self, tensor: Tensor) -> None:
        if self.size > 1:
            with self._waiting():
                dist.all_reduce(tensor, group=self._group)
            tensor.div_(self.size)

    def mean(self, numbers: Sequence[float]) -> list[float]:
        tensor = torch.tensor(numbers, dtype=torch.float64)
        self.average(tensor)
        return tensor.tolist()

    def follow_leader(self, tensors: Sequence[Tensor]) -> None:
        """Overwrite `tensors` with the leader's."""
        if self.size > 1:
            flat = torch.cat([tensor.flatten() for tensor in tensors])
            with self._waiting():
                dist.broadcast(flat, src=0, group=self._group)
            for tensor, part in zip(
                tensors, torch.split(flat, [tensor.numel() for tensor in tensors]), strict=True
            ):
                tensor.copy_(part.view_as(tensor))

    def gather(self, value: Value) -> list[Value]:
        """Every rank's value, on every rank. Values travel as pickles: the ranks trust each other."""
        values = [value] * self.size
        if self.size > 1:
            with self._waiting():
                dist.all_gather_object(values, value, group=self._group)
        return values

    def share(self, value: Value, source: int = 0) -> Value:
        """The value of rank `source`, on every rank."""
        box = [value]
        if self.size > 1:
            with self._waiting():
                dist.broadcast_object_list(box, src=source, group=self._group)
        return box[0]

    def together(self, action: Callable[[], Value]) -> Value:
        """Run `action`. If it fails on any rank for bad input, every rank raises that error."""
        try:
            result, problem = action(), None
        except (Big2Error, OSError) as error:
            problem = str(error)
        problems = self.gather(problem)
        for rank, problem in enumerate(problems):
            if problem is not None:
                raise Big2Error(problem if rank == 0 else f"rank {rank}: {problem}")
        return result

    def on_leader(self, action: Callable[[], Value]) -> Value | None:
        """Run `action` on the leader alone, while the others wait to hear whether it failed."""
        return self.together(lambda: action() if self.leader else None)

    def close(self) -> None:
        if self.size > 1:
            dist.destroy_process_group()

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        beat()
        with self.watch.phase("sync"):
            try:
                yield
            except RuntimeError as error:
                raise RankError(self._roll_call(error)) from None
        beat()

    def _roll_call(self, error: RuntimeError) -> str:
        """Every rank that is well ends up here, so those that do not sign in are at fault."""
        self._in_roll_call = True
        try:
            self._store.set(f"big2/present/{self.rank}", "")
            time.sleep(_ROLL_CALL_SECONDS)
            absent = [rank for rank in range(self.size) if not self._store.check([f"big2/present/{rank}"])]
        except RuntimeError:
            return _NO_STORE
        if not absent:
            return f"the ranks lost touch with each other: {str(error).splitlines()[0]}"
        return f"rank {', '.join(map(str, absent))} died or stopped answering"


def _fresh_part(store: Any, rank: int, size: int) -> Any:
    """An empty part of torchrun's store, which after a restart still holds the dead ranks' addresses.

    Launchers count restarts differently, so the leader names the part, in answer to each rank's new token.
    """
    token = uuid.uuid4().hex
    if rank:
        store.set(f"big2/token/{rank}", token)
        part = store.get(f"big2/answer/{token}").decode()
        store.set(f"big2/{part}/joined/{rank}", "")
    else:
        part, deadline = token, time.monotonic() + _START_TIMEOUT.total_seconds()
        while absent := [
            other for other in range(1, size) if not store.check([f"big2/{part}/joined/{other}"])
        ]:
            if time.monotonic() > deadline:
                raise RankError(f"rank {', '.join(map(str, absent))} did not start")
            for other in absent:
                store.set(f"big2/answer/{store.get(f'big2/token/{other}').decode()}", part)
            time.sleep(0.05)
    return dist.PrefixStore(f"big2/{part}", store)  # type: ignore[attr-defined]
