"""Presets, house-rules files, and `big2 rules`."""

import dataclasses
from random import Random

import pytest
import tomli_w

from big2 import Big2Error, Rules, load_rules
from big2.__main__ import main
from big2.rules import CHOICES, PRESETS, SWITCHES, to_table
from big2.rules.loading import MAX_FILE_BYTES
from big2.rules.wording import explain

from support.tables import any_rules

CLEAN = 'base = "pusoy-dos"\nsuits = "SHCD"\npass_locks = true\ntriples = false\nflushes = "top-card"\n'
MEANT = dataclasses.replace(
    PRESETS["pusoy-dos"], suits="SHCD", pass_locks=True, triples=False, flushes="top-card"
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "house rules.toml"


def test_the_presets():
    first = {name: dataclasses.astuple(PRESETS[name]) for name in list(PRESETS)[:4]}
    assert {switches[10:] for switches in first.values()} == {
        (4, "free", "winner", "lowest", 13, "none", False, False)
    }
    assert {name: switches[:10] for name, switches in first.items()} == {
        "classic": ("DCHS", "single", True, True, "top-card", "two-high", False, False, False, "cards"),
        "standard": ("DCHS", "any", True, False, "suit", "ace-low", False, False, False, "tiered"),
        "taiwan": ("CDHS", "any", False, False, "none", "taiwan", True, True, True, "taiwan"),
        "pusoy-dos": ("CSHD", "any", True, False, "suit", "ace-low", False, False, False, "cards"),
    }
    assert PRESETS["taiwan-online"] == load_rules("taiwan with scoring=taiwan-online, last_card=highest")
    assert PRESETS["hong-kong"] == load_rules(
        "standard with flushes=top-card, straights=hong-kong, scoring=hong-kong, settlement=pairwise, "
        "last_card=pays, next_lead=winner"
    )
    assert load_rules("Pusoy Dos") == load_rules("pusoy_dos") == PRESETS["pusoy-dos"]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param(CLEAN.upper(), id="upper case"),
        pytest.param(CLEAN.lower(), id="lower case"),
        pytest.param(CLEAN.title(), id="title case"),
        pytest.param(CLEAN.replace("\n", "\r\n"), id="Windows line ends"),
        pytest.param(CLEAN.replace("\n", "\r"), id="old Mac line ends"),
        pytest.param("\ufeff" + CLEAN, id="byte-order mark"),
        pytest.param(CLEAN.replace('"', ""), id="bare words"),
        pytest.param(CLEAN.replace('"', "").replace("\n", "  # a = b\n"), id="bare words and comments"),
        pytest.param(CLEAN.replace('"', "'"), id="single quotes"),
        pytest.param(CLEAN.replace("true", '"True"').replace("false", "no"), id="other truths"),
        pytest.param(CLEAN.replace("pass_locks", "pass-locks").replace("top-", "top "), id="other joins"),
        pytest.param(CLEAN.replace('"SHCD"', "S, H, C, D"), id="suits apart"),
        pytest.param(CLEAN.replace(" ", "\u00a0"), id="pasted spaces"),
        pytest.param(CLEAN.replace(' "', " “").replace('"', "”").replace("-", "–"), id="word processor"),
        pytest.param("version = 1\n" + CLEAN, id="version"),
    ],
)
def test_a_file_reads_the_same_however_it_was_typed(path, text):
    path.write_bytes(text.encode())
    assert load_rules(path) == load_rules(str(path)) == MEANT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"bomb = true", "unknown switch 'bomb'. Did you mean 'bombs'? The choices are base, suits, opening"),
        (b"flushes = suits", "Did you mean 'suit'? The choices are top-card, suit, ranks, none."),
        (b"flushes = false", "The choices are top-card, suit, ranks, none."),
        (b"flushes = [1]", "The choices are top-card, suit, ranks, none."),
        (b"base = tiwan", "unknown base 'tiwan'. Did you mean 'taiwan'?"),
        (b"bombs = 2", "bombs must be true or false, not 2"),
        (b"bombs = ture", "bombs must be true or false, not 'ture'"),
        (b"suits = DCHH", "suits must be the letters DCHS"),
        (b"same_kind = true\nsame-kind = false", "same_kind is set twice"),
        (b"bombs = true\nBombs = false\n", "line 2"),
        (b"version = 2\njokers = true", "is of version 2, which needs a newer big2"),
        (b"players = 5", "players must be 2, 3 or 4, not 5"),
        (b"players = true", "players must be 2, 3 or 4"),
        (b"last_card = high", "Did you mean 'highest'?"),
        (b"bombs: true", "is not valid TOML"),
        (b"bombs = " + b"[" * 5000, "is not valid TOML"),
        (b"players = 0x" + b"f" * 5000, "is not valid TOML"),
        (b"# nothing yet", "sets nothing"),
        (CLEAN.encode("utf-16"), "save it as UTF-8"),
        (b"#" * (MAX_FILE_BYTES + 1), "larger than the limit"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(path, capsys, data, cause):
    path.write_bytes(data)
    assert main(["rules", str(path)]) == 1
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert cause in line and str(path) in line and not printed.out


@pytest.mark.parametrize(
    "line",
    [
        "hong-kong, 3 players, bombs, no triples",
        "Hong Kong for three players with bombs and without triples.",
        "hong-kong 3-player (bombs: yes; triples: no)",
        "hong-kong，3人，bombs=true、triples=false",
    ],
)
def test_a_line_of_rules_is_read_as_people_say_it(line):
    assert load_rules(line) == load_rules("hong-kong with players=3, bombs=true, triples=false")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hong-kong, 5 players", "players must be 2, 3 or 4, not 5"),
        ("hong-kong, jokers", "'jokers'.* A switch is written as in 'players = 3'"),
        ("hong-kong, taiwan", "base is set twice"),
        ("house\0.toml", "NUL"),
    ],
)
def test_a_bad_line_of_rules_says_what_to_type(line, cause):
    with pytest.raises(Big2Error, match=cause):
        load_rules(line)


