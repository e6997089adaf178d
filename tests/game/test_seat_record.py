"""Records of one hand: they give that seat's views, refuse what no deal allows, and pass for nothing else."""

from random import Random

import pytest

from big2 import Big2Error, Game, IllegalMoveError, Record, SeatRecord

from support.tables import any_rules, game_with, play, play_randomly

TYPED = """big2 record 2
rules: standard
hand 1: 3C 4C 5C 6C 7C 8C 9C 10C JC QC KC AC 2C
0: 3D
1: 10C
2: pass
3: JS
"""


def seen(view):
    return view.hand, view.to_move, view.plays, view.legal_moves(), view.observe("general").tobytes()


@pytest.mark.parametrize("seed", range(24))
def test_it_gives_the_same_views_as_the_whole_game(load, seed):
    rules = any_rules(Random(seed))
    game = play_randomly(Game(seed, rules, leader=1 if seed % 3 == 0 else None), 0 if seed < 6 else 1000)
    seat = seed % rules.players
    record, whole = SeatRecord.from_view(game.view(seat)), Record.from_game(game)
    assert load(str(record)) == record
    assert (record.moves, record.leader, record.seats) == (whole.moves, whole.leader, (seat,))
    assert list(map(seen, record.views(seat))) == list(map(seen, whole.views(seat)))
    assert seen(record.view(seat, 0)) == seen(whole.view(seat, 0))
    assert load(str(SeatRecord.from_view(game.view(seat), scores=whole.scores))).scores == whole.scores


@pytest.mark.parametrize("seed", range(24))
def test_a_score_is_filled_in_only_if_the_hidden_cards_cannot_change_it(seed):
    rules = any_rules(Random(seed))
    view = play_randomly(Game(seed, rules)).view(0)
    record, scores = SeatRecord.from_view(view), view.sample_games(200, seed=0).scores
    for seat in range(rules.players):
        assert record.score_of(seat) is None or set(scores[:, seat].tolist()) == {record.score_of(seat)}
    if rules.last_card != "pays" and not rules.scoring.startswith("taiwan") and not rules.double_twos:
        assert record.scores == tuple(scores[0])


@pytest.mark.parametrize("scoring", ["taiwan", "taiwan-online"])
def test_a_score_is_filled_in_once_no_two_or_bomb_can_be_hidden(scoring):
    filled = set()
    for seed in range(20):
        game = play_randomly(Game(seed, f"standard with scoring={scoring}"), 1000 * (seed % 2))
        while not game.over:  # hold the 2s back
            moves = game.legal_moves()
            game.play(next((move for move in moves if "2" not in str(move)), moves[0]))
        hidden = game.hands[1:]
        doubt = any(card[0] == "2" for hand in hidden for card in hand)
        doubt |= scoring == "taiwan-online" and max(map(len, hidden)) >= 4
        assert SeatRecord.from_view(game.view(0)).scores == (None if doubt else game.scores)
        filled.add(doubt)
    assert filled == {False, True}


def test_it_cannot_be_taken_for_a_whole_record(load, tmp_path):
    record = load(TYPED)
    assert not isinstance(record, Record) and not hasattr(record, "game") and not hasattr(record, "deal")
    with pytest.raises(Big2Error, match="only the hand of seat 1, not of seat 0"):
        record.view(0)
    with pytest.raises(Big2Error, match="this record gives only one hand"):
        Record.load(tmp_path / "game.txt")
    assert isinstance(load("big2 record 1\nseed: 1"), Record)


def test_it_can_be_built_move_by_move(load):
    record = SeatRecord("standard", 1, "2c ac kc qc jc tc 9c 8c 7c 6c 5c 4c 3c", opener=0)
    assert record.after("3♦").after("10C").after("p").after("JS") == load(TYPED)
    with pytest.raises(IllegalMoveError, match="seat 0 cannot play 4C: seat 1 holds that"):
        record.after("3D 4C")


