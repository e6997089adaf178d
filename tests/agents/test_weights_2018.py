"""The 2018 weights come as a pickle from the internet: reading one must be harmless, whatever it holds."""

import os
import pickle
import tracemalloc
from random import Random

import joblib
import numpy as np
import pytest

import big2
from big2.agents.weights_2018 import MAX_BYTES, SHAPES, read_weights


@pytest.fixture(scope="module")
def arrays():
    random = np.random.default_rng(0)
    return [random.normal(0, 0.05, shape).astype(np.float32) for shape in SHAPES]


@pytest.fixture
def path(tmp_path, arrays):
    joblib.dump(arrays, tmp_path / "weights")
    return tmp_path / "weights"


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_what_joblib_saves_is_read_back(path, arrays, protocol):
    joblib.dump([np.asfortranarray(arrays[0]), *arrays[1:]], path, protocol=protocol)
    for read, saved in zip(read_weights(path), arrays, strict=True):
        assert np.array_equal(read, saved)


def test_the_agent_plays_classic_and_says_why_it_plays_nothing_else(path):
    game, agent = big2.Game(seed=1), big2.load_agent(f"2018:{path}")
    assert agent.choose(game.view()) in game.legal_moves()
    with pytest.raises(big2.AgentError, match=r"cannot play the rules 'taiwan'.*classic rules only"):
        big2.load_agent(f"2018:{path}", rules="taiwan")
    with pytest.raises(big2.AgentError, match="cannot play the rules 'classic with players=3'"):
        big2.evaluate("greedy", agent, rules={"players": 3})
    with pytest.raises(big2.AgentError, match="cannot play the rules 'standard'"):
        agent.choose(big2.Game(seed=1, rules="standard").view())


def test_a_list_of_views_is_inspected_as_each_alone(path):
    agent, games = big2.load_agent(f"2018:{path}"), [big2.Game(seed) for seed in range(3)]
    views = [game.view(seat) for game in games for seat in range(4)]
    for view, listed in zip(views, agent.inspect(views), strict=True):
        alone = agent.inspect(view)
        assert listed.moves == view.legal_moves() and np.array_equal(listed.observation, alone.observation)
        assert listed.probabilities == pytest.approx(alone.probabilities, abs=1e-5)
        if view.seat == view.to_move:
            assert listed.value == pytest.approx(alone.value, abs=1e-4)
            assert listed.moves[listed.probabilities.argmax()] == agent.choose(view)
        else:
            assert listed.value is None and not len(listed.probabilities)
    assert agent.inspect([]) == []


class MakesAFolder:
    def __init__(self, folder):
        self.folder = folder

    def __reduce__(self):
        return os.mkdir, (str(self.folder),)


@pytest.mark.parametrize("hiding", [lambda code: code, lambda code: [np.array([code], object)]])
def test_code_in_a_pickle_is_not_run(path, hiding):
    folder = path.with_name("made")
    joblib.dump(hiding(MakesAFolder(folder)), path)
    with pytest.raises(big2.AgentError, match="only float32 arrays are accepted"):
        read_weights(path)
    assert not folder.exists()
    joblib.load(path)
    assert folder.exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda arrays: arrays[:-1], "ten arrays"),
        (lambda arrays: [*arrays, arrays[-1].copy()], "ten arrays"),
        (lambda arrays: [arrays[0].T, *arrays[1:]], "ten arrays"),
        (lambda arrays: [*arrays[:-1], arrays[-1].astype(np.float64)], "float32"),
        (lambda arrays: [*arrays[:-1], arrays[-1].astype(">f4")], "float32"),
        (lambda arrays: [*arrays[:-1], arrays[-1] * np.nan], "NaN"),
    ],
)
def test_other_arrays_are_refused(path, arrays, change, cause):
    joblib.dump(change(arrays), path)
    with pytest.raises(big2.AgentError, match=cause):
        read_weights(path)


def test_missing_cut_off_foreign_and_enormous_files(path):
    whole = path.read_bytes()
    for data in (b"", whole[:100], whole[:2_000_000], whole[:-1], b"<!DOCTYPE html>\n<html>"):
        path.write_bytes(data)
        with pytest.raises(
            big2.AgentError, match="not the 2018 weights file: it is cut off or of another kind"
        ):
            read_weights(path)
    os.truncate(path, MAX_BYTES + 1)
    with pytest.raises(big2.AgentError, match="larger than the limit"):
        read_weights(path)
    with pytest.raises(big2.AgentError, match=r"cannot read the 2018 weights file .*absent"):
        big2.load_agent(f"2018:{path.with_name('absent')}")


@pytest.mark.parametrize(
    "body",
    [
        pickle.EMPTY_LIST + pickle.LONG_BINPUT + (2**25).to_bytes(4, "little"),
        pickle.BYTEARRAY8 + (2**29).to_bytes(8, "little"),
        pickle.BINBYTES8 + (2**63 - 1).to_bytes(8, "little"),
        pickle.EMPTY_DICT + pickle.NONE + (pickle.DUP + pickle.TUPLE2) * 100 + pickle.NONE + pickle.SETITEM,
    ],
    ids=["huge memo", "huge bytearray", "huge bytes", "key of 2**100 parts"],
)
def test_a_tiny_file_cannot_take_much_memory_or_time(tmp_path, body):
    (tmp_path / "tiny").write_bytes(pickle.PROTO + b"\x05" + body + pickle.STOP)
    tracemalloc.start()
    try:
        with pytest.raises(big2.AgentError):
            read_weights(tmp_path / "tiny")
        assert tracemalloc.get_traced_memory()[1] < 2 * MAX_BYTES
    finally:
        tracemalloc.stop()


def test_any_damage_to_the_header_gives_our_own_error(path):
    start, random = path.read_bytes()[:300], Random(0)
    for _ in range(100):
        damaged = bytearray(start)
        damaged[random.randrange(len(damaged))] = random.randrange(256)
        path.write_bytes(damaged)
        with pytest.raises(big2.AgentError):
            read_weights(path)
