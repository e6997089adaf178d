"""Agents by name: users' own bots and networks, and what a network says of a position."""

import pickle
import re
import sys
from pathlib import Path

import pytest
import torch

import big2
from big2.agents.networks.agent_file import Description, read_agent, save_weights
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
NETWORK = """
import torch

class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.head = torch.nn.Linear(1, 2)

    def forward(self, inputs):
        return self.head(torch.arange(len(inputs.moves), dtype=torch.float32)[:, None]).unbind(1)
"""


@pytest.fixture
def bots(tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text(BOTS, encoding="utf-8")
    (tmp_path / "my_net.py").write_text(NETWORK, encoding="utf-8")
    (tmp_path / "broken_bots.py").write_text("def choose(:", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("my_bots", None)
    sys.modules.pop("my_net", None)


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
        ("python:my_net:Net", "For a network, add the path of its weights: python:my_net:Net@PATH"),
        ("champion:relase-1", "Did you mean 'release-1'?"),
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
    save_weights(tmp_path / "agent.safetensors", network.state_dict(), DESCRIPTION)
    return tmp_path / "agent.safetensors"


def test_an_agent_file_gives_back_its_network_and_description(path, network):
    loaded, description = big2.load_agent(path).network, read_agent(path)[1]
    assert description == DESCRIPTION and description.trained_rules == PRESETS["taiwan"]
    torch.testing.assert_close(loaded.state_dict(), network.state_dict(), rtol=0, atol=0)


def test_a_network_plays_its_likeliest_move_unless_it_samples(path):
    view = big2.Game(seed=7).view()
    agent, sampler = big2.load_agent(path.parent), big2.load_agent(path, sample=True, seed=0)
    seen = agent.inspect(view)
    chance = seen.probabilities[seen.moves.index(agent.choose(view))]
    assert chance == pytest.approx(seen.probabilities.max(), rel=2e-4)
    assert len({agent.choose(view) for _ in range(10)}) == 1 < len({sampler.choose(view) for _ in range(10)})


def test_a_users_network_loads_from_its_name_or_with_its_class(bots):
    weights = {"head.weight": torch.ones(2, 1), "head.bias": torch.zeros(2)}  # so it likes the last move best
    save_weights(Path("agent.safetensors"), weights, DESCRIPTION.model_copy(update={"network": "Net"}))
    view, named = big2.Game(seed=7).view(), big2.load_agent("python:my_net:Net@.")
    with_class = big2.load_agent(".", network=sys.modules["my_net"].Net)
    assert named.choose(view) == with_class.choose(view) == view.legal_moves()[-1]
    with pytest.raises(big2.AgentError, match="network= goes with the path of a run"):
        big2.load_agent("champion", network=sys.modules["my_net"].Net)


def test_a_checkpoint_plays_as_the_agent_of_its_run():
    run = Path(__file__).parents[1] / "formats" / "release-1" / "run"
    assert big2.evaluate(max(run.glob("checkpoints/*.ckpt")), run, deals=4).ci95 == 0


def test_an_inspection_has_move_values_and_still_unpacks_to_seven():
    view = big2.Game(seed=7).view()
    reading = pickle.loads(pickle.dumps(big2.load_agent("champion:release-1").inspect(view)))
    _, _, moves, _, _, probabilities, value = reading
    assert moves == view.legal_moves() and probabilities @ reading.move_values == pytest.approx(value)
