"""The shipped agents: each is stronger than `heuristic`, and finds the answer where one is known."""

import hashlib
from pathlib import Path

import pytest

import big2
from big2.agents.champion import champion_file
from big2.agents.networks.agent_file import read_agent
from big2.rules import PRESETS

from support.tables import game_with, play

# Seat 0 opens with these two five-card plays, which nobody answers, and then leads from three cards.
OPENING = "3D 4C 5D 6C 7D, pass, pass, pass, 8D 8C 8H 4H 4S, pass, pass, pass"
SHED = "3D 4C 5D 6C 7D 8D 8C 8H 4H 4S"


@pytest.mark.parametrize("preset", PRESETS)
def test_each_champion_beats_the_heuristic_and_says_how_it_was_made(preset):
    result = big2.evaluate("champion", "heuristic", deals=200, rules=preset)
    assert result.score > result.ci95
    path = champion_file(PRESETS[preset])
    assert path.stat().st_size < 10_000_000
    for stage in read_agent(path)[1].history:
        assert stage.command.startswith("big2 train")
        assert "--opponents" not in stage.command  # self-play only
        assert stage.games > 0 < stage.core_hours


@pytest.mark.parametrize(
    ("last_cards", "answers"),
    [
        ("2C 2H 2S", {"2C 2H 2S"}),  # going out, although any order would win
        ("9D 2H 2S", {"2H 2S", "2S", "2H"}),  # the 9 must come last
    ],
)
def test_it_takes_a_win_that_is_there(last_cards, answers):
    game = play(game_with(f"{SHED} {last_cards}", rules="standard"), OPENING)
    assert str(big2.load_agent("champion").choose(game.view())) in answers


def test_the_bonus_outweighs_a_strong_liking_for_a_move_that_may_lose():
    """The network's own logit for the full house 3-3-K-K-K is over 50 above that of either triple."""
    game = game_with(
        "3H 3S JS QC QH KC KH KS AD AH AS 2C 2S",
        "3C 4D 4S 5H 6C 7H 7S 8S 9D 9H 9S JD KD",
        "5C 5S 6S 8D 8C 8H 9C 10H 10S JC QD 2D 2H",
    )
    play(game, "JS, KD, pass, AC, 2C, pass, 2H, pass, 2S, pass, pass, pass")
    assert str(big2.load_agent("champion").choose(game.view())) in {"AD AH AS", "KC KH KS"}


def test_it_does_not_lead_a_low_single_to_a_seat_with_one_card():
    ours, next_seat = "3H 4H 4S 5S 5H 6H 6S 7S 7H 9H JS KH 2S", "3D 4C 5D 6C 7D 8D 8C 8H 9D 9C 10D 10C QD"
    game = play(game_with(ours, next_seat, rules="standard"), "3D 4C 5D 6C 7D, pass, pass, pass")
    play(game, "8D 8C 8H 9D 9C, pass, pass, pass, 10D, pass, pass, 2S, pass, pass, pass")
    play(game, "3H, 10C, pass, pass, KH, pass, pass, pass")
    assert game.view().cards_left[1] == 1
    assert len(big2.load_agent("champion").choose(game.view()).cards) > 1


@pytest.mark.parametrize(
    ("rules", "network"),
    [
        ("taiwan", "taiwan"),
        ("taiwan-online", "taiwan-online"),
        ("hong-kong", "hong-kong"),
        ({"base": "standard", "suits": "SHCD", "next_lead": "winner"}, "standard"),
        ({"base": "standard", "scoring": "cards"}, "pusoy-dos"),
        ({"base": "standard", "bombs": True}, "general"),
        ({"players": 3}, "general"),
    ],
)
def test_a_presets_network_plays_only_where_a_deal_plays_as_under_that_preset(rules, network):
    assert champion_file(big2.load_rules(rules)).stem == network


@pytest.mark.parametrize("players", [2, 3])
def test_it_beats_the_heuristic_at_a_smaller_table(players):
    result = big2.evaluate("champion", "heuristic", deals=300, rules={"players": players})
    assert result.score > result.ci95


def test_the_shipped_weights_stay_under_20_megabytes():
    folder = champion_file(big2.Rules()).parent
    assert sum(path.stat().st_size for path in folder.glob("*.safetensors")) < 20_000_000


def test_the_networks_of_earlier_releases_never_change():
    files = sorted(champion_file(big2.Rules()).parent.glob("release-*"))
    assert hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16] == "e657f3deadd7834a"


@pytest.mark.parametrize(("rules", "network"), [("taiwan", "taiwan"), ("taiwan with players=3", "general")])
def test_release_2_takes_its_own_network_for_the_rules(rules, network):
    view, agent = big2.Game(3, rules).view(), big2.load_agent("champion:release-2")
    own = big2.load_agent(champion_file(big2.Rules()).with_stem(f"release-2-{network}"))
    assert agent.name == "champion:release-2" and agent.inspect(view).value == own.inspect(view).value
