"""A position as a player remembers it: a hand, some of the cards that are gone, and no moves before."""

from collections.abc import Iterable, Sequence

import numpy as np

from big2.agents.networks.agent import NetworkAgent
from big2.agents.search.trials import Dealer
from big2.cards import DECK_SIZE, SEATS, from_bits, to_bits
from big2.engine.batch import GameBatch
from big2.engine.bits import DECK
from big2.engine.counts import count_cards
from big2.engine.hidden import sample_hands
from big2.engine.jit import Floats, Ints, Structs
from big2.engine.rulebook import rulebook
from big2.engine.turns import LOG_ENTRY, TABLE_STATE
from big2.errors import Big2Error
from big2.game import ONLY_ROW, View, batch_of_views, game_at
from big2.language import counted, phrase
from big2.notation import parse_cards
from big2.record import SeatRecord
from big2.rules import Rules, RulesLike, load_rules

_GLANCES = 32  # worlds


class RememberedView(View):
    """The player sits in seat 0. Cards that are gone but forgotten count as unseen."""


def remembered_view(
    rules: RulesLike,
    hand: str,
    others: Sequence[int],
    *,
    gone: str = "",
    to_beat: str = "",
    played_by: int | None = None,
    passed: Iterable[int] = (),
) -> View:
    """A view at the turn of seat 0. `others` are the sizes of the hands of seats 1 and up, in turn order.

    `to_beat` was played by the seat `played_by`, which is by default the last one, and the seats after it
    have passed. `passed` names any others that `pass_locks` keeps out of this trick.
    """
    rules = load_rules(rules)
    held, known, top = (to_bits(parse_cards(cards), rules.suits) for cards in (hand, gone, to_beat))
    left, mover = [held.bit_count(), *others], rules.players - 1 if played_by is None else played_by
    _check_hands(rules, left, held & (known | top))
    if mover not in range(1, rules.players):
        raise Big2Error(phrase("the play to beat must come from an opponent"))
    room = _room(rules, np.array(left), mover)
    if top.bit_count() > room[mover]:
        raise Big2Error(phrase("the player of {move} cannot have so many cards left", move=_text(top, rules)))
    if (known | top).bit_count() > room.sum():
        raise Big2Error(
            counted(
                "more cards are gone than the hands allow: only {count} has been played",
                "more cards are gone than the hands allow: only {count} have been played",
                room.sum(),
            )
        )
    if min(left) >= _hand_size(rules) and not top and rules.next_lead != "winner":
        return _opening(rules, hand)

    tables, hands = np.zeros(1, TABLE_STATE), np.zeros((1, SEATS), np.int64)
    room[mover] -= top.bit_count()
    tables["played"] = _share_out(np.array([known & ~top]), room)
    hands[0, 0], hands[0, mover] = held, top
    tables["dealt"][0, : rules.players] = left
    tables["dealt"] += count_cards(tables["played"] | hands * (np.arange(SEATS) > 0)).astype(np.int8)
    tables["players"], tables["seat"], tables["leader"] = rules.players, *[mover * bool(top)] * 2
    if top and rules.pass_locks:
        tables["passed"] = sum(1 << seat for seat in range(1, mover) if seat in set(passed))
    game = game_at(GameBatch.at(rules, hands, tables, np.zeros((1, 1), LOG_ENTRY)), 0)
    if top:
        game.play(to_beat)
        while game.seat:
            game.play("pass")
    views = batch_of_views(game.view(0))
    return RememberedView(views, views.logs[0])


class ForgetfulDealer(Dealer):
    """For one remembered view. With no moves to go by, every deal of the unseen cards is as likely."""

    def deal(self, view: int, count: int) -> Ints:
        return sample_hands(self.views.take(ONLY_ROW), self.generators[view], count)

    def games(self, views: Ints, hands: Ints) -> GameBatch:
        """The cards that are in no hand count as played, since no network knows a table without them."""
        games, rules = super().games(views, hands), self.views.rules
        tables: Structs = games.tables
        room = _room(rules, self.views.cards_left[0, : rules.players], int(tables["leader"][0]))
        missing = DECK ^ np.bitwise_or.reduce(games.hands | tables["played"], axis=1)
        added = _share_out(missing, room - count_cards(tables["played"][0, : rules.players]))
        tables["played"] |= added
        tables["dealt"] += count_cards(added).astype(np.int8)
        return games

    def values(self, network: NetworkAgent) -> Floats:
        """The network's value of each legal move, as a mean over some worlds."""
        games = self.games(np.zeros(_GLANCES, np.int64), self.deal(0, _GLANCES))
        views = games.views(np.arange(_GLANCES))
        values: Floats = network.outputs(views, views.choices())[1].reshape(_GLANCES, -1).mean(axis=0)
        return values


def _check_hands(rules: Rules, left: list[int], twice: int) -> None:
    if len(left) != rules.players:
        raise Big2Error(
            counted(
                "these rules need the number of cards of {count} opponent",
                "these rules need the numbers of cards of {count} opponents",
                rules.players - 1,
            )
        )
    most = _hand_size(rules)
    if min(left) < 1 or sum(max(cards - most, 0) for cards in left) > _spare_cards(rules):
        raise Big2Error(phrase("every hand must hold from 1 to {most} cards", most=most))
    if twice:
        raise Big2Error(phrase("{cards} cannot be both in your hand and gone", cards=_text(twice, rules)))


def _opening(rules: Rules, hand: str) -> View:
    view = SeatRecord(rules, 0, hand, opener=0).view(0)
    if view.to_move != 0:
        raise Big2Error(phrase("under these rules the game opens with the lowest card alone"))
    return view


def _room(rules: Rules, left: Ints, mover: int) -> Ints:
    """How many cards each seat has played. A spare card is the mover's, unless a hand still shows it."""
    room: Ints = (_hand_size(rules) - left).clip(min=0)
    room[mover] += _spare_cards(rules) * (left.max() <= _hand_size(rules))
    return room


def _share_out(cards: Ints, room: Ints) -> Ints:
    """Each set of cards among the seats (sets × 4), as far as they have room. High and low ones alternate."""
    order = np.arange(DECK_SIZE) * 23 % DECK_SIZE
    present = cards[:, None] >> order & 1
    seats = np.searchsorted(room.clip(min=0).cumsum(), present.cumsum(axis=1))
    return np.stack(
        [((present * (seats == seat)) << order).sum(axis=1) * (seat < len(room)) for seat in range(SEATS)],
        axis=1,
    )


def _hand_size(rules: Rules) -> int:
    return int(rulebook(rules)[0]["hand_size"])


def _spare_cards(rules: Rules) -> int:
    return int(rules.players * _hand_size(rules) == DECK_SIZE - 1)


def _text(cards: int, rules: Rules) -> str:
    return " ".join(from_bits(cards, rules.suits))
