"""`Rules`: the switches that say which form of Big 2 is played, and the presets that name them."""

import dataclasses
import numbers
from collections.abc import Iterable
from typing import Any

from big2.cards import DECK_SIZE, HAND_SIZE, SUITS
from big2.errors import Big2Error, unknown
from big2.rules.steps import NO_STEPS, read_steps, steps_text

# These are all that the `extended` layout can show.
RELEASE_2_CHOICES: dict[str, tuple[Any, ...]] = {
    "opening": ("single", "any"),
    "flushes": ("top-card", "suit", "ranks", "none"),
    "straights": ("two-high", "no-two", "ace-low", "taiwan", "hong-kong"),
    "scoring": ("cards", "tiered", "taiwan", "hong-kong", "taiwan-online"),
    "players": (4, 3, 2),
    "last_card": ("free", "highest", "pays"),
    "settlement": ("winner", "pairwise"),
    "next_lead": ("lowest", "winner"),
}
CHOICES = RELEASE_2_CHOICES | {"scoring": (*RELEASE_2_CHOICES["scoring"], "win"), "hand_size": (13, 17)}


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
    hand_size: int = HAND_SIZE
    multipliers: str = NO_STEPS
    double_twos: bool = False
    dragon: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.suits, str) or sorted(self.suits) != sorted(SUITS):
            raise Big2Error(f"suits must be the letters {SUITS}, from low to high, not {self.suits!r:.200}")
        for name, choices in (("players", "2, 3 or 4"), ("hand_size", "13 or 17")):
            number = getattr(self, name)
            if not isinstance(number, numbers.Integral) or number not in CHOICES[name]:
                raise Big2Error(f"{name} must be {choices}, not {number!r:.200}")
            object.__setattr__(self, name, int(number))  # NumPy's integers cannot be saved as text
        object.__setattr__(self, "multipliers", steps_text(read_steps(self.multipliers)))
        for switch in dataclasses.fields(self):
            value = getattr(self, switch.name)
            if switch.type is bool and not isinstance(value, bool):
                raise Big2Error(f"{switch.name} must be true or false, not {value!r:.200}")
            if switch.name in CHOICES and value not in CHOICES[switch.name]:
                raise Big2Error(unknown(f"{switch.name} value", value, map(str, CHOICES[switch.name])))
        if self.players * self.hand_size > DECK_SIZE:
            raise Big2Error(f"hand_size = {self.hand_size} needs players = 3 or 2: the deck has 52 cards")
        if self.dragon and self.hand_size != HAND_SIZE:
            raise Big2Error("dragon = true needs hand_size = 13: a dragon is one card of each rank")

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


def has_spare(rules: Rules) -> bool:
    """Whether the deal leaves one card over, which is shown and given to a seat."""
    return rules.players * rules.hand_size == DECK_SIZE - 1


def deals_every_card(rules: Rules) -> bool:
    return rules.players * rules.hand_size + has_spare(rules) == DECK_SIZE


def in_first_release(rules: Rules) -> bool:
    """Whether release 1 has every switch and value that these rules use."""
    later_switches = SWITCHES[SWITCHES.index("players") :]
    uses_them = not differences(rules, PRESETS["classic"]).keys().isdisjoint(later_switches)
    return not uses_them and rules.scoring in ("cards", "tiered", "taiwan")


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
