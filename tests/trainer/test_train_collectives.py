"""What crosses between ranks, with three of them as threads of this process."""

import pytest
import torch
from big2.trainer.ranks.job import EchoedError

from support.training_runs import on_ranks


def test_every_rank_gets_the_same_answers():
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
    assert on_ranks(3, work) == [expected] * 3


def test_tensors_of_every_type_follow_the_leader_exactly():
    def tensors_of(rank):
        values = (2**40 + 1 + rank, [[0.1 + rank], [2.0]], [rank == 0], rank + 0.5)
        return [torch.tensor(value) for value in values] + [torch.full((3,), rank, dtype=torch.bfloat16)]

    def work(ranks):
        tensors = tensors_of(ranks.rank)
        ranks.follow_leader(tensors)
        return tensors

    torch.testing.assert_close(on_ranks(3, work), [tensors_of(0)] * 3, rtol=0, atol=0)


def test_a_rank_that_fails_keeps_its_own_error_and_the_others_name_it():
    def work(ranks):
        with pytest.raises((ZeroDivisionError, EchoedError)) as failure:
            ranks.together(lambda: 1 / (ranks.rank - 1))
        return failure.value

    first, failed, last = on_ranks(3, work)
    assert isinstance(failed, ZeroDivisionError)
    assert str(first) == str(last) == f"rank 1: {failed!r}"
