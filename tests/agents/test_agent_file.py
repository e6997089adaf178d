"""Agent files give back what was saved, and a damaged or foreign one is refused."""

import json
import os
import sys
from pathlib import Path

import pytest
import safetensors.torch
import torch

import big2
from big2.agents.networks.agent_file import FORMAT, MAX_BYTES, Description, read_agent, save_weights
from big2.agents.networks.architecture import Architecture
from big2.agents.networks.network import Network

RUN_1 = Path(__file__).parents[1] / "formats" / "release-1" / "run"
SMALL = Architecture(state_width=8, move_width=8)
DESCRIPTION = Description(rules={"base": "taiwan"}, architecture=SMALL, points_per_reward=5)


@pytest.fixture
def weights():
    torch.manual_seed(0)
    return Network(SMALL).state_dict()


@pytest.fixture
def path(tmp_path, weights):
    save_weights(tmp_path / "agent.safetensors", weights, DESCRIPTION)
    return tmp_path / "agent.safetensors"


def test_tensors_of_any_dtype_and_a_class_name_come_back_as_saved(path):
    tied = torch.randn(3, 4)
    weights = {
        "half": tied.half(),
        "brain": tied.bfloat16(),
        "tied": tied,
        "transposed": tied.T,
        "count": torch.tensor(7),
        "flags": tied > 0,
        "mask": torch.full([2], -torch.inf),
        "empty": torch.zeros(0),
    }
    description = DESCRIPTION.model_copy(update={"network": "python:this:Net"})
    save_weights(path, weights, description)
    read, described = read_agent(path)
    torch.testing.assert_close(read, weights, rtol=0, atol=0)
    assert described == description
    assert "this" not in sys.modules


def test_no_flipped_bit_changes_what_an_agent_file_holds(path):
    weights = {"weight": torch.arange(6.0).view(2, 3), "count": torch.tensor(7)}
    save_weights(path, weights, DESCRIPTION)
    whole = path.read_bytes()
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << place % 8]) + whole[place + 1 :])
        with pytest.raises(big2.AgentError):
            read_agent(path)


def test_a_file_whose_second_half_is_zeroed_is_refused(path):
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\0"))
    with pytest.raises(big2.AgentError, match=r"damaged.*checksum"):
        big2.load_agent(path)


def test_a_checkpoint_of_version_1_is_the_agent_beside_it():
    (weights, description), (expected, described) = (
        read_agent(path) for path in (max(RUN_1.glob("checkpoints/*")), RUN_1 / "agent.safetensors")
    )
    torch.testing.assert_close(weights, expected, rtol=0, atol=0)
    without_commands = {"history": {"__all__": {"command"}}}
    assert description.model_dump(exclude=without_commands) == described.model_dump(exclude=without_commands)
    with pytest.raises(big2.AgentError, match="it is a big2 incident report"):
        read_agent(max(RUN_1.glob("incidents/*")))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": FORMAT.version + 1}, "needs a newer big2"),
        ({"version": 2}, "checksum"),
        ({"architecture": {"state_width": 10**9}}, "architecture.state_width is 1000000000"),
        ({"architecture": {"move_layers": 10**9}}, "architecture.move_layers is 1000000000"),
        ({"architecture": {"state_width": 9}}, "do not fit"),
        ({"rules": {"base": "poker"}}, "unknown base 'poker'"),
        ({"rules": "rules.toml"}, "rules is 'rules.toml'"),
    ],
)
def test_a_description_that_cannot_be_used(path, weights, changes, cause):
    metadata = {"big2.agent": json.dumps(DESCRIPTION.model_dump() | {"version": 1} | changes)}
    safetensors.torch.save_file(weights, path, metadata)
    with pytest.raises(big2.AgentError, match=cause):
        big2.load_agent(path)


@pytest.mark.parametrize("value", [torch.nan, torch.inf])
def test_weights_that_are_not_finite(path, weights, value):
    next(iter(weights.values()))[0] = value
    save_weights(path, weights, DESCRIPTION)
    with pytest.raises(big2.AgentError, match="NaN or infinity"):
        big2.load_agent(path)


def test_cut_off_foreign_and_enormous_files(path):
    whole, checkpoint = path.read_bytes(), max(RUN_1.glob("checkpoints/*")).read_bytes()
    odd_headers = [len(text).to_bytes(8, "little") + text for text in (b"[]", b"[" * 5000)]
    cut_off = [b"", whole[:5], whole[:200], whole[:-1], checkpoint[:-100]]
    for data in (*cut_off, b"<!DOCTYPE html>", b"\xff" * 64, *odd_headers):
        path.write_bytes(data)
        with pytest.raises(big2.AgentError, match="is cut off, damaged or not a safetensors file"):
            big2.load_agent(path)
    safetensors.torch.save_file({"weight": torch.zeros(2)}, path)
    with pytest.raises(big2.AgentError, match="big2 did not save it as an agent"):
        big2.load_agent(path)
    os.truncate(path, MAX_BYTES + 1)
    with pytest.raises(big2.AgentError, match="larger than the limit of 2,000,000,000 bytes"):
        big2.load_agent(path)


def test_a_pickle_is_never_loaded_as_an_agent(path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(path.with_name("made")),)

    torch.save(MakesAFolder(), path)
    with pytest.raises(big2.AgentError, match="not a safetensors file"):
        big2.load_agent(path)
    assert not path.with_name("made").exists()
