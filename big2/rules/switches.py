"""`Rules`: the switches that say which form of Big 2 is played."""

import dataclasses
import numbers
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
        """The preset's name, or the nearest one's with the switches that differ."""
        from big2.rules.presets import name_of  # the presets are made of this class

        return name_of(self)


SWITCHES = tuple(switch.name for switch in dataclasses.fields(Rules))


def switch_text(value: str | int) -> str:
    """A switch's value as a rules file spells it."""
    return value if isinstance(value, str) else str(value).lower()


def differences(rules: Rules, base: Rules) -> dict[str, Any]:
    """The switches of `rules` that `base` sets otherwise."""
    return {name: getattr(rules, name) for name in SWITCHES if getattr(rules, name) != getattr(base, name)}
