"""`parallel_env(nonempty_masks=True)`, for libraries that draw an action for every seat."""

import numpy as np
import pytest

import big2


@pytest.mark.parametrize(("actions", "idle"), [("ids", big2.PASS_ACTION), ("moves", 0)])
def test_only_the_masks_of_seats_without_a_move_differ(actions, idle):
    plain, filled = (big2.parallel_env(actions=actions, nonempty_masks=flag) for flag in (False, True))
    expected, seen = plain.reset(seed=1), filled.reset(seed=1)
    while True:
        for agent, info in expected[-1].items():
            mask = expected[0][agent]["action_mask"]
            assert mask.any() == info["on_turn"]
            mask[idle] |= not info["on_turn"]
            assert seen[0][agent] in filled.observation_space(agent)
        np.testing.assert_equal(seen, expected)
        if not plain.agents:
            break
        chosen = {agent: seen[0][agent]["action_mask"].argmax() for agent in plain.agents}
        expected, seen = plain.step(chosen), filled.step(chosen)
    assert filled.game.over and not filled.agents
