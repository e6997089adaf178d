"""The rules once more, slowly and plainly, on cards as text. It imports nothing from big2."""

from collections import Counter
from functools import lru_cache
from itertools import combinations

RANKS = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2"]

# Each run from the lowest to the highest, with its deciding rank last.
_ORDINARY_RUNS = [RANKS[low : low + 5] for low in range(8)]
RUNS = {
    "two-high": [*_ORDINARY_RUNS, ["J", "Q", "K", "A", "2"]],
    "no-two": _ORDINARY_RUNS,
    "ace-low": [list("A2345"), list("23456"), *_ORDINARY_RUNS],
    "taiwan": [list("A2345"), *_ORDINARY_RUNS, list("34562")],
    "hong-kong": [*_ORDINARY_RUNS, list("34562"), list("A3452")],
}
WEAKEST_FIRST = [
    *["single", "pair", "triple", "two pair", "four of a kind"],
    *["straight", "flush", "full house", "four with a kicker", "straight flush"],
]
BOMBS = ["four of a kind", "four with a kicker", "straight flush"]

_SLOTS = range(13)
ACTIONS = [
    *combinations(_SLOTS, 1),
    *[slots for slots in combinations(_SLOTS, 2) if slots[1] - slots[0] < 4],
    *[slots for slots in combinations(_SLOTS, 3) if slots[2] - slots[0] < 4],
    *[slots for slots in combinations(_SLOTS, 4) if slots[1] - slots[0] < 4 and slots[3] - slots[2] < 4],
    *combinations(_SLOTS, 5),
    (),
]
_ACTION_IDS = {slots: action for action, slots in enumerate(ACTIONS)}


def rank(card):
    return RANKS.index(card[:-1])


def deck(rules):
    """Every card, from low to high."""
    return [name + suit for name in RANKS for suit in rules.suits]


def height(card, rules):
    return rank(card), rules.suits.index(card[-1])


def in_order(cards, rules):
    return tuple(sorted(cards, key=lambda card: height(card, rules)))


@lru_cache(maxsize=10_000)
def classify(cards, rules):
    """The kind of some cards in order, and a value that ranks them within it; None if they are no play."""
    names = [card[:-1] for card in cards]
    shape = sorted(map(names.count, set(names)))
    if shape == [1]:
        return "single", height(cards[-1], rules)
    if shape == [2]:
        return "pair", height(cards[-1], rules)
    if shape == [3] and rules.triples:
        return "triple", height(cards[-1], rules)
    if shape == [2, 2] and rules.four_cards:
        return "two pair", height(cards[-1], rules)
    if shape == [4] and rules.four_cards:
        return "four of a kind", height(cards[-1], rules)
    if shape == [2, 3]:
        return "full house", rank(cards[2])
    if shape == [1, 4] and not rules.four_cards:
        return "four with a kicker", rank(cards[2])
    if shape == [1, 1, 1, 1, 1]:
        return _classify_five_ranks(cards, names, rules)
    return None


def _classify_five_ranks(cards, names, rules):
    one_suit = len({card[-1] for card in cards}) == 1
    for place, run in enumerate(RUNS[rules.straights]):
        if run[0] in names and set(run) == set(names):
            _, suit = height(cards[names.index(run[-1])], rules)
            return "straight flush" if one_suit else "straight", (place, suit)
    if not one_suit or rules.flushes == "none":
        return None
    top_down, suit = [rank(card) for card in reversed(cards)], rules.suits.index(cards[0][-1])
    values = {"top-card": (top_down[0], suit), "suit": (suit, top_down), "ranks": (top_down, suit)}
    return "flush", values[rules.flushes]


def beats(cards, other, rules):
    (kind, value), (other_kind, other_value) = classify(cards, rules), classify(other, rules)
    if kind == other_kind:
        return value > other_value
    higher_kind = WEAKEST_FIRST.index(kind) > WEAKEST_FIRST.index(other_kind)
    if rules.bombs and other_kind in BOMBS:
        return kind in BOMBS and higher_kind
    if rules.bombs and kind in BOMBS:
        return True
    return len(cards) == len(other) and higher_kind and not rules.same_kind


def plays_in(cards, rules, most_cards=5):
    """Every play that can be made from some cards in order."""
    sizes = range(1, min(most_cards, 5) + 1)
    return [play for size in sizes for play in combinations(cards, size) if classify(play, rules)]


def penalty(hand, rules):
    points = len(hand)
    if rules.scoring == "tiered":
        points *= 3 if len(hand) == 13 else 2 if len(hand) >= 10 else 1
    if rules.scoring == "taiwan":
        points *= 2 if len(hand) >= 10 else 1
        points *= 2 ** Counter(card[:-1] for card in hand)["2"]
    return points


class PlainGame:
    """A move is a tuple of cards in order; a pass is the empty one."""

    def __init__(self, deal, rules):
        self.rules = rules
        self.hands = [in_order(hand.split(), rules) for hand in deal]
        self._dealt_plays = [plays_in(hand, rules) for hand in self.hands]
        self.history = []  # the seat, its move, and the play that it faced
        self.top, self.top_seat, self.passed, self.over = (), None, set(), False
        self.lowest_card = deck(rules)[0]
        self.seat = next(seat for seat, hand in enumerate(self.hands) if self.lowest_card in hand)
        if rules.opening == "single":
            self.play((self.lowest_card,))

    def plays_of(self, seat):
        return [play for play in self._dealt_plays[seat] if set(play) <= set(self.hands[seat])]

    def legal_moves(self):
        plays = self.plays_of(self.seat)
        if self.over:
            return []
        if not self.history:
            return [play for play in plays if self.lowest_card in play]
        if not self.top:
            return plays
        return [*(play for play in plays if beats(play, self.top, self.rules)), ()]

    def action_of(self, move):
        return _ACTION_IDS[tuple(self.hands[self.seat].index(card) for card in move)]

    def play(self, move):
        self.history.append((self.seat, move, self.top))
        if move:
            self.hands[self.seat] = tuple(card for card in self.hands[self.seat] if card not in move)
            self.top, self.top_seat = move, self.seat
            if not self.rules.pass_locks:
                self.passed = set()
        else:
            self.passed.add(self.seat)
        if not self.hands[self.seat]:
            self.over = True
        elif self.passed | {self.top_seat} == {0, 1, 2, 3}:
            self.seat, self.top, self.top_seat, self.passed = self.top_seat, (), None, set()
        else:
            self.seat = next(seat for seat in self.opponents_of(self.seat) if seat not in self.passed)

    def opponents_of(self, seat):
        return [(seat + step) % 4 for step in (1, 2, 3)]

    def plays_by(self, seat):
        return [move for mover, move, _ in self.history if mover == seat and move]

    def cards_played_by(self, seat):
        return [card for play in self.plays_by(seat) for card in play]

    def unseen_by(self, seat):
        return in_order([card for other in self.opponents_of(seat) for card in self.hands[other]], self.rules)

    def scores(self):
        penalties = [penalty(hand, self.rules) for hand in self.hands]
        return tuple(-points or sum(penalties) for points in penalties)
