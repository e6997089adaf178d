"""The page of preferences, and what each of them does to the table."""

import json

import pygame
import pytest
from big2.gui import app, sounds
from big2.gui.drawing import theme

from big2.language import current_language

from support.gui_driver import InlineProcess

TABLE = "play --against greedy --seed 7"


def sits_on_the_right(user):
    """Whether the next player does."""
    return user.spot("seat 1").area.left > user.spot("seat 3").area.left


def test_a_new_player_has_an_anticlockwise_table_and_can_change_it(launch):
    user = launch(TABLE)
    assert sits_on_the_right(user) and theme.SUIT_ON_PAPER["D"] == theme.SUIT_ON_PAPER["H"]
    user.click("Menu", "Preferences")
    user.pick("Direction of play", "Clockwise")
    user.pick("Cards", "Four colours")
    user.close()
    assert not sits_on_the_right(launch(TABLE)) and len(set(theme.SUIT_ON_PAPER.values())) == 4


@pytest.mark.parametrize("file", ["settings.json", "results.jsonl"])
def test_a_player_of_release_2_keeps_the_direction(launch, home, file):
    home.mkdir(exist_ok=True)
    (home / file).write_text(json.dumps({"version": 1}))
    launch("play").close()
    assert not sits_on_the_right(launch(TABLE))


def test_the_language_is_the_systems_then_the_settings_unless_it_is_overridden(launch, monkeypatch):
    locales = [{"language": "de", "country": None}, {"language": "zh", "country": "MO"}]
    monkeypatch.setattr(pygame.system, "get_pref_locales", lambda: locales)
    user = launch("play")
    assert current_language() == "zh_HK"
    user.click("Preferences", "简体中文")
    user.close()
    monkeypatch.setenv("BIG2_LANGUAGE", "zh_TW")
    launch("play").close()
    assert current_language() == "zh_TW"
    monkeypatch.delenv("BIG2_LANGUAGE")
    launch("play")
    assert current_language() == "zh_CN"


@pytest.mark.parametrize(("has_played", "rules"), [(False, "taiwan"), (True, "standard")])
def test_only_a_new_player_starts_with_the_regions_rules(launch, monkeypatch, home, has_played, rules):
    home.mkdir(exist_ok=True)
    if has_played:
        (home / "settings.json").write_text(json.dumps({"version": 1}))
    for language in ("zh_TW", "zh_HK"):
        monkeypatch.setenv("BIG2_LANGUAGE", language)
        user = launch("play")
        assert user.session.preferences.rules == rules
        user.close()


def test_a_game_is_heard_unless_sound_is_off(launch, monkeypatch):
    heard = []
    monkeypatch.setattr(sounds.Speaker, "play", lambda _, cue: heard.append(cue))
    user = launch("watch greedy --seed 7")
    user.wait_until(lambda: user.mode.game.ended)
    user.wait(0)
    assert (heard[0], heard[-1], set(heard)) == ("deal", "win", {"deal", "play", "last card", "win"})
    user = launch(f"{TABLE} --rules standard")
    user.wait_for_turn()
    user.wait(0)
    assert heard[-1] == "turn"
    assert all(500 < abs(sounds.samples()[cue]).max() < 7000 for cue in heard)
    user.click("Menu", "Preferences", "Off")
    user.close()
    heard.clear()
    launch(TABLE).wait(2)
    assert not heard


@pytest.mark.parametrize(("driver", "busy"), [("dummy", True), ("no such driver", False)])
def test_a_sound_plays_if_there_is_a_device(monkeypatch, driver, busy):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    sounds.Speaker().play("win")
    assert bool(pygame.mixer.get_init()) == busy
    pygame.mixer.quit()


@pytest.mark.parametrize("mod", [pygame.KMOD_LGUI, pygame.KMOD_LCTRL])
def test_cut_and_paste_in_a_field_of_digits(launch, monkeypatch, mod):
    clipboard, library = [], "pygame_gui.elements.ui_text_entry_line"
    monkeypatch.setattr(f"{library}.clipboard_copy", clipboard.append)
    monkeypatch.setattr(f"{library}.clipboard_paste", lambda: clipboard[-1])
    user = launch("play")
    user.click("Play", "Seed")
    user.press(*"42")
    user.press("a", "c", "x", mod=mod)
    assert (clipboard, user.mode.fields()[-1].value) == (["42", "42"], "")
    user.press("v", "v", mod=mod)
    assert user.mode.fields()[-1].value == "4242"


def test_the_window_opens_at_the_size_that_it_had(launch, monkeypatch):
    sizes, run_screen = [], app._run_screen

    def resize_and_close(window, screen):
        sizes.append(window.size)
        window.size = (1100, 720)
        monkeypatch.setattr(screen, "frame", lambda _: pygame.event.post(pygame.Event(pygame.QUIT)) and False)
        run_screen(window, screen)

    monkeypatch.setattr(app, "_run_screen", resize_and_close)
    monkeypatch.setattr(app, "AgentProcess", lambda: InlineProcess(held=True))
    monkeypatch.setattr(InlineProcess, "hold_until", lambda *_: None)
    for _ in range(2):
        pygame.event.clear()
        app.run(lambda session: None)
    assert sizes[0] != sizes[1] == (1100, 720)
