"""Games as arrays of decisions, in files that NumPy loads directly. docs/datasets.md has the format."""

import contextlib
import itertools
import json
import os
import sys
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from big2.engine.actions import action_ids
from big2.engine.batch import GameBatch
from big2.errors import Big2Error
from big2.game import Game, GameSequence, batch_of_games, live_batch
from big2.observations import MOVES, Layout, encode, get_layout, move_features
from big2.plumbing.files import publish, user_path, workshop
from big2.plumbing.formats import Format
from big2.record import Record, SeatRecord
from big2.rules import Rules, to_table

Source: TypeAlias = Game | GameSequence | Record | str | os.PathLike[str]
FORMAT = Format[dict[str, Any]]("dataset")
DESCRIPTION = "dataset.json"
_GAMES_AT_ONCE = 512


def export_games(
    games: Source | Iterable[Source],
    path: str | os.PathLike[str],
    *,
    observation: str = "compact",
    include_forced: bool = False,
) -> int:
    """Write every decision of these games as arrays, to a new folder or `.npz` file. Returns their number.

    `games` is what `play_games` returns, or any iterable of such sequences, `Game`s, `Record`s and paths of
    records. It is read a little at a time, so a generator can supply more games than memory holds. A turn
    with only one legal move is left out unless `include_forced` is set.
    """
    return write_dataset(games, path, observation, include_forced)[0]


def write_dataset(
    games: Source | Iterable[Source], path: str | os.PathLike[str], observation: str, include_forced: bool
) -> tuple[int, Path]:
    """Returns the number of decisions, and the path, which differs if the name was taken meanwhile."""
    get_layout(observation)
    path = user_path(path)
    is_archive = path.suffix.lower() == ".npz"
    if os.path.lexists(path) and (is_archive or not path.is_dir() or any(path.iterdir())):
        raise Big2Error(f"{path} already exists, and an export never overwrites: name a new folder or file")
    if file := next((parent for parent in path.parents if parent.is_file()), None):
        raise Big2Error(f"cannot export to {path}: {file} is a file, not a folder")
    with contextlib.ExitStack() as undo:
        for folder in reversed(path.parents if is_archive else (path, *path.parents)):
            if not folder.exists():
                folder.mkdir(exist_ok=True)
                undo.callback(_remove_if_empty, folder)
        if is_archive:
            with workshop(path) as folder:
                decisions = _write_folder(_batches(games), folder, observation, include_forced)
                path = publish(_zipped(folder), path)
        else:
            decisions = _write_folder(_batches(games), path, observation, include_forced)
        undo.pop_all()
    return decisions, path


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()


def _zipped(folder: Path) -> Path:
    files, archive_path = sorted(folder.iterdir()), folder / "archive"
    with zipfile.ZipFile(archive_path, "x") as archive:
        for file in files:
            archive.write(file, file.name)
            file.unlink()  # so that the disk need not hold everything twice
    return archive_path


def _write_folder(batches: Iterator[GameBatch], folder: Path, observation: str, include_forced: bool) -> int:
    with contextlib.ExitStack() as undo:  # an export that fails removes what it made, and nothing else
        files: dict[str, _GrowingArray] = {}
        rules, games, finished, decisions, moves = None, 0, 0, 0, 0
        for batch in batches:
            rules = rules or batch.rules
            if batch.rules != rules:
                raise Big2Error(
                    f"a dataset cannot mix rules, but these games have '{rules}' and '{batch.rules}'"
                )
            if batch.over.any():
                arrays = decision_arrays(batch, get_layout(observation, rules), include_forced)
                arrays["games"] += games
                arrays["starts"] = arrays["starts"][1 if files else 0 :] + moves
                for name, array in arrays.items():
                    if name not in files:
                        files[name] = _GrowingArray(folder / f"{name}.npy")
                        undo.callback(files[name].path.unlink)
                    files[name].append(array)
                decisions, moves = files["choices"].rows, files["actions"].rows
            games, finished = games + len(batch), finished + int(batch.over.sum())
        if rules is None or not finished:
            raise Big2Error("there is no finished game to export")
        if finished < games:
            print(f"big2: left out {games - finished:,} of {games:,} games as unfinished", file=sys.stderr)
        facts = {"observation": observation, "move_features": MOVES.name, "include_forced": include_forced}
        counts = {"games": finished, "decisions": decisions, "moves": moves}
        with (folder / DESCRIPTION).open("x", encoding="utf-8") as file:  # last, so it marks a whole dataset
            undo.callback((folder / DESCRIPTION).unlink)
            json.dump(
                {"version": FORMAT.version, "rules": to_table(rules), **facts, **counts}, file, indent=2
            )
        undo.pop_all()
    return decisions


