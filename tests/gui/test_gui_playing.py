"""One deal of `big2 play`, through mouse and key events."""

import errno

import pygame
import pytest
from big2.gui.processes import coaching, thinking

from big2 import Game, load_agent
from big2.record import Record
from big2.rules import PRESETS, load_rules

from support.gui_driver import InlineProcess

PLAY = "play --against greedy --seed 7"
# Seed 7 deals seat 0 these cards, and it moves first, against the 3D.
HAND = ("3S", "4C", "4H", "6H", "8D", "8C", "10C", "10H", "JD", "QH", "AD", "AC", "2C")


@pytest.mark.parametrize(
    ("rules", "players", "size"),
    [("classic", 4, (1024, 700)), ("hong-kong", 3, (1280, 720)), ("taiwan-online", 2, (1024, 700))],
)
def test_a_whole_game_with_the_mouse_is_the_engines_game_and_is_saved(launch, home, rules, players, size):
    user = launch(f"{PLAY} --rules {rules} --players {players}", size=size)
    game, agent = Game(7, {"base": rules, "players": players}), load_agent("greedy")
    assert [seat.name for seat in user.mode.scene().seats][1:] == {
        2: ["Kit"],
        3: ["Kit", "Lin"],
        4: ["Kit", "Lin", "Sam"],
    }[players]
    while not game.over:
        move = agent.choose(game.view())
        if game.seat == 0:
            user.wait_for_turn()
            user.click(*move.cards, "Play" if move.cards else "Pass")
        game.play(move)
    user.wait_for_turn()
    (saved,) = (home / "games").iterdir()
    assert Record.load(saved) == Record.from_game(game, ["you", *["greedy"] * (players - 1)])
    assert user.mode.game.series.totals == game.scores
    assert "the game: +" in user.status


def test_the_table_says_what_a_selection_is_or_why_it_cannot_be_played(launch):
    user = launch(PLAY)
    user.click("4C")
    assert user.status.startswith("Single: 4♣")
    user.click("4H")
    assert user.status == "4♣ 4♥ does not beat 3♦: a reply needs the same number of cards, 1"
    user.click("Play")
    user.press("enter")
    assert user.moves == ["3D"]
    user.click("4C", "Play")
    assert user.moves == ["3D", "4H"]


def test_the_mouse_sweeps_clears_reorders_and_plays_with_a_double_click(launch):
    user = launch(PLAY)
    hand = user.mode.handling.hand
    user.drag("4C", "6H", "8C", "8D")
    assert hand.selected == {"4C", "4H", "6H", "8D"}
    user.click("felt")
    assert not hand.selected
    user.drag("2C", "2C", "4H", above=100)
    assert (hand.cards[:4], hand.selected) == (("3S", "4C", "2C", "4H"), set())
    user.click("AD", "AC")
    user.wait()
    user.drag("AD", "3S")
    assert (hand.cards[:3], hand.selected) == (("AD", "AC", "3S"), {"AD", "AC"})
    user.click("felt", "6H")
    user.wait()
    user.click("6H")
    assert (user.moves, hand.selected) == (["3D"], set())
    user.click("QH", "QH")
    assert user.moves == ["3D", "QH"]


def test_keys_point_at_cards_move_them_sort_them_and_step_through_the_legal_plays(launch):
    user = launch(PLAY)
    hand = user.mode.handling.hand
    user.press("right", "right", "space", "left", "left", "space")
    assert hand.selected == {"4C", "2C"}
    user.press("left", mod=pygame.KMOD_SHIFT)
    assert hand.cards[-2:] == ("2C", "AC")
    user.press("escape", "s")
    assert not hand.selected
    assert user.mode.scene().seats[0].cards[:4] == ("8D", "JD", "AD", "4C")
    stepped = []
    for _ in HAND:
        user.press("tab")
        stepped += hand.selected
    assert tuple(stepped) == HAND
    user.press("tab", mod=pygame.KMOD_SHIFT)
    assert hand.selected == {"AC"}


