"""Records typed from memory or logged by a site: one meaning is read, and otherwise the message helps."""

import re
import tracemalloc
from random import Random

import pytest

from big2 import Big2Error, Game, Match, Record, SeatRecord, load_record

from support.tables import any_rules, play_randomly

NAMES = ("Mei", "Wing", "Me", "Tom")
SPADES = "3S 4S 5S 6S 7S 8S 9S 10S JS QS KS AS 2S"
ONE_HAND = f"big2 record 2\nrules: standard\nplayer 0: Mei\nplayer 3: Me\nhand 3: {SPADES}\n"


def without_passes(record):
    return re.sub(r"\d: pass\n", "", str(record))


@pytest.mark.parametrize("seed", range(16))
def test_the_passes_that_a_log_leaves_out_are_filled_in(load, seed):
    rules = any_rules(Random(seed))
    game = play_randomly(Game(seed, rules, leader=1 if seed % 3 == 0 else None))
    whole, seen = Record.from_game(game), SeatRecord.from_view(game.view(1))
    assert load(without_passes(whole)) == whole and load(without_passes(seen)) == seen
    assert load(re.sub(r"(?m)^\d: ", "", without_passes(whole))) == whole  # the cards show whose they are


def test_a_match_may_leave_out_passes_and_name_its_totals(tmp_path):
    match, path = Match("taiwan", deals=1, seed=1, players=NAMES), tmp_path / "match.txt"
    play_randomly(match.game)
    match.save(path)
    totals = ", ".join(f"{name} {total}" for name, total in sorted(zip(NAMES, match.totals, strict=True)))
    path.write_text(re.sub("totals:.*", f"totals: {totals}", without_passes(path.read_text())))
    assert Match.load(path).games[0].plays == match.games[0].plays


@pytest.mark.parametrize("name", ["Ah Ming", "DJ", "Ha", "過", "JC", "P", "pass", "2S", "AS 2 friends"])
@pytest.mark.parametrize("seed", range(4))
def test_a_name_below_the_seed_opens_as_in_release_1(load, name, seed):
    seat = Game(seed).seat ^ 1  # on its turn, a line that is a legal move is one
    record = load(f"big2 record 1\nseed: {seed}\nplayer {seat}: {name}")
    assert record.players[seat] == name and record.moves == ("3D",)


def test_a_name_that_might_be_a_move_is_pointed_out(load, capsys):
    assert load("big2 record 1\nseed: 7\nplayer 1: 3D 4D").players[1] == "3D 4D"
    assert load(f"{ONE_HAND}0: 3D\nplayer 1: 4D 4X").players[1] == "4D 4X"
    assert capsys.readouterr().err.count("taken for a name") == 2


@pytest.mark.parametrize(
    "scores",
    [
        "Mei {0}, Me {2}, Wing {1}, Tom {3}",
        "tom: {3}; ME: {2}; Wing = {1}; Mei{0}  # Wing lost 1 card",
        "{3} (Tom), {0} (Mei), {2} (Me), {1} (Wing)",
        "seat 3 {3}, player 1: {1}, 0: {0}, Me {2}",
        "Mei {0}, she {1}, Me {2}, he {3}",
        "{0} {1} {2} {3} (a good day for Tom)",
    ],
)
def test_scores_go_to_the_players_that_they_name(load, scores):
    games = (play_randomly(Game(seed, "hong-kong")) for seed in range(50))
    game = next(game for game in games if len(set(game.scores)) == 4)
    line = "scores: " + scores.format(*(f"{score:+}" for score in game.scores))
    for record in (Record.from_game(game, NAMES), SeatRecord.from_view(game.view(2), NAMES)):
        text = str(record).partition("scores:")[0]
        assert load(text + line).scores == game.scores
        with pytest.raises(Big2Error, match="name each player once"):
            load(text + "scores: Me {2}, she {1}, Mei {0}, he {3}".format(*game.scores))


