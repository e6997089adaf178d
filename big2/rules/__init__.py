"""The rule switches, the presets, and house-rules files."""

import dataclasses
import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from big2.cards import SUITS
from big2.errors import Big2Error, unknown
from big2.files import parse_toml, read_text, user_path

FILE_VERSION = 1
MAX_FILE_BYTES = 10_000
CHOICES = {
    "opening": ("single", "any"),
    "flushes": ("top-card", "suit", "ranks", "none"),
    "straights": ("two-high", "no-two", "ace-low", "taiwan", "hong-kong"),
    "scoring": ("cards", "tiered", "taiwan"),
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Rules:
    """One way to play Big 2. The defaults are `classic`; docs/rules.md explains each switch."""

    suits: str = "DCHS"
    opening: str = "single"
    triples: bool = True
    four_cards: bool = True
    flushes: str = "top-card"
    straights: str = "two-high"
    same_kind: bool = False
    bombs: bool = False
    pass_locks: bool = False
    scoring: str = "cards"

    def __post_init__(self) -> None:
        if not isinstance(self.suits, str) or sorted(self.suits) != sorted(SUITS):
            raise Big2Error(f"suits must be the letters {SUITS}, from low to high, not {self.suits!r:.200}")
        for switch in dataclasses.fields(self):
            value = getattr(self, switch.name)
            if switch.type is bool and not isinstance(value, bool):
                raise Big2Error(f"{switch.name} must be true or false, not {value!r:.200}")
            if switch.name in CHOICES and value not in CHOICES[switch.name]:
                raise Big2Error(unknown(f"{switch.name} value", value, CHOICES[switch.name]))

    def __str__(self) -> str:
        """The preset's name, or the nearest one's with the switches that differ."""
        base = nearest_preset(self)
        changes = [f"{name}={switch_text(value)}" for name, value in differences(self, PRESETS[base]).items()]
        return f"{base} with {', '.join(changes)}" if changes else base


RulesLike: TypeAlias = Rules | str | os.PathLike[str] | Mapping[str, Any]
SWITCHES = tuple(switch.name for switch in dataclasses.fields(Rules))

_STANDARD = Rules(opening="any", four_cards=False, flushes="suit", straights="ace-low", scoring="tiered")
PRESETS = {
    "classic": Rules(),
    "standard": _STANDARD,
    "taiwan": Rules(
        suits="CDHS",
        opening="any",
        triples=False,
        four_cards=False,
        flushes="none",
        straights="taiwan",
        same_kind=True,
        bombs=True,
        pass_locks=True,
        scoring="taiwan",
    ),
    "pusoy-dos": dataclasses.replace(_STANDARD, suits="CSHD", scoring="cards"),
}
_SOURCES: dict[Rules, Path] = {}
_BARE_VALUE = re.compile(r"^([^#=\n]+=[ \t]*)([a-z][\w ,-]*)", re.MULTILINE)
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def switch_text(value: str | bool) -> str:
    """A switch's value as a rules file spells it."""
    return value if isinstance(value, str) else str(value).lower()


def differences(rules: Rules, base: Rules) -> dict[str, Any]:
    """The switches of `rules` that `base` sets otherwise."""
    return {name: getattr(rules, name) for name in SWITCHES if getattr(rules, name) != getattr(base, name)}


def nearest_preset(rules: Rules) -> str:
    return min(PRESETS, key=lambda name: len(differences(rules, PRESETS[name])))


def to_table(rules: Rules) -> dict[str, Any]:
    """`rules` as the table of a house-rules file, which `load_rules` reads back."""
    base = nearest_preset(rules)
    return {"base": base, **differences(rules, PRESETS[base])}


def load_rules(rules: RulesLike) -> Rules:
    """Rules from a preset's name, a house-rules TOML file, that file's table, or a `Rules`."""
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
        raise Big2Error(unknown("rules", str(rules), PRESETS) + " A TOML file of house rules will also do.")
    table = _read_table(path)
    try:
        loaded = _from_table(table)
    except Big2Error as error:
        raise Big2Error(f"{path}: {error}") from None
    _SOURCES[loaded] = path.absolute()
    return loaded


def source_of(rules: Rules) -> Path | None:
    """The file that these rules were last read from, for a command that we suggest."""
    return _SOURCES.get(rules)


def _read_table(path: Path) -> dict[str, Any]:
    """TOML, but in any letter case, and a word needs no quotes: `base = Taiwan`, `bombs = FALSE`."""
    text = unicodedata.normalize("NFKC", read_text(path, "rules file", MAX_FILE_BYTES)).lower()
    table = parse_toml(_BARE_VALUE.sub(r'\1"\2"', text), path, "rules file")
    if not table:
        raise Big2Error(f'the rules file {path} sets nothing; begin it with a line such as base = "standard"')
    return table


def _fold(name: str) -> str:
    return name.strip().lower().replace("_", "-").replace(" ", "-")


def _from_table(table: Mapping[str, Any]) -> Rules:
    switches: dict[str, Any] = {}
    for key, value in table.items():
        name = _fold(str(key)).replace("-", "_")
        if name not in ("version", "base", *SWITCHES):
            raise Big2Error(unknown("switch", key, ("base", *SWITCHES)))
        if name in switches:
            raise Big2Error(f"{name} is set twice")
        if isinstance(value, str):
            value = re.sub(r"[\s,]", "", value).upper() if name == "suits" else _fold(value)
            value = value if name in CHOICES else _TRUTH.get(value, value)
        switches[name] = value
    if (version := switches.pop("version", FILE_VERSION)) not in (FILE_VERSION, str(FILE_VERSION)):
        raise Big2Error(f"this big2 reads rules of version {FILE_VERSION}, not {version!r:.200}")
    base = switches.pop("base", "classic")
    if not isinstance(base, str) or base not in PRESETS:
        raise Big2Error(unknown("base", base, PRESETS))
    return dataclasses.replace(PRESETS[base], **switches)
