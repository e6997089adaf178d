"""Games as small text files that a person could also type. docs/records.md has the format."""

import os
from typing import TypeAlias

from big2.record.base import record_sheet
from big2.record.one_hand import SeatRecord, read_seat_record
from big2.record.whole import Record, read_game

__all__ = ["AnyRecord", "Record", "SeatRecord", "load_record"]

AnyRecord: TypeAlias = Record | SeatRecord


def load_record(path: str | os.PathLike[str]) -> AnyRecord:
    """Read a record of either kind: a `SeatRecord` if the file gives only one hand, or else a `Record`."""
    with record_sheet(path) as sheet:
        if sheet.gives_one_hand():
            return read_seat_record(sheet)
        return Record.from_game(read_game(sheet), sheet.names())
