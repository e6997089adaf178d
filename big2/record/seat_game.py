"""Following a game in which only one hand is known, and refusing a move that no deal would allow."""

from typing import NamedTuple

import numpy as np

from big2.cards import DECK_SIZE, SEATS, from_bits, to_bits
from big2.engine.batch import GameBatch
from big2.engine.bits import ranks_with
from big2.engine.dragons import is_dragon
from big2.engine.hidden import has_a_deal, may_hold
from big2.engine.turns import shown_cards
from big2.engine.unknown_hands import without_hands
from big2.errors import Big2Error, IllegalMoveError
from big2.game import View, batch_of_views, game_at, live_batch
from big2.language import listed, phrase
from big2.notation import parse_move
from big2.rules import Rules, has_spare
from big2.rules.switches import deals_every_card


class Outset(NamedTuple):
    """What a seat saw before the first move. `hand` is without the spare card.

    `opener` moves first. If it `leads`, it may play anything; otherwise it holds the lowest card dealt.
    """

    rules: Rules
    seat: int
    hand: tuple[str, ...]
    opener: int
    leads: bool
    spare: str | None
    spare_seat: int | None
    dragon: int | None


class SeatGame:
    """The engine judges every move. An opponent is lent the cards of its move just before it makes it.

    An opening card that the rules would play automatically is played here like any other move.
    """

    def __init__(self, start: Outset) -> None:
        self.rules, self.seat = rules, seat = start.rules, start.seat
        spare = to_bits([start.spare] if start.spare else [], rules.suits)
        self._dealt = to_bits(start.hand, rules.suits) | spare * (start.spare_seat == seat)
        batch = without_hands(rules, [start.opener], start.leads, spare, start.spare_seat or 0)
        batch.hands[0, seat] = self._dealt
        if start.dragon is not None:
            batch.tables["seat"], batch.tables["over"] = start.dragon, True
        self.game = game_at(batch, 0)
        if start.dragon is not None:
            self._check_dragon(start.dragon)
        elif not start.leads:
            self._check_opener(start.opener)

    def _check_opener(self, opener: int) -> None:
        seat = self.seat
        if opener != seat and self._dealt & 1:
            raise IllegalMoveError(
                phrase(
                    "seat {seat} holds {card}, so it opens, and not seat {opener}",
                    seat=seat,
                    card=self._text(1),
                    opener=opener,
                )
            )
        if opener == seat and not has_a_deal(batch_of_views(self.view())):
            raise IllegalMoveError(
                phrase("seat {seat} cannot open: another seat must hold a lower card", seat=seat)
            )

    def _check_dragon(self, winner: int) -> None:
        has_dragon, has_top_card = is_dragon(self._dealt), self._dealt >> DECK_SIZE - 1
        if winner == self.seat and not has_dragon:
            raise Big2Error(f"the hand of seat {winner} is no dragon: it lacks a rank")
        if winner != self.seat and (ranks_with(self._dealt, 4) or (has_dragon and has_top_card)):
            raise Big2Error(f"beside the hand of seat {self.seat}, seat {winner} cannot win with a dragon")

    def view(self) -> View:
        return self.game.view(self.seat)

    def play(self, move: str) -> None:
        """After an error the game is no longer of use."""
        game, batch = self.game, live_batch(self.game)
        cards, mover = to_bits(parse_move(move), self.rules.suits), game.seat
        opens = game.leader is None and not batch.tables["turns"][0]
        if opens and self.rules.opening == "single" and cards.bit_count() != 1:
            raise IllegalMoveError(phrase("under these rules the game opens with the lowest card alone"))
        if mover != self.seat and not game.over:
            self._check_may_hold(mover, cards, opens)
            batch.hands[0, mover] = cards
        game.play(move)
        if cards and not has_a_deal(batch_of_views(self.view())):
            reason = phrase("another seat must hold a lower card, and would have opened")
            if not opens:
                reason = phrase(
                    "no deal of the unseen cards then fits {rules}",
                    rules=listed(_constraints(self.rules), phrase("{first} and {second}")),
                )
            raise IllegalMoveError(
                phrase(
                    "seat {seat} cannot have played {cards}: {reason}",
                    seat=mover,
                    cards=self._text(cards),
                    reason=reason,
                )
            )

    def _check_may_hold(self, mover: int, cards: int, opens: bool) -> None:
        view = self.view()
        views, own_lowest = batch_of_views(view), self._dealt & -self._dealt
        played, allowed = int(views.tables["played"][0].sum()), int(may_hold(views)[0, mover])
        if wrong := cards & played:
            reason = phrase("that has been played already")
        elif wrong := cards & self._dealt:
            reason = phrase("seat {seat} holds that", seat=self.seat)
        elif wrong := cards & shown_cards(views.tables.view(np.recarray)[0]) * (mover != view.spare_seat):
            reason = phrase("seat {seat} took the spare card, so it holds that", seat=view.spare_seat)
        elif wrong := cards * (cards.bit_count() > view.cards_left[mover]):
            reason = phrase("it has only {cards} left", cards=view.cards_left[mover])
        elif wrong := cards * (opens and cards & -cards > own_lowest):
            reason = phrase(
                "seat {seat} holds the lower {card}, and would have opened",
                seat=self.seat,
                card=self._text(own_lowest),
            )
        elif wrong := cards & ~allowed:
            opening = int(views.logs[0, 0]["cards"])
            reason = (
                phrase(
                    "the game opened with {card}, so no lower card was dealt",
                    card=self._text(opening & -opening),
                )
                if self.game.leader is None and wrong & -wrong < opening & -opening
                else phrase(
                    "the rule last_card = highest made it play its highest card earlier, which was lower"
                )
            )
        else:
            return
        raise IllegalMoveError(
            phrase(
                "seat {seat} cannot play {cards}: {reason}",
                seat=mover,
                cards=self._text(wrong),
                reason=reason,
            )
        )

    def _text(self, cards: int) -> str:
        return " ".join(from_bits(cards, self.rules.suits))


