"""Agents by name: users' own bots, networks, and the randomness of those that draw."""

import re
import sys

import pytest
import torch

import big2
from big2.agents.networks.agent_file import Description, load_network, save_network
from big2.agents.networks.architecture import Architecture
from big2.agents.networks.network import Network
from big2.rules import PRESETS

BOTS = """
import sys

class First:
    def choose(self, view):
        return view.legal_moves()[0]

class Text:
    def choose(self, view):
        return str(view.legal_moves()[0]).lower()

class Action:
    def choose(self, view):
        return view.legal_moves()[0].action

class Forges:
    def choose(self, view):
        move = view.legal_moves()[0]
        return type(move)(move.cards, "straight flush", 1694)

class Raises:
    def choose(self, view):
        return 1 / 0

class Exits:
    def choose(self, view):
        sys.exit(0)

class AlwaysPasses:
    def choose(self, view):
        return "pass"

class Cheats:
    def choose(self, view):
        return "3D"

class ForgetsToReturn:
    def choose(self, view):
        pass

class NeedsArguments(First):
    def __init__(self, depth):
        pass

instance, number = First(), 7
"""


@pytest.fixture
def bots(tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text(BOTS, encoding="utf-8")
    (tmp_path / "broken_bots.py").write_text("def choose(:", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("my_bots", None)


@pytest.mark.parametrize("name", ["instance", "Text", "Action", "Forges"])
def test_a_bot_in_the_current_folder_answers_in_any_form(bots, name):
    result = big2.evaluate(f"python:my_bots:{name}", "greedy", deals=2)
    assert result == big2.evaluate("python:my_bots:First", "greedy", deals=2)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Raises", "raised ZeroDivisionError: division by zero"),
        ("Exits", "raised SystemExit: 0"),
        ("AlwaysPasses", "made a bad move: the seat with the lead may not pass"),
        ("Cheats", r"made a bad move: seat \d does not hold 3D"),
        ("ForgetsToReturn", "made a bad move: None is not a move"),
    ],
)
def test_a_failing_bot_is_reported_by_name_with_the_position(bots, name, cause):
    bot = f"python:my_bots:{name}"
    with pytest.raises(big2.AgentError, match=rf"^{bot} {cause}.*\(seat \d holds \w+ .*to beat.*cards left"):
        big2.evaluate(bot, bot, deals=2)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("heuristc", "unknown agent 'heuristc'. Did you mean 'heuristic'?"),
        ("Champion", "Did you mean 'champion'?"),
        ("", "cannot be empty"),
        ("x" * 5000, "unknown agent 'xxx"),
        (".", "is not a run: it has no agent.safetensors"),
        ("absent.safetensors", "cannot read the agent file absent.safetensors"),
        ("python:my_bots", "should read python:MODULE:NAME"),
        ("python:absent:Bot", "No module named 'absent'"),
        ("python:broken_bots:Bot", "SyntaxError"),
        ("python:my_bots:Absent", "has no attribute 'Absent'"),
        ("python:my_bots:NeedsArguments", "'depth'"),
        ("python:my_bots:number", "has no choose(view) method"),
        (7, "neither an agent's name nor an object with choose(view)"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_names_that_give_no_agent(bots, name, cause):
    with pytest.raises(big2.AgentError, match=re.escape(cause)):
        big2.load_agent(name)


def test_an_agent_off_turn_says_so():
    game = big2.Game(seed=7)
    with pytest.raises(big2.IllegalMoveError, match=f"it is the turn of seat {game.seat}"):
        big2.load_agent("greedy").choose(game.view((game.seat + 1) % 4))


SMALL = Architecture(state_width=8, move_width=8)
DESCRIPTION = Description(rules={"base": "taiwan"}, architecture=SMALL, points_per_reward=5)


@pytest.fixture
def network():
    torch.manual_seed(0)
    return Network(SMALL)


@pytest.fixture
def path(tmp_path, network):
    save_network(tmp_path / "agent.safetensors", network, DESCRIPTION)
    return tmp_path / "agent.safetensors"


def test_an_agent_file_gives_back_its_network_and_description(path, network):
    loaded, description = load_network(path)
    assert description == DESCRIPTION and description.trained_rules == PRESETS["taiwan"]
    torch.testing.assert_close(loaded.state_dict(), network.state_dict(), rtol=0, atol=0)


def test_a_network_plays_its_likeliest_move_unless_it_samples(path):
    view = big2.Game(seed=7).view()
    agent, sampler = big2.load_agent(path.parent), big2.load_agent(path, sample=True, seed=0)
    seen = agent.inspect(view)
    chance = seen.probabilities[seen.moves.index(agent.choose(view))]
    assert chance == pytest.approx(seen.probabilities.max(), rel=2e-4)
    assert len({agent.choose(view) for _ in range(10)}) == 1 < len({sampler.choose(view) for _ in range(10)})
