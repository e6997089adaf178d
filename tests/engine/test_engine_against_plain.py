"""The engine and the encoders agree with their plain versions, under any switches."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

import big2
from big2.cards import to_bits
from big2.engine import ranking
from big2.engine.actions import SLOTS_OF_ACTION
from big2.engine.jit import kernel
from big2.engine.rulebook import rulebook
from big2.observations import COMPACT, EXTENDED, GENERAL
from big2.rules import CHOICES, PRESETS

from support import plain_encoders, plain_rules
from support.tables import any_rules, deal_with_dragons, play, positions, random_deal, random_rules

MIXED_RULES = [any_rules(Random(seed)) for seed in range(48)]


def check_rules(game, plain, random):
    assert (game.seat, game.over, list(game.hands)) == (plain.seat, plain.over, plain.hands)
    assert game.scores == (plain.scores() if plain.over else (0,) * game.rules.players)
    assert (game.spare, game.spare_seat) == (plain.spare, plain.spare_seat)
    legal = plain.legal_moves()
    assert sorted((move.action, move.cards, move.kind) for move in game.legal_moves()) == sorted(
        (plain.action_of(move), move, plain_encoders.kind_of(move, game.rules)) for move in legal
    )
    # Listing moves and judging one are separate paths, so offer a real play that is not legal, and any id.
    if (cards := random.choice([*plain.plays_of(plain.seat), ()])) not in legal:
        with pytest.raises(big2.IllegalMoveError):
            game.play(" ".join(cards) or "pass")
    action = random.randrange(big2.NUM_ACTIONS)
    if game.rules.hand_size == 13 and action not in map(plain.action_of, legal):
        with pytest.raises(big2.IllegalMoveError):
            game.play(action)


def check_observations(game, plain, seat):
    view = game.view(seat)
    cells = view.observe("general").tolist()
    assert cells[: COMPACT.size] == plain_encoders.flatten(plain_encoders.compact(plain, seat))
    assert cells[EXTENDED.size :] == plain_encoders.flatten(plain_encoders.general(plain, seat))
    for name in ("compact", "full") if game.rules.hand_size == 13 else ():
        observation = view.observe(name)
        assert observation.tolist() == plain_encoders.flatten(getattr(plain_encoders, name)(plain, seat))
    if game.rules == PRESETS["classic"]:
        assert view.observe("classic").tolist() == plain_encoders.classic(plain, seat)


def random_leader(random, rules):
    return random.choice([None, None, random.randrange(rules.players)])


def compare_games(rules, random, how_many):
    highs, largest = GENERAL.high, 0
    for _ in range(how_many):
        for game, plain in positions(random, rules, random_leader(random, rules)):
            check_rules(game, plain, random)
            seat = random.choice([game.seat, random.randrange(rules.players)])
            check_observations(game, plain, seat)
            largest = np.maximum(largest, game.observe(seat, "general"))
        assert [(seat, move.cards) for seat, move in game.plays] == [turn[:2] for turn in plain.history]
    assert (largest <= highs).all()


@pytest.mark.parametrize("preset", PRESETS)
def test_presets(preset):
    compare_games(PRESETS[preset], Random(preset), 12 if preset == "classic" else 4)


@pytest.mark.parametrize("number", range(len(MIXED_RULES)))
def test_random_combinations_of_switches(number):
    compare_games(MIXED_RULES[number], Random(number), 1)


@pytest.mark.parametrize("seed", range(30))
def test_dragons(seed):
    random = Random(seed)
    rules = replace(any_rules(random), hand_size=13, dragon=seed % 6 > 0)
    deal, leader = deal_with_dragons(random, rules, 1 + seed % 2), random_leader(random, rules)
    game = big2.Game.from_deal(deal, rules, leader=leader)
    check_rules(game, plain_rules.PlainGame(deal, rules, leader), random)
    assert game.over == rules.dragon


def test_the_last_card_rules():
    """They come up once a game at most, so these games check only their ends."""
    payments, blocks_past_a_locked_seat = set(), 0
    for seed in range(54):
        random = Random(seed)
        last_card = "pays" if seed < 42 else "highest"
        rules = replace(random_rules(random), last_card=last_card, players=2 + seed % 3)
        rules = replace(rules, pass_locks=True) if last_card == "highest" else rules
        for game, plain in positions(random, rules, random_leader(random, rules)):
            if min(map(len, plain.hands)) <= 1:
                check_rules(game, plain, random)
                next_seat = plain.opponents_of(plain.seat)[0]
                blocks_past_a_locked_seat += last_card == "highest" and next_seat in plain.passed
        if last_card == "pays":
            payments.add((rules.players, plain.seat_that_pays() is None))
    assert len(payments) == 6 and blocks_past_a_locked_seat


@pytest.mark.parametrize("straights", CHOICES["straights"])
def test_the_doublings_of_taiwan_online(straights):
    """A seat goes out unanswered with a rare play, against a hand that is stacked by rank or by suit."""
    random, scores = Random(straights), set()
    rules = replace(random_rules(random), scoring="taiwan-online", straights=straights, players=2)
    plays = plays_of_every_kind(random, rules)
    with_a_two = [cards for cards in plays if cards[-1][0] == "2"]
    for last in [*with_a_two, *random.sample(plays, 8)]:
        stacked = " ".join(random_deal(random, replace(rules, players=4))).split()
        rest = [card for card in stacked if card not in last]
        singles = plain_rules.in_order(rest[13 : 26 - len(last)], rules)
        game = big2.Game.from_deal([[*singles, *last], rest[:13]], replace(rules, last_card="free"), leader=0)
        play(game, "".join(f"{card}, pass, " for card in singles) + " ".join(last))
        assert game.scores[0] == plain_rules.penalty(game.hands[1], last, rules)
        scores.add(game.scores[0])
    assert len(scores) >= 3


@kernel
def which_beats_which(plays, book):
    keys = [ranking.classify(cards, book[0]) for cards in plays]
    return [ranking.beats(key, other, book[0]) for key in keys for other in keys]


def plays_of_every_kind(random, rules):
    """Every run twice and as a straight flush, flushes with ranks in common, and sets of all shapes."""
    ranks, suits = plain_rules.RANKS, rules.suits
    candidates = []
    for run in [(ranks * 2)[low : low + 5] for low in range(13)]:
        candidates += [[rank + random.choice(suits) for rank in run] for _ in range(2)]
        candidates.append([rank + suit for rank, suit in zip(run, random.choice(suits) * 5, strict=True)])
    some_ranks = random.sample(ranks, 6)
    candidates += [[rank + suit for rank in random.sample(some_ranks, 5)] for suit in suits * 2]
    for shape in [(1,), (2,), (3,), (4,), (2, 2), (3, 2), (4, 1)] * 3:
        sets = zip(random.sample(some_ranks, len(shape)), shape, strict=True)
        candidates.append([rank + suit for rank, size in sets for suit in random.sample(suits, size)])
    in_order = [plain_rules.in_order(cards, rules) for cards in candidates]
    return [cards for cards in in_order if plain_rules.classify(cards, rules)]


@pytest.mark.parametrize("number", range(len(MIXED_RULES)))
def test_rare_plays_meet_each_other(number):
    """Two wrapped straights, say, too seldom meet in a game."""
    rules = MIXED_RULES[number]
    plays = plays_of_every_kind(Random(number), rules)
    verdicts = which_beats_which(np.array([to_bits(cards, rules.suits) for cards in plays]), rulebook(rules))
    assert verdicts == [plain_rules.beats(cards, other, rules) for cards in plays for other in plays]


def test_the_random_combinations_cover_every_value_and_the_switches_that_interact():
    for switch, values in CHOICES.items():
        assert {getattr(rules, switch) for rules in MIXED_RULES} == set(values)
    assert len({(rules.bombs, rules.same_kind, rules.four_cards) for rules in MIXED_RULES}) == 8


def test_action_ids_name_the_documented_slots():
    assert len(plain_rules.ACTIONS) == big2.NUM_ACTIONS == big2.PASS_ACTION + 1 == 1695
    sizes = [len(slots) for slots in plain_rules.ACTIONS]
    assert [sizes.index(size) for size in (1, 2, 3, 4, 5, 0)] == [0, 13, 46, 77, 407, 1694]
    assert SLOTS_OF_ACTION.tolist() == [sum(2**slot for slot in slots) for slots in plain_rules.ACTIONS]


def test_fields_are_found_under_their_names():
    game, plain = next(pair for pair in positions(Random(1), PRESETS["taiwan"]) if len(pair[1].history) == 20)
    observation, layout = game.observe(), big2.LAYOUTS["full"]
    named, expected = layout.named(observation), plain_encoders.full(plain, game.seat)
    for span in layout.spans():
        member = span.group.members.index(span.member) if span.member else ()
        group = expected[span.group.name][member] if span.member else expected[span.group.name]
        cells = np.ravel(group[span.field.name]).tolist()
        assert observation[span.start : span.stop].tolist() == cells
        assert named[span.group.name][span.field.name][member].ravel().tolist() == cells