def test_a_name_wins_over_the_seat_that_it_looks_like(load):
    record = Record.from_game(play_randomly(Game(1, leader=1)), [f"Player {n}" for n in (1, 2, 3, 4)])
    by_name = re.sub(r"(?m)^(\d):", lambda seat: f"Player {int(seat[1]) + 1}:", str(record))
    assert load(by_name.replace("leader: 1", "leader: Player 2")) == load(str(record)) == record
    assert load(re.sub(r"(?m)^(\d):", r"player \1:", str(record))) == record  # there is no Player 0
    assert load(ONE_HAND.replace("Mei", "Player 1") + "Player1: 3D").opener == 0
    assert load(ONE_HAND.replace("Mei", "Player 1") + "player 1: 3D\nplayer 3: 4S").opener == 1  # not "Me"
    with pytest.raises(Big2Error, match="'Player 1' is the name of seat 3"):
        load(ONE_HAND.replace("3: Me", "3: Player 1") + "0: 3D\nPlayer 1: 4D")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(("hand 3", new) for new in ("hand Me", "Hand of me", "Me’s hand", "hand seat 3")),
        *(
            ("0: 3D", new)
            for new in ("Mei plays 3D", "Mei 3♦", "Mei - D3", "Mei: leads 3D", "Seat 0 led: 3D.")
        ),
        ("3: 4S", "Player 1 passes\nMe: 4S"),
    ],
)
def test_a_seat_is_found_however_it_is_named(load, old, new):
    text = f"{ONE_HAND}0: 3D\n3: 4S"
    assert load(text.replace(old, new)) == load(text)


@pytest.mark.parametrize(
    "rules", ["standard\nplayers: 3", "standard, 3 players", "standard, 3p\nPlayers: three"]
)
def test_the_size_of_the_table_is_read(load, rules):
    record = load(f"big2 record 2\nrules: {rules}\nseed: 1")
    assert record == Record.from_game(Game(1, "standard with players=3"))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_deal_that_the_last_winner_led_needs_no_leader_line_where_the_rules_say_so(load, players):
    for base in ("hong-kong", "standard"):
        game = Game(5, {"base": base, "players": players}, leader=1)
        game.play(game.hands[1][-1])
        play_randomly(game)
        for record in (Record.from_game(game), *(SeatRecord.from_view(game.view(seat)) for seat in (0, 1))):
            text = str(record).replace("leader: 1\n", "")
            if base == "hong-kong":
                assert load(text) == record
            else:
                with pytest.raises(Big2Error, match="add the line 'leader: 1'"):
                    load(text)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("my hand: 3D", "line 6: say whose hand this is by its seat"),
        ("bombs: yes", "as in 'rules: standard, bombs = yes'"),
        ("players: Mei, Wing", "give a number, as in 'players: 3', and each name as in 'player 0: Mei'"),
        ("date: Friday", r"unknown heading 'date'\. Write a move as in"),
        ("hnad 2: none", "Did you mean 'hand 2'"),
        ("seed 7", "'seed 7' is neither a move nor a fact"),
        (
            "0: 3D\n5D\n3: 6S",
            "line 8: it is the turn of seat 2, not of seat 3; to leave out passes, start every",
        ),
        ("0: 3D\nplayer 1: 1OH\n2: JD", "line 8: .* line 7 is no move, so it is a name"),
        ("0: 3D\n1: 9D\n3: 4S", r"4S does not beat 9D.* seat 2, which is taken to have passed\)"),
        ("0: 3D\n1: pass\n1: pass", "line 8: it is the turn of seat 2, not of seat 1"),
    ],
)
def test_what_has_no_one_meaning_gets_a_hint_that_is_right(load, lines, message):
    with pytest.raises(Big2Error, match=message):
        load(ONE_HAND + lines)


def test_an_opener_is_not_guessed_from_a_log_without_passes(load):
    with pytest.raises(Big2Error, match="to leave out passes, begin with the move 3D"):
        load(ONE_HAND.replace("standard", "classic") + "1: 4D\n3: 5S")


def test_a_seat_that_is_never_heard_of_is_pointed_out(load, capsys):
    load(f"big2 record 2\nhand 0: {SPADES}\n1: 3D\n2: 4D\n0: 5S\n2: 6D\n0: 7S\n2: 8D\n0: 9S")
    assert "no move by seat 3" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("read", "start", "line"),
    [
        (load_record, "big2 record 1\n", "0: pass\n"),
        (Match.load, "", "a\n"),
        (Match.load, "big2 match 1\nseed: 1\ndeals: 1\n", "a\n"),
        (Match.load, "big2 match 1\nseed: 1\ndeals: 1\n", "deal 1\n"),
        (Match.load, "big2 match 1\n", "ﷺ"),
        pytest.param(Match.load, "big2 match 1\n", "ﷺ" * 9000 + "\n", id="lines that grow when normalised"),
    ],
)
def test_a_huge_file_is_refused_without_being_taken_apart(tmp_path, read, start, line):
    Game(1)  # the kernels take memory of their own
    (tmp_path / "huge.txt").write_bytes(start.encode() + line.encode() * (6_000_000 // len(line.encode())))
    tracemalloc.start()
    try:
        with pytest.raises(Big2Error):
            read(tmp_path / "huge.txt")
        assert tracemalloc.get_traced_memory()[1] < 40_000_000
    finally:
        tracemalloc.stop()
