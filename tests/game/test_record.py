"""Game records: what is saved comes back, what is typed is understood, and what is impossible is refused."""

import contextlib
import re
from pathlib import Path

import pytest

from big2 import Big2Error, Game, Rules
from big2.record import RECORD, Record
from big2.rules import PRESETS, load_rules

from support.tables import play_randomly

SAMPLE = Path(__file__).parents[1] / "formats" / "record-1.txt"
TYPED = """big2 record 1
hand 0: 3D 4D 5D 6D 7D 8D 9D 10D JD QD KD AD 2D
hand 1: 3C 4C 5C 6C 7C 8C 9C 10C JC QC KC AC 2C
hand 2: 3H 4H 5H 6H 7H 8H 9H 10H JH QH KH AH 2H
hand 3: 3S 4S 5S 6S 7S 8S 9S 10S JS QS KS AS 2S
0: 3D
1: 10C
2: pass
3: JS
"""


@pytest.mark.parametrize("rules", [*PRESETS, {"base": "taiwan", "triples": True, "suits": "SHDC"}])
@pytest.mark.parametrize("moves", [0, 9, 1000])
def test_a_game_comes_back_finished_or_not(tmp_path, rules, moves):
    game = play_randomly(Game(moves, rules), moves)
    record = Record.from_game(game, players=["a", "b", "c", "d"])
    record.save(tmp_path / "game.txt")
    assert Record.load(str(tmp_path / "game.txt")) == record
    again = record.game()
    assert (again.plays, again.hands, again.scores) == (game.plays, game.hands, game.scores)
    assert (again.rules, again.seed) == (game.rules, game.seed)


def test_the_first_format_still_opens():
    record = Record.load(SAMPLE)
    assert record.rules == load_rules({"base": "standard", "bombs": True, "suits": "CDHS"})
    assert record.players == ("you", "champion", "runs/第一 #2", "python:my_bot:Bot")
    assert record.seed == 2024
    assert record.game().scores == (-22, -7, 51, -22)


def test_a_record_replays_to_any_move(load):
    record = load(TYPED)
    assert record.rules == Rules()
    assert record.moves == ("3D", "10C", "pass", "JS")
    assert [len(record.game(moves).plays) for moves in (1, 2, 3, None)] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        str.lower,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n" + text.replace("\n", "  \n \n\t").rstrip(),
        lambda text: text.replace(" ", "\u00a0 ").replace(":", " : "),
        lambda text: text.replace("hand ", "hand").replace(": ", ":"),
        lambda text: text.replace(":", "："),
        lambda text: "# last night's game\n" + text.replace("pass", "pass  # too careful: why?"),
        lambda text: text.replace("10", "T").replace("H ", "♥, "),
        lambda text: text.replace("0: 3D\n", ""),
        lambda text: text.replace("\n1: ", "\n").replace("\n2: ", "\nseat 2: "),
        lambda text: text.replace("3: JS", "player 3: JS").replace("2: pass", "Player2: Pass # why"),
        lambda text: text.replace("pass", "p"),
        lambda text: text + "rules: taiwan with " + ", ".join(f"{k}={v}" for k, v in vars(Rules()).items()),
        lambda text: text + "rules: classic; suits = D, C, H, S, players = four\nopener: seat 0",
        lambda text: text + 'Rules: Classic, triples = "TRUE"\n',
    ],
)
def test_a_typed_record_reads_like_a_clean_one(load, change):
    assert load(change(TYPED)) == load(TYPED)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("leader", [None, 1])
@pytest.mark.parametrize("base", ["classic", "hong-kong"])
def test_small_tables_and_leaders_come_back(load, base, leader, players):
    game = play_randomly(Game(3, {"base": base, "players": players}, leader=leader))
    record = load(str(Record.from_game(game)))
    assert record == Record(game.rules, game.deal, record.moves, seed=3, leader=leader)
    assert (record.game().plays, record.scores, record.score_of(1)) == (
        game.plays,
        game.scores,
        game.scores[1],
    )
    assert [len(view.plays) for view in record.views(1)][-2:] == [len(game.plays) - 1, len(game.plays)]
    first_release_can_play_it = (base, leader, players) == ("classic", None, 4)
    assert str(record).startswith(f"big2 record {1 if first_release_can_play_it else 2}\n")


@pytest.mark.parametrize("name", ["Mei", "李 小美", "python:bot:Bot", "2018:weights", "no. #1", "Mei (2)"])
def test_a_move_may_name_its_player(load, name):
    names = f"player 1: {name}\nplayer 3: {name}\nplayer 2: Me\n"
    typed = TYPED.replace("\n1:", f"\n{name.upper()} :").replace("3: JS", f"{name}: J♠ # at: last")
    assert load(typed + names) == load(TYPED + names)


def test_names_that_look_like_moves_come_back(load):
    record = Record.from_game(Game(1), players=["JC", "pass", "AS", "p"])
    assert load(str(record)) == record


