"""`Match`: a run of deals at one table, with running totals. docs/records.md has its file's format."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from typing import Self, TypeVar

from big2.engine.deals import check_seed
from big2.errors import Big2Error, IllegalMoveError
from big2.game import Game
from big2.language import phrase_in
from big2.moves import MoveLike
from big2.plumbing.arguments import check_count
from big2.plumbing.files import user_path, write_atomically
from big2.record.base import clean_names, fact_lines, name_lines
from big2.record.lines import Line, LineFile, LineFormat, as_text, one_game, points_text
from big2.record.sheet import HANDS, PLAYERS, Sheet
from big2.record.whole import game_blocks, replay
from big2.rules import RulesLike, load_rules, rules_line

MAX_DEALS = 10_000
MAX_UNTIL = 1_000_000
MATCH = LineFormat(phrase_in("kind of file", "match"), version=1, max_bytes=3_000 * MAX_DEALS)
_HEADINGS = ("rules", "seed", "deals", "until", "totals", *PLAYERS)
_DEAL_HEADINGS = ("scores", *HANDS)


class Match:
    """Deals that are played one after another. The same `seed` gives the same cards in each.

    The match ends after `deals` deals, or once a total is at or below minus `until`, whichever comes first.
    No match has more than 10,000 deals. `players` has a name for each seat.
    """

    def __init__(
        self,
        rules: RulesLike = "classic",
        *,
        deals: int | None = None,
        until: int | None = None,
        seed: int | None = None,
        players: Sequence[str] | None = None,
    ) -> None:
        if deals is None and until is None:
            raise Big2Error("a match needs an end: give a number of deals, or the loss to play until")
        self.rules = load_rules(rules)
        self.deals = None if deals is None else check_count(deals, "deals", MAX_DEALS)
        self.until = None if until is None else check_count(until, "until", MAX_UNTIL)
        self.seed = check_seed(seed)
        self.players = clean_names(players, self.rules)
        self._finished: list[Game] = []
        self._totals = (0,) * self.rules.players
        self._game: Game | None = Game(self.seed, self.rules)  # None once the match is over

    @property
    def game(self) -> Game:
        """The deal under way, and the last one once the match is over. When it ends, the next is dealt."""
        return self._deal_under_way() or self._finished[-1]

    @property
    def over(self) -> bool:
        return self._deal_under_way() is None

    @property
    def games(self) -> tuple[Game, ...]:
        """The finished deals, in order."""
        self._deal_under_way()
        return tuple(self._finished)

    @property
    def scores(self) -> tuple[tuple[int, ...], ...]:
        """The score sheet: a row for each finished deal, and a column for each seat."""
        return tuple(game.scores for game in self.games)

    @property
    def totals(self) -> tuple[int, ...]:
        self._deal_under_way()
        return self._totals

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats with the highest total; none until the match is over."""
        totals = self.totals
        return tuple(seat for seat, total in enumerate(totals) if total == max(totals)) if self.over else ()

    def play(self, move: MoveLike) -> None:
        """Make a move in the deal under way."""
        if self.over:
            raise IllegalMoveError("the match is over")
        self.game.play(move)

    def add(self, game: Game) -> None:
        """Count a copy of `self.game` that was played to its end elsewhere, as by a table with undo."""
        if not isinstance(game, Game) or not game.over:
            raise Big2Error("only a finished game can be added to a match")
        current = self._deal_under_way()
        last_played = next((one for one in reversed(self._finished) if one.plays), None)  # dragons may follow
        if game is last_played or (self._finished and game is self._finished[-1]):
            return  # it was no copy, so it is counted already
        if current is None:
            raise Big2Error("the match is over")
        if (game.rules, game.deal, game.leader) != (current.rules, current.deal, current.leader):
            raise Big2Error(f"this game is not deal {len(self._finished) + 1} of the match")
        self._game = game.copy()
        self._game.seed = current.seed

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the match as text, with the moves so far of the deal under way."""
        head = [f"big2 match {MATCH.version}", *fact_lines(rules=rules_line(self.rules))]
        facts = fact_lines(seed=self.seed, deals=self.deals, until=self.until, totals=self.totals)
        blocks = [[*head, *name_lines(self.players), *facts]]
        for number, game in enumerate(self.games if self.over else (*self.games, self.game), 1):
            blocks.append([f"deal {number}", *(line for block in game_blocks(game) for line in block)])
        write_atomically(user_path(path), as_text(*blocks).encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a match, finished or not. An impossible one is refused with its line and the reason."""
        return read_match(LineFile(path, MATCH), cls)

    def __str__(self) -> str:
        """The score sheet."""
        rows = [["deal", *(name or f"seat {seat}" for seat, name in enumerate(self.players))]]
        for label, points in [*enumerate(self.scores, 1), ("total", self.totals)]:
            rows.append([str(label), *(f"{each:+}" for each in points)])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)

    def _deal_under_way(self) -> Game | None:
        """Callers play `self.game` directly, so its end is noticed here, whenever the match is asked."""
        while (game := self._game) is not None and game.over:  # a dragon is over as soon as it is dealt
            self._finished.append(game)
            self._totals = tuple(map(sum, zip(self._totals, game.scores, strict=True)))
            played = len(self._finished)
            if played == (self.deals or MAX_DEALS) or (self.until and min(self._totals) <= -self.until):
                self._game = None
            else:
                leader = game.seat if self.rules.next_lead == "winner" else None
                self._game = Game(_later_seed(self.seed, played), self.rules, leader=leader)
        return self._game


