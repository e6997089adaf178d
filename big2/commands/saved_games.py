"""Finding and reading the games in the files and folders that a command is given."""

import os
import sys
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from big2.commands.progress import progress_bar
from big2.errors import Big2Error
from big2.match import MATCH, Match, read_match
from big2.plumbing.files import user_path
from big2.plumbing.formats import NewerFormatError
from big2.record import RECORD, AnyRecord, Record, read_record
from big2.record.lines import LineFile

_MOST_LISTED = 3


class SavedGame(NamedTuple):
    path: Path
    deal: int | None  # which deal of a saved match, counted from 1
    record: AnyRecord
    in_folder: bool  # found by a search, and not named itself

    def __str__(self) -> str:
        return f"{self.path}, deal {self.deal}" if self.deal else str(self.path)


class Skipped:
    """What a command passes over. On leaving the block, it is told in one line for each reason."""

    def __init__(self) -> None:
        self._by_reason: dict[str, list[str]] = defaultdict(list)

    def add(self, what: object, reason: str) -> None:
        self._by_reason[reason].append(str(what))

    def __enter__(self) -> "Skipped":
        return self

    def __exit__(self, *error: object) -> None:
        for reason, names in self._by_reason.items():
            more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
            print(f"big2: skipped, {reason}: {'; '.join(names[:_MOST_LISTED])}{more}", file=sys.stderr)


def saved_games(names: Sequence[str], skipped: Skipped) -> Generator[SavedGame, None, None]:
    """Records and the finished deals of matches. A game that is impossible is an error, wherever it lies."""
    files: dict[str, tuple[Path, bool]] = {}
    for named in map(user_path, names):
        for path in _search(named, skipped) if named.is_dir() else [named]:
            if (real := os.path.realpath(path)) in files:
                skipped.add(path, "as it would count twice")
            else:
                files[real] = path, path != named
    any_game = False
    with progress_bar(len(files), "files") as show:
        for done, (path, in_folder) in enumerate(files.values()):
            show("reading", done)
            for game in _games_in(path, in_folder, skipped):
                any_game = True
                yield game
    if not any_game:
        raise Big2Error(f"there is no record and no finished deal of a match in {', '.join(names)}")


def _search(folder: Path, skipped: Skipped) -> list[Path]:
    """The text files at any depth."""
    found, waiting = [], sorted(folder.iterdir(), reverse=True)
    while waiting:
        path = waiting.pop()
        if path.name.startswith("."):  # such as the `._game.txt` that macOS leaves beside `game.txt`
            skipped.add(path, "as hidden")
        elif path.is_dir() and path.is_symlink():
            skipped.add(path, "as a link to a folder")
        elif path.is_dir():
            try:
                waiting += sorted(path.iterdir(), reverse=True)
            except OSError as error:
                skipped.add(path, f"as a folder that cannot be read ({error.strerror})")
        elif path.suffix.lower() == ".txt" and path.is_file():
            found.append(path)
        else:
            skipped.add(path, "as no .txt file")
    if not found:
        raise Big2Error(f"the folder {folder} holds no records, whose names end in .txt")
    return found


def _games_in(path: Path, in_folder: bool, skipped: Skipped) -> Iterator[SavedGame]:
    try:
        file = LineFile(path, RECORD, MATCH)
    except Big2Error as error:
        if not in_folder or isinstance(error, NewerFormatError):
            raise
        skipped.add(error, "as no record")
        return
    if file.kind is RECORD:
        yield SavedGame(path, None, read_record(file), in_folder)
        return
    match = read_match(file, Match)
    if not match.over:
        skipped.add(f"{path}, deal {len(match.games) + 1}", "as a deal of a match that is under way")
    for deal, game in enumerate(match.games, 1):
        yield SavedGame(path, deal, Record.from_game(game, match.players), in_folder)
