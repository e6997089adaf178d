"""Your own loss on our trainer: a KL penalty in place of PPO's clipping, and a Huber loss for the values."""

from torch import Tensor
from torch.nn import functional

import big2

KL_WEIGHT = 1.0


def penalty_loss(step: big2.Minibatch) -> dict[str, Tensor]:
    """The trainer minimises the entry "loss", and writes every entry to the run's metrics."""

    def mean(by_decision: Tensor) -> Tensor:
        return (step.weights * by_decision).mean()  # the weights matter if learn_share is below 1

    log_ratio = (step.log_probabilities - step.old_log_probabilities).clamp(max=2)  # so exp cannot overflow
    policy_loss = -mean(log_ratio.exp() * step.advantages)
    penalty = mean(log_ratio.exp() - 1 - log_ratio)  # an estimate of the KL divergence, never below 0
    value_loss = mean(functional.huber_loss(step.values, step.returns, reduction="none"))
    entropy = mean(step.entropy)
    loss = policy_loss + KL_WEIGHT * penalty + value_loss - step.entropy_weight * entropy
    return {
        "loss": loss,
        "policy_loss": policy_loss,
        "penalty": penalty,
        "value_loss": value_loss,
        "entropy": entropy,
    }


if __name__ == "__main__":
    run = big2.train("runs/penalty", loss=penalty_loss, games=50_000, seed=1)
    print("penalty in the last update:", run.metrics[-1]["penalty"])
    print("against heuristic:", big2.evaluate(run.agent, "heuristic"))
