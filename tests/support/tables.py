"""Rules, deals and positions for tests to play on."""

from dataclasses import replace
from random import Random

import big2
from big2.rules import CHOICES, SWITCHES
from big2.rules.switches import RELEASE_2_CHOICES

from support.plain_rules import RANKS, PlainGame, deck

THREE_OF_17 = big2.load_rules("standard with players=3, hand_size=17")
DRAGON_SEED = 2172  # the first that deals one


def random_rules(random):
    """Rules that action ids and all layouts but `classic` can describe."""
    names = SWITCHES[: SWITCHES.index("hand_size")]
    switches = {name: random.choice(RELEASE_2_CHOICES.get(name, (False, True))) for name in names}
    return big2.Rules(**{**switches, "suits": "".join(random.sample("DCHS", 4))})


def any_rules(random):
    """Every switch is drawn."""
    rules = random_rules(random)
    later = ("scoring", *SWITCHES[SWITCHES.index("hand_size") :])
    switches = {name: random.choice(CHOICES.get(name, (False, True))) for name in later}
    steps = {random.randint(1, 18): random.randint(1, 9) for _ in range(random.choice([0, 0, 1, 3]))}
    if switches["hand_size"] == 17:
        switches |= {"players": random.choice([3, 3, 2]), "dragon": False}
    return replace(rules, **switches | {"multipliers": steps})


def random_deal(random, rules):
    """Shuffled, or stacked by rank or by suit, so that rare plays come up and meet each other."""
    cards, ranks = deck(rules), random.sample(RANKS, 13)
    stacking = random.choice(["none", "ranks", "suits"])
    if stacking == "ranks":
        cards.sort(key=lambda card: ranks.index(card[:-1]))
    if stacking == "suits":
        cards.sort(key=lambda card: card[-1])
    places = random.sample(range(52), 52 if stacking == "none" else random.randint(8, 28))
    for place, card in zip(sorted(places), [cards[place] for place in places], strict=True):
        cards[place] = card
    size = rules.hand_size
    return [" ".join(cards[first : first + size]) for first in range(0, size * rules.players, size)]


def deal_with_dragons(random, rules, how_many):
    cards, hands = random.sample(deck(rules), 52), []
    for _ in range(how_many):
        hands.append([next(card for card in cards if card[:-1] == rank) for rank in RANKS])
        cards = [card for card in cards if card not in hands[-1]]
    hands += [cards[first : first + 13] for first in range(0, 13 * (rules.players - how_many), 13)]
    return [" ".join(hand) for hand in random.sample(hands, rules.players)]


def positions(random, rules, leader=None):
    """The engine's game and the plain one at each point of one game of random moves, and at its end."""
    deal = random_deal(random, rules)
    game, plain = big2.Game.from_deal(deal, rules, leader=leader), PlainGame(deal, rules, leader)
    yield game, plain
    while not plain.over:
        # A size first, or the many five-card plays of a stacked hand would crowd out the rest.
        moves = plain.legal_moves()
        size = random.choice(sorted({len(move) for move in moves}))
        move = random.choice([move for move in moves if len(move) == size])
        game.play(plain.action_of(move) if rules.hand_size == 13 else " ".join(move) or "pass")
        plain.play(move)
        yield game, plain


def game_with(*hands, rules="classic"):
    """A game in which the first seats hold these cards. The rest are dealt round, the lowest first."""
    rules = big2.load_rules(rules)
    hands = [hand.split() for hand in (*hands, "", "", "", "")[: rules.players]]
    rest = [card for card in deck(rules) if not any(card in hand for hand in hands)]
    for size in range(rules.hand_size):
        for hand in hands:
            if len(hand) == size:
                hand.append(rest.pop(0))
    return big2.Game.from_deal(hands, rules)


def play(game, moves):
    """Make the moves of a text such as "3D, pass, 5H"."""
    for move in moves.split(","):
        game.play(move)
    return game


def play_randomly(game, turns=1000, seed=1):
    """Random moves, until the game is over or has had that many turns."""
    random = Random(seed)
    for _ in range(turns - len(game.plays)):
        if not game.over:
            game.play(random.choice(game.legal_moves()))
    return game