def _constraints(rules: Rules) -> list[str]:
    """What can leave the other seats no cards to hold."""
    applies = {
        phrase("the rule last_card = highest"): rules.last_card == "highest",
        phrase("the spare card"): has_spare(rules),
        phrase("a game without a dragon"): rules.dragon,
    }
    return [constraint for constraint in applies if applies[constraint]]


def certain_scores(view: View) -> list[int | None]:
    """The scores of a finished game, with None for each that may depend on the hidden cards.

    The engine scores it with harmless cards in the other hands, and with the dearest in each of them in turn.
    """
    views, players, plays = batch_of_views(view), view.rules.players, view.plays
    if (
        view.rules.last_card == "pays"
        and plays
        and len(plays[-1].move.cards) == 1
        and plays[-2].seat != view.seat
    ):
        return [None] * players
    seen = int(views.hands[0] + views.tables["played"][0].sum())
    deck = [1 << card for card in range(DECK_SIZE)]
    # No 2 and no bomb: three cards of a rank, and no five ranks in a row.
    harmless = [deck[4 * rank + suit] for rank in (1, 2, 3, 5, 6, 7) for suit in range(3)]
    dearest = [two for two in deck[-4:] if not two & seen] + deck[-5::-1]  # the unseen 2s, then four aces
    hands = np.zeros((players, SEATS), np.int64)
    for seat, left in enumerate(view.cards_left):
        hands[:, seat], hands[seat, seat] = sum(harmless[:left]), sum(dearest[:left])
    hands[:, view.seat] = views.hands[0]
    scores = GameBatch.from_views(views.take(np.zeros(players, np.int64)), hands).scores()[:, :players]
    return [each[0] if len(set(each)) == 1 else None for each in scores.T.tolist()]


def known_opening(rules: Rules, hand: tuple[str, ...], holds_lowest: bool) -> str:
    """The card that opens the game automatically, where a seat can know it without being told."""
    if deals_every_card(rules):
        return from_bits(1, rules.suits)[0]
    if not holds_lowest:
        raise Big2Error(phrase("the first move must be the card that opened the game"))
    return hand[0]
