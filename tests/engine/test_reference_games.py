"""Every turn of games that other programs recorded."""

import gzip
import json

import numpy as np
import pytest

import big2
from big2.agents.adapter_2018 import omitted_moves
from big2.engine.actions import action_ids

# Bit numbers of the 2018 program, written out so that they check our layout too.
OPPONENT_STRAIGHTS, OPPONENT_FULL_HOUSES = (310, 337, 364), (312, 339, 366)
TOP_RANKS, TOP_SUITS, TOP_FULL_HOUSE = range(383, 396), range(396, 400), 408


def recorded_games(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def with_fault_1(bits, view):
    """Correct bits as the 2018 program would have set them: a plain straight is a full house too."""
    bits = set(bits)
    for seat, move in view.plays:
        if move.kind == "straight" and seat != view.seat:
            opponent = (seat - view.seat - 1) % 4
            assert OPPONENT_STRAIGHTS[opponent] in bits
            bits.add(OPPONENT_FULL_HOUSES[opponent])
    if view.to_beat and view.to_beat.move.kind == "straight":
        (top_rank,) = bits.intersection(TOP_RANKS)
        bits = bits - {top_rank, *TOP_SUITS} | {top_rank - 2, TOP_FULL_HOUSE}
    return bits


def test_classic_games_and_the_2018_network(reference):
    agent = big2.load_agent(f"2018:{reference / 'modelParameters136500'}")
    turns = faulty_turns = 0
    for record in recorded_games(reference / "classic_games.jsonl.gz"):
        game = big2.Game.from_deal(record["deal"])
        for turn in record["turns"]:
            view = game.view()
            seen = agent.inspect(view)
            moves = {move.action: move for move in seen.moves}
            assert view.seat == turn["seat"]
            assert sorted(moves) == sorted(turn["offered"] + turn["omitted"])
            assert str(moves[turn["action"]]) == turn["move"]

            recorded_bits, our_bits = set(turn["inputs"]), set(view.observe("classic").nonzero()[0].tolist())
            assert set(seen.observation.nonzero()[0].tolist()) == recorded_bits
            if our_bits != recorded_bits:
                assert with_fault_1(our_bits, view) == recorded_bits
                faulty_turns += 1

            choices = view._choices
            assert sorted(
                action_ids(choices.cards, view._views.hands[choices.owners], view.rules)[
                    ~omitted_moves(view._views, choices)
                ]
            ) == sorted(turn["offered"])
            recorded = dict(zip(turn["offered"], turn["probabilities"], strict=True))
            assert np.abs(seen.probabilities - [recorded.get(action, 0) for action in moves]).max() < 1e-4
            assert abs(seen.value / 5 - turn["value"]) < 1e-4

            game.play(turn["action"])
            turns += 1
        assert list(game.scores) == record["scores"]
    assert (turns, faulty_turns) == (17_546, 2_545)


def test_house_games(reference):
    turns = 0
    for record in recorded_games(reference / "house_games.jsonl.gz"):
        game = big2.Game.from_deal(record["deal"], {"base": "standard", **record["rules"]})
        for turn in record["turns"]:
            assert game.seat == turn["seat"]
            assert sorted(map(str, game.legal_moves())) == sorted(turn["legal"])
            game.play(turn["move"])
            turns += 1
        assert list(game.scores) == record["scores"]
    assert turns == 16_806


@pytest.mark.parametrize(("rules", "same_scores"), [("taiwan-online", 36), ("taiwan", 33)])
def test_real_games_from_a_taiwanese_site(reference, rules, same_scores):
    """Only the site's rules double the penalties when a 2 goes out."""
    turns = agreed = 0
    for record in recorded_games(reference / "taiwan_games.jsonl.gz"):
        game = big2.Game.from_deal(record["deal"], rules)
        for seat, move in record["turns"]:
            assert game.seat == seat
            game.play(move)
            turns += 1
        agreed += list(game.scores) == record["scores"]
        seen = big2.SeatRecord.from_view(game.view(record["bot"]), scores=game.scores)
        assert len(seen.moves) == len(record["turns"])
    assert (turns, agreed) == (1_487, same_scores)
