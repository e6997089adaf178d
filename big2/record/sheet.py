"""The text of a record or a match, sorted into headings and moves. Errors name their line."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, NamedTuple

from big2.cards import HAND_SIZE, SEATS
from big2.errors import Big2Error, unknown
from big2.moves import check_seat
from big2.notation import parse_cards, parse_move
from big2.plumbing.files import read_text, user_path
from big2.plumbing.formats import Format
from big2.rules import Rules, rules_from_line

HANDS = tuple(f"hand {seat}" for seat in range(SEATS))
PLAYERS = tuple(f"player {seat}" for seat in range(SEATS))


class Line(NamedTuple):
    number: int
    key: str  # what stands before the first colon, in lower case
    value: str  # what follows it, in lower case and without a comment
    raw: str

    @contextmanager
    def blamed(self, hint: str = "") -> Iterator[None]:
        try:
            yield
        except Big2Error as error:
            raise type(error)(f"line {self.number}: {error}{hint}") from None

    def whole_number(self) -> int:
        if not re.fullmatch(r"\d{1,30}", self.value):
            what = "a seed" if self.key == "seed" else self.key
            raise Big2Error(f"{what} is a whole number, not {self.value!r:.200}")
        return int(self.value)

    def points(self) -> tuple[int, ...]:
        """A row of scores, with any kind of minus sign."""
        return tuple(map(int, re.findall(r"-?\d{1,30}", re.sub(r"[-−–]\s*", "-", self.value))))


class TypedMove(NamedTuple):
    line: Line
    seats: tuple[int, ...]  # that the line may mean: none if it names nobody, several for a shared name
    text: str

    def blamed(self) -> AbstractContextManager[None]:
        hint = " (if this line is a name, put it above the hands)" if self.line.key in PLAYERS else ""
        return self.line.blamed(hint)

    def check_turn(self, seat: int, reason: str = "") -> None:
        if self.seats and seat not in self.seats:
            named = " or ".join(map(str, self.seats))
            raise Big2Error(f"it is the turn of seat {seat}, not of seat {named}{reason}")


@contextmanager
def lines_of(path: str | os.PathLike[str], kind: Format[list[Line]], limit: int) -> Iterator[list[Line]]:
    """A file's lines after the one that gives its version. An error in the block gets the file's name."""
    path = user_path(path)
    lines = list(_split(read_text(path, kind.name, limit)))
    try:
        first = lines[0] if lines else Line(1, "", "", "")
        with first.blamed():
            lines = kind.upgrade(lines[1:], _version(first, kind))
        yield lines
    except Big2Error as error:
        raise type(error)(f"{path}: {error}") from None


def as_text(*blocks: Sequence[str]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def points_text(points: Sequence[int]) -> str:
    return " ".join(f"{each:+}" for each in points)


class Sheet:
    """`facts` has the lines with one of `headings`, by heading. All other lines are `moves`.

    A deal of a match takes its rules and names from the sheet at the `head` of the file.
    """

    def __init__(self, lines: Sequence[Line], headings: Collection[str], head: "Sheet | None" = None) -> None:
        self.facts: dict[str, Line] = {}
        self._head, self._headings = head, headings
        others: list[Line] = []
        # `player 3: JD JC` is a move, unless it stands where a saved file has its names: "JC" can be one.
        last_of_deal = max((line.number for line in lines if line.key in (*HANDS, "seed")), default=0)
        for line in lines:
            among_moves = line.key in PLAYERS and (bool(others) or 0 < last_of_deal < line.number)
            if line.key not in headings or (among_moves and _looks_like_a_move(line.value)):
                others.append(line)
            elif line.key in self.facts:
                with line.blamed():
                    raise Big2Error(f"{line.key} is already given on line {self.facts[line.key].number}")
            else:
                self.facts[line.key] = line
        self.rules: Rules = head.rules if head else self._read_rules()
        for line in self.facts.values():
            if line.key in (*HANDS, *PLAYERS):
                with line.blamed():
                    check_seat(int(line.key[-1]), self.rules)
        names = [fold(name) for name in self.names()]
        self.moves = [self._read_move(line, names) for line in others]

    def names(self) -> list[str]:
        """By seat. A name keeps its case, and may hold a "#"."""
        if self._head:
            return self._head.names()
        lines = [self.facts.get(key) for key in PLAYERS[: self.rules.players]]
        return [re.split("[:：]", line.raw, maxsplit=1)[-1].strip() if line else "" for line in lines]

    def hands(self) -> dict[int, tuple[str, ...]]:
        """The hands that are given, by seat."""
        hands: dict[int, tuple[str, ...]] = {}
        for seat, key in enumerate(HANDS):
            if key in self.facts:
                with self.facts[key].blamed():
                    cards = parse_cards(self.facts[key].value)
                    if len(cards) != HAND_SIZE:
                        raise Big2Error(f"{key} has {len(cards)} cards, not {HAND_SIZE}")
                    for other, held in hands.items():
                        if twice := [card for card in cards if card in held]:
                            raise Big2Error(f"{twice[0]} is also in {HANDS[other]}")
                hands[seat] = cards
        return hands

    def gives_one_hand(self) -> bool:
        return "seed" not in self.facts and sum(key in self.facts for key in HANDS) == 1

    def seat(self, heading: str) -> int | None:
        """The seat that a line gives by its number or by its player's name; None without the line."""
        if (line := self.facts.get(heading)) is None:
            return None
        with line.blamed():
            names, said = [fold(name) for name in self.names()], fold(line.value)
            number = re.fullmatch(r"(?:seat|player)? ?(\d{1,9})", said)
            if not number and said and names.count(said) == 1:
                return names.index(said)
            return check_seat(int(number[1]) if number else line.value, self.rules, f"the {heading}")

    def _read_rules(self) -> Rules:
        if (line := self.facts.get("rules")) is None:
            return Rules()
        with line.blamed():
            return rules_from_line(line.value)

    def _read_move(self, line: Line, names: list[str]) -> TypedMove:
        with line.blamed():
            number = line.key.removeprefix("player ")
            if number.isdecimal() and int(number[:9]) < self.rules.players:
                return TypedMove(line, (int(number[:9]),), line.value)
            # A name may itself hold a colon or a "#", so it is looked for whole, the longest first.
            for name in sorted(filter(None, names), key=len, reverse=True):
                if found := re.fullmatch(rf"{re.escape(name)} ?:([^#]*).*", fold(line.raw)):
                    seats = tuple(seat for seat, other in enumerate(names) if other == name)
                    return TypedMove(line, seats, found[1].strip())
            if not line.key:
                return TypedMove(line, (), line.value)
            if number.isdecimal():
                check_seat(int(number[:9]), self.rules)
            if _looks_like_a_move(line.value) and len(line.value.split()) <= 5:
                who = re.split("[:：]", line.raw)[0].strip()
                raise Big2Error(f"no player is named {who!r:.200}; name one as in 'player 0: {who:.200}'")
            raise Big2Error(unknown("heading", line.key, self._headings))


def _split(text: str) -> Iterator[Line]:
    for number, raw in enumerate(text.split("\n"), 1):
        if line := unicodedata.normalize("NFKC", raw).partition("#")[0].strip().lower():
            key, value = line.split(":", 1) if ":" in line else ("", line)
            key = " ".join(re.findall(r"\d+|[^\d\s]+", key)).removeprefix("seat ")
            yield Line(number, key, value.strip(), raw)


def _version(first: Line, kind: Format[Any]) -> int:
    found = re.fullmatch(r"big2(record|match)(\d{1,9})", "".join(f"{first.key}{first.value}".split()))
    if not found:
        raise Big2Error(f"a {kind.name} starts with the line 'big2 {kind.name} 1'")
    if found[1] != kind.name:
        raise Big2Error(f"this file is a {found[1]}, not a {kind.name}")
    return int(found[2])


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _looks_like_a_move(text: str) -> bool:
    """The first word is enough, so that a slip in a later card gets its own error."""
    with suppress(Big2Error):
        return bool(parse_move(re.split(r"[\s,;]", text)[0])) or not parse_move(text)
    return False
