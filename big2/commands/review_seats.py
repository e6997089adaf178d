"""Which seats of which records `big2 review` is asked about."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from big2.agents.names import Kind, parse_name
from big2.analysis.reviews import seat_to_review
from big2.commands.saved_games import Skipped, saved_games
from big2.errors import Big2Error, unknown
from big2.record import AnyRecord
from big2.record.lines import fold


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
    found: list[Seat] = []
    with Skipped() as skipped:
        games = list(saved_games(names, skipped))
        for game in games:
            try:
                seats = (
                    _seats_of(game.record, player) if seat is None else [seat_to_review(game.record, seat)]
                )
            except Big2Error as error:
                raise Big2Error(f"{game}: {error}") from None
            found += [Seat(game.path, game.deal, game.record, each) for each in seats]
        if not found:
            choices = sorted(
                {game.record.players[each] for game in games for each in game.record.seats} - {""}
            )
            raise Big2Error(
                unknown("player", player, choices) if choices else "no player is named: use --seat"
            )
        for game in games:
            if player is not None and not _seats_of(game.record, player):
                skipped.add(game, f"as no known hand is that of {player}")
    return found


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