AnyMatch = TypeVar("AnyMatch", bound=Match)


def read_match(file: LineFile, cls: type[AnyMatch]) -> AnyMatch:
    with file.blamed():
        sections = _sections(file.lines)
        head = Sheet(next(sections)[1], _HEADINGS)
        if head.moves:
            with head.moves[0].line.blamed():
                raise Big2Error("moves must follow a line such as 'deal 1'")
        match = cls(head.rules, players=head.names, **_numbers(head))
        for number, (title, deal) in enumerate(sections, 1):
            with title.blamed():
                if _deal_number(title) != number:
                    raise Big2Error(f"deal {number} should come next")
                if match.over and len(match._finished) < number:
                    raise Big2Error(f"the match ended with deal {number - 1}")
                if len(match._finished) < number - 1:
                    raise Big2Error(f"the moves of deal {number - 1} do not finish it")
            is_dragon = len(match._finished) >= number
            replay(
                Sheet(deal, _DEAL_HEADINGS, head), match._finished[number - 1] if is_dragon else match.game
            )
        if head.points("totals") not in (None, match.totals):
            with head.facts["totals"].blamed():
                raise Big2Error(f"the deals add up to {points_text(match.totals)}; is the file cut off?")
    return match


def _later_seed(seed: int, played: int) -> int:
    """Each deal has its own seed, so that it can be dealt again. Matches with nearby seeds share no deal."""
    return int.from_bytes(hashlib.sha256(f"{seed} {played}".encode()).digest()) % 10**12


def _deal_number(line: Line) -> int | None:
    found = re.fullmatch(r"deal\s*(\d{1,9})", line.key + line.value)
    return int(found[1]) if found else None


def _sections(lines: Iterator[Line]) -> Iterator[tuple[Line, list[Line]]]:
    """The head of the file, and then each deal with its title. A fault is found before the rest is read."""
    titles = [Line(1, "", "", "")]

    def until_a_title() -> Iterator[Line]:
        for line in lines:
            if _deal_number(line) is not None:
                titles.append(line)
                return
            yield line

    while titles:
        yield titles.pop(), one_game(until_a_title())


def _numbers(head: Sheet) -> dict[str, int]:
    if "seed" not in head.facts:
        raise Big2Error("there is no line for the seed")
    numbers = {}
    for key, most in (("seed", None), ("deals", MAX_DEALS), ("until", MAX_UNTIL)):
        if line := head.facts.get(key):
            with line.blamed():
                number = line.whole_number()
                numbers[key] = check_seed(number) if most is None else check_count(number, key, most)
    return numbers
