"""The devices on which a network can learn: choosing one, and borrowing it from the caller's program."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor

from big2.errors import Big2Error

_FIRST_TORCH_FOR_MPS = "2.10"  # earlier ones lack embedding_bag there


def is_present(name: str) -> bool:
    if name == "mps":
        return torch.backends.mps.is_available() and torch.__version__ >= _FIRST_TORCH_FOR_MPS
    return name == "cpu" or torch.cuda.is_available()


def resolve(name: str) -> str:
    """What `auto` comes to on this machine. Any other name stays."""
    return next(filter(is_present, ("cuda", "mps", "cpu"))) if name == "auto" else name


def count_gpus(name: str) -> int:
    return torch.cuda.device_count() if name == "cuda" else 1


def find_device(name: str, worker: int = 0) -> torch.device:
    """The device for that one of this machine's workers."""
    if name == "cpu":
        return torch.device("cpu")
    if not is_present(name):
        raise Big2Error(f"device is {name}, but torch {torch.__version__} finds no GPU. {_why_absent(name)}")
    if worker >= count_gpus(name):
        raise Big2Error(f"each worker needs its own GPU, and this machine has {count_gpus(name)}")
    return torch.device(name, worker)


@contextmanager
def borrowing(device: torch.device, *, own_code: bool = False) -> Iterator[None]:
    """Work on `device`, and then put back its random state and the CPU's. No other GPU is woken.

    Our networks never have a GPU add in a random order. A user's `own_code` may, unless torch is told.
    """
    with ExitStack() as stack:
        if device.type == "cuda":
            stack.enter_context(torch.cuda.device(device))
            if own_code:
                stack.enter_context(_in_a_fixed_order())
        for module, state in zip(_generators(device), random_state(device), strict=True):
            stack.callback(module.set_rng_state, state)
        yield


def seed(device: torch.device, number: int) -> None:
    """Only what `borrowing` puts back. `torch.manual_seed` would seed every GPU of the caller's too."""
    torch.default_generator.manual_seed(number)
    for module in _generators(device)[1:]:
        module.manual_seed(number)


def random_state(device: torch.device) -> list[Tensor]:
    return [module.get_rng_state() for module in _generators(device)]


def synchronize(device: torch.device) -> None:
    """Wait for what was left to run on `device`, such as a copy to the host."""
    getattr(torch, device.type).synchronize()


@contextmanager
def default_variable(name: str, value: str) -> Iterator[None]:
    """Some of torch's options for a GPU are only read from the environment. The user's own value wins."""
    added = name not in os.environ
    os.environ.setdefault(name, value)
    try:
        yield
    finally:
        if added:
            del os.environ[name]


def _generators(device: torch.device) -> list[Any]:
    """The CPU's first. A GPU's module, such as `torch.cuda`, speaks of the current GPU."""
    return [torch] if device.type == "cpu" else [torch, getattr(torch, device.type)]


@contextmanager
def _in_a_fixed_order() -> Iterator[None]:
    """An operation that has no deterministic form still runs, and torch names it in a warning."""
    with default_variable("CUBLAS_WORKSPACE_CONFIG", ":4096:8"), ExitStack() as stack:
        if not torch.are_deterministic_algorithms_enabled():
            torch.use_deterministic_algorithms(True, warn_only=True)
            stack.callback(torch.use_deterministic_algorithms, False)
        yield


def _why_absent(name: str) -> str:
    if name == "mps":
        return f"That device needs a Mac with Apple silicon, and torch {_FIRST_TORCH_FOR_MPS} or later"
    if torch.backends.cuda.is_built():  # type: ignore[no-untyped-call]
        return (
            f"It is built for CUDA {torch.version.cuda}: check that nvidia-smi shows a GPU and a driver "
            "for that version, and that CUDA_VISIBLE_DEVICES does not hide it"
        )
    return (
        "It is a CPU-only build, which is what pip installs on Windows and macOS. For Apple's GPU, choose "
        "the device mps. For an NVIDIA GPU, run `pip uninstall torch` and install a CUDA build, with the "
        "command from https://pytorch.org/get-started/locally/"
    )
