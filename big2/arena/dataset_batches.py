"""Reading a dataset as batches for a network, a part at a time. docs/datasets.md has the format."""

import json
import math
import os
import struct
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from big2.arena.datasets import DESCRIPTION, FORMAT
from big2.engine.deals import check_seed
from big2.engine.jit import Ints
from big2.errors import Big2Error
from big2.observations import MOVES, get_layout
from big2.plumbing.arguments import check_count
from big2.plumbing.files import MAX_TEXT_BYTES, user_path
from big2.rules import load_rules

if TYPE_CHECKING:
    from torch import Tensor

    from big2.agents.networks.inputs import Inputs

_BLOCK = 64  # decisions that are read together, from about three games
_POOL = 32_768  # decisions that are shuffled together, in about 30 MB
_LARGEST_BATCH = 10_000_000
_GOLDEN_RATIO = (5**0.5 - 1) / 2
_ZIP_HEADER = struct.Struct(
    "<26xHH"
)  # before a member: it ends with the lengths of two fields that follow it


class DatasetBatch(NamedTuple):
    inputs: "Inputs"
    made: "Tensor"  # for each decision, the index of the move that was made, among all the batch's moves
    returns: "Tensor"  # for each decision, its seat's final score in points


class _Member(NamedTuple):
    """The bytes of one file of a dataset: all of `path` in a folder, and a part of it in an archive."""

    path: Path
    offset: int
    size: int


class _StoredArray:
    """Rows of a .npy file. They are read and not mapped, since mapped pages count as the reader's memory."""

    def __init__(self, name: str, member: _Member, dtype: str, shape: tuple[int, ...]) -> None:
        with member.path.open("rb") as file:
            file.seek(member.offset)
            np.lib.format.read_magic(file)
            header = np.lib.format.read_array_header_1_0(file)
            self._path, self._offset, self._dtype, self._row = member.path, file.tell(), dtype, shape[1:]
        self._row_bytes = np.dtype(dtype).itemsize * math.prod(self._row)
        if header != (shape, False, np.dtype(dtype)):
            raise ValueError(f"{name} should be {np.dtype(dtype)} of shape {shape}")
        if self._offset + shape[0] * self._row_bytes > member.offset + member.size:
            raise ValueError(f"{name} is cut off")

    def read(self, firsts: Ints, ends: Ints) -> NDArray[Any]:
        """These stretches of rows, end to end."""
        rows = np.empty(((ends - firsts).sum(), *self._row), self._dtype)
        with self._path.open("rb") as file:
            for first, part in zip(
                firsts.tolist(), np.split(rows, (ends - firsts).cumsum()[:-1]), strict=True
            ):
                file.seek(self._offset + first * self._row_bytes)
                if file.readinto(part.data) < part.nbytes:
                    raise Big2Error(f"{self._path} was cut off while it was being read")
        return rows


