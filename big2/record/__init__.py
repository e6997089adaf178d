"""Games as small text files that a person could also type. docs/records.md has the format."""

import os
from typing import TypeAlias

from big2.record.lines import LineFile
from big2.record.one_hand import SeatRecord, read_seat_record
from big2.record.readings import RECORD, read_as_meant
from big2.record.sheet import Sheet
from big2.record.whole import Record, read_game

__all__ = ["RECORD", "AnyRecord", "Record", "SeatRecord", "load_record", "read_record"]

AnyRecord: TypeAlias = Record | SeatRecord


def load_record(path: str | os.PathLike[str]) -> AnyRecord:
    """Read a record of either kind: a `SeatRecord` if the file gives only one hand, or else a `Record`."""
    return read_record(LineFile(path, RECORD))


def read_record(file: LineFile) -> AnyRecord:
    return read_as_meant(file, _either_kind)


def _either_kind(sheet: Sheet) -> AnyRecord:
    return (
        read_seat_record(sheet) if sheet.gives_one_hand() else Record.from_game(read_game(sheet), sheet.names)
    )
