"""`play_out` and `play_games`, against plain loops over `Game`."""

import numpy as np
import pytest

import big2
from big2.arena import playouts

TABLES = ["classic", "hong-kong", {"base": "taiwan-online", "players": 3}, {"players": 2}]


def finished(game, agents):
    game = game.copy()
    while not game.over:
        game.play(agents[game.seat].choose(game.view()))
    return game


def under_way(rules):
    """Games from their first turn to their last, the final one over."""
    games, random = [], big2.load_agent("random", seed=0)
    for seed in range(8):
        games.append(big2.Game(seed, rules))
        for _ in range(5 * seed if seed < 7 else 200):
            if not games[-1].over:
                games[-1].play(random.choose(games[-1].view()))
    return games


class Counter:
    def __init__(self):
        self.calls = 0

    def choose(self, view):
        self.calls += 1
        return view.legal_moves()[0]


@pytest.mark.parametrize("rules", TABLES, ids=str)
def test_play_out_gives_the_scores_of_a_plain_loop_and_changes_no_game(rules, monkeypatch):
    monkeypatch.setattr(playouts, "_GAMES_AT_ONCE", 2)  # so that games wait their turn
    monkeypatch.setattr(playouts, "_GAMES_COPIED", 5)
    games = under_way(rules)
    before = [game.plays for game in games]
    for names in (
        ["heuristic", "greedy", "heuristic", "greedy"],
        [Counter(), "greedy", "greedy", "heuristic"],
    ):
        names = names[: games[0].rules.players]
        expected = [list(finished(game, [*map(big2.load_agent, names)]).scores) for game in games]
        assert big2.play_out(games, names).tolist() == expected
    assert [game.plays for game in games] == before


def test_a_network_plays_out_as_in_a_match_when_exact():
    games, champion = under_way("classic"), big2.load_agent("champion")
    expected = [list(finished(game, [champion] * 4).scores) for game in games]
    assert big2.play_out(games, champion, exact=True).tolist() == expected
    assert not big2.play_out(games, champion).sum(axis=1).any()


def test_a_bot_is_asked_for_its_forced_moves_too():
    bot = Counter()
    games = big2.play_games([bot, "greedy", "random", "greedy"], 5, seed=0, rules="standard")
    assert bot.calls == sum(play.seat == 0 for game in games for play in game.plays)


def test_an_agent_in_several_seats_gets_one_call_for_all():
    sizes = []
    policy = big2.PolicyAgent(lambda _, masks: sizes.append(len(masks)) or masks.argmax(axis=1), batched=True)
    big2.play_games(policy, 20, seed=0)
    assert sizes[0] == 20


def test_play_games_plays_the_deals_of_a_match_with_that_seed():
    games, seen = big2.play_games("heuristic", games=6, seed=3), []
    big2.evaluate("heuristic", "heuristic", deals=6, seed=3, on_game=lambda game, _: seen.append(game))
    assert [(game.deal, game.plays) for game in games] == [(game.deal, game.plays) for game in seen[::4]]
    assert len({game.deal for game in games}) == 6 and all(game.over for game in games)
    assert np.array_equal(big2.play_out(games, "random"), games.scores)


def test_draws_repeat_with_a_seed_and_only_with_one():
    games = [big2.Game(0)] * 30
    first, again, unseeded, other = (big2.play_out(games, "random", seed=seed) for seed in (1, 1, None, None))
    assert np.array_equal(first, again) and not np.array_equal(unseeded, other)
    assert len(np.unique(big2.play_out(games, "champion", sample=True, seed=0), axis=0)) > 1
    assert big2.play_games("greedy", 1)[0].deal != big2.play_games("greedy", 1)[0].deal


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: big2.play_out(big2.Game(0), "greedy"), r"write play_out\(\[game\]"),
        (lambda: big2.play_out([big2.Game(0), big2.Game(0, "taiwan")], "greedy"), "cannot mix rules"),
        (lambda: big2.play_out([big2.Game(0).view()], "greedy"), "expected a Game"),
        (lambda: big2.play_games(["greedy"] * 4, rules={"players": 3}), "a list of 3, not of 4"),
        (lambda: big2.play_games("greedy", 0), "games must be a whole number from 1"),
        (lambda: big2.play_games("greedy", 10**9), "games must be a whole number from 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(big2.Big2Error, match=message):
        call()