class _GrowingArray:
    """A .npy file that is written a few rows at a time. Its header has room for any number of rows."""

    def __init__(self, path: Path) -> None:
        path.touch(exist_ok=False)
        self.path, self.rows = path, 0

    def append(self, array: NDArray[Any]) -> None:
        self.rows += len(array)
        header = {"descr": array.dtype.str, "fortran_order": False, "shape": (self.rows, *array.shape[1:])}
        with self.path.open("r+b") as file:
            np.lib.format.write_array_header_1_0(file, header)
            file.seek(0, os.SEEK_END)
            file.write(np.ascontiguousarray(array).data)


def decision_arrays(games: GameBatch, layout: Layout, include_forced: bool) -> dict[str, NDArray[Any]]:
    """The dataset's arrays for the finished ones of `games`, ordered by game and then by turn."""
    views, rows = games.turns_so_far()
    choices = views.choices()
    kept = games.over[rows] & ((choices.counts > 1) | include_forced)
    views, choices, rows = views.take(np.flatnonzero(kept)), choices.of_views(kept), rows[kept]
    turns = views.tables["turns"]
    made = np.flatnonzero(choices.cards == games.logs["cards"][rows, turns].repeat(choices.counts))
    return {
        "observations": encode(layout, views),
        "choices": made - choices.starts[:-1],
        "returns": games.scores()[rows, views.seats].astype(np.float32),
        "games": rows,
        "seats": views.seats.astype(np.int8),
        "turns": turns.astype(np.int16),
        "starts": choices.starts,
        "moves": move_features(views, choices),
        "actions": action_ids(choices.cards, views.hands[choices.owners], views.rules).astype(np.int16),
        "cards": choices.cards,
    }


def _batches(sources: Source | Iterable[Source]) -> Iterator[GameBatch]:
    """The games in their order, a few hundred at a time, each batch under one set of rules."""
    if isinstance(sources, GameSequence | str) or not isinstance(sources, Iterable):
        sources = [sources]
    for rules, group in itertools.groupby(map(_read, sources), _rules_of_single_game):
        if rules is None:
            for games in map(live_batch, group):
                for first in range(0, len(games), _GAMES_AT_ONCE):
                    yield games.take(np.arange(first, min(first + _GAMES_AT_ONCE, len(games))))
        else:
            while singles := list(itertools.islice(group, _GAMES_AT_ONCE)):
                yield batch_of_games(cast(list[Game], singles))


def _rules_of_single_game(games: Game | GameSequence) -> Rules | None:
    return games.rules if isinstance(games, Game) else None


def _read(source: Source) -> Game | GameSequence:
    if isinstance(source, Game | GameSequence):
        return source
    if isinstance(source, Record):
        return source.game()
    if isinstance(source, SeatRecord):
        raise Big2Error("a record that gives only one hand cannot be exported: all hands are needed")
    if isinstance(source, str | os.PathLike):
        return Record.load(source).game()
    raise Big2Error(f"{source!r:.200} cannot be exported: it is not a game, a record or the path of one")
