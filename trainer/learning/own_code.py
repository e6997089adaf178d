"""What a user's network or loss may do with torch that the trainer cannot follow, and must not pass over."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from big2.errors import Big2Error

from .loss import LEAVE_THE_STEP


def check_parameters(network: nn.Module, trained: Mapping[str, Tensor]) -> None:
    """The optimizers know only the parameters that were `trained` from the start."""
    for name, weight in network.named_parameters():
        if weight.requires_grad and weight is not trained.get(name):
            raise Big2Error(
                f"the parameter {name} was added, replaced or unfrozen after the network was built, so it "
                "would not learn. Make it in __init__ with requires_grad=True; you may freeze it later"
            )


def outside_parameters(loss: Tensor, network: nn.Module) -> int:
    """How many parameters `loss` depends on that do not belong to `network`."""
    nodes, waiting = set(), [loss.grad_fn]
    while waiting:
        if (node := waiting.pop()) and node not in nodes:
            nodes.add(node)
            waiting += [earlier for earlier, _ in node.next_functions]
    leaves = [getattr(node, "variable", None) for node in nodes]
    return len({leaf for leaf in leaves if isinstance(leaf, nn.Parameter)} - set(network.parameters()))


def backward(loss: Tensor) -> None:
    try:
        torch.autograd.backward(loss)
    except RuntimeError as error:
        if "through the graph a second time" in str(error):
            raise Big2Error(
                f"the loss uses a tensor that backward has already been through. {LEAVE_THE_STEP}, "
                "and detach what you keep for a later step"
            ) from error
        if "modified by an inplace operation" in str(error):
            error.add_note(f"A loss must not change the weights that it was computed from. {LEAVE_THE_STEP}.")
        raise