def test_a_hint_gives_the_coachs_move_and_a_plan_for_every_other_card(launch):
    user = launch(PLAY)
    user.click("Hint")
    assert (user.status, user.mode.game.marks) == ("The coach is thinking…", set())
    user.let_the_coach_work()
    hint = user.mode.scene().hint
    assert (
        user.mode.handling.hand.selected
        == set(hint.move.cards)
        == set(coaching.hint(Game(7).view()).move.cards)
    )
    assert sorted(card for move in (hint.move, *hint.plan) for card in move.cards) == sorted(HAND)
    assert user.mode.game.marks == {"hint"}


def test_the_coach_holds_up_no_opponent_and_stale_work_is_dropped(launch):
    user = launch(PLAY, players=(players := InlineProcess()))
    user.press("h", "p")
    user.wait_for_turn()
    assert len(user.moves) == 5
    assert user.session.coach.process.release() == []
    players.held = True
    user.press("p", "u")
    assert thinking.choose not in players.release()


def test_undo_goes_back_to_the_last_decision(launch):
    user = launch(PLAY)
    user.click("3S", "Play")
    user.wait_for_turn()
    before = user.moves
    user.press("p")
    user.wait()
    user.press("u")
    user.wait(10)
    assert user.moves == before
    user.press("u", "u")
    assert (user.moves, user.mode.handling.hand.cards, user.mode.game.marks) == (["3D"], HAND, {"undo"})


def test_auto_pass_passes_only_when_nothing_else_is_legal(launch):
    user = launch(PLAY)
    table = user.mode
    user.press("a")
    while not table.game.ended:
        user.press("tab", mod=pygame.KMOD_SHIFT)
        user.press("enter")
        user.wait_until(
            lambda: (
                table.game.ended or (table.handling.on_turn and table.handling.view.legal_moves()[0].cards)
            )
        )
    turns = zip(table.positions, table.positions[1:], strict=False)
    passes = [before for before, after in turns if before.to_move == 0 and not after.plays[-1].move.cards]
    assert passes
    assert all(len(position.view.legal_moves()) == 1 for position in passes)


def test_the_tracker_the_warning_of_a_last_card_and_the_whole_history(launch):
    user = launch(PLAY)
    user.press("c")
    while 1 not in user.mode.handling.view.cards_left:
        user.press("p")
        user.wait_for_turn()
    hands = user.mode.position.game.hands
    assert user.mode.unseen() == {card for hand in hands[1:] for card in hand}
    assert any(name.startswith("The cards that are not in your hand") for name in user.spots())
    assert (
        f"{user.mode.names[user.mode.handling.view.cards_left.index(1)]} has one card left"
        in user.mode.scene().status.detail
    )
    assert user.mode.history.offset > 0
    user.scroll("history", -50)
    assert user.mode.history.offset == 0


def test_a_held_key_does_not_pass_again_and_again(launch):
    user = launch(PLAY)
    for _ in range(2):
        user.send(pygame.KEYDOWN, key=pygame.K_p, mod=0, unicode="p")
        user.wait_for_turn()
    assert len(user.moves) == 5


def test_another_programs_shortcut_does_nothing_but_altgr_still_types(launch):
    user = launch(PLAY)
    user.send(pygame.KEYDOWN, key=pygame.K_v, mod=pygame.KMOD_LCTRL, unicode="\x16")
    assert not user.mode.revealed
    user.send(pygame.KEYUP, key=pygame.K_v, mod=0)
    user.send(pygame.KEYDOWN, key=pygame.K_v, mod=pygame.KMOD_LALT, unicode="v")
    user.send(pygame.KEYDOWN, key=pygame.K_TAB, mod=pygame.KMOD_LALT, unicode="\t")
    assert not user.mode.revealed
    assert not user.mode.handling.hand.selected
    user.send(pygame.KEYDOWN, key=pygame.K_1, mod=pygame.KMOD_LCTRL | pygame.KMOD_RALT, unicode="+")
    assert user.mode.speed == 2


