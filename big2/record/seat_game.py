"""Following a game in which only one hand is known, and refusing a move that no deal would allow."""

import numpy as np

from big2.cards import DECK_SIZE, HAND_SIZE, SEATS, from_bits, to_bits
from big2.engine.batch import GameBatch
from big2.engine.hidden import has_a_deal, may_hold
from big2.engine.turns import NO_LEADER
from big2.errors import Big2Error, IllegalMoveError
from big2.game import View, batch_of_views, game_at, live_batch
from big2.notation import parse_move
from big2.rules import Rules


class SeatGame:
    """The engine judges every move. An opponent is lent the cards of its move just before it makes it.

    `opener` moves first. If it `leads`, it may play anything; otherwise it holds the lowest card dealt.
    An opening card that the rules would play automatically is played here like any other move.
    """

    def __init__(self, rules: Rules, seat: int, hand: tuple[str, ...], opener: int, leads: bool) -> None:
        self.rules, self.seat, self._dealt = rules, seat, to_bits(hand, rules.suits)
        hands = np.zeros((1, SEATS), np.int64)
        hands[0, seat] = self._dealt
        self.game = game_at(GameBatch(rules, hands, np.array([opener])), 0)
        if not leads:
            live_batch(self.game).tables["leader"] = NO_LEADER
            if opener != seat and self._dealt & 1:
                raise IllegalMoveError(
                    f"seat {seat} holds {self._text(1)}, so it opens, and not seat {opener}"
                )
            if opener == seat and not has_a_deal(batch_of_views(self.view())):
                raise IllegalMoveError(f"seat {seat} cannot open: another seat must hold a lower card")

    def view(self) -> View:
        return self.game.view(self.seat)

    def play(self, move: str) -> None:
        """After an error the game is no longer of use."""
        game, batch = self.game, live_batch(self.game)
        cards, mover = to_bits(parse_move(move), self.rules.suits), game.seat
        opens = game.leader is None and not batch.tables["turns"][0]
        if opens and self.rules.opening == "single" and cards.bit_count() != 1:
            raise IllegalMoveError("under these rules the game opens with the lowest card alone")
        if mover != self.seat and not game.over:
            self._check_may_hold(mover, cards, opens)
            batch.hands[0, mover] = cards
        game.play(move)
        if cards and not has_a_deal(batch_of_views(self.view())):
            reason = (
                "another seat must hold a lower card, and would have opened"
                if opens
                else "no deal of the unseen cards then fits the rule last_card = highest"
            )
            raise IllegalMoveError(f"seat {mover} cannot have played {self._text(cards)}: {reason}")

    def _check_may_hold(self, mover: int, cards: int, opens: bool) -> None:
        view = self.view()
        views, own_lowest = batch_of_views(view), self._dealt & -self._dealt
        played, allowed = int(views.tables["played"][0].sum()), int(may_hold(views)[0, mover])
        if wrong := cards & played:
            reason = "that has been played already"
        elif wrong := cards & self._dealt:
            reason = f"seat {self.seat} holds that"
        elif wrong := cards * (cards.bit_count() > view.cards_left[mover]):
            reason = f"it has only {view.cards_left[mover]} left"
        elif wrong := cards * (opens and cards & -cards > own_lowest):
            reason = f"seat {self.seat} holds the lower {self._text(own_lowest)}, and would have opened"
        elif wrong := cards & ~allowed:
            opening = int(views.logs[0, 0]["cards"])
            reason = (
                f"the game opened with {self._text(opening & -opening)}, so no lower card was dealt"
                if self.game.leader is None and wrong & -wrong < opening & -opening
                else "the rule last_card = highest made it play its highest card earlier, which was lower"
            )
        else:
            return
        raise IllegalMoveError(f"seat {mover} cannot play {self._text(wrong)}: {reason}")

    def _text(self, cards: int) -> str:
        return " ".join(from_bits(cards, self.rules.suits))


def certain_scores(view: View) -> list[int | None]:
    """The scores of a finished game, with None for each that may depend on the hidden cards.

    The engine scores it with harmless cards in the other hands, and with the dearest in each of them in turn.
    """
    views, players, (before, last) = batch_of_views(view), view.rules.players, view.plays[-2:]
    if view.rules.last_card == "pays" and len(last.move.cards) == 1 and before.seat != view.seat:
        return [None] * players
    seen = int(views.hands[0] + views.tables["played"][0].sum())
    deck = [1 << card for card in range(DECK_SIZE)]
    harmless = deck[::3]  # no 2 and no bomb
    dearest = [two for two in deck[-4:] if not two & seen] + deck[-5::-1]  # the unseen 2s, then four aces
    hands = np.zeros((players, SEATS), np.int64)
    for seat, left in enumerate(view.cards_left):
        hands[:, seat], hands[seat, seat] = sum(harmless[:left]), sum(dearest[:left])
    hands[:, view.seat] = views.hands[0]
    scores = GameBatch.from_views(views.take(np.zeros(players, np.int64)), hands).scores()[:, :players]
    return [each[0] if len(set(each)) == 1 else None for each in scores.T.tolist()]


def known_opening(rules: Rules, hand: tuple[str, ...], holds_lowest: bool) -> str:
    """The card that opens the game automatically, where a seat can know it without being told."""
    if holds_lowest:
        return hand[0]
    if rules.players * HAND_SIZE < DECK_SIZE:
        raise Big2Error("the first move must be the card that opened the game")
    return from_bits(1, rules.suits)[0]
