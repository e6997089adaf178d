"""All that crosses between ranks. A rank that dies or hangs becomes an error that names it."""

import os
import pickle
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from torch import Tensor
from torch.distributed import PrefixStore  # type: ignore[attr-defined]

from big2.errors import Big2Error

from .job import START_SECONDS, EchoedError, RankError
from .stopwatch import Stopwatch, clock
from .stores import call_roll
from .watchdog import TICK, beat

Value = TypeVar("Value")
# torch's own time-outs run on while a job is paused, so they are put out of reach, and `_wait` keeps time.
_NEVER = timedelta(days=24)  # the most milliseconds that fit 32 bits
_ONE_TICK = timedelta(seconds=TICK)


class Ranks:
    """This process's place among those of a run. Alone, it needs no process group at all.

    The groups are this object's own: torch's default group stays free for the program that called us.
    """

    def __init__(self, rank: int = 0, size: int = 1, store: Any = None) -> None:
        self.rank, self.size = rank, size
        self.watch = Stopwatch()
        self._store = store
        self._patience = START_SECONDS
        self._groups: dict[str, Any] = {}  # by the type of device
        self._last_call: Any = None
        if size > 1:
            with self._naming_the_absent():
                self._groups["cpu"] = dist.ProcessGroupGloo(PrefixStore("gloo", store), rank, size, _NEVER)

    @property
    def leader(self) -> bool:
        """Whether this is the rank that owns the run folder."""
        return self.rank == 0

    def connect(self, device: torch.device) -> None:
        """Let tensors on `device` cross directly, where torch has NCCL. Gloo takes them through the host."""
        if self.size > 1 and device.type == "cuda" and dist.is_nccl_available():
            self.mean([0])  # so that all have come this far
            with self._naming_the_absent():
                self._groups["cuda"] = _nccl_group(PrefixStore("nccl", self._store), self.rank, self.size)
            self.average(torch.zeros(1, device=device))  # the first call is the one that connects

    @contextmanager
    def waiting_at_most(self, seconds: float) -> Iterator[None]:
        """How long another rank may keep this one waiting, before it counts as hung."""
        outer, self._patience = self._patience, seconds
        try:
            yield
        finally:
            self._patience = outer

    def average(self, tensor: Tensor) -> None:
        """Replace `tensor` by its mean over the ranks."""
        if self.size > 1:
            self._run("allreduce", tensor)
            tensor.div_(self.size)

    def mean(self, numbers: Sequence[float]) -> list[float]:
        """The mean over the ranks of each of `numbers`."""
        tensor = torch.tensor(numbers, dtype=torch.float64)
        self.average(tensor)
        return tensor.tolist()

    def follow_leader(self, tensors: Sequence[Tensor]) -> None:
        """Overwrite `tensors` with the leader's. They travel as bytes, since Gloo lacks some types."""
        parts = [tensor.to(tensors[0].device).contiguous().view(-1).view(torch.uint8) for tensor in tensors]
        flat = torch.cat(parts)
        self._run("broadcast", flat)
        for tensor, part in zip(tensors, torch.split(flat, list(map(len, parts))), strict=True):
            tensor.copy_(part.clone().view(tensor.dtype).view_as(tensor))  # the clone is aligned

    def gather(self, value: Value) -> list[Value]:
        """Every rank's value, on every rank. Values travel as pickles: the ranks trust each other."""
        if self.size == 1:
            return [value]
        data = bytearray(pickle.dumps(value))
        sizes = torch.zeros(self.size, dtype=torch.int64)
        sizes[self.rank] = len(data)
        self._run("allreduce", sizes)
        everything = torch.zeros(int(sizes.sum()), dtype=torch.uint8)
        parts = torch.split(everything, sizes.tolist())
        parts[self.rank].copy_(torch.frombuffer(data, dtype=torch.uint8))
        self._run("allreduce", everything)
        return [pickle.loads(part.numpy().data) for part in parts]

    def share(self, value: Value, source: int = 0) -> Value:
        """The value of rank `source`, on every rank."""
        return self.gather([value] if self.rank == source else [])[source][0]

    def together(self, action: Callable[[], Value]) -> Value:
        """Run `action`. If it fails on any rank, that rank raises its error, and the others repeat it."""
        try:
            result = action()
        except Exception as error:
            with suppress(RankError):
                self.gather(str(error) if isinstance(error, Big2Error | OSError) else repr(error))
            raise
        for rank, failure in enumerate(self.gather(None)):
            if failure is not None:
                raise EchoedError(f"rank {rank}: {failure}")
        return result

    def on_leader(self, action: Callable[[], Value]) -> Value | None:
        """Run `action` on the leader alone, while the others wait to hear whether it failed."""
        return self.together(lambda: action() if self.leader else None)

    def close(self) -> None:
        if hasattr(self._groups.get("cuda"), "abort"):
            self._groups.pop("cuda").abort()  # unlike a shutdown, this waits for no other rank
        if self._last_call and not self._last_call.is_completed():
            threading.Thread(target=_hold, args=(self._last_call, self._groups), daemon=True).start()
        self._groups, self._last_call = {}, None

    def _run(self, collective: str, tensor: Tensor) -> None:
        """By torch's defaults, `allreduce` sums and `broadcast` sends from rank 0.

        It waits on the host, in short spells, so that a signal is heard and a pause is left out.
        NCCL's `wait` would only make the GPU's stream wait, and leave this rank to block somewhere later.
        """
        by_nccl = tensor.device.type != "cpu" and tensor.device.type in self._groups
        group = self._groups[tensor.device.type if by_nccl else "cpu"]
        deadline = clock.now() + self._patience
        with self.watch.phase("sync"), self._naming_the_absent():
            call = self._last_call = getattr(group, collective)([tensor])
            while not call.is_completed():
                beat()
                if clock.now() > deadline:
                    raise RuntimeError(f"no answer came for {self._patience:g} s")
                if by_nccl:
                    time.sleep(0)  # there, a wait that times out aborts the call
                else:
                    with suppress(RuntimeError):  # a time-out; a failure is raised again below
                        call.wait(_ONE_TICK)
            call.wait()
        beat()

    @contextmanager
    def _naming_the_absent(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:
            cause = str(error).partition("\n")[0]
            absence = call_roll(self._store, self.rank, self.size)
            raise RankError(absence or f"the ranks lost touch with each other: {cause}") from None


def _nccl_group(store: Any, rank: int, size: int) -> Any:
    variable = "TORCH_NCCL_BLOCKING_WAIT"  # with it a failed call raises; without, it aborts the process
    added = variable not in os.environ
    os.environ.setdefault(variable, "1")
    try:
        options = dist.ProcessGroupNCCL.Options()
        options._timeout = _NEVER  # as torch's own `new_group` sets it
        return dist.ProcessGroupNCCL(store, rank, size, options)
    finally:
        if added:
            del os.environ[variable]


def _hold(call: Any, _groups: object) -> None:
    """Keep groups from being destroyed during a call: that would block, even at exit, until it ends."""
    while not call.is_completed():
        time.sleep(1)
