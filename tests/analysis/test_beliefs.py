"""The belief model: its sums are exact, its deals are possible, and it knows more than a uniform deal."""

import itertools
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch

import big2
from big2.__main__ import main
from big2.agents.search.belief_model import BeliefModel
from big2.agents.search.beliefs import load_beliefs, shipped_file
from big2.agents.search.dealing import draw_deals, holding_chances
from big2.agents.search.tells import TELLS, encode_tells
from big2.analysis.belief_examples import play_examples
from big2.analysis.belief_network import load_belief_network
from big2.analysis.belief_quality import assess
from big2.game import batch_of_views

from support.endgames import leading_to_a_last_card
from support.tables import any_rules, game_with, play, positions


@pytest.fixture
def small_deal():
    """Seven unseen cards, odd weights, and every deal of them with its weight, by brute force."""
    cards, sizes = [0, 1, 2, 20, 23, 48, 51], np.array([2, 3, 2])
    unseen = sum(1 << card for card in cards)
    allowed = np.array([unseen & ~(1 << 51), unseen, unseen & ~1])
    weights = np.random.default_rng(0).lognormal(size=(3, 13, 16)).astype(np.float32)
    deals = {}
    for places in itertools.product(range(3), repeat=len(cards)):
        hands = [
            sum(1 << card for card, at in zip(cards, places, strict=True) if at == place)
            for place in range(3)
        ]
        if [hand.bit_count() for hand in hands] == sizes.tolist() and not (hands & ~allowed).any():
            held = [(place, rank, hands[place] >> 4 * rank & 15) for place in range(3) for rank in range(13)]
            deals[tuple(hands)] = np.prod([weights[holding] for holding in held], dtype=np.float64)
    return weights, allowed, sizes, deals


def test_the_chances_are_those_of_all_deals_counted_one_by_one(small_deal):
    weights, allowed, sizes, deals = small_deal
    expected = np.zeros((3, 13, 16))
    for hands, weight in deals.items():
        for place, rank in itertools.product(range(3), range(13)):
            expected[place, rank, hands[place] >> 4 * rank & 15] += weight / sum(deals.values())
    chances, totals = holding_chances(weights[None], allowed[None], sizes[None])
    assert totals[0] == pytest.approx(sum(deals.values()))
    assert chances[0] == pytest.approx(expected, abs=1e-5)


def test_each_deal_is_drawn_as_often_as_its_weight_says(small_deal):
    weights, allowed, sizes, deals = small_deal
    draws = np.random.default_rng(1).random((40_000, 13))
    draws[:2] = [[0], [1 - 2**-53]]
    drawn = Counter(map(tuple, draw_deals(weights, allowed, sizes, draws).tolist()))
    assert set(drawn) <= set(deals)
    for hands, weight in deals.items():
        assert drawn[hands] / len(draws) == pytest.approx(weight / sum(deals.values()), abs=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_under_any_rules_a_sampled_game_replays_to_the_same_view(seed):
    chance, beliefs = random.Random(seed), load_beliefs()
    rules = any_rules(chance)
    for game, _ in itertools.islice(positions(chance, rules), 0, None, 9):
        view = game.view(chance.randrange(rules.players))
        assert (encode_tells(batch_of_views(view)) <= TELLS.high).all()
        for world in beliefs.sample_games(view, 2, seed=seed):
            again = big2.Game.from_deal(world.deal, rules, leader=game.leader)
            for made in view.plays[len(again.plays) :]:
                again.play(str(made.move))
            assert (again.view(view.seat).hand, again.plays, again.seat) == (view.hand, view.plays, game.seat)

        chances = beliefs.chances(view)
        for seat, hand in enumerate(game.hands):
            held = 0 if seat == view.seat else len(hand)
            assert sum(each[seat] for each in chances.values()) == pytest.approx(held, abs=1e-3)
            assert seat == view.seat or all(chances[card][seat] > 0 for card in hand)


def test_a_seat_that_passes_on_a_low_pair_is_thought_to_hold_fewer_pairs():
    def pairs_of_next_seat(games):
        return np.mean([len(game.hands[1]) - len({card[:-1] for card in game.hands[1]}) for game in games])

    view = play(game_with("3D 3C", rules="standard"), "3D 3C, pass").view(0)
    believed, uniform = load_beliefs().sample_games(view, 300, seed=0), view.sample_games(300, seed=0)
    assert pairs_of_next_seat(believed) < pairs_of_next_seat(uniform) - 0.15


@pytest.mark.parametrize("rules", ["classic", "taiwan-online", {"base": "hong-kong", "players": 3}])
def test_the_shipped_model_beats_a_uniform_deal_and_is_calibrated(rules):
    examples = play_examples(
        [big2.load_agent("champion")], big2.load_rules(rules), 100, np.random.default_rng(0)
    )
    quality = assess(load_belief_network(shipped_file()), examples)
    assert quality.gain > 1.2
    assert np.average(abs(quality.named - quality.found), weights=quality.cases) < 0.02
    assert shipped_file().stat().st_size < 2_000_000


def test_the_interval_of_the_gain_counts_games_and_not_positions():
    network = load_belief_network(shipped_file())
    once = play_examples([big2.load_agent("greedy")], big2.Rules(), 20, np.random.default_rng(0))
    twice = once._make(np.concatenate([part, part]) for part in once)
    assert assess(network, twice).ci95 == pytest.approx(assess(network, once).ci95, rel=1e-3)


def test_the_command_learns_an_agent_from_scratch_and_search_takes_the_file(tmp_path, capsys):
    path = tmp_path / "greedy.safetensors"
    arguments = ["train-beliefs", str(path), "--agents", "greedy", "--init", "none", "--games", "600"]
    assert main(arguments) == 0
    assert float(capsys.readouterr().out.splitlines()[-1].split()[1]) > 0.15  # nats; untrained, it gains 0
    view = big2.Game(seed=0).view()
    assert big2.load_agent(f"search:champion,worlds=4,beliefs={path}").choose(view) in view.legal_moves()

    saved = path.read_bytes()
    assert main(arguments) == 1
    assert "exists already" in capsys.readouterr().err and path.read_bytes() == saved


def test_a_model_of_version_1_still_reads_the_same_inputs():
    beliefs = load_beliefs(Path(__file__).parents[1] / "formats" / "beliefs-1.safetensors")
    chances = beliefs.chances(leading_to_a_last_card().view())
    assert (chances["2H"][1], chances["QD"][1]) == pytest.approx((0.0070879, 0.0016046), rel=1e-3)


def test_a_damaged_or_foreign_file_is_refused(tmp_path):
    data, path = shipped_file().read_bytes(), tmp_path / "beliefs.safetensors"
    for contents, problem in [
        (data[:-999] + bytes(999), "damaged"),
        (data[:999], "cut off"),
        (data.replace(b'version\\": 1', b'version\\": 9'), "newer big2"),
        (shipped_file().with_stem("classic").read_bytes(), "did not save it as a belief file"),
    ]:
        path.write_bytes(contents)
        with pytest.raises(big2.Big2Error, match=problem):
            load_beliefs(path)


def test_the_model_for_play_computes_what_the_network_in_training_does():
    examples = play_examples(
        [big2.load_agent("heuristic")], big2.Rules(players=3), 5, np.random.default_rng(0)
    )
    logits = load_belief_network(shipped_file())(*map(torch.from_numpy, (examples.tells, examples.opponents)))
    weights = BeliefModel(shipped_file()).weights(examples.tells, 3)
    np.testing.assert_allclose(np.log(weights), logits.detach(), atol=1e-4)
