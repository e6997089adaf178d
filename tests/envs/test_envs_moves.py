"""`actions="moves"`, `skip_forced` and `VectorEnv.moves()`."""

import pickle
import random
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo import test as checks

import big2
from big2.cards import from_bits, to_bits
from big2.engine.deals import seeded_deals
from big2.envs import GYMNASIUM_ID
from big2.observations import MOVES
from big2.observations.plans import STRONGEST

from support.tables import random_deal, random_rules

pytestmark = pytest.mark.filterwarnings("error")


def expected_rows(view, max_moves):
    """The rule for a list that is too long, as the manual states it."""
    moves, features = view.legal_moves(), MOVES.named(view.move_features())

    def priority(row):
        always = len(moves[row].cards) in (0, len(view.hand))
        risk = features["plans"]["total_risk"][row, STRONGEST]
        return not always, not features["move"]["sure_win"][row], risk, row

    return sorted(sorted(range(len(moves)), key=priority)[:max_moves])


def skip_forced(game):
    while not game.over and len(moves := game.legal_moves()) == 1:
        game.play(moves[0])
    return game


@pytest.mark.parametrize("max_moves", [2, 5, 32])
def test_the_list_follows_legal_moves_and_keeps_the_pass_and_going_out(max_moves):
    chance, overflows, went_out_of_a_long_list = random.Random(max_moves), 0, 0
    for _ in range(25):
        rules = random_rules(chance)
        env = big2.env(rules=rules, actions="moves", max_moves=max_moves)
        env.reset(options={"deal": random_deal(chance, rules)[: rules.players]})
        while not env.game.over:
            (seen, _, _, _, info), view = env.last(), env.game.view()
            rows, legal = expected_rows(view, max_moves), view.legal_moves()
            assert seen in env.observation_space(env.agent_selection)
            assert env.listed_moves() == [legal[row] for row in rows]
            assert seen["action_mask"].tolist() == [row < len(rows) for row in range(max_moves)]
            assert np.array_equal(seen["moves"][: len(rows)], view.move_features()[rows])
            assert not seen["moves"][len(rows) :].any()
            assert np.array_equal(seen["observation"], view.observe())
            assert info == {"dropped_moves": len(legal) - len(rows)}
            assert all(move in env.listed_moves() for move in legal if move.cards in ((), view.hand))
            overflows += len(legal) > max_moves
            went_out_of_a_long_list += len(legal) > max_moves and any(m.cards == view.hand for m in legal)
            action = chance.randrange(len(rows))
            env.step(action)
            assert env.game.plays[-1].move == legal[rows[action]]
    assert overflows and (went_out_of_a_long_list or max_moves > 2)


@pytest.mark.parametrize(
    "options",
    [{}, {"skip_forced": True}, {"actions": "moves", "max_moves": 6, "skip_forced": True}],
    ids=str,
)
@pytest.mark.parametrize("rules", ["classic", {"base": "hong-kong", "players": 3}], ids=str)
def test_the_vector_env_lists_and_plays_what_game_does(rules, options):
    envs = big2.VectorEnv(4, seed=2, rules=rules, **options)
    rules, max_moves = envs.rules, options.get("max_moves")
    advance = skip_forced if options else lambda game: game
    deals = (
        [from_bits(hand, rules.suits) for hand in hands[: rules.players]] for hands in seeded_deals(2, 0, 99)
    )
    games = [advance(big2.Game.from_deal(next(deals), rules)) for _ in range(4)]
    turn, endings = envs.reset(), 0
    for _ in range(90):
        moves, actions = envs.moves(), envs.sample_actions()
        for row, game in enumerate(games):
            assert (turn.done[row], tuple(turn.rewards[row])) == (game.over, game.scores)
            if game.over:
                game = games[row] = advance(big2.Game.from_deal(next(deals), rules))
                endings += 1
            view, own = game.view(), slice(moves.starts[row], moves.starts[row + 1])
            rows, legal = expected_rows(view, max_moves), view.legal_moves()
            assert turn.seat[row] == view.seat and np.array_equal(turn.observation[row], view.observe())
            assert moves.actions[own].tolist() == [legal[i].action for i in rows]
            assert [from_bits(cards, rules.suits) for cards in moves.cards[own]] == [
                legal[i].cards for i in rows
            ]
            assert np.array_equal(moves.features[own], view.move_features()[rows])
            assert np.array_equal(moves.padded(200)[row, : len(rows)], moves.features[own])
            assert moves.dropped[row] == len(legal) - len(rows) and set(moves.owners[own]) == {row}
            allowed = range(len(rows)) if max_moves else sorted(moves.actions[own])
            assert np.flatnonzero(turn.action_mask[row]).tolist() == list(allowed)
            game.play(legal[rows[actions[row]]] if max_moves else actions[row])
            advance(game)
        moves.actions[:] = 0  # these arrays are the caller's
        turn = envs.step(actions)
    assert endings >= 2


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_libraries_own_checks(players):
    warnings.filterwarnings(
        "ignore", "Observation (space for|is not a NumPy)"
    )  # any dict, in PettingZoo 1.24
    warnings.filterwarnings("ignore", "action .* is illegal")  # some ignore masks
    options = {"rules": {"players": players}, "actions": "moves", "skip_forced": True}
    checks.api_test(big2.env(**options), num_cycles=30)
    checks.parallel_api_test(big2.parallel_env(**options), num_cycles=30)
    check_env(gymnasium.make(GYMNASIUM_ID, **options), skip_render_check=True)


