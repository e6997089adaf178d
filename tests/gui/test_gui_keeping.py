"""No work is lost: to a second window, a crash or a full disk."""

import errno
import json
from dataclasses import replace

import pytest
from big2.gui.model import home as home_module
from big2.gui.model.library import Library
from big2.gui.model.words import rules_title

from big2 import Game, Record, load_agent, load_record, load_rules, play_games
from big2.rules import PRESETS

PLAY = "play --against greedy --seed 7"


def play_a_turn(user, *keys):
    user.wait_for_turn()
    user.press(*keys)
    user.wait_for_turn()
    user.session.home.flush()
    return user.moves


def stored_moves(home):
    files = (home / "unfinished").glob("*.json")
    return sorted(json.loads(path.read_text())["record"]["moves"] for path in files)


def saved_moves(folder):
    return sorted(list(load_record(path).moves) for path in folder.iterdir())


@pytest.fixture
def left_match(launch):
    user = launch(f"{PLAY} --deals 4")
    play_a_turn(user, "p")
    user.close()


def continued(launch, command="play", *arguments):
    user = launch(command, *arguments)
    user.press("c")
    user.session.home.flush()
    return user


def test_continue_takes_the_match_as_another_window_has_since_left_it(launch, home, left_match):
    waiting, playing = launch("play"), continued(launch)
    playing.finish_game()
    playing.press("enter")
    moves = play_a_turn(playing)
    playing.close()
    waiting.press("c")
    assert (waiting.moves, waiting.mode.title) == (moves, "Classic  ·  deal 2 of 4")


def test_two_windows_that_play_one_match_each_keep_theirs(launch, home, left_match):
    first, second = continued(launch), continued(launch)
    moves = sorted([play_a_turn(first, "p"), play_a_turn(second, "u", "tab", "enter")])
    second.wait(0)
    assert "Another window has gone on" in second.session.notice
    first.close()
    second.close()
    assert stored_moves(home) == saved_moves(home / "games") == moves


def test_a_window_that_only_looked_puts_nothing_back(launch, home, left_match):
    idle, playing = continued(launch), continued(launch)
    moves = play_a_turn(playing, "p")
    playing.close()
    idle.close()
    assert stored_moves(home) == saved_moves(home / "games") == [moves]


def test_a_game_is_given_up_only_as_it_was_listed(launch, home, left_match):
    waiting, other = launch("play"), launch("play")
    moves = play_a_turn(continued(launch), "p")
    waiting.press("delete", "enter")
    assert stored_moves(home) == [moves]
    waiting.press("delete", "enter")
    other.press("c")
    assert (stored_moves(home), "Continue" in other.spots()) == ([], False)
    assert "given up in another window" in other.mode.dialog.text


def test_each_window_stores_only_the_choices_that_were_changed_in_it(launch, home):
    first, second = launch("play"), launch("play")
    first.click("Play", "Taiwan")
    first.pick("Kit", "1  Beginner")
    first.pick("Length", "A match of 8 deals")
    first.close()
    second.click("Play", "3")
    second.pick("Lin", "1  Beginner")
    second.pick("Length", "A match until someone is at −50")
    second.close()
    stored = launch("play").session.preferences
    assert (stored.rules, stored.players, stored.deals, stored.until) == ("taiwan", 3, None, 50)
    assert stored.opponents == ["level:1", "level:1", "level:2"]


def test_settings_that_a_newer_big2_has_since_written_are_left_alone(launch, home):
    user = launch(PLAY)
    user.session.home.flush()
    (home / "settings.json").write_text(newer := '{"version": 99}')
    user.press("s")
    user.close()
    assert (home / "settings.json").read_text() == newer


def test_house_rules_that_another_window_has_changed_are_not_replaced(launch, home):
    first = launch("play")
    first.click("Play", "House rules", "Save", "House rules")
    second = launch("play")
    second.click("Play", "Our rules", "House rules")
    second.pick("Penalty", "A point for each card left")
    second.click("Save")
    first.click("Save")
    assert "in another window" in first.mode.dialog.text
    assert load_rules(home / "rules" / "Our rules.toml").scoring == "cards"


def test_a_late_price_does_not_bring_back_an_old_result(launch):
    user = launch(PLAY)
    user.finish_game()
    other = Library(user.session.home)
    other.amend(other.entries()[0], marks=("hint",))
    user.let_the_coach_work()
    assert Library(user.session.home).entries()[0].marks == ("hint",)