def test_opponents_move_one_at_a_time_and_wait_for_a_dialog(launch):
    user = launch(PLAY)
    user.press("p")
    user.wait(0.3)
    assert len(user.moves) == 2
    user.wait(100)
    assert len(user.moves) == 3
    user.press("f1")
    user.wait(100)
    assert len(user.moves) == 3


def test_an_idle_table_draws_nothing(launch):
    user = launch(PLAY)
    assert [user.wait(0.1), user.wait(), user.wait(), user.wait()] == [True, True, False, False]


def test_a_preset_and_a_seed_can_be_picked_and_the_help_explains_those_rules(launch, home):
    user = launch(PLAY)
    user.press("p")
    user.click("New game", "Taiwan")
    user.press("4", "x", "2", "9", "backspace", "enter")
    assert user.mode.position.game.deal == Game(42, "taiwan").deal
    (abandoned,) = (home / "games").iterdir()
    assert Record.load(abandoned).moves == ("3D", "pass")
    user.press("?")
    assert user.mode.dialog.rules == PRESETS["taiwan"]


def test_the_house_rules_of_the_command_line_stay_on_offer(launch, tmp_path):
    (house := tmp_path / "ours.toml").write_text('base = "standard"\nbombs = true\n')
    user = launch(f"{PLAY} --rules", house)
    user.click("New game", "Classic", "Same seed", "Deal")
    assert user.mode.handling.hand.cards == HAND
    user.click("New game", "ours", "Deal")
    assert user.mode.title == "ours"
    assert user.mode.rules == load_rules(house)


def test_rules_that_an_agent_cannot_play_leave_the_game_as_it_was(launch, reference):
    user = launch("play --seed 7 --against", f"2018:{reference / 'modelParameters136500'}")
    user.click("New game", "Taiwan", "Deal")
    assert "cannot play the rules 'taiwan'" in user.mode.dialog.text
    user.press("escape")
    assert (user.mode.handling.hand.cards, user.mode.handling.on_turn) == (HAND, True)


def test_a_bot_that_fails_is_reported_and_the_game_so_far_is_saved(launch, tmp_path, monkeypatch):
    (tmp_path / "gui_bad_bot.py").write_text(
        "class Bot:\n    def choose(self, view):\n        return 1 / 0\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    user = launch(
        "play --seed 7 --against greedy python:gui_bad_bot:Bot greedy --save-games", tmp_path / "games"
    )
    user.press("p")
    user.wait_for_turn()
    (saved,) = (tmp_path / "games").iterdir()
    assert user.mode.dialog.title == "Lin's agent failed"
    assert "python:gui_bad_bot:Bot raised ZeroDivisionError" in user.mode.dialog.text
    assert str(saved) in user.mode.dialog.text
    assert Record.load(saved).moves == ("3D", "pass", "5H")
    user.press("escape", "d")
    assert user.mode.handling.on_turn


def test_a_game_that_cannot_be_saved_is_printed(launch, home, capsys):
    (home / "games").write_text("a file is in the way")
    user = launch(PLAY)
    user.press("p")
    record = user.mode.game.record()
    user.close()
    assert user.session.notice.startswith("Cannot save in")
    assert str(record) in capsys.readouterr().err


def test_a_full_disk_is_reported_at_the_next_deal_and_leaves_no_empty_record(launch, home, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(Record, "save", fail)
    user = launch(PLAY)
    user.press("p", "n", "enter")
    assert "No space left" in user.session.notice
    assert not list((home / "games").iterdir())
    user.press("n", "enter")
    assert not user.session.notice


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_help_offers_only_the_seats_that_there_are(launch, players):
    user = launch("play --against greedy --rules", f"standard with players={players}")
    helps = {control.key: control.help for control in user.mode.controls()}
    assert helps["f"] == f"inspect the turn; 0 to {players - 1}, one seat"
    assert str(players - 1) in helps
    assert str(players) not in helps
