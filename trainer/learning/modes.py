"""Training sets torch's modes and defaults itself, since the caller, a bot or a callback may have others."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch


@contextmanager
def training_modes() -> Iterator[None]:
    """Gradients, float32 on the CPU by default, no autocast and one thread. All are put back afterwards."""
    with ExitStack() as stack:
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        stack.callback(torch.set_default_dtype, torch.get_default_dtype())
        torch.set_num_threads(1)
        torch.set_default_dtype(torch.float32)
        stack.enter_context(torch.inference_mode(False))
        stack.enter_context(torch.enable_grad())
        for device_type in ("cpu", "cuda"):
            # Only the outermost autocast empties the cache of cast weights, which would go stale in here.
            stack.enter_context(torch.autocast(device_type, enabled=False, cache_enabled=False))
        if torch.empty(0).device.type != "cpu":  # only then, since it slows every operation
            stack.enter_context(torch.device("cpu"))
        yield
