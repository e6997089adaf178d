"""All that crosses between ranks. A rank that dies or hangs becomes an error that names it."""

import pickle
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Any, TypeAlias, TypeVar

import torch
import torch.distributed as dist
from torch import Tensor

from big2.agents.networks.devices import default_variable
from big2.errors import Big2Error

from .job import START_SECONDS, EchoedError, Machine, NoTransportError, RankError
from .stopwatch import Stopwatch, clock
from .stores import answers, call_roll
from .watchdog import TICK, beat

Value = TypeVar("Value")
# For each of our two collectives, the calls that this rank makes in turn: a process group, and its method.
_Route: TypeAlias = dict[str, list[tuple[Any, str]]]
# torch's own time-outs run on while a job is paused, so they are put out of reach, and `_send` keeps time.
_NEVER = timedelta(days=24)  # the most milliseconds that fit 32 bits
_ONE_TICK = timedelta(seconds=TICK)


class Ranks:
    """This process's place among those of a run. Alone, it needs no process group at all.

    The groups are this object's own: torch's default group stays free for the program that called us.
    """

    def __init__(
        self, rank: int = 0, size: int = 1, store: Any = None, machine: Machine | None = None
    ) -> None:
        self.rank, self.size = rank, size
        self.watch = Stopwatch()
        self._store = store
        self._patience, self._unhurried = START_SECONDS, False
        self._routes: dict[str, _Route] = {}  # by the type of device
        self._last_call: Any = None
        if size > 1:
            _check_transport()
            machine = machine or Machine(number=0, machines=1, worker=rank, workers=size)
            self._routes["cpu"] = self._naming_the_absent(partial(_gloo_route, store, machine))

    @property
    def leader(self) -> bool:
        """Whether this is the rank that owns the run folder."""
        return self.rank == 0

    def connect(self, device: torch.device) -> None:
        """Let tensors on `device` cross directly, where torch has NCCL. Otherwise they go by the host."""
        if self.size > 1 and device.type == "cuda" and dist.is_nccl_available():
            self.mean([0])  # so that all have come this far
            join = partial(_nccl_route, self._store, self.rank, self.size)
            self._routes["cuda"] = self._naming_the_absent(join)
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

    def awaiting_leader(self, action: Callable[[], Value]) -> Value | None:
        """As `on_leader`, but the others wait however long it takes, provided that its machine answers."""
        self._unhurried = not self.leader
        try:
            return self.on_leader(action)
        finally:
            self._unhurried = False

    def close(self) -> None:
        for group, _ in self._routes.get("cuda", {}).get("allreduce", []):
            if hasattr(group, "abort"):
                group.abort()  # unlike a shutdown, this waits for no other rank
        if self._last_call and not self._last_call.is_completed():
            threading.Thread(target=_hold, args=(self._last_call, self._routes), daemon=True).start()
        self._routes, self._last_call = {}, None

    def _run(self, collective: str, tensor: Tensor) -> None:
        """By torch's defaults, `allreduce` sums and `broadcast` sends from rank 0."""
        sent = tensor if tensor.device.type in self._routes else tensor.cpu()
        with self.watch.phase("sync"):
            self._naming_the_absent(partial(self._send, collective, sent))
        if sent is not tensor:
            tensor.copy_(sent)
        beat()

    def _send(self, collective: str, tensor: Tensor) -> None:
        """It waits on the host, in short spells, so that a signal is heard and a pause is left out.

        NCCL's `wait` would only make the GPU's stream wait, and leave this rank to block somewhere later.
        """
        deadline = clock.now() + self._patience
        for group, method in self._routes[tensor.device.type][collective]:
            call = self._last_call = getattr(group, method)([tensor])
            while not call.is_completed():
                beat()
                if clock.now() > deadline:
                    if not (self._unhurried and answers(self._store, self._patience)):
                        raise RuntimeError(f"no answer came for {self._patience:g} s")
                    deadline = clock.now() + self._patience
                if tensor.is_cpu:
                    with suppress(RuntimeError):  # a time-out; a failure is raised again below
                        call.wait(_ONE_TICK)
                else:
                    time.sleep(0)  # under NCCL, a wait that times out aborts the call
            call.wait()

    def _naming_the_absent(self, action: Callable[[], Value]) -> Value:
        try:
            return action()
        except RuntimeError as error:
            cause = str(error).partition("\n")[0]
        # Only a dead rank's neighbours notice. Hanging up brings those that wait for them to the roll call.
        self.close()
        absence = call_roll(self._store, self.rank, self.size)
        raise RankError(absence or f"the ranks lost touch with each other: {cause}")


def _check_transport() -> None:
    """Some builds of torch have no Gloo, and some for Windows have it with nothing to carry its data."""
    try:
        dist.ProcessGroupGloo.create_device(hostname="127.0.0.1")
    except (AttributeError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise NoTransportError(f"torch {torch.__version__} cannot connect workers here ({cause})") from None


def _gloo_route(store: Any, machine: Machine) -> _Route:
    """Within each machine, and between the machines' first workers.

    Gloo sums round a ring, in two steps for each member, and each step waits for the slowest link. One ring
    of all the ranks would pay the network's delay for every worker, and not for every machine.
    """

    def join(name: str, rank: int, size: int) -> list[Any]:
        own_part = dist.PrefixStore(f"gloo/{name}", store)  # type: ignore[attr-defined]
        return [dist.ProcessGroupGloo(own_part, rank, size, _NEVER)] if size > 1 else []

    near = join(str(machine.number), machine.worker, machine.workers)
    far = join("machines", machine.number, machine.machines) if machine.worker == 0 else []
    back = [(group, "broadcast") for group in near if machine.machines > 1]
    return {
        "allreduce": [(group, "allreduce") for group in near + far] + back,
        "broadcast": [(group, "broadcast") for group in far + near],
    }


def _nccl_route(store: Any, rank: int, size: int) -> _Route:
    with default_variable("TORCH_NCCL_BLOCKING_WAIT", "1"):  # or a failed call would abort the process
        options = dist.ProcessGroupNCCL.Options()
        options._timeout = _NEVER  # as torch's own `new_group` sets it
        group = dist.ProcessGroupNCCL(dist.PrefixStore("nccl", store), rank, size, options)  # type: ignore[attr-defined]
    return {collective: [(group, collective)] for collective in ("allreduce", "broadcast")}


def _hold(call: Any, _groups: object) -> None:
    """Keep groups from being destroyed during a call: that would block, even at exit, until it ends."""
    while not call.is_completed():
        time.sleep(1)
