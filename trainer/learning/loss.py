"""What a loss is given, and PPO's loss. A user's own loss takes its place."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import torch
from torch import Tensor, nn

from big2.agents.networks.inputs import Inputs
from big2.agents.networks.outputs import Outputs
from big2.errors import Big2Error

from ..settings import Settings

# The keys that the trainer itself writes to the metrics; `time_` begins the others.
_TAKEN = {
    "update",
    "games",
    "seconds",
    "rolled_back",
    "kl",
    "gradient_norm",
    "learning_rate",
    "entropy_weight",
}
_TAKEN |= {"score", "score_ci95", "win_rate"}
LEAVE_THE_STEP = "The trainer calls backward and steps its own optimizers, so leave both to it"


@dataclass(frozen=True, kw_only=True)
class Minibatch:
    """The decisions of one optimizer step. The tensors in the first group have one entry for each."""

    log_probabilities: Tensor  # of the move made, under the network as it is now
    old_log_probabilities: Tensor  # of the move made, when it was made
    values: Tensor  # of the move made, in rewards
    values_with_hands: Tensor | None  # the same, from a critic that sees all hands
    entropy: Tensor
    advantages: Tensor  # normalised over the update
    returns: Tensor  # λ-returns, the targets of the values
    rewards: Tensor  # the deciding seat's final reward
    weights: Tensor  # for a mean over the decisions; all 1 unless `learn_share` keeps only a sample
    made: Tensor  # the index of the move made among all the moves

    inputs: Inputs
    outputs: Outputs  # for every legal move
    network: nn.Module
    settings: Settings
    entropy_weight: float  # what the schedule has come to


Loss: TypeAlias = Callable[[Minibatch], Tensor | Mapping[str, Tensor]]


def ppo_loss(step: Minibatch) -> dict[str, Tensor]:
    """The `loss` to minimise, and its parts for the metrics. It never takes the log of a probability."""
    clip, advantages = step.settings.clip, step.advantages
    # PPO does not clip a large ratio with a negative advantage; this limit keeps it from overflowing.
    ratio = (step.log_probabilities - step.old_log_probabilities).clamp(max=2).exp()
    gains = torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages)
    errors = (step.values - step.returns).square()
    if step.values_with_hands is not None:
        errors = errors + (step.values_with_hands - step.returns).square()
    policy_loss, value_loss, entropy = (torch.stack([-gains, errors, step.entropy]) * step.weights).mean(-1)
    loss = policy_loss + step.settings.value_weight * value_loss - step.entropy_weight * entropy
    return {"policy_loss": policy_loss, "value_loss": value_loss, "entropy": entropy, "loss": loss}


def terms_of(loss: Loss, step: Minibatch) -> dict[str, Tensor]:
    """The result of any loss as named scalars, with `loss` among them."""
    result = loss(step)
    terms = dict(result) if isinstance(result, Mapping) else {"loss": result}
    total = terms.get("loss")
    if not isinstance(total, Tensor) or not total.requires_grad:
        raise Big2Error(
            'a loss must return a tensor that depends on the network, or a dict that has one under "loss". '
            + LEAVE_THE_STEP
        )
    for name, term in terms.items():
        if not isinstance(name, str) or name in _TAKEN or name.startswith("time_"):
            raise Big2Error(f"a loss cannot report a figure named {name!r:.80}: choose another name")
        terms[name] = term = torch.as_tensor(term, device=total.device)
        if term.numel() != 1:
            raise Big2Error(
                f"the loss's {name!r} must be one number, not of shape {tuple(term.shape)}: take a mean"
            )
    return {name: term.reshape(()).float() for name, term in terms.items()}
