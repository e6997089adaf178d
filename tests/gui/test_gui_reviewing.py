"""The review, the list of games, and entering a game, through mouse and key events."""

import json
import re

import pytest
from big2.gui.model.library import Entry, trend
from big2.gui.modes import my_games

import big2
from big2 import Big2Error, Game, Rules, load_agent
from big2.record import Record, SeatRecord, load_record


def played_out(game, timid=None):
    """The seat `timid` passes whenever it may."""
    agent = load_agent("greedy")
    while not game.over:
        view = game.view()
        game.play("pass" if view.seat == timid and view.to_beat else agent.choose(view))
    return game


@pytest.fixture
def record(tmp_path):
    """Seat 2 has three 2s and two aces, and throws them away."""
    game = next(game for seed in range(999) if re.search(r"A. A. 2. 2. 2.$", (game := Game(seed)).deal[2]))
    record = Record.from_game(played_out(game, timid=2), ["python:never_imported:Bot", "Mei", "You", ""])
    record.save(tmp_path / "game.txt")
    return record


def test_a_review_fills_up_and_ends_on_the_costliest_move(launch, tmp_path, record):
    user = launch("replay", tmp_path / "game.txt")
    review = user.mode
    assert (review.names[2], review.job.seat, review.inspector.open) == ("You", 2, False)
    user.session.coach.process.release()
    user.wait_until(lambda: review.job.decisions)
    assert not review.job.done
    user.let_the_coach_work()
    expected = big2.review(record, 2, worlds=16)
    (worst,) = expected.worst(1)
    assert review.job.review == expected
    assert tuple(user.moves) == record.moves[: worst.turn]
    assert f"{worst.cost:.1f} points better" in user.status
    user.press("end")
    user.click(f"mistake {worst.turn + 1}")
    user.wait(0)
    assert review.decision == worst

    hands = record.game(worst.turn).hands
    assert len(review.beliefs()) == min(sum(map(len, hands)) - len(hands[2]), 8)
    for belief in review.beliefs():
        assert belief.card in hands[belief.holder]
        assert (sum(belief.chances), belief.chances[2]) == (pytest.approx(1, abs=1e-3), 0)

    user.click("Play from here")
    assert (tuple(user.moves), user.mode.handling.on_turn) == (record.moves[: worst.turn], True)
    assert user.mode.players == ("champion", "champion", "you", "champion"), (
        "a record never picks code to run"
    )
    user.finish_game()
    assert user.mode.game.series.totals == (0, 0, 0, 0)
    user.press("d")
    assert tuple(user.moves) == record.moves[: worst.turn]
    user.click("To review", "seat 1")
    assert (user.mode, review.job.seat) == (review, 1)
    user.press("m")
    assert "Continue" not in user.spots()


def test_with_an_agent_a_replay_graphs_its_values_and_marks_where_it_disagrees(launch, tmp_path, record):
    user, champion = launch("replay --agent champion", tmp_path / "game.txt"), load_agent("champion")
    user.wait(0)
    views = [record.game(moves).view() for moves in range(1, len(record.moves))]
    marks = [turn for turn, view in enumerate(views) if str(champion.choose(view)) != record.moves[turn + 1]]
    assert marks
    assert user.mode.marks() == marks
    values = [champion.inspect(view).value for view in views if view.seat == 1]
    assert [point.value for point in user.mode.curves()[1]] == [*values, record.scores[1]]

    user.press("end")
    assert tuple(user.moves) == record.moves
    user.press("[")
    assert user.mode.index == marks[-1]
    assert "The champion would" in user.status
    user.click("position 5")
    user.press("left")
    assert tuple(user.moves) == record.moves[:5]
    user.press("1")
    assert user.mode.marks() == [mark for mark in marks if views[mark].seat == 1]


def test_a_record_with_no_moves_can_be_replayed(launch, tmp_path):
    Record.from_game(Game(1, "standard")).save(tmp_path / "game.txt")
    user = launch("replay", tmp_path / "game.txt")
    user.let_the_coach_work()
    user.press("right", "end", "]")
    assert user.status.endswith("the record ends here")


def test_a_reviewer_needs_a_network(launch, tmp_path, record):
    with pytest.raises(Big2Error, match="greedy has no network"):
        launch("replay --agent greedy", tmp_path / "game.txt")