def test_saving_to_a_link_writes_its_target(tmp_path):
    with contextlib.suppress(OSError):
        (tmp_path / "link.txt").symlink_to(tmp_path / "target.txt")
    if not (tmp_path / "link.txt").is_symlink():
        pytest.skip("Windows lets few accounts make symbolic links, and Wine makes none")
    Record.from_game(Game(1)).save(tmp_path / "link.txt")
    assert (tmp_path / "link.txt").is_symlink() and Record.load(tmp_path / "target.txt").seed == 1


def test_a_seed_can_stand_for_the_hands(load):
    assert load("big2 record 1\nrules: taiwan\nseed: 5") == Record.from_game(Game(5, "taiwan"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("big2 record 1\n", "", "line 1: a record starts with the line 'big2 record 1'"),
        ("record 1", "record 3", "line 1: this record is of version 3, which needs a newer big2"),
        ("record 1", "match 1", "line 1: this file is a match, not a record"),
        ("1: 10C", "player 1: 10C\nplayer 2: JH JX", "line 8: 'jx' is not a card"),
        ("1: 10C", "player 1: JD", "line 7: seat 1 does not hold JD (if this line is a name, put it above"),
        ("3: JS", "Mei: JS", "line 9: no player is named 'Mei'; name one as in 'player 0: Mei'"),
        ("3: JS", "Mei: JS\nplayer 1: Mei", "line 9: seat 1 does not hold JS (it was the turn of seat 3"),
        ("3: JS", "rules: players = 3", "line 5: at a table of 3, a seat is 0, 1 or 2, not 3"),
        ("3: JS", "leader: 4", "line 9: the leader is 0, 1, 2 or 3, not 4"),
        ("3: JS", "leader: 2", "line 6: it is the turn of seat 2, not of seat 0"),
        ("3: JS", "opener: 2", "line 9: seat 0 opens this game"),
        ("AC 2C", "AC", "line 3: hand 1 has 12 cards, not 13"),
        ("AC 2C", "AC 2D", "line 3: 2D is also in hand 0"),
        ("AC 2C", "AC 2X", "line 3: '2x' is not a card"),
        ("hand 3", "hnad 3", "line 5: unknown heading 'hnad 3'. Did you mean 'hand 3'"),
        ("hand 3", "hand 2", "line 5: hand 2 is already given on line 4"),
        ("hand 3", "# hand 3", "there is no line for hand 3"),
        ("0: 3D\n", "0: 4D\n", "line 6: it is the turn of seat 1, not of seat 0, as seat 0 opens with 3D"),
        ("1: 10C", "1: 10S", "line 7: seat 1 does not hold 10S"),
        ("1: 10C", "1:", "line 7: a move needs cards"),
        ("2: pass", "3: pass", "line 9: it is the turn of seat 0, not of seat 3"),
        ("2: pass", "4: pass", "line 8: a seat is 0, 1, 2 or 3, not 4"),
        ("3: JS", "3: 4S", "line 9: 4S does not beat 10C"),
        ("3: JS", "scores: 3 -1 -1 -1", "line 9: there are scores, but the moves do not finish the game"),
        ("3: JS", "seed: 1", "line 2: seed 1 deals"),
        ("3: JS", "seed: 1.5", "line 9: a seed is a whole number"),
        ("3: JS", "rules: house.toml", "line 9: unknown base 'house.toml'"),
        ("3: JS", "rules: classic, bomb = true", "line 9: unknown switch 'bomb'"),
    ],
)
def test_an_impossible_record_is_refused_with_its_line(load, old, new, message):
    with pytest.raises(Big2Error) as error:
        load(TYPED.replace(old, new))
    assert f"game.txt: {message}" in str(error.value)


def test_wrong_scores_and_moves_after_the_end_are_refused(load):
    moves, _ = SAMPLE.read_text(encoding="utf-8").split("scores:")
    line = moves.count("\n") + 1
    with pytest.raises(Big2Error, match=f"line {line}: the moves give the scores"):
        load(f"{moves}scores: 3 -1 -1 -1")
    with pytest.raises(Big2Error, match=f"line {line}: the game is over"):
        load(f"{moves}0: pass")


def test_a_file_far_larger_than_a_game_is_refused(load):
    with pytest.raises(Big2Error, match="larger than the limit"):
        load(TYPED + "\n" * RECORD.max_bytes)


def test_a_name_cannot_add_lines_to_a_record(load):
    record = Record.from_game(Game(1), players=["a\n0: pass", "b\u2028c", "# d: e", "\udc80"])
    assert record.players == ("a 0: pass", "b c", "# d: e", "")
    assert load(str(record)) == record
    with pytest.raises(Big2Error, match="4 names"):
        Record.from_game(Game(1), players="abcd")


def test_the_manuals_records_are_read(load):
    page = (Path(__file__).parents[2] / "docs" / "records.md").read_text(encoding="utf-8")
    records = map(load, re.findall(r"```text\n(big2 record.*?)```", page, re.DOTALL))
    assert [(record.seats, record.moves[-1]) for record in records] == [
        ((0, 1, 2, 3), "JD JC"),
        ((1,), "JD JC"),
    ]
