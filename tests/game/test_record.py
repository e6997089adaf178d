"""Game records: what is saved comes back, what is typed is understood, and what is impossible is refused."""

import random
from pathlib import Path

import pytest

from big2 import Big2Error, Game, Rules
from big2.record import MAX_BYTES, Record
from big2.rules import PRESETS, load_rules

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


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "game.txt").write_bytes(text.encode())
        return Record.load(tmp_path / "game.txt")

    return load


@pytest.mark.parametrize("rules", [*PRESETS, {"base": "taiwan", "triples": True, "suits": "SHDC"}])
@pytest.mark.parametrize("moves", [0, 9, 1000])
def test_a_game_comes_back_finished_or_not(tmp_path, rules, moves):
    game, chance = Game(moves, rules), random.Random(1)
    while not game.over and len(game.plays) < moves:
        game.play(chance.choice(game.legal_moves()))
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
        lambda text: text + 'Rules: Classic, triples = "TRUE"\n',
    ],
)
def test_a_typed_record_reads_like_a_clean_one(load, change):
    assert load(change(TYPED)) == load(TYPED)


def test_a_seed_can_stand_for_the_hands(load):
    assert load("big2 record 1\nrules: taiwan\nseed: 5") == Record.from_game(Game(5, "taiwan"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("big2 record 1\n", "", "line 1: a record starts with the line 'big2 record 1'"),
        ("record 1", "record 2", "line 1: this big2 reads records of version 1, not 2"),
        ("AC 2C", "AC", "line 3: hand 1 has 12 cards, not 13"),
        ("AC 2C", "AC 2D", "line 3: 2D is also in hand 0"),
        ("AC 2C", "AC 2X", "line 3: '2x' is not a card"),
        ("hand 3", "hnad 3", "line 5: unknown heading 'hnad 3'. Did you mean 'hand 3'"),
        ("hand 3", "hand 2", "line 5: hand 2 is already given on line 4"),
        ("hand 3", "# hand 3", "there is no line for hand 3"),
        ("0: 3D\n", "0: 4D\n", "line 6: it is the turn of seat 1, not of seat 0, as seat 0 opens with 3D"),
        ("1: 10C", "1: 10S", "line 7: seat 1 does not hold 10S"),
        ("1: 10C", "1:", "line 7: a move needs cards"),
        ("2: pass", "3: pass", "line 8: it is the turn of seat 2, not of seat 3"),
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
        load(TYPED + "\n" * MAX_BYTES)


def test_a_name_cannot_add_lines_to_a_record(load):
    record = Record.from_game(Game(1), players=["a\n0: pass", "b\u2028c", "# d: e", "\udc80"])
    assert record.players == ("a 0: pass", "b c", "# d: e", "")
    assert load(str(record)) == record
    with pytest.raises(Big2Error, match="4 names"):
        Record.from_game(Game(1), players="abcd")
