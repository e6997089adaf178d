"""`load_rules`: rules from a preset's name, a house-rules file, or a table of switches."""

import dataclasses
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from big2.errors import Big2Error, unknown
from big2.language import phrase_in
from big2.plumbing.files import parse_toml, read_text, user_path
from big2.plumbing.formats import Format
from big2.plumbing.text import plain_text
from big2.rules.steps import STEP
from big2.rules.switches import CHOICES, PRESETS, SWITCHES, Rules

RulesLike: TypeAlias = Rules | str | os.PathLike[str] | Mapping[str, Any]

# A new switch or value needs no new version: an older big2 refuses it by name.
RULES_FILE: Format[dict[str, Any]] = Format(phrase_in("kind of file", "rules file"))
MAX_FILE_BYTES = 10_000
MAX_LINE = 1_000

_BARE_VALUE = re.compile(r"^([^#=\n]+=[ \t]*)([a-z][\w ,-]*|\d+ *[:x×][\d:x×, ]*)", re.MULTILINE)
_TABLE_SIZE = r"(?:\d+|two|three|four)[ -]?(?:players?|p|人)\b"
_HAND_SIZE = r"(\d+)[ -]?(?:cards?(?: each)?|張|张)"
_BETWEEN_SWITCHES = re.compile(
    rf"\b(?:with|and|for)\b|[()]|\b(?=without\b|{_TABLE_SIZE})"
    rf"|[,;、](?!\s*(?:[dchs]\b|{STEP}))"  # not those in `suits = D, C, H, S` or `multipliers = 8:2, 10:3`
)
_PRESET_AND_MORE = re.compile(f"({'|'.join(PRESETS)})[,;(-]")
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBERS = {"two": 2, "three": 3, "four": 4}


def load_rules(rules: RulesLike) -> Rules:
    """Rules from a preset's name, a house-rules TOML file, a dict like that file, or a `Rules`.

    Rules are also read as they are printed: `standard with bombs=true, players=3`.
    """
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, Mapping):
        return _from_table(rules)
    if not isinstance(rules, str | os.PathLike):
        raise Big2Error(f"rules must be a preset's name, a TOML file or a Rules, not {rules!r:.200}")
    if isinstance(rules, str) and _fold(rules) in PRESETS:
        return PRESETS[_fold(rules)]
    path = user_path(rules)
    if path.suffix.lower() != ".toml" and not os.path.exists(path):  # noqa: PTH110 (never raises)
        if isinstance(rules, str) and ("=" in rules or _PRESET_AND_MORE.match(_fold(rules))):
            return rules_from_line(rules)
        raise Big2Error(unknown("rules", str(rules), PRESETS) + " A TOML file of house rules will also do.")
    table = _read_table(path)
    try:
        return _from_table(table)
    except Big2Error as error:
        raise type(error)(f"{path}: {error}") from None


def rules_from_line(text: str, players: int | None = None) -> Rules:
    """A preset and the switches that differ, with commas or `with` between them. It never opens a file.

    `players` holds unless the text has its own number.
    """
    if len(text) > MAX_LINE:
        raise Big2Error(f"{len(text):,} characters are too many for rules")
    table: dict[str, str] = {}
    for part in filter(None, map(str.strip, _BETWEEN_SWITCHES.split(plain_text(text).lower().rstrip(". ")))):
        name, value = _setting(part)
        if name in table:
            raise Big2Error(f"{name} is set twice; write as in 'standard, bombs = true'")
        table[name] = value.strip("\"'")  # as a rules file has them
    return _from_table(table if players is None else {"players": players, **table})


def _setting(part: str) -> tuple[str, str]:
    """The switch and the value that a part of a line gives: `bombs = true`, `no bombs` or `3 players`."""
    name, *value = map(str.strip, re.split("[=:]", part, maxsplit=1))
    if value:
        return name, value[0]
    if re.fullmatch(_TABLE_SIZE, part):
        return "players", re.split("[ p人-]", part)[0]
    if found := re.fullmatch(_HAND_SIZE, part):
        return "hand_size", found[1]
    switch = re.sub(r"^(no|without)\s+", "", part)
    if isinstance(vars(Rules()).get(_fold(switch).replace("-", "_")), bool):
        return switch, "true" if switch == part else "false"
    if _fold(part.strip("\"'")) not in PRESETS:
        raise Big2Error(unknown("base", part, PRESETS) + " A switch is written as in 'players = 3'.")
    return "base", part


def _read_table(path: Path) -> dict[str, Any]:
    """TOML, but in any letter case, and a word needs no quotes: `base = Taiwan`, `bombs = FALSE`."""
    text = plain_text(read_text(path, RULES_FILE.name, MAX_FILE_BYTES)).lower()
    table = parse_toml(_BARE_VALUE.sub(r'\1"\2"', text), path, RULES_FILE.name)
    if not table:
        raise Big2Error(f'the rules file {path} sets nothing; begin it with a line such as base = "standard"')
    return table


def _fold(name: str) -> str:
    return name.strip().lower().replace("_", "-").replace(" ", "-")


def _from_table(table: Mapping[str, Any]) -> Rules:
    switches: dict[str, Any] = {}
    for key, value in table.items():
        name = _fold(str(key)).replace("-", "_")
        if name in switches:
            raise Big2Error(f"{name} is set twice")
        switches[name] = _typed_value(name, value) if isinstance(value, str) else value
    # The version comes first, since a newer file may well have switches that are unknown here.
    version = switches.pop("version", 1)
    switches = RULES_FILE.upgrade(switches, version)
    base = switches.pop("base", "classic")
    for name in switches:
        if name not in SWITCHES:
            raise Big2Error(unknown("switch", name, ("base", *SWITCHES)))
    if not isinstance(base, str) or base not in PRESETS:
        raise Big2Error(unknown("base", base, PRESETS))
    return dataclasses.replace(PRESETS[base], **switches)


def _typed_value(name: str, text: str) -> str | int:
    if name == "suits":
        return re.sub(r"[\s,]", "", text).upper()
    if name == "multipliers":
        return text
    word = _fold(text)
    if name in ("players", "hand_size", "version"):
        return int(word) if re.fullmatch(r"\d{1,9}", word) else _NUMBERS.get(word, text)
    return word if name in CHOICES else _TRUTH.get(word, word)
