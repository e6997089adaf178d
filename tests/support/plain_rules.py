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


def ranking_name(play, rules):
    """The rank, as text, of the card that ranks a play."""
    kind, value = classify(play, rules)
    if kind in ("straight", "straight flush"):
        return RUNS[rules.straights][value[0]][-1]
    return play[2 if kind in ("full house", "four with a kicker") else -1][:-1]


LADDERS = {"tiered": "10:2 13:3", "hong-kong": "8:2 10:3 13:4", "taiwan": "10:2", "taiwan-online": "10:2"}


def ladder_penalty(left, rules):
    """The penalty for so many cards, before any doubling."""
    steps = LADDERS.get(rules.scoring, "") if rules.multipliers == "none" else rules.multipliers
    reached = [step.split(":") for step in steps.split() if int(step.split(":")[0]) <= left]
    return (min(left, 1) if rules.scoring == "win" else left) * (int(reached[-1][1]) if reached else 1)


def penalty(hand, last_play, rules):
    """A loser's. A dragon wins with no last play."""
    of_name, doublings = Counter(card[:-1] for card in hand), []
    if rules.double_twos or rules.scoring in ("taiwan", "taiwan-online"):
        doublings.append(of_name["2"])
    if rules.scoring == "win":
        doublings += [card[:-1] == "2" for card in last_play]
    if rules.scoring == "taiwan-online":
        doublings.append(4 in of_name.values())
        doublings.append(any(classify(play, rules)[0] == "straight flush" for play in plays_in(hand, rules)))
        if last_play:
            doublings += [classify(last_play, rules)[0] in BOMBS, ranking_name(last_play, rules) == "2"]
    return ladder_penalty(len(hand), rules) * 2 ** sum(doublings)


class PlainGame:
    """A move is a tuple of cards in order; a pass is the empty one."""

    def __init__(self, deal, rules, leader=None):
        self.rules, self.seats = rules, range(rules.players)
        self.hands = [in_order(hand.split(), rules) for hand in deal]
        self.spare = self.spare_seat = None
        if (rules.players, rules.hand_size) == (3, 17):
            (self.spare,) = set(deck(rules)).difference(*self.hands)
            self.spare_seat = self.holder_of(self.lowest_card())
            self.hands[self.spare_seat] = in_order([*self.hands[self.spare_seat], self.spare], rules)
        self.dealt = list(self.hands)
        self._dealt_plays = [plays_in(hand, rules) for hand in self.hands]
        self.history = []  # the seat, its move, and the play that it faced
        self._offered = []  # the legal moves at each of those turns
        self.top, self.top_seat, self.passed, self.over = (), None, set(), False
        self.seat, self.opening_card = leader, None
        twos_of_dragons = [hand[-1] for hand in self.hands if [card[:-1] for card in hand] == RANKS]
        if rules.dragon and twos_of_dragons:
            self.seat, self.over = self.holder_of(in_order(twos_of_dragons, rules)[-1]), True
        elif leader is None:
            self.opening_card = self.lowest_card()
            self.seat = self.holder_of(self.opening_card)
            if rules.opening == "single":
                self.play((self.opening_card,))

    def lowest_card(self):
        return in_order([hand[0] for hand in self.hands], self.rules)[0]

    def holder_of(self, card):
        return next(seat for seat in self.seats if card in self.hands[seat])

    def plays_of(self, seat):
        hand = set(self.hands[seat])
        return [play for play in self._dealt_plays[seat] if hand.issuperset(play)]

    def legal_moves(self):
        if self.over:
            return []
        plays = self.plays_of(self.seat)
        if self.opening_card and not self.history:
            plays = [play for play in plays if self.opening_card in play]
        if self.rules.last_card == "highest" and len(self.hands[self.seat_after_a_play()]) == 1:
            plays = [play for play in plays if len(play) > 1 or play[0] == self.hands[self.seat][-1]]
        if not self.top:
            return plays
        return [*(play for play in plays if beats(play, self.top, self.rules)), ()]

    def seat_after_a_play(self):
        locked_out = self.passed if self.rules.pass_locks else set()
        return next(seat for seat in self.opponents_of(self.seat) if seat not in locked_out)

    def action_of(self, move):
        if self.rules.hand_size > 13:
            return -1
        return _ACTION_IDS[tuple(self.hands[self.seat].index(card) for card in move)]

    def play(self, move):
        self._offered.append(self.legal_moves() if self.rules.last_card == "pays" else None)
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
        elif self.passed | {self.top_seat} == set(self.seats):
            self.seat, self.top, self.top_seat, self.passed = self.top_seat, (), None, set()
        else:
            self.seat = next(seat for seat in self.opponents_of(self.seat) if seat not in self.passed)

    def opponents_of(self, seat):
        return [(seat + step) % len(self.seats) for step in self.seats[1:]]

    def plays_by(self, seat):
        return [move for mover, move, _ in self.history if mover == seat and move]

    def cards_played_by(self, seat):
        return [card for play in self.plays_by(seat) for card in play]

    def unseen_by(self, seat):
        """The opponents' cards, and those that were not dealt."""
        seen = {*self.hands[seat], *(card for _, move, _ in self.history for card in move)}
        return tuple(card for card in deck(self.rules) if card not in seen)

    def seat_that_pays(self):
        """The seat that let the winner out under `last_card = pays`, or None."""
        if self.rules.last_card != "pays" or len(self.top) != 1:
            return None
        blocks = [play for play in self._offered[-2] if play and not beats(self.top, play, self.rules)]
        return self.history[-2][0] if blocks else None

    def scores(self):
        penalties = [penalty(hand, self.top, self.rules) for hand in self.hands]
        penalties[self.seat] = 0
        if self.seat_that_pays() is not None:
            penalties = [sum(penalties) if seat == self.seat_that_pays() else 0 for seat in self.seats]
        if self.rules.settlement == "pairwise":
            return tuple(sum(other - own for other in penalties) for own in penalties)
        return tuple(sum(penalties) if seat == self.seat else -penalties[seat] for seat in self.seats)
