"""Search and the levels, as agents."""

import dataclasses
import random

import numpy as np
import pytest
import torch

import big2
from big2.agents.base import ask_all
from big2.agents.levels import LEVELS, LevelAgent
from big2.agents.search import agent as search
from big2.cards import from_bits
from big2.game import batch_of_games
from big2.observations import MOVES

from support.endgames import leading_from, leading_to_a_last_card
from support.tables import random_rules


def decisions(games, rules="classic"):
    """The positions with a choice in some games among `heuristic`."""
    agent = big2.load_agent("heuristic")
    for seed in range(games):
        game = big2.Game(seed, rules)
        while not game.over:
            if len(game.legal_moves()) > 1:
                yield game.copy()
            game.play(agent.choose(game.view()))


def cards_of(name, games, seed=0):
    return ask_all(big2.load_agent(name, seed=seed), batch_of_games(games), np.arange(len(games)))


def test_a_seed_repeats_the_search_and_it_overrules_its_network_only_now_and_then():
    games = list(decisions(3))
    searched = cards_of("search:champion,worlds=16", games)
    assert (cards_of("search:champion,worlds=16", games) == searched).all()
    assert (cards_of("search:champion,worlds=16", games, seed=1) != searched).any()
    assert 0.02 < (cards_of("champion", games) != searched).mean() < 0.4


def test_a_nat_is_worth_more_points_where_the_stakes_are_higher(monkeypatch):
    head_starts, race = [], search.Trials.race
    monkeypatch.setattr(search.Trials, "race", lambda *given: head_starts.append(given[1]) or race(*given))
    view = big2.Game(1, "hong-kong", leader=0).view()
    agent = big2.SearchAgent("champion:release-1", worlds=2, seed=0)
    agent.choose(view)
    likeliest, second = np.sort(agent.inspect(view).probabilities)[::-1][:2]
    ours, classic = (
        big2.play_games("heuristic", 1024, seed=0, rules=each) for each in (view.rules, "classic")
    )
    stakes = abs(ours.scores).mean() / abs(classic.scores).mean()
    assert head_starts[0][1] == pytest.approx(np.log(second / likeliest) * stakes / 8, rel=0.01)


def test_it_cannot_see_the_hidden_cards():
    agent = big2.load_agent("search:champion,worlds=8", seed=0)
    for game in list(decisions(1))[::3]:
        assert agent.choose(game.view().sample_games(1, seed=0)[0].view()) == agent.choose(game.view())


@pytest.mark.parametrize("name", ["search:champion,worlds=2", *(f"level:{level}" for level in range(1, 6))])
def test_a_sure_win_is_never_thrown_away(name):
    games = [
        game for game in decisions(8) if MOVES.named(game.view().move_features())["move"]["sure_win"].any()
    ]
    assert len(games) > 5
    for game, cards in zip(games, cards_of(name, games), strict=True):
        chosen = [move.cards for move in game.legal_moves()].index(from_bits(cards, game.rules.suits))
        assert MOVES.named(game.view().move_features())["move"]["sure_win"][chosen]
    agent = big2.load_agent(name)
    assert str(agent.choose(leading_from("2C 2H 2S").view())) == "2C 2H 2S"
    assert "9D" not in agent.choose(leading_from("9D 2H 2S").view()).cards


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("worlds", [16, 128])
def test_it_leads_no_low_single_to_a_last_card(seed, worlds):
    agent = big2.load_agent(f"search:champion,worlds={worlds}", seed=seed)
    assert len(agent.choose(leading_to_a_last_card().view()).cards) > 1


@pytest.mark.parametrize("players", [2, 3, 4])
def test_search_and_levels_play_whole_matches_under_any_rules(players):
    rules = dataclasses.replace(random_rules(random.Random(players)), players=players)
    assert (
        big2.evaluate("search:champion,worlds=4", "level:2", deals=2, rules=rules).games == 2 * rules.players
    )


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(MOVES.size, 2)

    def forward(self, inputs):
        return self.layer(inputs.moves.float() / 100).unbind(1)


def test_it_is_an_opponent_in_training_and_searches_over_a_users_network(tmp_path):
    small = {"games": 4, "games_per_update": 4, "eval_deals": 2, "workers": 1}
    big2.train(tmp_path, network=Net, opponents=["search:champion,worlds=2", "level:1"], **small)
    name, view = f"python:{__name__}:Net@{tmp_path}", leading_to_a_last_card().view()
    assert big2.load_agent(f"search:{name},worlds=4").choose(view) in view.legal_moves()
    assert len(big2.analyse(view, worlds=4, agent=name)) == len(view.legal_moves())


def test_a_budget_of_time_ends_the_search_by_the_clock(monkeypatch):
    """On a clock where a world takes a millisecond."""
    clock = [0.0]
    monkeypatch.setattr(search.time, "perf_counter", lambda: clock[0])
    for worlds in search.SearchAgent(seconds=0.1)._rounds(started=0.0):
        clock[0] = worlds / 1000
    assert 0.095 <= clock[0] <= 0.1


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("search:heuristic", "heuristic is neither"),
        ("search:champion,worlds=0", "worlds must be a whole number from 2"),
        ("search:champion,worlds=many", "worlds must be a whole number"),
        ("search:champion,seconds=nan", "seconds must be above 0"),
        ("search:champion,worlds=8,worlds=9", "twice"),
        ("search:champion,world=8", "champion,world=8"),
        ("search:champion,beliefs=missing.safetensors", "cannot read the belief file"),
        ("level:6", "level:1, level:2"),
    ],
)
def test_a_bad_name_says_what_is_wrong(name, problem):
    with pytest.raises(big2.AgentError, match=problem):
        big2.load_agent(name)


@pytest.mark.parametrize("level", range(1, 5))
def test_a_match_tells_each_level_from_the_next(level):
    result = big2.evaluate(f"level:{level + 1}", f"level:{level}", deals=250)
    assert result.score > result.ci95


@pytest.mark.parametrize(
    ("rules", "champion"),
    [
        ("classic", "champion:release-2"),
        ("standard with players=3", "champion:release-2"),
        ("standard with players=3, hand_size=17", "champion"),
    ],
)
def test_a_stronger_champion_leaves_the_lower_levels_as_they_were(rules, champion):
    games, hardly_ever_lapsing = list(decisions(5, rules)), LevelAgent("level", 1e-12, seed=0)
    assert (cards_of(hardly_ever_lapsing, games) == cards_of(champion, games)).all()


def test_the_levels_run_from_below_greedy_to_the_champion():
    assert (
        big2.evaluate("greedy", "level:1", deals=100).score
        > 0
        > big2.evaluate("random", "level:1", deals=100).score
    )
    games = list(decisions(2))
    assert (cards_of("level:5", games) == cards_of("champion", games)).all()
    assert all(big2.load_agent(name).name == name for name in LEVELS)
