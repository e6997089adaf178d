"""The coach's reasons: each sentence against a plain recount, and positions where one was once false."""

import ast
import pickle
from collections import Counter
from pathlib import Path
from random import Random

import pytest

import big2
from big2.agents.search.trials import Dealer
from big2.agents.trained import load_network_agent
from big2.analysis import reasons
from big2.analysis.advice import Analysis
from big2.analysis.reasons.contrast import Contrast
from big2.analysis.reasons.facts import Situation
from big2.analysis.remembered import ForgetfulDealer, remembered_view
from big2.analysis.themes import THEMES
from big2.game import GameSequence, batch_of_views
from big2.language import Phrase

from support.plain_reasons import PlainPosition, cards_of, recounts_of
from support.tables import any_rules, play, positions

SENTENCES = {
    node.args[0].value
    for path in Path(reasons.__file__).parent.glob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
    if isinstance(node, ast.Call)
    and getattr(node.func, "id", "") in ("phrase", "counted")
    and node.args[0].value.endswith(".")
}


def situation(view, dealer=Dealer, worlds=16):
    network = load_network_agent("champion", "a test").under(view.rules).for_rollouts()
    return Situation(view, network, dealer(big2.load_beliefs(), batch_of_views(view), 0), worlds)


def sentences_in(reason):
    assert isinstance(reason, Phrase)
    if reason.entry.context:
        return sentences_in(reason.values["first"]) + sentences_in(reason.values["second"])
    return [reason]


def recount_position(game, plain, random):
    """Every reason that fits two moves, in either order, and not only the first on the list."""
    at = situation(game.view())
    moves = {option.cards: option.move for option in at.options}
    recounted = PlainPosition(plain, lambda move: list(GameSequence(at.played_out(moves[move]))))
    first = random.choice([option for option in at.options if option.sure_win] or at.options)
    second = random.choice([option for option in at.options if option is not first])
    for worse, better in ((first, second), (second, first)):
        if worse.sure_win or better.sure_win:
            found = [flaw.reason for flaw in [reasons.fault_of(at, worse, better)] if flaw]
        else:
            found = [check(Contrast(at, worse, better)) for _, check in reasons.CHECKS]
        for sentence in (sentence for reason in found if reason for sentence in sentences_in(reason)):
            for name, option in (("move", worse), ("best", better)):
                assert name not in sentence.values or cards_of(sentence.values[name]) == option.cards
            for recount in recounts_of(sentence.entry.english):
                try:
                    recount(recounted, worse.cards, better.cards, sentence.values)
                except AssertionError as error:
                    error.add_note(f"{game.rules}; {game.view()}; {worse.move} or {better.move}: {sentence}")
                    raise
            yield sentence.entry.english


def recount_games(count):
    seen, random = Counter(), Random(0)
    while seen["positions"] < count:
        for game, plain in positions(random, any_rules(random)):
            if len(plain.legal_moves()) > 1:
                seen.update(["positions", *recount_position(game, plain, random)])
    return seen


def test_every_sentence_has_a_recount_and_every_kind_a_theme():
    assert len(SENTENCES) > 30 and all(map(recounts_of, SENTENCES))
    assert {kind for kind, _ in reasons.CHECKS} == set(reasons.KINDS)
    assert set(reasons.KINDS.values()) == set(THEMES)


def test_sentences_are_true_under_random_rules():
    assert len(recount_games(100)) > len(SENTENCES) / 2


@pytest.mark.slow
def test_every_sentence_is_true_in_thousands_of_positions():
    seen = recount_games(3000)
    print(sorted(seen.values()))
    assert not SENTENCES - set(seen)


def why(view, worse, better):
    at = situation(view, ForgetfulDealer, 64)
    options = {str(option.move): option for option in at.options}
    return reasons.fault_of(at, options[worse], options[better]).reason


def test_a_kicker_from_a_pair_breaks_up_the_pair_and_not_the_four():
    game = play(big2.Game(802278405144, "hong-kong with players=2"), "3D 3C 3H JD JS")
    assert "breaks up the pair 4" in Analysis(game.view(), worlds=64).explained("4H 5D 5C 5H 5S").reason


