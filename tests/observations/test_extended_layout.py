"""The `extended` layout, against a plain reading of the plays as text."""

from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from big2.trainer.learning.random_rules import random_rules

import big2
from big2.cards import RANKS
from big2.observations import COMPACT, EXTENDED, GENERAL, misfit

from support import tables


def rank_of(cards):
    """From 0; of the three or four, or else of the highest card."""
    rank, times = Counter(card[:-1] for card in cards).most_common(1)[0]
    return RANKS.index(rank if times >= 3 else cards[-1][:-1])


def plain_evidence(turns):
    """`turns` are one opponent's, each as the cards that it faced and those that it played."""
    counts = {
        name: [0] * 13 for name in ("leads", "singles", "skipped_singles", "passed_singles", "skipped_pairs")
    }
    for faced, cards in turns:
        played = [rank_of(cards)] if cards else []
        between = range(rank_of(faced) + 1, played[0] if cards else 13) if faced else []
        marks = {
            (0, 1): {"leads": played},
            (0, 2): {"leads": played},
            (1, 1): {"singles": played, "skipped_singles": between},
            (1, 0): {"passed_singles": between},
            (2, 2): {"skipped_pairs": between},
            (2, 0): {"skipped_pairs": between},
        }
        for name, ranks in marks.get((len(faced), len(cards)), {}).items():
            for rank in ranks:
                counts[name][rank] = min(counts[name][rank] + 1, 3)
    latest = [*turns[::-1], *[((), ())] * 4][:4]
    return counts | {
        "size": [len(cards or faced) for faced, cards in latest],
        "faced": [rank_of(faced) + 1 if faced else 0 for faced, _ in latest],
        "played": [rank_of(cards) + 1 if cards else 0 for _, cards in latest],
    }


@pytest.mark.parametrize("seed", range(12))
def test_every_cell_under_random_rules(seed):
    rules = random_rules(np.random.default_rng(seed), EXTENDED)
    game, agent = big2.Game(seed, rules), big2.load_agent("random", seed=seed)
    turns = [[] for _ in range(rules.players)]
    for seat, move in game.plays:
        turns[seat].append(((), move.cards))
    while not game.over:
        for seat in range(rules.players):
            view = game.view(seat)
            observation = view.observe("extended")
            cells = EXTENDED.named(observation)
            assert (observation[: COMPACT.size] == view.observe("compact")).all()
            assert (observation <= EXTENDED.high).all()
            for step in range(1, 4):
                expected = plain_evidence(
                    turns[(seat + step) % rules.players] if step < rules.players else []
                )
                assert {name: cells["turns"][step - 1][name].tolist() for name in expected} == expected
            faced = view.to_beat.move.cards if view.to_beat else ()
            assert cells["position"]["suit"].tolist() == [
                bool(faced) and faced[-1][-1] == s for s in rules.suits
            ]
            assert cells["position"]["holds_four"] == (4 in Counter(card[:-1] for card in view.hand).values())
        move = agent.choose(game.view())
        turns[game.seat].append((faced, move.cards))
        game.play(move)


@pytest.mark.parametrize("last_card", ["free", "highest", "pays"])
def test_must_block_is_set_for_the_seat_before_a_last_card_and_for_no_other(last_card):
    random, before_a_last_card = Random(1), 0
    for _ in range(8):
        for game, plain in tables.positions(
            random, replace(tables.random_rules(random), last_card=last_card)
        ):
            at_risk = not plain.over and len(plain.hands[plain.seat_after_a_play()]) == 1
            before_a_last_card += at_risk
            for seat in plain.seats:
                cell = EXTENDED.named(game.observe(seat, "extended"))["position"]["must_block"]
                assert cell == (last_card == "highest" and at_risk and seat == plain.seat)
    assert before_a_last_card > 5


def test_each_switch_sets_the_cell_of_its_value():
    fields = next(group for group in EXTENDED.groups if group.name == "rules").fields
    for rules in map(tables.random_rules, map(Random, range(20))):
        cells = EXTENDED.named(big2.Game(0, rules).observe(layout="extended"))["rules"]
        for field in fields:
            value = getattr(rules, field.name)
            expected = value if isinstance(value, bool) else [label == str(value) for label in field.labels]
            assert cells[field.name].tolist() == expected


def test_random_rules_are_those_that_the_layout_shows():
    random = np.random.default_rng(0)
    assert not any(misfit(EXTENDED, random_rules(random, EXTENDED)) for _ in range(100))
    assert 40 < sum(bool(misfit(EXTENDED, random_rules(random, GENERAL))) for _ in range(100)) < 80


def test_rules_that_differ_within_a_deal_look_different():
    random = np.random.default_rng(0)
    drawn = {replace(random_rules(random, EXTENDED), suits="DCHS", next_lead="lowest") for _ in range(200)}
    seen = {
        EXTENDED.named(big2.Game(0, rules).observe(layout="extended"))["rules"].tobytes() for rules in drawn
    }
    assert len(seen) == len(drawn) > 100
