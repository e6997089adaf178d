"""The start screen, matches and totals, and all that the table remembers from one day to the next."""

import json
import shutil
from pathlib import Path

import pygame
import pytest
from big2.gui.model.house_rules import SWITCH_WORDS
from big2.gui.modes.start import Start

from big2 import Game, Match
from big2.record import Record
from big2.rules import CHOICES, PRESETS, SWITCHES, load_rules

PLAY = "play --against greedy --seed 7"
NAME = "陳大文 龍鳳"


def test_a_game_starts_in_two_clicks(launch):
    user = launch("play")
    assert isinstance(user.mode, Start)
    user.click("Play", "Deal")
    assert (user.mode.rules, user.mode.players) == (PRESETS["standard"], ("you", *["level:2"] * 3))


def test_the_choices_make_the_table_and_are_remembered(launch, home):
    user = launch("play")
    user.click("Play", "Your name")
    user.send(pygame.TEXTEDITING, text="chen", start=0, length=4)
    user.send(pygame.TEXTINPUT, text=NAME)
    user.press("p")  # a letter, and not the key for Play
    user.click("3", "Hong Kong")
    user.pick("Kit", "1  Beginner")
    user.press("down", "right", "down", "right", "down", "down", "7", "enter")
    user.click("Sort: rank", "Cards out", "Auto-pass", "+")
    table = user.mode
    assert table.players == ("you", "level:1", "level:3")
    assert (table.title, table.detail) == ("Hong Kong, 3 players, 17 cards  ·  deal 1 of 4", "seed 7")
    assert table.scene().seats[0].name == f"{NAME}p"
    user.close()

    user = launch("play")
    user.click("Play", "Deal")
    assert (user.mode.game.series.setup, user.mode.speed) == (table.game.series.setup, 2)
    assert user.session.preferences == table.session.preferences
    assert user.mode.game.record().players[0] == f"{NAME}p"


def test_house_rules_are_saved_as_a_rules_file_and_never_over_another(launch, home):
    user = launch("play")
    user.click("Play", "House rules")
    user.pick("Penalty", "A point for each card left")
    user.press("up", "up", "up", "left", "enter")
    ours = load_rules({"base": "standard", "bombs": True, "scoring": "cards"})
    assert load_rules(home / "rules" / "Our rules.toml") == user.mode.rules == ours
    user.click("Taiwan", "House rules", "Save")
    assert "already house rules called" in user.mode.dialog.text
    assert load_rules(home / "rules" / "Our rules.toml") == ours


def test_the_editor_has_words_for_every_value_of_every_switch():
    assert {*SWITCH_WORDS, "players"} == set(SWITCHES)
    assert all(set(words) == set(CHOICES.get(switch, words)) for switch, (_, words) in SWITCH_WORDS.items())


def test_only_the_first_go_at_a_deal_counts_and_other_rules_start_a_new_sheet(launch):
    user = launch(PLAY)
    user.finish_game()
    scores = user.mode.position.scores
    user.press("d")
    user.finish_game()
    user.press("enter", "n", "enter", "t")
    rows = user.mode.dialog.series.rows
    assert [(row.scores, row.marks, row.counts) for row in rows] == [
        (scores, (), True),
        (scores, ("replayed",), False),
        (None, (), False),
    ]
    assert (user.mode.game.series.totals, user.mode.game.series.title) == (
        scores,
        "Score, 1 game, 1 given up",
    )
    user.press("escape", "n", "up", "7", "enter")
    assert (user.mode.game.series.totals, user.mode.game.series.rows) == ((0, 0, 0, 0), [])
    assert user.mode.game.marks == {"replayed"}


def test_a_match_survives_a_crash_and_a_closed_window_and_is_the_engines_match(launch, home):
    user = launch(f"{PLAY} --rules hong-kong --players 3 --deals 2")
    user.finish_game()
    user.session.home.flush()  # and the window is never closed

    user = launch("play")
    user.click("Continue", "Same deal", "Skip deal")
    user.wait_for_turn()
    user.press("v", "tab", "enter")
    moves = user.moves
    user.close()

    user = launch("play")
    user.press("g")
    assert len(user.mode.entries) == 1, "the review of the open deal would show its hidden cards"
    user.press("escape", "enter")
    assert (user.moves, user.mode.game.marks) == (moves, {"revealed hands"})
    user.finish_game()
    match = Match({"base": "hong-kong", "players": 3}, deals=2, seed=7)
    records = {record.seed: record for record in map(Record.load, (home / "games").iterdir())}
    assert len(list((home / "games").iterdir())) == 2
    while not match.over:
        match.add(records[match.game.seed].game())
    user.wait(3)
    assert user.mode.dialog.series.totals == match.totals
    assert "the match" in user.status
    user.press("escape", "m")
    assert "Continue" not in user.spots()


def test_a_match_that_release_2_stored_is_played_to_its_end(launch, home, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "formats" / "release-2" / "table", home, dirs_exist_ok=True)
    monkeypatch.chdir(home)  # the sample's paths are relative
    first = launch("play")
    first.press("c", "v")
    first.close()  # the mark has stored it in today's version
    user = launch("play")
    user.press("c")
    assert user.mode.title == "Hong Kong, 3 players  ·  deal 2 of 2"
    assert user.moves == ["8H 9C 10H JH QC", "4D 4S 7D 7C 7S"]
    user.finish_game()
    assert user.mode.game.series.match.scores == ((-7, -1, 8), user.mode.position.scores)
    assert [bool(Record.load(path).scores) for path in (home / "games").iterdir()] == [True, True]


def test_a_new_game_leaves_an_old_one_to_be_continued_or_given_up(launch):
    for seed in (7, 8):
        user = launch(f"play --against greedy --seed {seed}")
        user.wait_for_turn()
        user.press("tab", "enter")
        user.close()
    user = launch("play")
    user.press("delete", "enter", "c")
    assert user.mode.game.latest.game.deal == Game(7).deal


@pytest.mark.parametrize("damage", [b"", b'{"version": 1, "players": 9}', b"[1]", b"\xff\x00"])
def test_a_damaged_settings_file_costs_the_settings_only(launch, home, damage):
    user = launch(PLAY)
    user.press("s", "p")
    user.close()
    (home / "settings.json").write_bytes(damage)
    user = launch("play")
    assert "The settings start afresh" in user.session.notice
    assert not user.session.preferences.by_suit
    user.press("c")
    assert user.moves == ["3D", "pass"]


def test_files_of_a_newer_big2_and_damaged_games_are_left_alone(launch, home):
    (home / "settings.json").write_text(newer := json.dumps({"version": 99}))
    (home / "unfinished").mkdir()
    (home / "unfinished" / "a.json").write_text("{")
    user = launch(PLAY)
    user.press("s")
    assert "needs a newer big2" in user.session.notice
    assert "A game cannot be continued" in user.session.notice
    user.close()
    assert (home / "settings.json").read_text() == newer
    assert (home / "unfinished" / "a.json").exists()
