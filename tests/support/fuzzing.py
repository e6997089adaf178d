"""Damaged and retyped records, matches and rules, each made from a seed."""

import re
from random import Random

import tomli_w

from big2 import Game, Match, Record, SeatRecord
from big2.rules import CHOICES, PRESETS, SWITCHES, to_table

from support.tables import any_rules, play_randomly

NAMES = [
    "",
    "Mei",
    "Me",
    "陳",
    "Ah Ming",
    "JC",
    "DJ",
    "p",
    "1",
    "Player 1",
    "seat 2",
    "a:b",
    "#1",
    "hand 0",
    "(",
    "-7",
]
WORDS = [
    *NAMES,
    *PRESETS,
    *SWITCHES,
    *(str(value) for values in CHOICES.values() for value in values),
    *(
        "pass",
        "過",
        "3D",
        "♠2",
        "10",
        "0",
        "3",
        "4",
        "-",
        "+",
        "²",
        "٣",
        "9" * 40,
        "0x" + "f" * 4000,
        "1e999",
    ),
    *(
        ":",
        "：",
        "=",
        ",",
        "#",
        '"',
        "[",
        "{",
        "\\",
        "\0",
        "\r",
        "\n",
        "\t",
        "\u2028",
        "\u200b",
        "İ",
        "ß",
        "ﷺ",
    ),
    *("hand", "player", "seat", "players", "plays", "with", "no", "true", "base", "version", "deal"),
    *("\nleader: 1\n", "\nopener: 2\n", "\nseed: 7\n", "\nplayers: 3\n", "\nscores: 0\n", "\ndeal 2\n"),
    *("\nplayer 1: ", "\nhand Me: ", "\nrules: ", "\nuntil: 1\n", " " * 3000, "a." * 2000),
]


def sample_text(kind, seed, folder):
    """A good file of that kind: a record of either sort, a match, or rules."""
    random = Random(seed)
    rules = random.choice([any_rules(random), *PRESETS.values()])
    names, turns = random.choices(NAMES, k=rules.players), random.choice([0, 3, 12, 1000])
    if kind == "rules":
        return tomli_w.dumps(to_table(rules))
    if kind == "match":
        match = Match(rules, deals=2, seed=seed, players=names)
        play_randomly(match.game, random.choice([0, 1000]), seed)
        play_randomly(match.game, turns, seed)
        match.save(folder / "sample.txt")
        return (folder / "sample.txt").read_text(encoding="utf-8")
    game = play_randomly(Game(seed, rules, leader=random.choice([None, None, 1])), turns, seed)
    game.seed = random.choice([None, seed])
    return str(random.choice([Record.from_game(game, names), SeatRecord.from_view(game.view(0), names)]))


def mutated(text, random):
    for _ in range(random.choice([1, 1, 2, 4])):
        pieces = re.findall(random.choice([r".*\n|.+", r"\w+|\W", r"(?s)."]), text) or [""]
        at, other = (
            int(random.random() ** 2 * len(pieces)) for _ in range(2)
        )  # the head has the most variety
        match random.randrange(9):
            case 0:
                del pieces[at]
            case 1:
                pieces.insert(at, pieces[other])
            case 2:
                pieces.insert(other, pieces.pop(at))
            case 3:
                pieces[at] = random.choice(WORDS)
            case 4:
                pieces.insert(at, random.choice(WORDS))
            case 5:
                del pieces[-at - 1 :]
            case 6:
                pieces[-at - 1] = random.choice(WORDS)
            case 7:
                pieces = re.sub(r"(?m)^\d: pass\n", lambda line: random.choice(["", line[0]]), text)
            case 8:
                label = random.choice(["", r"player \1:", r"Seat \1", random.choice(NAMES) + ":"])
                pieces = re.sub(r"(?m)^(\d):", label, text, count=random.choice([0, 1]))
        text = "".join(pieces)
    return text