@pytest.mark.parametrize(
    ("rules", "hand", "table", "worse", "better", "parts"),
    [
        (
            "taiwan",
            "3C 4D 5H 7S 8C 9D 9H JC JS QD KH KS 2C",
            {"others": [3, 9, 9], "to_beat": "10D"},
            *("pass", "QD"),
            None,  # both leave the same rate, so the rate is no reason
        ),
        (
            "taiwan",
            "3C 4D 5H 6S 7C 9D 9H JC JS QD KH KS 2C",
            {"others": [3, 9, 8], "to_beat": "AD 2D 3D 4H 5D"},
            *("pass", "3C 4D 5H 6S 7C"),
            ["counts 4 points", "penalty is 52, against 16"],
        ),
        (
            "hong-kong with pass_locks=true",
            "3C 4D 6H 7S 9C JD KH 2S",
            {"others": [2, 1, 2], "to_beat": "5D", "passed": [1]},
            *("6H", "2S"),
            ["the player across goes out", "pay for everyone"],
        ),
        (
            "hong-kong",
            "3C 3H 6H 9C 2S",
            {"others": [9, 9, 9], "to_beat": "AD"},
            *("pass", "2S"),
            ["always wins the lead", "the pair 3C 3H"],
        ),
        (
            "hong-kong",
            "3C 3H 5D 6H 7S 9C 9D JD JH KS",
            {"others": [4, 9, 9], "to_beat": "4D 4H"},
            *("pass", "9D 9C"),
            ["penalty is 30, against 16", "each of 3 players"],
        ),
        (
            "taiwan",
            "6D 7H 9S 10S JS QC QH QS KS AC 2C 2S",
            {"others": [12, 12, 12], "to_beat": "KD"},
            *("9S 10S JS QS KS", "AC"),
            ["too early to spend the bomb 9S 10S JS QS KS"],
        ),
        (
            "standard",
            "3C 5H 6H 7C 8C 9D 9C 9H 9S 10H JH QH KH",
            {"others": [13, 12, 12], "to_beat": "8H"},
            *("9D", "pass"),
            ["breaks up the four with a kicker"],
        ),
        (
            "classic",
            "3C 6H 9D 9C",
            {"others": [9, 9, 9], "to_beat": "8D"},
            *("9D", "pass"),
            ["breaks up the pair 9D 9C", "as many plays remain"],
        ),
        (
            "hong-kong",
            "3C 4D 5C 6C JC JH AC 2S",
            {"others": [9, 9, 9], "to_beat": "8C"},
            *("JC", "JH"),
            ["breaks up the flush 3C 5C 6C JC AC, which JH keeps"],
        ),
    ],
)
def test_known_positions(rules, hand, table, worse, better, parts):
    reason = why(remembered_view(rules, hand, **table), worse, better)
    assert all(part in reason for part in parts) if parts else "penalty" not in reason, reason


def test_a_reason_that_fits_either_move_is_not_given():
    view = remembered_view("standard", "3C 5D 5C 9D 9C KH", [9, 9, 9], to_beat="4D")
    at = situation(view, ForgetfulDealer)
    five, _, nine, *_ = at.options
    assert reasons.hand.breaks_up_useful(Contrast(at, nine, five))
    assert reasons.fault_of(at, nine, five).kind == "playing higher than needed"
    assert reasons.hand.breaks_up_useful(Contrast(at, five, nine)) and not reasons.fault_of(at, five, nine)


def test_any_move_can_be_asked_about_and_its_reason_can_be_sent():
    view = big2.Game(seed=1).view()
    # Not every pair of moves has a reason. Beside this network's choice, each move here has one.
    judge = {"worlds": 32, "agent": "champion:release-2"}
    analysis = Analysis(view, **judge)
    assert analysis.hint() == analysis.candidates()[0] == big2.analyse(view, **judge)[0]
    for advice in pickle.loads(pickle.dumps(analysis.candidates())):
        assert isinstance(advice.reason, Phrase) and (advice.kind is None) == (advice.verdict == "fine")
        assert advice == analysis.explained(str(advice.move))
