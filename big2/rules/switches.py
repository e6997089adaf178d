"""`Rules`: the switches that say which form of Big 2 is played, and the presets that name them."""

import dataclasses
import numbers
from collections.abc import Iterable
from typing import Any

from big2.cards import SUITS
from big2.errors import Big2Error, unknown

CHOICES: dict[str, tuple[Any, ...]] = {
    "opening": ("single", "any"),
    "flushes": ("top-card", "suit", "ranks", "none"),
    "straights": ("two-high", "no-two", "ace-low", "taiwan", "hong-kong"),
    "scoring": ("cards", "tiered", "taiwan", "hong-kong", "taiwan-online"),
    "players": (4, 3, 2),
    "last_card": ("free", "highest", "pays"),
    "settlement": ("winner", "pairwise"),
    "next_lead": ("lowest", "winner"),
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
    players: int = 4
    last_card: str = "free"
    settlement: str = "winner"
    next_lead: str = "lowest"

    def __post_init__(self) -> None:
        if not isinstance(self.suits, str) or sorted(self.suits) != sorted(SUITS):
            raise Big2Error(f"suits must be the letters {SUITS}, from low to high, not {self.suits!r:.200}")
        if not isinstance(self.players, numbers.Integral) or self.players not in CHOICES["players"]:
            raise Big2Error(f"players must be 2, 3 or 4, not {self.players!r:.200}")
        object.__setattr__(self, "players", int(self.players))  # NumPy's integers cannot be saved as text
        for switch in dataclasses.fields(self):
            value = getattr(self, switch.name)
            if switch.type is bool and not isinstance(value, bool):
                raise Big2Error(f"{switch.name} must be true or false, not {value!r:.200}")
            if switch.name in CHOICES and value not in CHOICES[switch.name]:
                raise Big2Error(unknown(f"{switch.name} value", value, CHOICES[switch.name]))

    def __str__(self) -> str:
        """Such as `standard`, or the nearest preset with what differs: `standard with bombs=true`."""
        changes = to_table(self)
        base: str = changes.pop("base")
        listed = ", ".join(f"{name}={switch_text(value)}" for name, value in changes.items())
        return f"{base} with {listed}" if listed else base


SWITCHES = tuple(switch.name for switch in dataclasses.fields(Rules))

# A released preset never changes.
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
    "pusoy-dos": dataclasses.replace(_STANDARD, suits="CSHD", scoring="cards"),
}
PRESETS = {
    **_FIRST_PRESETS,
    "hong-kong": dataclasses.replace(
        _STANDARD,
        flushes="top-card",
        straights="hong-kong",
        scoring="hong-kong",
        settlement="pairwise",
        last_card="pays",
        next_lead="winner",
    ),
    "taiwan-online": dataclasses.replace(_TAIWAN, scoring="taiwan-online", last_card="highest"),
}


def switch_text(value: str | int) -> str:
    """A switch's value as a rules file spells it."""
    return value if isinstance(value, str) else str(value).lower()


def differences(rules: Rules, base: Rules) -> dict[str, Any]:
    """The switches of `rules` that `base` sets otherwise."""
    return {name: getattr(rules, name) for name in SWITCHES if getattr(rules, name) != getattr(base, name)}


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


def rules_line(rules: Rules) -> str:
    """As a record has them: `standard, bombs = true`. Release 1 cannot read the form of `str`."""
    changes = to_table(rules)
    return ", ".join([changes.pop("base"), *(f"{name} = {switch_text(changes[name])}" for name in changes)])