def test_entering_a_game_goes_on_after_a_crash_at_any_step(launch, home):
    def after_a_crash():
        user.session.home.flush()
        return continued(launch)

    game, agent = Game(4, "standard"), load_agent("greedy")
    while not game.over:
        game.play(agent.choose(game.view()))
    user, hand = launch("play"), game.deal[0].split()
    user.click("Enter a game", "Next", *hand[:5])
    user = after_a_crash()
    user.click(*hand[5:], "Next")
    user = after_a_crash()
    user.click(f"seat {game.plays[0].seat}")
    for turn, play in enumerate(game.plays):
        user.click(*play.move.cards, "Play" if play.move.cards else "Pass")
        if turn == 3:
            user.press("escape", "c")  # which also saves the moves so far
        if turn in (5, len(game.plays) - 1):
            user = after_a_crash()
            user.press("u")
            user.click(*play.move.cards, "Play" if play.move.cards else "Pass")
    user.press("enter", "m")
    assert saved_moves(home / "games") == [[str(play.move) for play in game.plays]]
    assert "Continue" not in user.spots()


@pytest.mark.parametrize("then", ["close", "deal and close", "wait"])
def test_what_a_full_disk_refused_is_saved_once_there_is_room(launch, home, monkeypatch, then):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left")

    user = launch(PLAY)
    play_a_turn(user, "p")
    with monkeypatch.context() as disk:
        disk.setattr(Record, "save", full)
        disk.setattr(home_module, "write_atomically", full)
        user.press("s")
        user.finish_game()
        moves = user.moves
        user.press(*["enter"] * (then == "deal and close"))
        user.session.home.flush()
        assert stored_moves(home), "a crash now must leave something to continue"
    user.wait(10) if then == "wait" else user.close()
    user.session.home.flush()
    assert saved_moves(home / "games") == [moves]
    assert len(stored_moves(home)) == (then == "deal and close")
    later = launch("play").session
    assert ([entry.finished for entry in later.library.entries()], later.preferences.by_suit) == (
        [True],
        True,
    )


def test_a_result_that_could_not_be_added_is_added_later(launch, home):
    (home / "results.jsonl").mkdir()
    user = launch(PLAY)
    user.finish_game()
    (home / "results.jsonl").rmdir()
    user.close()
    assert [entry.seed for entry in Library(user.session.home).entries()] == [7]


def test_save_games_also_holds_for_a_game_that_is_continued(launch, tmp_path, left_match):
    user = continued(launch, "play --save-games", tmp_path / "elsewhere")
    user.finish_game()
    assert saved_moves(tmp_path / "elsewhere") == [user.moves]


def test_release_2s_titles_of_presets_are_read_as_those_rules(home):
    (home / "games").mkdir()
    rules = [replace(preset, players=players) for preset in PRESETS.values() for players in (2, 3, 4)]
    with (home / "results.jsonl").open("w") as results:
        for number, title in enumerate(map(rules_title, rules)):
            (home / "games" / f"{number:02}.txt").touch()
            line = {"version": 1, "file": f"{number:02}.txt", "when": "", "seat": 0, "rules": title}
            print(json.dumps(line), file=results)
    assert [entry.rules for entry in Library(home_module.Home(home)).entries()] == rules[::-1]


def test_house_rules_with_one_base_have_a_trend_each_even_in_release_2s_list(launch, home):
    (home / "games").mkdir()
    (home / "rules").mkdir()
    (home / "rules" / "Club.toml").write_text('base = "standard"\nbombs = true')
    lines = []
    for number, switch in enumerate(["bombs=true", "pass_locks=true"] * 15):
        game = play_games("greedy", games=1, seed=number, rules=f"standard with {switch}, players=3")[0]
        Record.from_game(game).save(home / "games" / f"{number:02}.txt")
        line = {"version": 1, "file": f"{number:02}.txt", "when": "", "seat": 0, "lost": number % 2 + 1}
        lines.append(json.dumps({**line, "rules": "House rules (Standard), 3 players"}))
    (home / "results.jsonl").write_text("\n".join(lines))
    user = launch("play")
    user.press("g")
    user.wait_until(lambda: all(entry.rules for entry in user.mode.entries))
    assert user.mode.trend() == ("House rules (Standard), 3 players", [2] * 15)
    user.press("down")
    assert user.mode.trend() == ("Club, 3 players", [1] * 15)
    assert all(entry.rules for entry in Library(user.session.home).entries())
