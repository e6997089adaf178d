"""Practice: which positions qualify, what each theme holds, and when a mistake comes back."""

import dataclasses
import pickle
from datetime import timedelta
from random import Random

import pytest

import big2
from big2.analysis.practice import new_puzzle, next_return, puzzle_at, right_moves
from big2.analysis.themes import THEMES

from support.endgames import leading_from
from support.tables import random_rules


def priced(*costs, margin=0.5):
    blank = big2.Advice(None, 0.0, 0.0, 0.0, margin, "fine", None, None, ())
    return [dataclasses.replace(blank, move=place, cost=cost) for place, cost in enumerate(costs)]


def test_a_position_qualifies_only_if_no_move_is_in_between():
    classic = big2.Rules()
    assert right_moves(priced(0, 0.3, 2.5, 9), classic) == (0, 1)
    assert right_moves(priced(0, 1.0, 9), classic) == ()
    assert right_moves(priced(0, 0.1), classic) == ()
    assert right_moves(priced(0, 2.5, margin=2.4), classic) == ()
    assert right_moves(priced(0, 1.0, 20), big2.load_rules("hong-kong")) == (0, 1)  # the stakes are higher


def test_a_mistake_becomes_a_puzzle_in_which_every_move_as_good_is_right():
    view = leading_from("9D 2H 2S").view()
    puzzle = pickle.loads(pickle.dumps(puzzle_at(view, "9D")))
    assert set(map(str, puzzle.right)) == {"2H", "2S", "2H 2S"}
    assert puzzle.is_right("2S 2H") and not puzzle.is_right("9D")
    assert "wins by force" in puzzle.advice_on("9D").reason
    assert puzzle_at(view, "2S") is None


@pytest.mark.parametrize("theme", THEMES)
def test_a_new_puzzle_fits_its_theme_under_any_rules(theme):
    rules = random_rules(Random(theme))
    puzzle = new_puzzle(theme, rules, seed=0)
    view, best, trap = puzzle.view, puzzle.advice[0], puzzle.advice[len(puzzle.right)]
    assert view.rules == rules and {each.move for each in puzzle.advice} == set(view.legal_moves())
    assert all(puzzle.is_right(each.move) == (each.verdict == "fine") for each in puzzle.advice)
    turns = [len(each.plan) + bool(each.move.cards) for each in (best, trap)]
    twos = {
        any(card[0] == "2" for card in each.move.cards) and len(each.move.cards) < 5 for each in (best, trap)
    }
    fits = {
        "combinations": turns[1] > turns[0],
        "twos": twos == {True, False},
        "last card": 1 in view.cards_left,
        "running out": 0 < len(best.plan) <= 3,
    }
    assert fits.get(theme, best.move.cards)


def test_a_seed_repeats_a_puzzle_and_an_unknown_theme_is_named():
    assert new_puzzle("running out", seed=1).advice == new_puzzle("running out", seed=1).advice
    with pytest.raises(big2.Big2Error, match="Did you mean 'twos'"):
        new_puzzle("two")


def test_a_mistake_returns_at_growing_intervals_until_it_is_solved():
    streak, waits = 0, []
    for right in (True, True, False, True, True, True, True, True):
        streak, wait = next_return(streak, right)
        waits.append(wait and wait / timedelta(days=1))
    assert waits == [1, 3, 10 / 1440, 1, 3, 7, 21, None]
