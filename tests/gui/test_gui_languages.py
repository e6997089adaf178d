"""Only translations reach a screen, and none is cut off. Stored files hold none."""

import re

import pytest
from big2.gui.drawing import bars, shapes, widgets

from big2 import Game
from big2.language import language_names, translate

from support.catalogs import write_pseudo_language
from support.gui_stories import STRONG_HAND_SEED, pass_to_the_end, write_results
from support.tables import DRAGON_SEED

# Keys, and names that a user types: agents, layouts and languages.
NAMES = {"Enter", "Esc", "Tab", "Shift", "PgUp", "PgDn", "Home", "End", "Backspace", "Delete"}
NAMES |= {"greedy", "champion", "compact", "extended", "general", "moves", *language_names().values()}
LOANWORDS = {"Pass", "PASS", "AI", "Language"}
TYPED = re.compile(r"(?:\w:)?[/\\][!-~]+\.(?:txt|jsonl?)|big2( record)?")


@pytest.fixture(params=["pseudo", "zh_HK", "zh_TW", "zh_CN"])
def flaws(request, launch, monkeypatch, tmp_path, home):
    """The lines that have been drawn with English in them, or, in a real language, cut short."""
    is_real = request.param != "pseudo"
    language = request.param if is_real else write_pseudo_language(tmp_path / "pseudo.po")
    monkeypatch.setenv("BIG2_LANGUAGE", str(language))
    found, allowed = set(), NAMES | LOANWORDS if is_real else NAMES
    lettering, shortened, shown = shapes.lettering, shapes.shortened, widgets._shown

    def note(text):
        words = TYPED.sub("", text.replace(str(home), ""))  # whose name may have spaces
        if set(re.findall("[A-Za-z]{2,}", words)) - allowed:
            found.add(text)
        return text

    def whole(text, *room):
        if is_real and shortened(text, *room) != text and not TYPED.search(text):
            found.add(text)
        return text

    monkeypatch.setattr(shapes, "lettering", lambda text, *rest: lettering(note(text), *rest))
    shapes.lettering.cache_clear = lettering.cache_clear
    monkeypatch.setattr(shapes, "shortened", whole)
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


def test_the_menus(launch, flaws):
    user = launch("play")
    look(user, "o", "escape", "g", "escape", "w", "escape", "p", "f1", "escape", "f2", "escape", "escape")
    look(user, "e", "enter")
    user.click(*user.mode.deck.rows[0])
    look(user, "enter", "1")
    user.click("4H", "5H")
    look(user, "enter", "escape", "escape", "delete")
    assert not flaws, sorted(flaws)


def test_a_match_its_review_and_its_files(launch, flaws, home):
    user = launch("play --against level:1 --rules hong-kong --players 3 --deals 1 --seed 7")
    user.wait_for_turn()
    look(user, "c", "n", "escape", "tab", "escape", "h")
    user.let_the_coach_work()
    look(user, "escape")
    user.click(*user.mode.handling.hand.cards[::12])
    look(user, "escape", "i", "page down", "page down", "1", "i", "tab", "enter", "p", "m", "c")
    user.finish_game()
    user.let_the_coach_work()
    look(user, "t", "down", "r")
    user.let_the_coach_work()
    look(user, "escape", "escape", "r", "l", "down", "escape", "right", "]", "i", "[", "m", "g", "l")
    user.close()
    assert all(path.read_text("unicode_escape").isascii() for path in home.rglob("*.*") if path.is_file())
    assert not flaws


def test_practice_the_tutor_a_retry_and_the_rating(launch, flaws, home):
    write_results(home, [0.3] * 5)
    user = launch("play --against greedy --seat 2 --seed", STRONG_HAND_SEED)
    user.let_the_coach_work()
    user.press("o")
    user.wait_for_turn()
    while not user.mode.handling.tutor.objection:
        user.wait_for_turn()
        user.press("p")
    look(user, "f1", "escape", "a", "escape", "o")
    pass_to_the_end(user)
    look(user, "r", "p", "p", "l", "escape", "m", "g", "escape", "r", "f2", "enter", "m", "f1", "escape", "a")
    look(user, "escape", "e", "tab", "enter", "down", "enter", "escape", "1", "a", "escape")
    user.close()
    assert all(path.read_text("unicode_escape").isascii() for path in home.glob("*.jsonl"))
    assert not flaws, sorted(flaws)


def test_a_remembered_position_the_spare_card_and_a_dragon(launch, flaws):
    user = launch("play")
    user.let_the_coach_work()
    user.press("s")
    user.click("3")
    look(user, "f1", "escape", "f2")
    user.session.mode.fields()[-4].change("8")
    look(
        user,
        "enter",
        "escape",
        "escape",
        "enter",
        "right",
        "space",
        "t",
        "right",
        "space",
        "g",
        "right",
        "space",
    )
    look(user, "enter", "tab", "-", "-", "enter", "f1", "escape", "escape", "escape", "escape", "e", "enter")
    game = Game(1, user.mode.rules)
    user.click(*game.deal[0].split())
    look(user, "enter")
    user.click(game.spare)
    look(user, "0", str(game.spare_seat))
    look(launch("play --against greedy --seed 1 --rules", user.mode.rules), "v", "i")
    look(launch("play --against greedy --rules classic,dragon --seed", DRAGON_SEED), "f1", "escape", "r")
    assert not flaws, sorted(flaws)


def test_files_that_cannot_be_used(launch, flaws, home):
    for name, text in [
        ("settings.json", "{"),
        ("unfinished/a.json", '{"version": 99}'),
        ("games/a.txt", "?"),
    ]:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    user = launch("play")
    look(user, "escape", "escape", "g", "enter")
    assert "big2 record 1" in user.mode.dialog.text
    user.press("escape")
    (home / "games/a.txt").unlink()
    look(user, "enter")
    assert not flaws, sorted(flaws)


def test_the_score_sheets_heading_is_not_punctuated_as_a_list(launch, monkeypatch):
    monkeypatch.setenv("BIG2_LANGUAGE", "zh_CN")
    user = launch("play --against greedy --seed 7")
    assert translate(user.mode.game.series.title) == "得分"
    user.finish_game()
    assert translate(user.mode.game.series.title) == "得分（1 局）"


def test_watching_and_english_that_slips_through(launch, flaws):
    user = launch("watch champion greedy --seed 7")
    look(user, "right", "right", "i", "f1")
    assert not flaws
    user.session.tell("Not from a catalog")
    look(user, "escape")
    assert flaws == {"Not from a catalog"}
