"""A GPU for machines that have none. Its tensors claim the device `meta`, and hold real numbers.

As a GPU does, it refuses an operation that mixes its tensors with the CPU's, and has a generator of its own.
"""

import contextlib
from collections import defaultdict

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_flatten, tree_map, tree_map_only

from big2.agents.networks import devices, outputs
from big2.agents.networks.hardware import CPU

DEVICE = torch.device("meta")
_COPIES = (torch.ops.aten.copy_.default, torch.ops.aten._to_copy.default)


class Held(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, numbers):
        held = torch.Tensor._make_wrapper_subclass(
            cls, numbers.shape, numbers.stride(), numbers.storage_offset(), dtype=numbers.dtype, device=DEVICE
        )
        held.numbers = numbers
        return held

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        raise AssertionError(f"{operation} met a tensor of the stand-in GPU after that was put away")

    def tolist(self):
        return self.cpu().tolist()


class StandInGpu(TorchDispatchMode):
    """It is also the module of its type of device, as `torch.cuda` is."""

    def __init__(self):
        super().__init__()
        self.operations = defaultdict(set)  # each that it ran, and the types of its tensors
        generator = torch.Generator()
        self.get_rng_state, self.set_rng_state = generator.get_state, generator.set_state
        self.manual_seed, self.synchronize = generator.manual_seed, lambda: None

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        tensors = [one for one in tree_flatten((args, kwargs))[0] if isinstance(one, torch.Tensor)]
        target = kwargs.get("device")
        held = any(isinstance(one, Held) for one in tensors)
        if not held and not (target and target.type == DEVICE.type):
            return operation(*args, **kwargs)
        strays = [one for one in tensors if not isinstance(one, Held) and one.ndim]
        assert operation in _COPIES or not strays, f"{operation} mixes the GPU's tensors with the CPU's"

        holders = {id(one.numbers): one for one in tensors if isinstance(one, Held)}
        holders |= {id(one): one for one in tensors if not isinstance(one, Held)}
        args, kwargs = tree_map_only(Held, lambda one: one.numbers, (args, kwargs))
        with self._drawing(torch.Tag.nondeterministic_seeded in operation.tags):
            result = operation(*args, **kwargs | ({"device": CPU} if target else {}))
        if target == CPU:
            return result

        def hold(one):
            if not isinstance(one, torch.Tensor):
                return one
            tensors.append(one)
            return holders[id(one)] if id(one) in holders else Held(one)

        result = tree_map(hold, result)
        self.operations[operation] |= {one.dtype for one in tensors if one.ndim or one.is_meta}
        return result

    @contextlib.contextmanager
    def _drawing(self, at_random):
        """The CPU does the work, so its generator stands in the GPU's state meanwhile."""
        if not at_random:
            yield
            return
        with torch.random.fork_rng([]):
            torch.set_rng_state(self.get_rng_state())
            yield
            self.set_rng_state(torch.get_rng_state())


class _KeepingNumbers(TorchFunctionMode):
    """For `meta`, these two drop their numbers before any operation is dispatched."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if function in (torch.tensor, torch.as_tensor) and not isinstance(args[0], Held):
            return function(*args, **kwargs | {"device": CPU}).to(kwargs.get("device"))
        return function(*args, **kwargs)


@contextlib.contextmanager
def as_the_only_gpu(monkeypatch):
    """The device `mps` is then the stand-in, in this thread."""
    gpu, find, products_in = StandInGpu(), devices.find_device, outputs.products_in
    monkeypatch.setattr(torch, DEVICE.type, gpu, raising=False)
    monkeypatch.setattr(devices, "is_present", lambda name: name != "cuda")
    monkeypatch.setattr(devices, "find_device", lambda *name: CPU if find(*name) == CPU else DEVICE)
    for module in ("big2.agents.networks.outputs", "big2.trainer.learning.learner"):  # `meta` has no autocast
        monkeypatch.setattr(f"{module}.products_in", lambda precision, _: products_in(precision, CPU))
    with _KeepingNumbers(), gpu:
        yield gpu
