"""No English reaches a screen except through a catalog, and stored files hold no translation."""

import re

import pytest
from big2.gui.drawing import bars, shapes, widgets

from big2.language import language_names

from support.catalogs import write_pseudo_language

# Keys, and names that a user types: agents, layouts and languages.
NAMES = {"Enter", "Esc", "Tab", "Shift", "PgUp", "PgDn", "Home", "End", "Backspace", "Delete"}
NAMES |= {"greedy", "champion", "compact", "extended", "moves", *language_names().values()}


@pytest.fixture
def english(launch, monkeypatch, tmp_path):
    """The lines with English in them that have been drawn under a pseudo-language."""
    monkeypatch.setenv("BIG2_LANGUAGE", str(write_pseudo_language(tmp_path / "pseudo.po")))
    found = set()

    def note(text):
        if set(re.findall("[A-Za-z]{2,}", text)) - NAMES:
            found.add(text)
        return text

    lettering, shown = shapes.lettering, widgets._shown
    monkeypatch.setattr(shapes, "lettering", lambda text, *rest: lettering(note(text), *rest))
    shapes.lettering.cache_clear = lettering.cache_clear
    monkeypatch.setattr(shapes, "shortened", lambda text, *_: text)
    monkeypatch.setattr(widgets, "_shown", lambda title: note(shown(title)))
    return found


def look(user, *keys):
    """Draws the screen and its tooltips, before and after each key."""
    for key in (None, *keys):
        user.press(*filter(None, [key]))
        user.wait(0)
        tips = [spot.tip for spot in user.screen.canvas.hotspots if spot.tip]
        for tip in tips[:: len(tips) // 40 + 1]:
            bars.draw_tooltip(user.screen.canvas, tip())


def test_the_menus(launch, english):
    user = launch("play")
    look(user, "o", "escape", "g", "escape", "w", "escape", "p", "f1", "escape", "f2", "escape", "escape")
    look(user, "e", "enter")
    user.click(*user.mode.deck.rows[0])
    look(user, "enter", "1")
    user.click("4H", "5H")
    look(user, "enter", "escape", "escape", "delete")
    assert not english, sorted(english)


def test_a_match_its_review_and_its_files(launch, english, home):
    user = launch("play --against level:1 --rules hong-kong --players 3 --deals 1 --seed 7")
    user.wait_for_turn()
    look(user, "c", "n", "escape", "tab", "escape", "h")
    user.let_the_coach_work()
    look(user, "escape")
    user.click(*user.mode.handling.hand.cards[::12])
    look(user, "escape", "i", "page down", "page down", "1", "i", "tab", "enter", "p", "m", "c")
    user.finish_game()
    user.let_the_coach_work()
    look(user, "t", "escape", "r", "right", "]", "i", "[", "m", "g")
    user.close()
    assert all(path.read_text("unicode_escape").isascii() for path in home.rglob("*.*") if path.is_file())
    assert not english


def test_watching_and_english_that_slips_through(launch, english):
    user = launch("watch champion greedy --seed 7")
    look(user, "right", "right", "i", "f1")
    assert not english
    user.session.tell("Not from a catalog")
    look(user, "escape")
    assert english == {"Not from a catalog"}
