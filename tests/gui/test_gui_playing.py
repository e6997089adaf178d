"""`big2 play`, through mouse and key events."""

import errno

import pygame
import pytest
from big2.gui.drawing import dialogs as draw_dialogs

from big2 import Game, load_agent
from big2.__main__ import main
from big2.record import Record
from big2.rules import PRESETS, load_rules
from big2.rules.wording import explain

from support.gui_driver import playing

# Seed 7 deals seat 0 these cards, and it moves first, against the 3D.
HAND = ("3S", "4C", "4H", "6H", "8D", "8C", "10C", "10H", "JD", "QH", "AD", "AC", "2C")


def finish_with_keys(user):
    user.wait_for_turn()
    while not user.session.ended:
        user.press("tab")
        user.press("enter" if user.session.selected else "p")
        user.wait_for_turn()


@pytest.mark.parametrize("rules", ["classic", "taiwan"])
def test_a_whole_game_with_the_mouse_is_the_engines_game_and_is_saved(tmp_path, rules):
    user, game, agent = playing(tmp_path, rules=rules), Game(7, rules), load_agent("greedy")
    while not game.over:
        move = agent.choose(game.view())
        if game.seat == 0:
            user.wait_for_turn()
            user.click(*move.cards, "Play" if move.cards else "Pass")
        game.play(move)
    user.wait_for_turn()
    (saved,) = tmp_path.iterdir()
    assert Record.load(saved) == Record.from_game(game, ["you", "greedy", "greedy", "greedy"])
    assert user.session.totals == game.scores
    assert "the game: +" in user.status


def test_the_score_sheet_runs_across_games_and_a_deal_can_be_played_again(tmp_path):
    user = playing(tmp_path)
    finish_with_keys(user)
    scores = user.session.position.scores
    user.press("d")
    assert user.session.hand == HAND
    finish_with_keys(user)
    user.press("t")
    assert [(row.seed, row.scores) for row in user.session.dialog.rows] == [(7, scores)] * 2
    assert user.session.totals == tuple(2 * score for score in scores)
    assert len(list(tmp_path.iterdir())) == 2
    user.press("escape", "enter")
    assert user.session.position.game.seed != 7


def test_the_table_says_what_a_selection_is_or_why_it_cannot_be_played(tmp_path):
    user = playing(tmp_path)
    user.click("4C")
    assert user.status.startswith("Single: 4♣")
    user.click("4H")
    assert user.status == "4♣ 4♥ does not beat 3♦: a reply needs the same number of cards, 1"
    user.click("Play")
    user.press("enter")
    assert user.moves == ["3D"]
    user.click("4C", "Play")
    assert user.moves == ["3D", "4H"]


def test_keys_point_at_cards_sort_them_and_step_through_the_legal_plays(tmp_path):
    user = playing(tmp_path)
    user.press("right", "right", "space", "left", "left", "space")
    assert user.session.selected == {"4C", "2C"}
    user.press("escape", "s")
    assert not user.session.selected
    assert user.session.scene().seats[0].cards[:4] == ("8D", "JD", "AD", "4C")
    stepped = []
    for _ in HAND:
        user.press("tab")
        stepped += user.session.selected
    assert tuple(stepped) == HAND
    user.press("tab", mod=pygame.KMOD_SHIFT)
    assert user.session.selected == {"AC"}


def test_a_hint_is_the_champions_move(tmp_path):
    user = playing(tmp_path)
    user.click("Hint")
    user.wait(0)
    assert user.session.selected == set(load_agent("champion").choose(Game(7).view()).cards)
    assert user.status.startswith("The champion would")


def test_undo_goes_back_to_the_last_decision(tmp_path):
    user = playing(tmp_path)
    user.click("3S", "Play")
    user.wait_for_turn()
    before = user.moves
    user.press("p")
    user.wait()
    user.press("u")
    user.wait(10)
    assert user.moves == before
    user.press("u", "u")
    assert (user.moves, user.session.hand) == (["3D"], HAND)


def test_auto_pass_passes_only_when_nothing_else_is_legal(tmp_path):
    user = playing(tmp_path)
    user.press("a")
    for _ in range(300):
        user.wait()
        if user.session.on_turn and user.session.view.legal_moves()[0].cards:
            user.press("tab", mod=pygame.KMOD_SHIFT)
            user.press("enter")
        if user.session.ended:
            break
    turns = zip(user.session.positions, user.session.positions[1:], strict=False)
    passes = [before for before, after in turns if before.to_move == 0 and not after.plays[-1].move.cards]
    assert user.session.ended
    assert passes
    assert all(len(position.views[0].legal_moves()) == 1 for position in passes)


def test_a_held_key_does_not_pass_again_and_again(tmp_path):
    user = playing(tmp_path)
    for _ in range(2):
        user.send(pygame.KEYDOWN, key=pygame.K_p, mod=0, unicode="p")
        user.wait_for_turn()
    assert len(user.moves) == 5


