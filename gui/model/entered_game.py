"""What is known of a game from elsewhere. Each step adds to it, and undo takes that step back."""

from dataclasses import replace

from big2.cards import RANKS
from big2.errors import Big2Error
from big2.language import phrase
from big2.record import SeatRecord
from big2.rules import Rules, has_spare
from big2.rules.switches import deals_every_card

from .unfinished import PartlyEntered


class EnteredGame:
    """The person has seat 0. A step that cannot have happened raises a Big2Error."""

    def __init__(self, rules: Rules, name: str, resumed: PartlyEntered | None = None) -> None:
        self.rules, self._names = rules, (name, *[""] * (rules.players - 1))
        self.hand: frozenset[str] = frozenset()
        self.spare: str | None = None
        self.spare_seat: int | None = None
        self.opener: int | None = None
        self.leads = False  # the opener won the deal before, and so needs no lowest card
        self.record: SeatRecord | None = None
        if resumed:
            self.hand, self.spare, self.spare_seat = resumed.hand, resumed.spare, resumed.spare_seat
            self.opener, self.leads, self.record = resumed.opener, resumed.leads, resumed.record

    @property
    def lacks_spare(self) -> bool:
        return bool(self.hand) and has_spare(self.rules) and not self.spare

    @property
    def lacks_taker(self) -> bool:
        return bool(self.spare) and self.spare_seat is None

    @property
    def lacks_seat(self) -> bool:
        """That which took the spare card, or that which opened."""
        return bool(self.hand) and not self.lacks_spare and self.opener is None

    @property
    def has_moves(self) -> bool:
        """Beyond an opening card that the rules play by themselves."""
        return self.record is not None and len(self.record.moves) > self._opens_by_itself

    def held(self) -> set[str]:
        """The person's cards, played or not."""
        return {*self.hand, *([self.spare] if self.spare and self.spare_seat == 0 else [])}

    def take_hand(self, hand: frozenset[str]) -> None:
        self.hand = hand
        opens = self._lowest() in hand and self.rules.next_lead != "winner" and not has_spare(self.rules)
        if opens or (self.rules.dragon and {card[:-1] for card in hand} == set(RANKS)):
            self._open_with(0)

    def take_spare(self, card: str) -> None:
        self.spare = card
        if self._lowest() in self.hand:
            self.take_seat(0)

    def take_seat(self, seat: int) -> None:
        if not self.lacks_taker:
            self._open_with(seat)
        elif seat == 0 and self._lowest() not in self.hand:
            raise Big2Error(phrase("the spare card goes to whoever holds {card}", card=self._lowest()))
        else:
            self.spare_seat = seat
            if self.rules.next_lead != "winner":
                self._open_with(seat)

    def take_move(self, move: str) -> None:
        self.record = self.record.after(move) if self.record else self._first_record(self.opener, move)

    def undo(self) -> None:
        if self.record and self.has_moves:
            self.record = replace(self.record, moves=self.record.moves[:-1], scores=None)
        elif self.opener is not None and (not self.spare or self.rules.next_lead == "winner"):
            self.record = self.opener = None
        elif self.spare:
            self.record = self.opener = self.spare = self.spare_seat = None
        else:
            self.hand = frozenset()

    @property
    def _opens_by_itself(self) -> bool:
        return self.rules.opening == "single" and not self.leads

    def _lowest(self) -> str:
        """Of the deck, without the spare card."""
        return next(card for suit in self.rules.suits if (card := RANKS[0] + suit) != self.spare)

    def _open_with(self, seat: int) -> None:
        # With cards undealt, nobody else's automatic first card is known until it has been clicked.
        if not (seat and self._opens_by_itself and not deals_every_card(self.rules)):
            self.record = self._first_record(seat)
        self.opener = seat

    def _first_record(self, opener: int | None, *moves: str) -> SeatRecord:
        return SeatRecord(
            self.rules,
            0,
            " ".join(self.hand),
            moves,
            self._names,
            opener=opener,
            leader=opener if self.leads else None,
            spare=self.spare,
            spare_seat=self.spare_seat,
        )
