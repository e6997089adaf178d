"""Keyboards, scripts, window sizes and drop-down menus, as people have them."""

import json

import pygame
import pytest
from big2.gui.drawing import rules_text, shapes, theme
from big2.gui.modes.setting_up import SettingUp

PLAY = "play --against greedy --seed 7"
NO_SUCH_LETTER = "\U0010fffd"


def strike(user, scancode, letter, mod=0):
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        user.send(kind, key=ord(letter), scancode=scancode, mod=mod, unicode=letter)
    user.wait(0)


@pytest.mark.parametrize("letter", "сแבψ")  # Russian, Thai, Hebrew and Greek
def test_letter_keys_work_under_a_layout_of_another_script(launch, letter):
    user = launch(PLAY)
    strike(user, pygame.KSCAN_C, letter, pygame.KMOD_LCTRL)
    assert not user.session.preferences.tracker
    strike(user, pygame.KSCAN_C, letter)
    assert user.session.preferences.tracker


def test_a_latin_layout_goes_by_its_letters_and_not_by_their_places(launch):
    user = launch(PLAY)
    strike(user, pygame.KSCAN_P, ";")  # Colemak
    strike(user, pygame.KSCAN_I, "c")  # Dvorak
    assert (user.moves, user.mode.inspector.open, user.session.preferences.tracker) == (["3D"], False, True)


def test_a_field_takes_the_letters_and_the_shortcuts_of_another_script(launch):
    user = launch("play")
    user.click("Play", "Your name")
    user.send(pygame.TEXTINPUT, text="Mei")
    strike(user, pygame.KSCAN_A, "ф", pygame.KMOD_LCTRL)
    user.send(pygame.TEXTINPUT, text="Саша")
    assert user.session.preferences.name == "Саша"


@pytest.mark.parametrize("name", ["陳大文 龍鳳", "陈小龙", "鋤大弟", "さくら", "김민준", "Zoë", "Łễ 陈김"])
def test_every_letter_of_a_name_is_drawn_in_its_field_and_on_the_table(launch, name):
    def in_the_field(text):
        user.session.preferences.name = text
        user.screen.draw()
        return pygame.image.tobytes(user.surface.subsurface(user.spot("Your name").area), "RGB")

    def on_the_table(text):
        return pygame.image.tobytes(shapes.lettering(text, 14, "bold", theme.TEXT), "RGBA")

    user = launch("play")
    user.click("Play")
    for drawn in (in_the_field, on_the_table):
        whole = drawn(name)
        for letter in name.replace(" ", ""):
            ((font, _),) = theme.runs(letter, 14, "plain")
            glyph, box = (font.render(one, True, "white") for one in (letter, NO_SUCH_LETTER))
            assert pygame.image.tobytes(glyph, "RGBA") != pygame.image.tobytes(box, "RGBA")
            assert drawn(name.replace(letter, NO_SUCH_LETTER)) != whole


@pytest.mark.parametrize("name", ["Mei\0Ling", "\0", "Mei\nLing", "\ud800", "\u200b", "陳\ufe0f"])
def test_no_stored_or_typed_name_stops_the_table(launch, home, name):
    (home / "settings.json").write_text(json.dumps({"version": 1, "name": name, "by_suit": True}))
    user = launch("play")
    user.click("Play", "Your name")
    user.send(pygame.TEXTINPUT, text=name.strip("\ud800"))
    user.press("left", "backspace")
    user.click("Deal")
    assert (user.mode.players[0], user.session.preferences.by_suit) == ("you", True)


def test_a_null_in_a_stored_agent_or_folder_is_reported(launch, home):
    launch(PLAY).session.home.flush()
    (stored,) = (home / "unfinished").iterdir()
    stored.write_text(json.dumps(json.loads(stored.read_text()) | {"folder": "a\0b"}))
    (home / "settings.json").write_text(json.dumps({"version": 1, "opponents": ["a\0b"] * 3}))
    user = launch("play")
    assert "is damaged" in user.session.notice
    user.click("Play", "Deal")
    assert user.mode.dialog.title == "That game cannot be dealt"


@pytest.mark.parametrize("size", [(1024, 60), (60, 700), (1, 1)])
def test_every_screen_answers_in_a_window_of_any_size(launch, size):
    user = launch("play", size=size)
    user.press("s", "enter", "right", "space", "escape", "escape", "r", "escape")
    user.press("g", "escape", "e", "enter", "escape", "escape", "p", "f2", "down", "f1", "escape", "escape")
    user.press("enter", "i", "i", "c", "n", "escape", "t", "escape", "m", "w", "enter", "r", "i")
    user.press("l", "down", "escape")
    assert user.mode.title == "Review  ·  Standard"
    user.screen.resize(pygame.Surface((1024, 700), depth=32))
    user.wait(0)
    user.click("Done")
    assert user.mode.title == "Standard"


@pytest.mark.parametrize("key", [pygame.K_ESCAPE, pygame.K_RETURN])
def test_a_key_closes_an_open_list_and_only_its_next_press_the_form(launch, key):
    user = launch("play")
    user.click("Play")
    user.pick("Length")
    menu = user.screen.widgets._elements["Length"]
    assert menu.current_state is menu.menu_states["expanded"]
    for _ in range(2):  # held down
        user.send(pygame.KEYDOWN, key=key, mod=0, unicode="")
        user.wait(0.2)
    assert (type(user.mode), menu.current_state) == (SettingUp, menu.menu_states["closed"])
    user.send(pygame.KEYUP, key=key, mod=0)
    user.press(pygame.key.name(key))
    assert not isinstance(user.mode, SettingUp)


def test_house_rules_are_explained_for_the_chosen_players_and_go_by_their_name(launch, monkeypatch):
    explain, explained = rules_text.explain, []
    monkeypatch.setattr(rules_text, "explain", lambda rules: explained.append(rules) or explain(rules))
    user = launch("play")
    user.click("Play", "3", "13", "House rules")
    user.pick("Penalty", "A point for each card left")
    assert {rules.players for rules in explained} == {3}
    user.click("Save", "Deal")
    assert user.mode.title == "Our rules, 3 players"
    user.wait_for_turn()
    user.press("tab", "enter", "p")
    user.close()
    user = launch("play")
    assert "Our rules, 3 players" in user.mode.items()[0].summary
    user.press("c")
    user.finish_game()
    user.press("m", "g")
    assert user.mode.trend()[0] == "Our rules, 3 players"
    user.press("enter")
    assert user.mode.title == "Review  ·  Our rules, 3 players"


def test_a_placeholder_does_not_show_through_an_open_list(launch, monkeypatch):
    drawn, lettering = [], shapes.lettering
    user = launch("play")
    monkeypatch.setattr(shapes, "lettering", lambda text, *rest: drawn.append(text) or lettering(text, *rest))
    user.click("Play")
    assert "empty for a fresh deal" in drawn
    user.pick("Length")
    drawn.clear()
    user.screen.draw()
    assert "Length" in drawn and "empty for a fresh deal" not in drawn
