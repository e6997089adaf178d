"""The presets, and how any other rules are named after the nearest one. A released preset never changes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from big2.rules.switches import Rules, differences, switch_text

_STANDARD = Rules(opening="any", four_cards=False, flushes="suit", straights="ace-low", scoring="tiered")
_TAIWAN = Rules(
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
)
_FIRST_PRESETS = {
    "classic": Rules(),
    "standard": _STANDARD,
    "taiwan": _TAIWAN,
    "pusoy-dos": replace(_STANDARD, suits="CSHD", scoring="cards"),
}
PRESETS = {
    **_FIRST_PRESETS,
    "hong-kong": replace(
        _STANDARD,
        flushes="top-card",
        straights="hong-kong",
        scoring="hong-kong",
        settlement="pairwise",
        last_card="pays",
        next_lead="winner",
    ),
    "taiwan-online": replace(_TAIWAN, scoring="taiwan-online", last_card="highest"),
}


def in_first_release(rules: Rules) -> bool:
    """Whether release 1 has every switch and value that these rules use."""
    table_rules = (rules.players, rules.last_card, rules.settlement, rules.next_lead)
    return table_rules == (4, "free", "winner", "lowest") and rules.scoring in ("cards", "tiered", "taiwan")


def nearest_preset(rules: Rules, among: Iterable[str] = PRESETS) -> str:
    """The preset, of those named, with the fewest switches that differ from `rules`."""
    # Rules that release 1 can express keep their name, and their files open there.
    if in_first_release(rules):
        among = [name for name in among if name in _FIRST_PRESETS] or among
    return min(among, key=lambda name: len(differences(rules, PRESETS[name])))


def to_table(rules: Rules) -> dict[str, Any]:
    """`rules` as the table of a house-rules file, which `load_rules` reads back."""
    base = nearest_preset(rules)
    return {"base": base, **differences(rules, PRESETS[base])}


def name_of(rules: Rules) -> str:
    """Such as `standard`, or `standard with bombs=true, players=3`."""
    changes = to_table(rules)
    base: str = changes.pop("base")
    listed = ", ".join(f"{name}={switch_text(value)}" for name, value in changes.items())
    return f"{base} with {listed}" if listed else base


def rules_line(rules: Rules) -> str:
    """As a record has them: `standard, bombs = true`. Release 1 cannot read the form of `name_of`."""
    changes = to_table(rules)
    return ", ".join([changes.pop("base"), *(f"{name} = {switch_text(changes[name])}" for name in changes)])
