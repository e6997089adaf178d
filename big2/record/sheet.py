"""The lines of a record or of a match, sorted into facts and moves."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from big2.cards import HAND_SIZE, LARGEST_HAND, SEATS
from big2.errors import Big2Error, unknown
from big2.moves import check_seat
from big2.notation import one_card, parse_cards, parse_move
from big2.plumbing.notices import tell_once
from big2.record.labels import Labels, seat_in
from big2.record.lines import Line, fold
from big2.record.typed_move import TypedMove
from big2.rules import SWITCHES, Rules, has_spare, rules_from_line

HANDS = tuple(f"hand {seat}" for seat in range(SEATS))
PLAYERS = tuple(f"player {seat}" for seat in range(SEATS))

_WHOSE_HAND = re.compile(r"hand\b(?: of)?(.*)|(.*?)(?:'s)? hand")
# Any other word that spells a move, such as DJ, Ha or 過, is likelier to be a name.
_NO_MERE_WORD = re.compile(r".*[\d♠-♧❤].*|([tjqka][dchs][\s,;]*)+|p|pass(es)?\.?")
_LARGER_HANDS = "say so in the rules, as in 'rules: standard, players = 3, hand_size = 17'"
_SPARE_HEADINGS = {
    "spare": "spare",
    "spare card": "spare",
    "spare seat": "spare seat",
    "spare_seat": "spare seat",
}
_HOW_TO_TYPE = "Write a move as in '1: 3D 3S', a fact as in 'seed: 7', and a note after a '#'."


class Sheet:
    """`facts` has the lines with one of `headings`, by heading. All other lines are `moves`.

    A deal of a match takes its rules and names from the sheet at the `head` of the file. A `literal` sheet
    is read as release 1 did: a line that starts with `player N:` is always a name, and no pass is left out.
    """

    def __init__(
        self,
        lines: Sequence[Line],
        headings: Collection[str],
        head: "Sheet | None" = None,
        *,
        literal: bool = False,
    ) -> None:
        self.facts: dict[str, Line] = {}
        self.moves: list[TypedMove] = []
        self._headings, self._literal = headings, literal
        others = self._take_facts(lines)
        self.rules: Rules = head.rules if head else self._read_rules(others)
        if HANDS[0] in headings:
            self._take_deal_facts(others)
        for line in self.facts.values():
            if line.key in (*HANDS, *PLAYERS):
                with line.blamed():
                    check_seat(int(line.key[-1]), self.rules)
        names = [self.facts[key].halves()[1] if key in self.facts else "" for key in PLAYERS]
        self.names: list[str] = head.names if head else names[: self.rules.players]  # they may hold a "#"
        self._labels = Labels(self.names, self.rules, others)
        for line in others:
            with line.blamed():
                self._read_other(line)

    def hands(self) -> dict[int, tuple[str, ...]]:
        """The hands that are given, by seat. The spare card is taken out, if a line says which it is."""
        hands: dict[int, tuple[str, ...]] = {}
        spare = self.spare()
        for seat, key in enumerate(HANDS):
            if key in self.facts:
                with self.facts[key].blamed():
                    cards = dealt_hand(parse_cards(self.facts[key].value), spare, self.rules, key, seat)
                    for other, held in hands.items():
                        if twice := [card for card in cards if card in held]:
                            raise Big2Error(f"{twice[0]} is also in {HANDS[other]}")
                hands[seat] = cards
        return hands

    def spare(self) -> str | None:
        if (line := self.facts.get("spare")) is None:
            return None
        with line.blamed():
            return one_card(line.value)

    def gives_one_hand(self) -> bool:
        return "seed" not in self.facts and sum(key in self.facts for key in HANDS) == 1

    def seat(self, heading: str) -> int | None:
        """The seat that a line gives by its number or by its player's name; None without the line."""
        if (line := self.facts.get(heading)) is None:
            return None
        with line.blamed():
            seats = self._labels.seats(line.value, f"the {heading}")
            return check_seat(seats[0] if len(seats) == 1 else line.value, self.rules, f"the {heading}")

    def points(self, heading: str) -> tuple[int, ...] | None:
        """The scores that a line gives, by seat; None without the line."""
        if (line := self.facts.get(heading)) is None:
            return None
        with line.blamed():
            return self._labels.points(line)

    def _take_facts(self, lines: Sequence[Line]) -> list[Line]:
        """Returns the other lines. A `player N:` line above the deal is a name, even if it says JC."""
        others: list[Line] = []
        dealt = max((line.number for line in lines if line.key in (*HANDS, "seed")), default=0)
        for line in lines:
            is_below = 0 < dealt < line.number or any(other.key != "players" for other in others)
            if line.key not in self._headings or (is_below and self._is_players_move(line, others)):
                others.append(line)
            else:
                with line.blamed():
                    self._add_fact(line)
        return others

    def _take_deal_facts(self, others: list[Line]) -> None:
        """These are headings only under the rules that need them, since a player may be called Dragon."""
        for line in list(others):
            is_dragon = self.rules.dragon and line.key == "dragon" and not _is_move(line.value)
            if is_dragon or (has_spare(self.rules) and line.key in _SPARE_HEADINGS):
                others.remove(line)
                with line.blamed():
                    self._add_fact(line._replace(key=_SPARE_HEADINGS.get(line.key, line.key)))

    def _is_players_move(self, line: Line, earlier: list[Line]) -> bool:
        if self._literal or line.key not in PLAYERS or not _starts_as_move(line.value):
            return False
        # Where no name is to be expected, the first word is enough, so that a slip gets its own error.
        if line.key in self.facts or any(other.key in PLAYERS for other in earlier):
            return True
        if earlier and not _is_move(line.value):
            tell_once(f"{line.raw.strip()!r:.80} is not all cards, so it is taken for a name")
        return _is_move(line.value) and bool(_NO_MERE_WORD.fullmatch(line.value))

    def _add_fact(self, line: Line) -> None:
        if line.key in self.facts:
            raise Big2Error(f"{line.key} is already given on line {self.facts[line.key].number}")
        self.facts[line.key] = line

    def _read_rules(self, others: list[Line]) -> Rules:
        """From the `rules` line, and from a line such as `players: 3`, which is taken out of `others`."""
        stated = self.facts.get("rules", Line(0, "rules", "", ""))
        players = None
        for line in [line for line in others if line.key == "players" and not _is_move(line.value)]:
            others.remove(line)
            with line.blamed():
                self._add_fact(line)
                if not re.fullmatch(r"\d+|two|three|four", line.value):
                    raise Big2Error("give a number, as in 'players: 3', and each name as in 'player 0: Mei'")
                players = rules_from_line(f"players = {line.value}").players
        with stated.blamed():
            rules = rules_from_line(stated.value, players)
        if players not in (None, rules.players):
            with self.facts["players"].blamed():
                raise Big2Error(f"the rules on line {stated.number} are for {rules.players} players")
        return rules

    def _read_other(self, line: Line) -> None:
        label = line.halves()[0]
        if not line.key and _is_move(line.value):
            self._add_move(line, (), line.value)
        elif labelled := self._labels.split_move(line):
            self._add_move(line, *labelled)
        elif not line.key:
            if not _starts_as_move(line.value):
                raise Big2Error(f"{line.raw.strip()!r:.80} is neither a move nor a fact. {_HOW_TO_TYPE}")
            self._add_move(line, (), line.value)
        elif line.key == "hand size" and line.value.isdigit():
            raise Big2Error(self._what_to_type(line, label))
        elif HANDS[0] in self._headings and (whose := _WHOSE_HAND.fullmatch(fold(label))):
            if len(seats := self._labels.seats(whose[1] or whose[2] or "")) != 1:
                raise Big2Error(
                    "say whose hand this is by its seat, as in 'hand 0:', "
                    "or by a name that one line such as 'player 0: Mei' gives"
                )
            self._add_fact(line._replace(key=HANDS[seats[0]]))
        else:
            raise Big2Error(self._what_to_type(line, label))

    def _add_move(self, line: Line, seats: tuple[int, ...], text: str) -> None:
        move = TypedMove(line, seats, text, on_turn="; write out every pass" if self._literal else "")
        if seats and seat_in(fold(line.halves()[0])) not in (None, *seats):
            move = move._replace(hint=f" ({line.halves()[0]!r} is the name of seat {seats[0]})")
        elif line.key in PLAYERS and line.key in self._headings and line.key not in self.facts:
            move = move._replace(hint=" (if this line is a name, put it above the hands)")
            if not self.moves:
                move = move._replace(on_turn="; write out the passes before it")
        for key in filter(self.facts.__contains__, PLAYERS):
            # Such a line may be a move with a slip in it, which must not pass for a pass.
            if self.moves and self.moves[-1].line.number < self.facts[key].number < line.number:
                move = move._replace(on_turn=f"; line {self.facts[key].number} is no move, so it is a name")
        self.moves.append(move)

    def _what_to_type(self, line: Line, label: str) -> str:
        if line.key in _SPARE_HEADINGS and not has_spare(self.rules):
            return f"there is a spare card only where three players are dealt 17 cards; {_LARGER_HANDS}"
        if line.key == "dragon" and not self.rules.dragon and not _is_move(line.value):
            return "a dragon wins only if the rules say so, as in 'rules: standard, dragon = true'"
        if _starts_as_move(line.value) and len(line.value.split()) <= 5:
            return f"no player is named {label!r:.200}; name one as in 'player 0: {label:.200}'"
        if (switch := re.sub("[ -]", "_", line.key)) in SWITCHES and "rules" in self._headings:
            return f"a switch belongs in the rules, as in 'rules: standard, {switch} = {line.value:.80}'"
        # A guess is of a heading for the same seat, or of one that has none.
        seat = re.sub(r"\D", "", line.key)
        fitting = [heading for heading in self._headings if re.sub(r"\D", "", heading) == seat]
        return f"{unknown('heading', line.key, fitting, listed=False)} {_HOW_TO_TYPE}"


def dealt_hand(
    cards: tuple[str, ...], spare: str | None, rules: Rules, what: str, seat: int
) -> tuple[str, ...]:
    """`cards` as they were dealt. People also write down a hand that has been given the spare card."""
    dealt = tuple(card for card in cards if card != spare)
    if len(dealt) == rules.hand_size:
        return dealt
    hint = f"; give all that seat {seat} was dealt" if len(dealt) < rules.hand_size else ""
    if has_spare(rules) and not spare and len(dealt) == rules.hand_size + 1:
        hint = "; say which is the spare card, as in 'spare: 5H'"
    if rules.hand_size == HAND_SIZE and len(dealt) in (LARGEST_HAND - 1, LARGEST_HAND):
        hint = f"; if 17 are dealt to each, {_LARGER_HANDS}"
    besides = " besides the spare card" * (dealt != cards)
    raise Big2Error(f"{what} has {len(dealt)} cards{besides}, not {rules.hand_size}{hint}")


def _is_move(text: str) -> bool:
    with suppress(Big2Error):
        parse_move(text)
        return True
    return False


def _starts_as_move(text: str) -> bool:
    return _is_move(text) or _is_move(re.split(r"[\s,;]", text)[0])
