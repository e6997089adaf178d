"""Which seats of which records `big2 review` is asked about."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from big2.agents.names import Kind, parse_name
from big2.analysis.reviews import seat_to_review
from big2.errors import Big2Error, unknown
from big2.match import MATCH, MAX_BYTES, Match
from big2.plumbing.files import user_path
from big2.record import AnyRecord, Record, load_record
from big2.record.sheet import fold, lines_of


class Seat(NamedTuple):
    path: Path
    deal: int | None  # which deal of a saved match, counted from 1
    record: AnyRecord
    seat: int

    @property
    def player(self) -> str:
        return self.record.players[self.seat]


def find_seats(names: Sequence[str], seat: int | None, player: str | None) -> list[Seat]:
    """All records are read first, so that a fault in the last does not wait for the other reviews."""
    records = {(path, deal): record for path in _paths(names) for deal, record in _records_in(path)}
    found = []
    for (path, deal), record in records.items():
        try:
            seats = [seat_to_review(record, seat)] if seat is not None else _seats_of(record, player)
        except Big2Error as error:
            raise Big2Error(f"{path}: {error}") from None
        found += [Seat(path, deal, record, each) for each in seats]
    if not found:
        players = {record.players[each] for record in records.values() for each in record.seats}
        choices = sorted(players - {""})
        raise Big2Error(unknown("player", player, choices) if choices else "no player is named: use --seat")
    return found


def _paths(names: Sequence[str]) -> Iterator[Path]:
    for path in map(user_path, names):
        if not path.is_dir():
            yield path
        elif records := sorted(file for file in path.glob("*.txt") if not file.name.startswith(".")):
            yield from records
        else:
            raise Big2Error(f"the folder {path} holds no records, whose names end in .txt")


def _records_in(path: Path) -> list[tuple[int | None, AnyRecord]]:
    if not _is_match(path):
        return [(None, load_record(path))]
    match = Match.load(path)
    if not match.games:
        raise Big2Error(f"{path}: no deal of this match is finished")
    return [(deal, Record.from_game(game, match.players)) for deal, game in enumerate(match.games, 1)]


def _is_match(path: Path) -> bool:
    with suppress(Big2Error), lines_of(path, MATCH, MAX_BYTES):
        return True
    return False


def _seats_of(record: AnyRecord, player: str | None) -> list[int]:
    known = list(record.seats)
    if player is not None:
        return [seat for seat in known if fold(record.players[seat]) == fold(player)]
    return [seat for seat in known if not _is_agent(record.players[seat])] or known


def _is_agent(name: str) -> bool:
    try:
        return parse_name(name).kind is not Kind.FILE
    except Big2Error:
        return False
