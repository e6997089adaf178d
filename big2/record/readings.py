"""The record's format, and the readings that are tried when a record is impossible as it stands."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from big2.errors import Big2Error
from big2.language import phrase_in
from big2.plumbing.notices import tell_once
from big2.record.lines import Line, LineFile, LineFormat, fold, one_game
from big2.record.sheet import HANDS, PLAYERS, Sheet

# Version 2 added the table rules, `leader`, `opener`, and records of one hand.
# The longest game takes about 3,000 bytes.
RECORD = LineFormat(phrase_in("kind of file", "record"), version=2, max_bytes=100_000)
_HEADINGS = ("rules", "seed", "leader", "opener", "scores", *HANDS, *PLAYERS)

Result = TypeVar("Result")


def read_as_meant(file: LineFile, read: Callable[[Sheet], Result]) -> Result:
    with file.blamed():
        lines = one_game(file.lines)
        try:
            return read(Sheet(lines, _HEADINGS))
        except Big2Error as error:
            fault = error
        with suppress(Big2Error):  # release 1 took a name such as JC anywhere
            sheet = Sheet(lines, _HEADINGS, literal=True)
            is_by_name = any(key in sheet.facts and key in map(fold, sheet.names) for key in PLAYERS)
            if file.version == 1 and not is_by_name:  # as `Player 1: 3D` is, if someone has that name
                result = read(sheet)
                tell_once(f"{file.path}: each 'player' line is taken for a name, since otherwise {fault}")
                return result
        return _with_a_leader(lines, read, fault)


def _with_a_leader(lines: list[Line], read: Callable[[Sheet], Result], fault: Big2Error) -> Result:
    """A deal from the middle of a match may lack its `leader` line. Raises `fault` if that does not help."""
    sheet = Sheet(lines, _HEADINGS)
    if "leader" in sheet.facts or not sheet.moves or len(sheet.moves[0].seats) != 1:
        raise fault
    (seat,), winner_leads = sheet.moves[0].seats, sheet.rules.next_lead == "winner"
    try:
        result = read(Sheet([*lines, Line(sheet.moves[0].line.number, "leader", str(seat), "")], _HEADINGS))
        if winner_leads:
            return result
    except Big2Error as later:
        if _line_of(later) <= _line_of(fault):
            raise fault from None
        if winner_leads:
            raise
    raise type(fault)(f"{fault}; if seat {seat} led as the last winner, add the line 'leader: {seat}'")


def _line_of(error: Big2Error) -> int:
    found = re.match(r"line (\d+)", str(error))
    return int(found[1]) if found else 0