def test_another_programs_shortcut_does_nothing_but_altgr_still_types(tmp_path):
    user = playing(tmp_path)
    user.send(pygame.KEYDOWN, key=pygame.K_v, mod=pygame.KMOD_LCTRL, unicode="\x16")
    assert not user.session.revealed
    user.send(pygame.KEYUP, key=pygame.K_v, mod=0)
    user.send(pygame.KEYDOWN, key=pygame.K_v, mod=pygame.KMOD_LALT, unicode="v")
    user.send(pygame.KEYDOWN, key=pygame.K_TAB, mod=pygame.KMOD_LALT, unicode="\t")
    assert not user.session.revealed
    assert not user.session.selected
    user.send(pygame.KEYDOWN, key=pygame.K_1, mod=pygame.KMOD_LCTRL | pygame.KMOD_RALT, unicode="+")
    assert user.session.speed == 2


def test_a_seed_deals_the_same_strengths_under_another_order_of_suits(tmp_path):
    user = playing(tmp_path)
    user.click("New game", "taiwan", "Same seed", "Deal")
    assert " ".join(user.session.hand) == " ".join(HAND).translate(str.maketrans("DC", "CD"))


def test_opponents_move_one_at_a_time_and_wait_for_a_dialog(tmp_path):
    user = playing(tmp_path)
    user.press("p")
    user.wait(0.3)
    assert len(user.moves) == 2
    user.wait(100)
    assert len(user.moves) == 3
    user.press("f1")
    user.wait(100)
    assert len(user.moves) == 3


def test_an_idle_table_draws_nothing(tmp_path):
    user = playing(tmp_path)
    assert [user.wait(0.1), user.wait(), user.wait(), user.wait()] == [True, True, False, False]


def test_a_preset_and_a_seed_can_be_picked_and_the_help_explains_those_rules(tmp_path, monkeypatch):
    user, shown = playing(tmp_path), []
    user.press("p")
    user.click("New game", "taiwan")
    user.press("4", "2", "9", "backspace", "enter")
    assert user.session.position.game.deal == Game(42, "taiwan").deal
    assert user.session.rules == PRESETS["taiwan"]
    (abandoned,) = tmp_path.iterdir()
    assert Record.load(abandoned).moves == ("3D", "pass")
    monkeypatch.setattr(draw_dialogs, "_draw_sections", lambda _, area, text, *rest: shown.append(text))
    user.press("?")
    assert shown == [explain(PRESETS["taiwan"])]


def test_house_rules_stay_on_offer_and_the_window_says_which_champion_plays(tmp_path):
    (house := tmp_path / "ours.toml").write_text('base = "standard"\nbombs = true\n')
    user = playing(tmp_path, "champion", house)
    assert "the one for standard plays" in user.session.notice
    assert "ours.toml" in user.session.notice
    user.click("New game", "classic", "Deal")
    assert not user.session.notice
    user.click("New game", "house rules", "Deal")
    assert user.session.rules == load_rules(house)
    assert "the one for standard plays" in user.session.notice
    user.click("notice", "New game", "Deal")
    assert not user.session.notice


def test_rules_that_an_agent_cannot_play_leave_the_game_as_it_was(tmp_path, reference):
    user = playing(tmp_path, f"2018:{reference / 'modelParameters136500'}")
    user.click("New game", "taiwan", "Deal")
    assert "cannot play the rules 'taiwan'" in user.session.dialog.text
    user.press("escape")
    assert (user.session.hand, user.session.on_turn) == (HAND, True)


def test_a_bot_that_fails_is_reported_and_the_game_so_far_is_saved(tmp_path, monkeypatch):
    (tmp_path / "gui_bad_bot.py").write_text(
        "class Bot:\n    def choose(self, view):\n        return 1 / 0\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    user = playing(tmp_path / "games", ("greedy", "python:gui_bad_bot:Bot", "greedy"))
    user.press("p")
    user.wait_for_turn()
    (saved,) = (tmp_path / "games").iterdir()
    assert user.session.dialog.title == "North's agent failed"
    assert "python:gui_bad_bot:Bot raised ZeroDivisionError" in user.session.dialog.text
    assert str(saved) in user.session.dialog.text
    assert Record.load(saved).moves == ("3D", "pass", "5H")
    user.press("escape", "d")
    assert user.session.on_turn


def test_a_game_that_cannot_be_saved_is_printed(tmp_path, capsys):
    (tmp_path / "games").write_text("a file is in the way")
    user = playing(tmp_path / "games")
    user.press("p")
    user.session.close()
    assert user.session.notice.startswith("Cannot save in")
    assert str(Record.from_game(user.session.latest.game, user.session.players)) in capsys.readouterr().err


def test_a_full_disk_is_reported_at_the_next_deal_and_leaves_no_empty_record(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(Record, "save", fail)
    user = playing(tmp_path)
    user.press("p", "n", "enter")
    assert "No space left" in user.session.notice
    assert not list(tmp_path.iterdir())
    user.press("n", "enter")
    assert not user.session.notice


def test_an_empty_folder_name_is_refused_with_the_reason(capsys):
    assert main(["play", "--save-games="]) != 0
    assert "a path cannot be empty" in capsys.readouterr().err
