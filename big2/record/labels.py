"""How the lines of a record say which seat they mean: by its number, or by its player's name."""

import re
from collections.abc import Iterable, Sequence

from big2.errors import Big2Error
from big2.moves import check_seat
from big2.record.lines import Line, fold
from big2.rules import Rules

_NUMBERED = r"(?:seat ?)?(?:player ?)?(\d{1,9})"
_PLAYS = r"(?:(?:plays|played|leads|led)\b|出)"


class Labels:
    """A bare number is always a seat. A name such as `Player 1` wins over the seat of that number."""

    def __init__(self, names: Sequence[str], rules: Rules, moves: Iterable[Line]) -> None:
        self._rules, self._names = rules, [fold(name) for name in names]
        # Unless a seat that has a name is called `player N` too, which shows that those words count seats.
        labels = {fold(line.halves()[0]) for line in moves if line.key}
        named = {seat for seat, name in enumerate(names) if name}
        counting = {label[:4] for label in labels if seat_in(label) in named and not self._named(label)}
        self._names = [
            "" if seat_in(name) is not None and name[:4] in counting else name for name in self._names
        ]

    def seats(self, label: str, what: str = "a seat") -> tuple[int, ...]:
        """Several for a name that is shared, and none for one that is unknown."""
        number = re.fullmatch(_NUMBERED, label := fold(label))
        is_seat = number and label.isdecimal() and int(label) < self._rules.players
        if not is_seat and (named := self._named(label)):
            return named
        return (check_seat(int(number[1]), self._rules, what),) if number else ()

    def split_move(self, line: Line) -> tuple[tuple[int, ...], str] | None:
        """The seats and the move of a line such as `1: 3D` or `Mei plays 3D`; None without a known label."""
        label, text = rf"(?P<label>{_any_of(self._names)}|{_NUMBERED})", fold(line.raw)
        with_colon = re.match(rf"{label} ?(?:{_PLAYS} ?)?: ?{_PLAYS}?(?P<move>[^#]*)", text)
        # Without a colon, a bare number might be counting the moves.
        found = with_colon or re.fullmatch(rf"(?!\d+ ){label} {_PLAYS}?(?P<move>[^#:]*)(#.*)?", text)
        return (self.seats(found["label"]), found["move"].strip()) if found else None

    def points(self, line: Line) -> tuple[int, ...]:
        """A row of scores by seat. If each has a label, before it or after it, they can be in any order."""
        names = _any_of(name for name in self._names if re.search(r"[^\d +,;:-]", name))
        label = rf"(?<![a-z])(?:{names}|(?:seat|player) ?\d)(?![a-z])(?!(?<=\d)\d)|(?<![\d+-])\d(?= ?[:=])"
        points: list[int] = []
        labels: list[tuple[int, tuple[int, ...]]] = []  # how many scores stand before each, and its seats
        for named, number in re.findall(rf"({label})|((?:- ?)?\d{{1,30}})|#.*", fold(line.halves()[1])):
            if named:
                labels.append((len(points), self.seats(named)))
            elif number:
                points.append(int(number.replace(" ", "")))
        order = [seat for _, seats in labels for seat in seats]
        if sorted(order) == list(range(len(points))) and len(labels) == len(points):
            return tuple(points[order.index(seat)] for seat in range(len(points)))
        # Otherwise the order must be that of the seats. A name after the last score is only a remark.
        if not any(
            all(before - lag in seats or before == len(points) for before, seats in labels) for lag in (0, 1)
        ):
            raise Big2Error("name each player once, or else list the scores in the order of the seats")
        return tuple(points)

    def _named(self, label: str) -> tuple[int, ...]:
        tight = label.replace(" ", "")
        return tuple(seat for seat, name in enumerate(self._names) if name and name.replace(" ", "") == tight)


def _any_of(names: Iterable[str]) -> str:
    """A pattern. A name may hold a colon or a "#", so it is looked for whole, the longest first."""
    return "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True))) or "(?!)"


def seat_in(label: str) -> int | None:
    """The number in `player 1` or `seat 1`."""
    found = re.fullmatch(_NUMBERED, label)
    return int(found[1]) if found and not label.isdecimal() else None
