"""Practice, through mouse and key events: by theme, and on one's own mistakes as the days go by."""

import itertools
import json
import time
from types import SimpleNamespace

import pytest
from big2.gui.model import practice_book
from big2.gui.modes import drills
from big2.gui.modes.practice_menu import PracticeMenu

from big2 import Big2Error
from big2.analysis.practice import new_puzzle
from big2.analysis.themes import THEMES

from support.gui_stories import STRONG_HAND_SEED, pass_to_the_end
from support.tables import THREE_OF_17

DAY = 86_400


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    seeds = itertools.count()
    monkeypatch.setattr(drills, "new_puzzle", lambda theme, rules: new_puzzle(theme, rules, next(seeds)))


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=time.time())
    monkeypatch.setattr(practice_book, "time", SimpleNamespace(time=lambda: clock.now))
    return clock


@pytest.fixture
def mistakes(launch, home, clock):
    """The lines of those from one game."""
    user = launch("play --against greedy --seat 2 --seed", STRONG_HAND_SEED)
    pass_to_the_end(user)
    user.close()
    return (home / "mistakes.jsonl").read_text().split("\n")[1:]


def at_the_menu(launch):
    user = launch("play")
    user.let_the_coach_work()
    user.click("Practice")
    return user


def test_an_answer_is_priced_at_once_and_the_next_position_is_ready(launch):
    user = at_the_menu(launch)
    user.click("Rules", "3", "Done", "Stopping a last card")
    puzzle, scene = user.mode.puzzle, user.mode.scene()
    assert (puzzle.view.rules, 1 in puzzle.view.cards_left) == (THREE_OF_17, True)
    assert {card for seat in scene.seats[1:] for card in seat.cards} <= {None, puzzle.view.spare}
    assert (scene.better, any(name.startswith("candidate") for name in user.spots())) == ((), False)
    for _ in range(3):
        user.wait()
    user.session.coach.process.held = True
    worst = puzzle.advice[-1]
    user.play(worst.move)
    assert (user.mode.heading().text, user.mode.scene().better) == (
        "There is a better move",
        puzzle.right[0].cards,
    )
    assert user.status.endswith(f"it gives away {worst.cost:.1f} points")
    user.press("up", "enter")
    assert user.mode.puzzle is not puzzle
    user.play(user.mode.puzzle.right[-1])
    assert user.mode.heading().text == "Right!"
    user.press("enter", "a")
    assert (user.mode.drill.answers, user.mode.chosen) == ([False, True, False], user.mode.puzzle.right[0])
    user.press("escape")
    assert isinstance(user.mode, PracticeMenu)
    assert launch("play").session.practice.recent_answers("last card") == [False, True, False]


def test_the_themes_take_turns_without_one_that_has_no_position(launch, monkeypatch):
    puzzle = new_puzzle("twos", seed=0)

    def supply(theme, _):
        if theme == "lead":
            raise Big2Error("none found")
        return puzzle

    monkeypatch.setattr(drills, "new_puzzle", supply)
    user, told = at_the_menu(launch), set()
    for _ in THEMES:
        user.wait()
    user.press("e")
    for _ in THEMES:
        assert user.mode.heading().detail == "Find the best move."
        user.press("a")
        told.add(user.mode.heading().detail)
        user.press("enter")
    assert told == {f"Theme: {theme.title}" for name, theme in THEMES.items() if name != "lead"}
    user.press("escape", "5")
    assert user.mode.dialog.text == "None found"


def test_a_mistake_returns_at_growing_intervals_until_it_is_solved(launch, home, mistakes, clock):
    (home / "mistakes.jsonl").write_text(mistakes[0])
    for game in (home / "games").iterdir():
        game.unlink()
    assert launch("play").mode.items()[1].summary == "1 of your mistakes is due."
    for right, wait, words in [
        (True, DAY, "in 1 day"),
        (False, 600, "in 10 minutes"),
        *((True, days * DAY, f"in {days} day") for days in (1, 3, 7, 21)),
        (True, 999 * DAY, "is solved"),
    ]:
        user = at_the_menu(launch)
        user.press("enter")
        user.play(user.mode.puzzle.right[0] if right else user.mode.puzzle.view.move("pass"))
        assert "In your game you passed." in user.mode.heading().detail
        assert words in user.mode.heading().detail
        clock.now += wait - 2
        user.press("enter")
        assert isinstance(user.mode, PracticeMenu)
        assert not user.mode.offerings()[0].control.enabled
        clock.now += 4
    assert user.session.practice.outlook() == "You have solved them all."


def test_two_windows_keep_each_others_answers_and_a_second_review_resets_nothing(launch, mistakes):
    assert len(mistakes) >= 2
    windows = at_the_menu(launch), at_the_menu(launch)
    for user in windows:
        user.press("m")
        user.play(user.mode.puzzle.right[0])
    assert windows[0].mode.puzzle.view.plays != windows[1].mode.puzzle.view.plays
    pass_to_the_end(launch("play --against greedy --seat 2 --seed", STRONG_HAND_SEED))
    assert len(launch("play").session.practice.due()) == len(mistakes) - 2


def test_damaged_newer_and_cut_lines_cost_no_other_mistake(launch, home, mistakes):
    good = json.loads(mistakes[0])
    changes = [
        {"version": 99},
        {"due": float("inf")},
        {"position": {"rules": 5}},
        {"position": good["position"] | {"moves": ["2S 3D"]}},
        {"played": "not a move"},
    ]
    lines = [json.dumps(good | {"key": str(place), "due": 0} | one) for place, one in enumerate(changes)]
    (path := home / "mistakes.jsonl").write_text(before := "\n".join([*lines, mistakes[0], mistakes[1][:70]]))
    user = at_the_menu(launch)
    user.press("m")
    user.wait_until(lambda: not user.session.waiting)
    assert user.mode.puzzle.view.hand
    user.press("a")
    assert path.read_text().startswith(before)
    assert launch("play").session.practice.outlook() == "The next one comes back in 10 minutes."


def test_an_answer_that_cannot_be_written_is_added_later(launch, home):
    user = at_the_menu(launch)
    (home / "answers.jsonl").mkdir()
    user.press("2", "a")
    assert "Cannot add to the list" in user.session.notice
    (home / "answers.jsonl").rmdir()
    user.close()
    assert launch("play").session.practice.recent_answers("twos") == [False]