def test_bad_names_and_values_in_python(path):
    with pytest.raises(Big2Error, match=r"unknown rules 'standart'\. Did you mean 'standard'"):
        load_rules("standart")
    with pytest.raises(Big2Error, match="cannot read the rules file"):
        load_rules(path)
    with pytest.raises(Big2Error, match="rules must be a preset's name"):
        load_rules(None)
    with pytest.raises(Big2Error, match="The choices are cards, tiered, taiwan"):
        Rules(scoring="points")
    with pytest.raises(dataclasses.FrozenInstanceError):
        Rules().bombs = True


def test_any_rules_can_be_written_and_read_back(path):
    for seed in range(30):
        rules = any_rules(Random(seed))
        path.write_text(tomli_w.dumps(to_table(rules)), encoding="utf-8")
        assert load_rules(path) == load_rules(str(rules)) == rules


@pytest.mark.parametrize("base", PRESETS)
def test_every_value_of_every_switch_is_explained_differently(base):
    for switch in SWITCHES:
        free = {"suits": ("DCHS", "DHCS"), "multipliers": ("none", "11:2", "11:3", "11:2 13:3")}
        values = (CHOICES | free).get(switch, (False, True))
        fitting = {"hand_size": {"players": 3}, "double_twos": {"scoring": "cards"}}.get(switch, {})
        rules = [dataclasses.replace(PRESETS[base], **fitting, **{switch: value}) for value in values]
        texts = {tuple(explain(each).values()) for each in rules}
        assert len(texts) == len(values), switch


def test_the_command_lists_the_presets(capsys):
    assert main(["rules"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert [row[0] for row in rows[: len(PRESETS)]] == list(PRESETS)
    assert ["bombs", "false", "false", "true", "false", "false", "true"] in rows


def test_the_command_explains_a_file(path, capsys):
    path.write_text("base = taiwan\ntriples = true", encoding="utf-8")
    assert main(["rules", str(path)]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert text.startswith("Big 2 rules: taiwan with triples=true")
    assert "Whoever holds the 3 of clubs leads" in text and "a pair or three of a kind" in text


@pytest.mark.parametrize("players", [2, 3])
def test_a_small_table_is_not_worded_as_a_full_one(players):
    text = str(explain(load_rules(f"hong-kong with players={players}")))
    assert "Four players" not in text and "other three" not in text and "lowest card that was dealt" in text
    assert f"The other {52 - 13 * players} cards" in text
