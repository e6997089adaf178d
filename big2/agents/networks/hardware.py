"""How a network uses the machine: its precision, and torch's threads and modes."""

import functools
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from llvmlite import binding

from big2.agents.networks.devices import is_present

CPU = torch.device("cpu")
_WRAPPERS = (
    torch.nn.DataParallel,
    torch.nn.parallel.DistributedDataParallel,
    torch.optim.swa_utils.AveragedModel,
)


def device_of(network: torch.nn.Module) -> torch.device:
    return next((weight.device for weight in network.parameters()), CPU)


def unwrapped(network: torch.nn.Module) -> torch.nn.Module:
    """The module inside `torch.compile`, a parallel wrapper or an average of weights."""
    if isinstance(network, _WRAPPERS):
        return unwrapped(network.module)
    return unwrapped(inner) if (inner := network._modules.get("_orig_mod")) is not None else network


@functools.cache
def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bfloat16. Emulated, it is many times slower than float32."""
    if device.type != "cpu":  # nobody has timed Apple's GPU
        return device.type == "cuda" and torch.cuda.get_device_capability(device) >= (8, 0)
    # Numba's LLVM knows the processor, while torch tells only in its newest releases.
    return bool(binding.get_host_cpu_features().get("avx512bf16"))


def fastest_precision(device: torch.device = CPU) -> torch.dtype:
    return torch.bfloat16 if has_bfloat16(device) else torch.float32


@contextmanager
def plain_torch() -> Iterator[None]:
    """Whatever modes the caller has set: gradients, float32 on the CPU, no autocast, and one thread."""
    with ExitStack() as stack:
        stack.enter_context(one_thread())
        stack.callback(torch.set_default_dtype, torch.get_default_dtype())
        torch.set_default_dtype(torch.float32)
        stack.enter_context(torch.inference_mode(False))
        stack.enter_context(torch.enable_grad())
        for device_type in ["cpu", "cuda"] + ["mps"] * is_present("mps"):
            # Only the outermost autocast empties the cache of cast weights, which would go stale in here.
            stack.enter_context(torch.autocast(device_type, enabled=False, cache_enabled=False))
        if torch.empty(0).device.type != "cpu":  # only then, since it slows every operation
            stack.enter_context(torch.device("cpu"))
        yield


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep torch off its thread pool, which in a forked child waits for ever on threads that are gone."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
