"""Every move's price, the tutor, a remembered position, the rating and the review of a match."""

import pytest
from big2.gui.modes.advising import Advising

import big2
from big2 import Game, load_agent
from big2.analysis.advice import Analysis
from big2.analysis.ratings import Digest, rate
from big2.analysis.remembered import remembered_view
from big2.record import Record, SeatRecord, load_record

from support.gui_stories import STRONG_HAND_SEED, pass_to_the_end, write_results

PLAY = f"play --against greedy --seat 2 --seed {STRONG_HAND_SEED}"


def analysis_of(view):
    return Analysis(view, worlds=16)


def test_a_review_prices_every_move_and_judges_the_one_that_is_tried_instead(launch):
    user = launch(PLAY)
    pass_to_the_end(user)
    user.press("r")
    review = user.mode
    expected, played = analysis_of(review.position.view), review.decision.played
    user.click("All moves")
    user.wait(0)
    advising = user.mode
    assert (advising.consultation.candidates(), advising.chosen) == (expected.priced, played)
    assert user.status == f"Pass: it gives away {review.decision.cost:.1f} points"
    other = next(advice.move for advice in reversed(expected.priced) if advice.move.cards)
    user.click(*other.cards)
    user.wait(0)
    assert advising.consultation.explained(advising.chosen) == expected.explained(other)
    user.scroll("candidates", -20)
    user.click(f"candidate {expected.priced[0].move}")
    user.press("down")
    assert advising.picking.hand.selected == set(expected.priced[1].move.cards)

    user.click("Back", "Play from here")
    user.play(other)
    user.wait(0)
    consultation, move = user.mode.handling.tutor.judged
    assert (user.moves[-1], consultation.explained(move)) == (str(other), expected.explained(other))
    user.click("All moves")
    assert user.mode.played == other
    user.press("escape", "u")
    assert user.mode.handling.tutor.judged is None


def test_the_tutor_stops_a_mistake_and_keeps_the_answer_until_it_is_asked(launch):
    user = launch(PLAY)
    table = user.mode
    user.click("Tutor: off")
    user.wait_for_turn()
    before, priced = user.moves, analysis_of(table.handling.view).priced
    best, worst = priced[0], priced[-1]
    assert worst.verdict in ("mistake", "blunder")
    user.play(worst.move)
    assert (user.status, user.moves) == ("The coach is thinking…", before)
    user.let_the_coach_work()
    assert f"gives away about {worst.cost:.1f} points" in user.status
    assert (user.moves, table.scene().better, table.scene().hint) == (before, (), None)
    user.press("enter")
    assert (user.moves, user.status) == (before, "Your turn: beat it or pass")
    user.play(worst.move)
    user.click("Show answer")
    assert (user.mode.played, user.mode.scene().better) == (worst.move, best.move.cards)
    user.press("escape")
    user.play(worst.move)
    user.click("Play anyway")
    assert user.moves == [*before, str(worst.move)]
    assert table.game.marks == {"tutor"}
    user.press("u")
    user.play(best.move)
    assert user.moves == [*before, str(best.move)]
    user.close()
    user = launch("play")
    user.press("c")
    assert ("tutor" in user.mode.game.marks, user.session.preferences.tutor) == (True, True)


def test_a_tutor_that_fails_lets_the_move_through(launch, monkeypatch):
    def fail(*_):
        raise big2.Big2Error("out of order")

    monkeypatch.setattr("big2.gui.processes.coaching.prices", fail)
    user = launch("play --against greedy --seed 7")
    user.press("o", "p")
    user.let_the_coach_work()
    assert (user.moves[1], user.session.notice) == ("pass", "The coach has stopped: out of order")


def test_a_position_is_set_up_from_memory_and_an_impossible_one_is_explained(launch):
    user = launch("play")
    user.let_the_coach_work()
    user.click("Set up a position", "Taiwan", "Next", "4D", "4S", "9H", "2H", "KC", "5C", "5C")
    user.press("t")
    user.click("8C", "7C", "seat 1 holds 3", "seat 3 holds 6", "seat 2 holds 9")
    user.press("-", "b", "tab", "tab", "p", "enter")
    assert "7♣ 8♣" in user.mode.status().text
    user.press("g")
    user.click("7C", "2S", "Advice")
    user.wait_until(lambda: user.mode.chosen)
    view = remembered_view(
        "taiwan", "4D 4S 9H KC 2H", [3, 8, 6], gone="7C 2S", to_beat="8C", played_by=2, passed=[1]
    )
    assert user.mode.consultation.candidates() == analysis_of(view).priced
    assert [(len(seat.cards), seat.passed) for seat in user.mode.scene().seats[1:]] == [
        (3, True),
        (8, False),
        (6, True),
    ]
    user.press("escape", "t")
    user.click("8C", "Advice")
    assert user.mode.scene().to_beat is None