@pytest.mark.parametrize("actions", ["ids", "moves"])
def test_skipping_asks_only_for_choices_and_plays_the_same_game(actions):
    def scores(make, **options):
        env, results = make(actions=actions, **options), []
        for seed in range(8):
            env.reset(seed=seed)
            while not env.game.over:
                moves = env.listed_moves()
                assert len(moves) > 1 or not options
                env.step(moves[len(moves) // 2])
            results.append((env.game.plays, env.game.scores))
        return results

    for make in big2.env, big2.SoloEnv:
        assert scores(make, skip_forced=True) == scores(make)


def test_a_game_that_ends_before_the_learner_has_a_choice_still_pays_its_score(monkeypatch):
    class Runner:
        def choose(self, view):
            return view.legal_moves()[-1]

    rules = {"base": "standard", "players": 2}
    deal = ["3C 3H 4C 5C 5H 6C 6H 8C 8H 9H 9S 10H 10S", "3D 4D 5D 6D 7D 8D 9D 10D JD QD 2C 2H 2S"]
    env = big2.SoloEnv(Runner(), rules=rules, actions="moves", skip_forced=True)
    seen, _ = env.reset(options={"deal": deal})
    assert env.game.over and np.flatnonzero(seen["action_mask"]).tolist() == [0]
    assert env.step(0)[1:4] == (-39, True, False)
    with pytest.raises(big2.Big2Error, match="the game is over"):
        env.step(0)

    hands = [to_bits(hand.split(), "DCHS") for hand in deal]
    monkeypatch.setattr("big2.envs.solo_vector.seeded_deals", lambda *_: np.array([[*hands, 0, 0]]))
    for mode, rewards in ("NextStep", [-39, 0, -39]), ("SameStep", [-39] * 3):
        envs = big2.SoloVectorEnv(1, Runner(), rules=rules, skip_forced=True, autoreset_mode=mode)
        envs.reset()
        steps = [envs.step([big2.PASS_ACTION]) for _ in rewards]
        assert [(step[1][0], step[2][0]) for step in steps] == [(reward, reward != 0) for reward in rewards]


def test_a_row_past_the_list_is_illegal_and_an_action_id_is_out_of_range():
    single, solo = big2.env(actions="moves"), big2.SoloVectorEnv(1, actions="moves", illegal="raise")
    vector = big2.VectorEnv(1, actions="moves")
    for env, wrap in (single, int), (solo, np.atleast_1d), (vector, np.atleast_1d):
        env.reset(seed=5)
        before = pickle.dumps(env)
        with pytest.raises(
            big2.IllegalMoveError, match=r"action 31 is illegal: the list of moves ends at row \d"
        ):
            env.step(wrap(31))
        for action in -1, big2.PASS_ACTION:
            with pytest.raises(big2.InvalidMoveError, match="it is a row from 0 to 31"):
                env.step(wrap(action))
        assert pickle.dumps(env) == before
    with pytest.raises(big2.Big2Error, match="do not fit in 1 rows"):
        vector.moves().padded(1)


@pytest.mark.parametrize(
    "make", [big2.env, big2.parallel_env, big2.SoloEnv, big2.SoloVectorEnv, big2.VectorEnv]
)
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"actions": "move"}, "Did you mean 'moves'"),
        ({"max_moves": 16}, "needs actions='moves'"),
        ({"actions": "moves", "max_moves": 1}, "from 2 to 1,695"),
        ({"actions": "moves", "max_moves": 16.0}, "whole number"),
    ],
)
def test_bad_settings(make, options, message):
    with pytest.raises(big2.Big2Error, match=message):
        make(**options)