def test_a_card_that_the_rules_play_may_be_left_out(load):
    typed = TYPED.replace("standard", "classic")
    assert load(typed.replace("0: 3D\n", "")) == load(typed)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"3: JS": "3: JC"}, "line 7: seat 3 cannot play JC: seat 1 holds that"),
        ({"3: JS": "3: 3D"}, "line 7: seat 3 cannot play 3D: that has been played already"),
        ({"3: JS": "3: 4S"}, "line 7: 4S does not beat 10C"),
        ({"3: JS": "3: JS QS"}, "line 7: JS QS is not a combination"),
        ({"3: JS": "2: JS"}, "line 7: it is the turn of seat 3, not of seat 2"),
        ({"1: 10C": "1: 10D"}, "line 5: seat 1 does not hold 10D"),
        (
            {"0: 3D": "0: 3H"},
            "line 4: seat 0 cannot play 3H: seat 1 holds the lower 3C, and would have opened",
        ),
        (
            {"0: 3D": "0: 3H", "3C": "2S"},
            "line 4: seat 0 cannot have played 3H: another seat must hold a lower",
        ),
        ({"0: 3D": "0: pass"}, "line 4: the seat with the lead may not pass"),
        ({"0: 3D": "1: 3C"}, "line 4: seat 1 cannot open"),
        ({"0: 3D": "3D"}, "line 4: one hand does not show who opens"),
        ({"3C": "3D"}, "line 4: seat 1 holds 3D, so it opens, and not seat 0"),
        (
            {"standard": "classic", "3D": "3D 3S"},
            "line 4: under these rules the game opens with the lowest card",
        ),
        (
            {"standard": "standard, players = 3", "3C": "2S", "3D": "3H", "pass\n3: JS": "3D"},
            "line 6: seat 2 cannot play 3D: the game opened with 3H, so no lower card was dealt",
        ),
        ({"3: JS": "scores: 0 0 0 0"}, "line 7: there are scores, but the moves do not finish the game"),
    ],
)
def test_an_impossible_move_is_refused_with_its_line(load, changes, message):
    text = TYPED
    for old, new in changes.items():
        text = text.replace(old, new)
    with pytest.raises(Big2Error, match=message):
        load(text)


@pytest.fixture
def last_card():
    """Seat 0 has one card left, and seat 1, whose hand it does not know, is to move."""
    rules = {"base": "taiwan-online", "players": 2, "pass_locks": False}
    game = game_with("3C 3D 4C 4D 5C 5D 6C 6D 7C 7D 8C 8D 3H", rules=rules)
    return play(game, "3C 3D, p, 4C 4D, p, 5C 5D, p, 6C 6D, p, 7C 7D, p, 8C 8D")


def test_a_forced_highest_card_rules_out_higher_ones(last_card):
    record = SeatRecord.from_view(last_card.view(0)).after("KC KD").after("p")
    with pytest.raises(IllegalMoveError, match="cannot have played 4H: no deal of the unseen cards"):
        record.after("4H")
    with pytest.raises(IllegalMoveError, match="cannot play AC AD: the rule last_card = highest made it"):
        record.after("QS").after("p").after("AC AD")


def test_an_opponent_cannot_play_more_cards_than_it_has(last_card):
    with pytest.raises(IllegalMoveError, match="seat 0 cannot play AC AD: it has only 1 left"):
        SeatRecord.from_view(last_card.view(1)).after("9C 9D").after("AC AD")


def test_typed_scores_must_fit_what_the_seat_saw(load, last_card):
    play(last_card, "p, 3H")
    text = str(SeatRecord.from_view(last_card.view(0)))
    assert load(text).scores is None and load(f"{text}scores: 52, −52").scores == (52, -52)
    for scores, message in [
        ("52 -51", "add up to 0"),
        ("-52 52", "seat 0 went out"),
        ("0", "must be 2 whole"),
    ]:
        with pytest.raises(Big2Error, match=message):
            load(f"{text}scores: {scores}")
    with pytest.raises(Big2Error, match="the moves give the scores"):
        SeatRecord.from_view(last_card.view(1), scores=(1, -1))