def test_a_game_that_stops_at_ones_turn_gets_advice_while_it_is_entered_and_in_its_review(launch):
    game, agent, user = Game(4, "standard"), load_agent("greedy"), launch("play")
    user.let_the_coach_work()
    user.click("Enter a game", "Next", *game.deal[0].split(), "Next", f"seat {game.seat}")
    while game.seat:
        user.press("a")
        game.play(move := agent.choose(game.view()))
        user.click(*move.cards, "Play" if move.cards else "Pass")
    expected = analysis_of(SeatRecord.from_view(game.view()).view(0)).priced
    for keys in (["a"], ["escape", "r", "a"]):
        user.press(*keys)
        user.wait(0)
        assert isinstance(user.mode, Advising)
        assert (user.mode.consultation.candidates(), user.mode.chosen) == (expected, expected[0].move)


def test_the_rating_follows_the_latest_unaided_games_and_a_habit_leads_to_its_practice(launch, home):
    write_results(home, [0.8] * 10 + [0.35] * 19)
    write_results(home, [0.35], marks=["entered"])
    write_results(home, [3], marks=["tutor"])
    write_results(home, [float("nan")])
    user = launch("play")
    expected = rate([Digest((0.35,) * 10, ())] * 20)
    assert user.mode.rating == expected
    user.click("My games")
    ratings = user.mode.ratings
    assert (ratings[-1], ratings[0].rating < ratings[-10].rating < expected.rating) == (expected, True)
    assert [(habit.kind, habit.times) for habit, _ in user.mode.habits] == [
        ("spending a high card early", 20)
    ]
    user.click("Points lost", "Practise")
    user.let_the_coach_work()
    assert user.mode.title == "Practice  ·  When to spend a 2"


def test_a_game_that_was_priced_before_there_were_ratings_is_gone_through_again(launch, home):
    write_results(home, [0], digest=None)
    (game,) = big2.play_games("greedy", games=1, seed=1)
    Record.from_game(game).save(next((home / "games").iterdir()))
    user = launch("play")
    user.press("g")
    user.let_the_coach_work()
    expected = Digest.of(big2.review(game, 0, worlds=16), game.rules)
    assert user.mode.entries[0].digest == expected


@pytest.mark.parametrize("length", ["--deals 3", ""])
def test_each_row_of_a_score_sheet_opens_its_deal_even_after_a_break(launch, length):
    user, played = launch(f"play --against greedy --rules hong-kong --seed 7 {length}"), []
    for key in ("enter", "d", "enter"):
        user.finish_game()
        played.append(user.mode.game.record())
        user.press(key)
    user.wait_for_turn()
    user.press("tab", "enter", "p")
    user.close()
    user = launch("play")
    user.press("c", "t")
    for row, record in enumerate(played, 1):
        user.click(f"row {row}")
        assert user.mode.job.record == record
        user.press("escape")
    user.press("up", "up", "enter")
    assert user.mode.job.record == played[1]


def test_a_match_has_a_review_at_the_table_and_in_my_games(launch, home):
    user = launch("play --against greedy --deals 2 --seed 7")
    user.finish_game()
    user.press("enter")
    user.finish_game()
    totals = user.mode.game.series.totals
    user.wait_until(lambda: user.mode.dialog)
    user.click("Review match")
    user.let_the_coach_work()
    user.wait_until(lambda: len(user.mode.reviews) == 2)
    summary, (deal, worst) = user.mode.summary, user.mode.worst()[0]
    reviews = {big2.review(load_record(path), 0, worlds=16) for path in (home / "games").iterdir()}
    assert (set(summary.reviews), summary.score) == (reviews, totals[0])
    user.click(f"mistake {deal} {worst.turn + 1}")
    assert user.mode.decision == worst
    user.close()
    user = launch("play")
    user.click("My games", "Review match")
    user.let_the_coach_work()
    user.wait_until(lambda: len(user.mode.reviews) == 2)
    assert user.mode.summary == summary
