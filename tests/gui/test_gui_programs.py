"""A `process:` bot at the table, where only the command line may name one."""

import json

from big2.gui.modes.start import Start
from big2.gui.processes import thinking

import big2

from support.programs import bot as bot


def test_a_game_against_a_program_goes_on_only_once_it_is_named_again(launch, bot, home):
    name = bot(timeout=30, faults="count")
    user = launch("play --seed 7 --against", name)
    user.wait_for_turn()
    user.press("tab", "enter")
    user.wait_for_turn()
    moves = user.moves
    user.close()

    user = launch("play")
    user.click("Continue")
    assert isinstance(user.mode, Start) and "only a file names" in user.mode.dialog.text
    assert len(bot.started()) == 1 and not bot.running()
    user.close()

    user = launch("play --against", name)
    user.click("Menu", "Continue")
    assert user.moves == moves
    user.finish_game()
    assert user.mode.game.latest.over
    user.close()
    assert {big2.load_record(file).players[1] for file in home.glob("games/*.txt")} == {name}
    thinking._agents.clear()


def test_the_settings_cannot_start_a_program(launch, bot, home):
    (home / "settings.json").write_text(json.dumps({"version": 1, "opponents": [bot()] * 3}))
    user = launch("play")
    user.click("Play", "Deal")
    assert "only a file names" in user.mode.dialog.text and not bot.started()