def test_a_finished_game_is_one_click_from_its_review_and_is_priced_in_my_games(launch, record):
    user = launch("play --against greedy --seat 2 --seed", record.seed)
    table = user.mode
    user.wait_for_turn()
    user.press("r")
    assert user.mode is table
    while not table.game.ended:
        user.press("p")
        user.wait_for_turn()
    user.let_the_coach_work()
    user.click("Review")
    lost = -user.mode.job.review.mistakes
    assert lost > 0
    user.click("Done")
    assert f"costing {lost:.1f} points" in table.scene().status.detail
    user.close()

    user = launch("play")
    user.click("My games")
    (entry,) = user.mode.entries
    assert (entry.rules, entry.score, entry.lost) == (Rules(), table.game.series.totals[2], round(lost, 2))
    user.click("game 0")
    assert user.mode.positions[-1].plays == table.game.latest.plays


def test_the_trend_leaves_out_help_and_other_rules():
    games = [
        (4, "classic", ()),
        (50, "classic", ("hint",)),
        (50, "taiwan", ()),
        (None, "classic", ()),
        (2, "classic", ()),
        *[(0, "classic", ())] * 9,
    ]
    entries = [Entry(file="", when="", lost=lost, rules=rules, marks=marks) for lost, rules, marks in games]
    means = trend(entries[::-1], Rules())
    assert (means[:3], means[-2:]) == ([4, 3, 2], [0.6, 0.2])


def test_a_long_list_opens_only_the_records_on_the_screen(launch, home, record, monkeypatch):
    (home / "games").mkdir()
    for number in range(300):
        (home / "games" / f"2026-01-01-{number:06}.txt").write_text(str(record) if number else "damaged")
    line = {
        "version": 1,
        "file": "2026-01-01-000299.txt",
        "when": "2026-01-02",
        "rules": "Classic",
        "seat": 2,
    }
    (home / "results.jsonl").write_text(json.dumps(line) + '\n{"version": 1, "cut off')
    opened = []
    monkeypatch.setattr(my_games, "load_record", lambda path: opened.append(path) or load_record(path))
    user = launch("play")
    user.press("g", "end")
    games = user.mode
    user.wait_until(lambda: games.rules_of(games.entries[-1]) == "(cannot be read)")
    assert (len(games.entries), games.entries[0].when) == (300, "2026-01-02")
    assert (games.entries[-2].score, games.entries[-2].marks) == (record.scores[2], ("saved elsewhere",))
    assert len(opened) < 25
    user.press("enter")
    assert games.dialog.title == "That game cannot be opened"


@pytest.mark.parametrize(
    ("rules", "title", "players"), [("standard", "Standard", 4), ("classic", "Classic", 3)]
)
def test_a_game_from_elsewhere_is_clicked_in_reviewed_and_played_on(launch, home, rules, title, players):
    game = played_out(Game(4, {"base": rules, "players": players}))
    user = launch("play")
    user.click(
        "Enter a game", str(players), *["13"] * (players < 4), title, "Next", *game.deal[0].split(), "Next"
    )
    opener = game.plays[0].seat
    assert opener
    user.click(f"seat {opener}")
    for turn, play in enumerate(game.plays):
        user.click(*play.move.cards, "Play" if play.move.cards else "Pass")
        if turn == 3:
            user.press("u")
            assert len(user.moves) == 3
            user.wait()
            user.click(*play.move.cards, play.move.cards[-1] if play.move.cards else "Pass")
    user.press("enter")
    (saved,) = (home / "games").iterdir()
    assert load_record(saved) == SeatRecord.from_view(game.view(0), ["you", *[""] * (players - 1)])
    assert [seat.cards[0] for seat in user.mode.scene().seats[1:]] == [None] * (players - 1)
    user.press("right", "i", "1", "i")
    view = user.mode.position.public
    user.session.coach.process.held = False
    user.press("p")
    user.wait(0)
    assert (user.mode.handling.view.hand, user.mode.handling.view.plays) == (view.hand, view.plays)


def test_an_impossible_entry_is_explained_and_the_keyboard_alone_will_do(launch):
    user = launch("play")
    user.press("e", "enter")
    for _ in range(13):
        user.press("right", "space")
    user.press("enter", "0")
    assert user.mode.game.hand == {f"{rank}S" for rank in big2.cards.RANKS}
    assert "cannot open" in user.status
    user.press("1", "down", "space", "enter")
    assert (user.moves, user.status.startswith("Seat 1 cannot")) == ([], True)
    user.press("escape", "u", "u")
    assert len(user.mode.selected) == 13
