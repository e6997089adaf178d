"""`big2 watch`, through mouse and key events."""

import os
import shutil

import pytest

import big2
from big2 import Game, load_agent
from big2.agents.champion import champion_file
from big2.agents.networks.agent_file import read_agent, save_weights
from big2.record import Record


@pytest.fixture(scope="module")
def game():
    game, agent = Game(3), load_agent("greedy")
    while not game.over:
        game.play(agent.choose(game.view()))
    return game


def test_games_follow_each_other_with_open_hands_and_are_saved(launch, home, game):
    user = launch("watch greedy --seed 3")
    assert tuple(seat.cards for seat in user.mode.scene().seats) == Game(3).hands
    user.wait_until(lambda: user.mode.position.game.seed != 3)
    (saved,) = (home / "games").iterdir()
    assert Record.load(saved).game().plays == game.plays
    assert user.mode.game.series.totals == game.scores
    user.press("m", "g")
    assert not user.mode.entries


def test_pause_step_and_speed(launch, game):
    user = launch("watch greedy --seed 3")
    user.click("Pause")
    user.wait(100)
    assert len(user.moves) == 1
    user.press("right", "right", "right", "left", "left")
    assert user.mode.position.plays == game.plays[:2]
    user.press("space", "+", "+")
    for _ in range(4):
        user.wait(0.25)
    assert user.mode.position.plays == game.plays[:6]
    user.press("backspace")
    user.wait(0.25)
    assert len(user.moves) == 6


def test_a_runs_newest_agent_is_picked_up_between_games(launch, tmp_path):
    (run := tmp_path / "run").mkdir()
    file = run / "agent.safetensors"
    shutil.copy(champion_file(big2.Rules(), "release-1"), file)
    user = launch("watch --seed 7", run)

    def value_after(*keys):
        user.press(*keys)
        user.wait(0)
        return user.mode.page().reading.inspection.value

    old = value_after("space", "i")
    weights, description = read_agent(file)
    save_weights(
        file, weights, description.model_copy(update={"points_per_reward": 2 * description.points_per_reward})
    )
    os.utime(file, (1, 1))
    assert value_after("right", "left") == old
    assert value_after("n", "s", "enter") == pytest.approx(2 * old)
    assert user.session.notice == f"Picked up the newest agent from {run}"

    file.write_bytes(b"cut off")
    assert value_after("n", "s", "enter") == pytest.approx(2 * old)
    assert user.session.notice.startswith("The agent loaded earlier plays on")
