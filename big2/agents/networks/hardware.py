"""How a network uses the machine: its precision, and torch's threads."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from llvmlite import binding

CPU = torch.device("cpu")


@functools.cache
def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bfloat16. Emulated, it is many times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    # Numba's LLVM knows the processor, while torch tells only in its newest releases.
    return bool(binding.get_host_cpu_features().get("avx512bf16"))


def fastest_precision(device: torch.device = CPU) -> torch.dtype:
    return torch.bfloat16 if has_bfloat16(device) else torch.float32


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep torch off its thread pool, which in a forked child waits for ever on threads that are gone."""
    threads = torch.get_num_threads()
    if threads == 1:
        yield
        return
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
