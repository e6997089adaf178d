"""`load_dataset`: every decision once, whole, in memory that does not depend on their number."""

import json
import os
import shutil
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import big2
from big2.arena import dataset_batches

from support.tables import DRAGON_SEED, THREE_OF_17

RELEASE_2 = Path(__file__).parents[1] / "formats" / "release-2" / "3eda3dc" / "dataset.npz"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(dataset_batches, "_POOL", 256)
    big2.export_games(big2.play_games("heuristic", 40, seed=1), tmp_path / "data")
    return tmp_path / "data"


def decisions_in(batches):
    return [
        (bytes(state.numpy()), bytes(inputs.moves[first:end].numpy()), int(move - first), float(points))
        for inputs, made, returns in batches
        for state, first, end, move, points in zip(
            inputs.states, inputs.starts[:-1], inputs.starts[1:], made, returns, strict=True
        )
    ]


def stored_in(path):
    data = (
        dict(np.load(path)) if path.is_file() else {file.stem: np.load(file) for file in path.glob("*.npy")}
    )
    moves = np.split(data["moves"], data["starts"][1:-1])
    return list(
        zip(
            map(bytes, data["observations"]), map(bytes, moves), data["choices"], data["returns"], strict=True
        )
    )


@pytest.mark.parametrize("size", [7, 100, 5000])
@pytest.mark.parametrize("kind", ["folder", "archive", "release 2"])
def test_batches_hold_every_decision_once(kind, size, folder):
    path = {"folder": folder, "archive": folder.with_suffix(".npz"), "release 2": RELEASE_2}[kind]
    if kind == "archive":
        big2.export_games(
            big2.play_games("greedy", 21, seed=1, rules=THREE_OF_17), path, observation="general"
        )
    dataset, stored = big2.load_dataset(path), stored_in(path)
    assert len(dataset) == len(stored)
    assert decisions_in(dataset.batches(size, shuffle=False)) == stored
    batches = list(dataset.batches(size, seed=0))
    assert all(len(batch.made) == size for batch in batches[:-1])
    first, again, other = (decisions_in(dataset.batches(size, seed)) for seed in (0, 0, 1))
    assert sorted(first) == sorted(stored) and first == again != other != stored
    logits, _ = big2.Network(observation=dataset.observation, state_width=8)(batches[0].inputs)
    assert len(logits) == len(batches[0].inputs.owners)


def test_a_dragon_gives_no_batch(tmp_path):
    big2.export_games(big2.Game(DRAGON_SEED, "standard with dragon=true"), tmp_path)
    assert list(big2.load_dataset(tmp_path).batches(8)) == []


def test_a_pool_draws_on_the_whole_dataset_and_misses_nothing():
    for decisions in (1, 63, 64, 65, 640, 6400, 12_345):
        pools = list(dataset_batches._pools(decisions, 1024, np.random.default_rng(0)))
        assert np.array_equal(np.sort(np.concatenate(pools)), np.arange(decisions))
    assert set(pools[0] * 8 // decisions) == set(range(8))


def test_memory_does_not_grow_with_the_dataset(folder):
    def peak(path):
        tracemalloc.start()
        try:
            assert sum(len(batch.made) for batch in big2.load_dataset(path).batches(128, seed=0))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    large = folder.with_suffix(".npz")
    big2.export_games(big2.play_games("heuristic", 800, seed=1), large)
    peak(folder)  # imports
    assert peak(large) < 2 * peak(folder) < large.stat().st_size / 5


def edit(folder, **facts):
    file = folder / "dataset.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | facts))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (shutil.rmtree, "cannot read the dataset"),
        (lambda folder: (folder / "dataset.json").unlink(), "its export was cut off"),
        (lambda folder: (folder / "dataset.json").write_text("[]"), "damaged"),
        (lambda folder: (folder / "moves.npy").unlink(), "has no moves.npy"),
        (lambda folder: os.truncate(folder / "moves.npy", 5000), "moves is cut off"),
        (lambda folder: os.truncate(folder / "starts.npy", 9), "damaged"),
        (lambda folder: edit(folder, version=2), "needs a newer big2"),
        (lambda folder: edit(folder, decisions=10**15), "observations should be int8"),
        (lambda folder: np.save(folder / "choices.npy", np.load(folder / "choices.npy") + 1), "do not fit"),
        (lambda folder: np.save(folder / "returns.npy", np.array([None])), "returns should be float32"),
    ],
)
def test_a_dataset_that_cannot_be_used(spoil, cause, folder):
    spoil(folder)
    with pytest.raises(big2.Big2Error, match=cause):
        next(big2.load_dataset(folder).batches(100, seed=0))


def test_other_files_and_bad_arguments(folder):
    zipped = shutil.make_archive(folder, "zip", folder)
    for path, cause in [(zipped, "Unzip it"), (folder / "moves.npy", "is no dataset")]:
        with pytest.raises(big2.Big2Error, match=cause):
            big2.load_dataset(path)
    with pytest.raises(big2.Big2Error, match="the size of a batch"):
        big2.load_dataset(folder).batches(0)
