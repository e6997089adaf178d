"""`big2 watch`, `big2 replay` and the review after a game, through mouse and key events."""

import os
import shutil

import pytest
from big2.gui.modes.reviewing import Review
from big2.gui.processes import thinking

from big2 import Big2Error, Game, load_agent
from big2.agents.champion import champion_file
from big2.agents.networks.agent_file import load_network, save_network
from big2.commands.agent_names import trained_rules
from big2.record import Record
from big2.rules import PRESETS, to_table

from support.gui_driver import InlineProcess, playing, replaying, watching


@pytest.fixture(scope="module")
def record():
    game, agent = Game(3), load_agent("greedy")
    while not game.over:
        game.play(agent.choose(game.view()))
    return Record.from_game(game, ["python:never_imported:Bot", "Mei", "You", ""])


def test_games_follow_each_other_with_open_hands_and_are_saved(tmp_path, record):
    user = watching(tmp_path, seed=3)
    assert tuple(" ".join(seat.cards) for seat in user.session.scene().seats) == tuple(
        map(" ".join, Game(3).hands)
    )
    for _ in range(len(record.moves) + 1):
        user.wait(5)
    (saved,) = tmp_path.iterdir()
    assert Record.load(saved).moves == record.moves
    assert user.session.position.game.seed != 3
    assert user.session.totals == record.game().scores


def test_pause_step_and_speed(tmp_path, record):
    user = watching(tmp_path, seed=3)
    user.click("Pause")
    user.wait(100)
    assert len(user.moves) == 1
    user.press("right", "right", "right", "left", "left")
    assert tuple(user.moves) == record.moves[:2]
    user.press("space", "+", "+")
    for _ in range(4):
        user.wait(0.25)
    assert tuple(user.moves) == record.moves[:6]
    user.press("backspace")
    user.wait(0.25)
    assert len(user.moves) == 6


def test_a_runs_newest_agent_is_picked_up_between_games(tmp_path):
    (run := tmp_path / "run").mkdir()
    file = run / "agent.safetensors"
    shutil.copy(champion_file(PRESETS["classic"]), file)
    user = watching(tmp_path / "games", str(run))

    def value_after(*keys):
        user.press(*keys)
        user.wait(0)
        return user.session.page().reading.inspection.value

    old = value_after("space", "i")
    network, description = load_network(file)
    changes = {"points_per_reward": 2 * description.points_per_reward, "rules": to_table(PRESETS["taiwan"])}
    save_network(file, network, description.model_copy(update=changes))
    os.utime(file, (1, 1))
    assert thinking.read(str(run), "", user.session.position.game.view()).inspection.value == old
    assert value_after("n", "s", "enter") == pytest.approx(2 * old)
    assert user.session.notice == f"Picked up the newest agent from {run}"
    assert trained_rules(str(run)) == PRESETS["taiwan"]

    file.write_bytes(b"cut off")
    assert value_after("n", "s", "enter") == pytest.approx(2 * old)
    assert user.session.notice.startswith("The agent loaded earlier plays on")


def test_a_replay_graphs_the_values_and_marks_where_the_agent_disagrees(record):
    user, champion = replaying(record), load_agent("champion")
    user.wait(0)
    views = [record.game(moves).view() for moves in range(1, len(record.moves))]
    marks = [turn for turn, view in enumerate(views) if str(champion.choose(view)) != record.moves[turn + 1]]
    assert marks
    assert user.session.marks() == marks
    values = [champion.inspect(view).value for view in views if view.seat == 1]
    assert [point.value for point in user.session.curve(1)] == [*values, record.game().scores[1]]

    user.press("end")
    assert tuple(user.moves) == record.moves
    user.press("[")
    assert user.session.index == marks[-1]
    assert "The champion would" in user.status
    user.click("position 5")
    user.press("left")
    assert tuple(user.moves) == record.moves[:5]
    user.press("1")
    assert user.session.marks() == [mark for mark in marks if views[mark].seat == 1]
    assert [seat.name for seat in user.session.scene().seats] == ["You", "West", "North", "East"]
    assert user.session.scene().seats[0].number == 2


def test_a_record_with_no_moves_can_be_replayed():
    user = replaying(Record.from_game(Game(1, "standard")))
    user.press("right", "end", "]")
    assert user.status.endswith("the record ends here")


def test_a_reviewer_needs_a_network(record):
    with pytest.raises(Big2Error, match="greedy has no network"):
        Review.of_record(InlineProcess(), record, "greedy")


def test_the_review_is_one_click_away_after_a_game_and_not_before(tmp_path):
    user = playing(tmp_path)
    table = user.session
    user.press("r")
    assert user.session is table
    while not table.ended:
        user.press("p")
        user.wait_for_turn()
    user.click("Review")
    assert user.status.startswith("You pass")
    user.click("Done")
    assert user.session is table
