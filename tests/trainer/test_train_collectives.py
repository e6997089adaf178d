"""What crosses between ranks, with three of them as threads of this process."""

import pytest
import torch
from big2.trainer.learning.learner import Learner, weights_of
from big2.trainer.loop import Trainer
from big2.trainer.ranks.job import EchoedError
from big2.trainer.storage.checkpoint import Checkpoint, Progress

from big2.agents.networks.hardware import CPU

from support.training_runs import on_ranks, tiny_settings

MACHINES = [(3,), (2, 1), (1, 2), (1, 1, 1)]


@pytest.mark.parametrize("machines", MACHINES)
def test_every_rank_gets_the_same_answers(machines):
    def work(ranks):
        gradients = torch.full((2,), float(ranks.rank))
        ranks.average(gradients)
        return (
            gradients.tolist(),
            ranks.mean([ranks.rank, 0.5]),
            ranks.gather("x" * 1000 * ranks.rank),
            ranks.share({"from": ranks.rank}, source=2),
        )

    expected = ([1, 1], [1, 0.5], ["", "x" * 1000, "x" * 2000], {"from": 2})
    assert on_ranks(3, work, machines) == [expected] * 3


@pytest.mark.parametrize("machines", MACHINES)
def test_tensors_of_every_type_follow_the_leader_exactly(machines):
    def tensors_of(rank):
        values = (2**40 + 1 + rank, [[0.1 + rank], [2.0]], [rank == 0], rank + 0.5)
        return [torch.tensor(value) for value in values] + [torch.full((3,), rank, dtype=torch.bfloat16)]

    def work(ranks):
        tensors = tensors_of(ranks.rank)
        ranks.follow_leader(tensors)
        return tensors

    torch.testing.assert_close(on_ranks(3, work, machines), [tensors_of(0)] * 3, rtol=0, atol=0)


def test_a_rank_that_fails_keeps_its_own_error_and_the_others_name_it():
    def work(ranks):
        with pytest.raises((ZeroDivisionError, EchoedError)) as failure:
            ranks.together(lambda: 1 / (ranks.rank - 1))
        return failure.value

    first, failed, last = on_ranks(3, work)
    assert isinstance(failed, ZeroDivisionError)
    assert str(first) == str(last) == f"rank 1: {failed!r}"


def test_an_update_meets_once_for_each_step_and_four_times_more():
    """The manual's figures for many workers rest on this count."""
    settings = tiny_settings(minibatch_size=32, eval_every=1000)
    start = Checkpoint(settings, Progress(update=1), Learner(settings, CPU).snapshot())

    def work(ranks):
        meetings, run = [], ranks._run
        ranks._run = lambda name, tensor: (meetings.append((name, tensor.nbytes)), run(name, tensor))
        trainer = Trainer(start, ranks, CPU)
        trainer.train(None, lambda: True)
        return [*meetings], int(trainer.checkpoint.tensors["optimizer/head.bias/step"])

    meetings, steps = on_ranks(2, work)[0]
    weights = weights_of(start.tensors).values()
    size = sum(weight.nbytes for weight in weights)
    gradients = [("allreduce", size + 4 * len(weights) + 4)] * steps
    assert steps > 1
    assert meetings == [
        ("allreduce", 16),
        *gradients,
        ("allreduce", 56),
        ("broadcast", size),
        ("allreduce", 16),
    ]