class Dataset:
    """The decisions that `export_games` wrote. `observation` names their layout, and `len` counts them."""

    def __init__(self, path: Path) -> None:
        self._path, members = path, _members(path)
        if DESCRIPTION not in members:
            raise Big2Error(f"it has no {DESCRIPTION}, so it is no dataset, or its export was cut off")
        with members[DESCRIPTION].path.open("rb") as file:
            file.seek(members[DESCRIPTION].offset)
            facts = json.loads(file.read(min(members[DESCRIPTION].size, MAX_TEXT_BYTES)))
        facts = FORMAT.upgrade(facts, facts["version"])
        self.rules, self.observation = load_rules(dict(facts["rules"])), str(facts["observation"])
        self._decisions, self._moves = decisions, moves = int(facts["decisions"]), int(facts["moves"])
        kinds = {
            "observations": ("i1", (decisions, get_layout(self.observation).size)),
            "choices": ("<i8", (decisions,)),
            "returns": ("<f4", (decisions,)),
            "starts": ("<i8", (decisions + 1,)),
            "moves": ("i1", (moves, MOVES.size)),
        }
        self._arrays = {name: _StoredArray(name, members[f"{name}.npy"], *kinds[name]) for name in kinds}

    def __len__(self) -> int:
        return self._decisions

    def batches(self, size: int, seed: int | None = None, *, shuffle: bool = True) -> Iterator[DatasetBatch]:
        """Every decision once, `size` at a time; the last batch has what is left. A seed fixes the order."""
        size = check_count(size, "the size of a batch", _LARGEST_BATCH)
        return self._batches(size, np.random.default_rng(check_seed(seed)) if shuffle else None)

    def _batches(self, size: int, random: np.random.Generator | None) -> Iterator[DatasetBatch]:
        for rows in _pools(len(self), size * max(1, _POOL // size), random):
            order = np.arange(len(rows)) if random is None else random.permutation(len(rows))
            yield from self._batches_of(rows, np.split(order, range(size, len(rows), size)))

    def _batches_of(self, rows: Ints, batches: list[Ints]) -> Iterator[DatasetBatch]:
        """Each of `batches` is some places in `rows`."""
        import torch

        from big2.agents.networks.inputs import make_inputs

        breaks = np.flatnonzero(np.diff(rows) != 1) + 1
        heads, tails = np.append(0, breaks), np.append(breaks, len(rows)) - 1  # of each stretch of rows
        firsts, ends, arrays = rows[heads], rows[tails] + 1, self._arrays
        states, choices, returns, begin = (
            arrays[name].read(firsts, ends) for name in ("observations", "choices", "returns", "starts")
        )
        end = arrays["starts"].read(firsts + 1, ends + 1)
        counts = end - begin
        if not ((begin >= 0) & (end <= self._moves) & (choices >= 0) & (choices < counts)).all():
            raise Big2Error(
                f"the dataset {self._path} is damaged: its choices and starts do not fit its moves"
            )
        moves, places = arrays["moves"].read(begin[heads], end[tails]), counts.cumsum() - counts
        for batch in batches:
            starts = np.append(0, counts[batch].cumsum())
            own = np.arange(starts[-1]) + (places[batch] - starts[:-1]).repeat(counts[batch])
            inputs = make_inputs(*map(torch.from_numpy, (states[batch], moves[own], starts)))
            yield DatasetBatch(inputs, *map(torch.from_numpy, (starts[:-1] + choices[batch], returns[batch])))


def load_dataset(path: str | os.PathLike[str]) -> Dataset:
    """Open a folder or an `.npz` file that `export_games` wrote. Only `batches` reads its decisions."""
    path = user_path(path)
    try:
        return Dataset(path.absolute())
    except Big2Error as error:
        raise type(error)(f"cannot load the dataset {path}: {error}") from None
    except OSError as error:
        raise Big2Error(f"cannot read the dataset {path}: {error.strerror}") from None
    except KeyError as error:
        raise Big2Error(f"the dataset {path} is damaged: it has no {error.args[0]}") from None
    except (ValueError, TypeError, OverflowError, RecursionError, struct.error, zipfile.BadZipFile) as error:
        raise Big2Error(f"{path} is damaged or is no dataset: {error}") from None


def _members(path: Path) -> dict[str, _Member]:
    if path.is_dir():
        return {file.name: _Member(file, 0, file.stat().st_size) for file in path.iterdir() if file.is_file()}
    members = {}
    with path.open("rb") as file, zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            if entry.compress_type != zipfile.ZIP_STORED:
                raise Big2Error(
                    "it is compressed, so it cannot be read in parts. Unzip it, and load the folder"
                )
            file.seek(entry.header_offset)  # before Python 3.12, zipfile seeks by reading all that it passes
            lengths = _ZIP_HEADER.unpack(file.read(_ZIP_HEADER.size))
            members[entry.filename] = _Member(path, file.tell() + sum(lengths), entry.file_size)
    return members


def _pools(decisions: int, size: int, random: np.random.Generator | None) -> Iterator[Ints]:
    """All the rows, `size` at a time. With `random`, each pool has blocks from all over the dataset.

    Steps of the golden ratio spread most evenly. Unlike a permutation, they need no memory.
    """
    blocks, start, stride = max(1, decisions // _BLOCK), 0, 1
    if random is not None:
        start, stride = int(random.integers(blocks)), round(blocks * _GOLDEN_RATIO)
        while math.gcd(stride, blocks) != 1:  # or some blocks would never come up
            stride += 1
    for first in range(0, decisions, size):
        block, within = np.divmod(np.arange(first, min(first + size, decisions)), _BLOCK)
        yield np.where(block < blocks, (start + block * stride) % blocks, block) * _BLOCK + within
