"""House rules at the table: the switches in a player's words, and the folder of rules files."""

import contextlib
import itertools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from big2.cards import SUITS
from big2.errors import Big2Error
from big2.language import phrase, sentences
from big2.plumbing.files import os_reason, read_text, write_atomically
from big2.rules import PRESETS, Rules, load_rules, to_table
from big2.rules.loading import RULES_FILE
from big2.rules.wording import PRESET_SUMMARIES

from .words import at_table, preset_title, sentence, with_signs


def _suit_order(suits: str) -> str:
    return " < ".join(map(with_signs, suits))


_YES_NO: dict[Any, str] = {True: phrase("Yes"), False: phrase("No")}
# For each switch but `players`, which the start screen sets: its label, and a title for each value.
# The steps of `multipliers` are typed.
SWITCH_WORDS: dict[str, tuple[str, dict[Any, str]]] = {
    "hand_size": (phrase("Cards each"), {13: "13", 17: phrase("17, for two or three players")}),
    "dragon": (phrase("Dragons (13 cards)"), _YES_NO),
    "suits": (
        phrase("Suits"),
        {suits: _suit_order(suits) for suits in map("".join, itertools.permutations(SUITS))},
    ),
    "opening": (
        phrase("Opening"),
        {"single": phrase("The lowest card, alone"), "any": phrase("Any play with the lowest card")},
    ),
    "triples": (phrase("Three of a kind"), _YES_NO),
    "four_cards": (phrase("Plays of four cards"), _YES_NO),
    "flushes": (
        phrase("Flushes"),
        {
            "top-card": phrase("Ranked by the highest card"),
            "suit": phrase("Ranked by suit first"),
            "ranks": phrase("Ranked by all five ranks"),
            "none": phrase("Not a play"),
        },
    ),
    "straights": (
        phrase("Straights"),
        {
            "two-high": phrase("Up to J-Q-K-A-2"),
            "no-two": phrase("Never with a 2"),
            "ace-low": phrase("A-2-3-4-5 and 2-3-4-5-6 lowest"),
            "taiwan": phrase("A-2-3-4-5 lowest, 2-3-4-5-6 highest"),
            "hong-kong": phrase("2-3-4-5-6 and A-2-3-4-5 highest"),
        },
    ),
    "same_kind": (phrase("Only like beats like"), _YES_NO),
    "bombs": (phrase("Bombs"), _YES_NO),
    "pass_locks": (phrase("A pass lasts the trick"), _YES_NO),
    "last_card": (
        phrase("Before a last card"),
        {
            "free": phrase("No duty"),
            "highest": phrase("A single must be your highest"),
            "pays": phrase("Let it out and pay for all"),
        },
    ),
    "scoring": (
        phrase("Penalty"),
        {
            "cards": phrase("A point for each card left"),
            "tiered": phrase("Doubled at 10, tripled at 13"),
            "taiwan": phrase("Doubled at 10, and for each 2"),
            "hong-kong": phrase("×2 at 8, ×3 at 10, ×4 at 13"),
            "taiwan-online": phrase("Doubled at 10, for 2s and bombs"),
            "win": phrase("One point for losing"),
        },
    ),
    "multipliers": (phrase("Own multipliers"), {}),
    "double_twos": (phrase("Each 2 left doubles"), _YES_NO),
    "settlement": (
        phrase("Who is paid"),
        {"winner": phrase("The winner"), "pairwise": phrase("Every two players settle up")},
    ),
    "next_lead": (
        phrase("Later deals"),
        {"lowest": phrase("Open as the first did"), "winner": phrase("The last winner leads")},
    ),
}


def rules_on_offer(folder: Path) -> dict[str, Rules]:
    """The presets by name, then the usable rules files in `folder` by their file names."""
    for_people_first = sorted(PRESETS, key=lambda name: (name == "classic", name != "standard", name))
    offer = {name: PRESETS[name] for name in for_people_first}
    for path in sorted(folder.glob("*.toml")):
        with contextlib.suppress(Big2Error):
            offer[path.name] = load_rules(path)
    return offer


def title_of(name: str) -> str:
    """Of a preset or of a rules file."""
    return preset_title(name) if name in PRESETS else name.removesuffix(".toml")


def summary_of(rules: Rules) -> str:
    """One line: what marks a preset out, or how house rules differ from the nearest preset."""
    changes = to_table(at_table(rules))
    base = changes.pop("base")
    if not changes:
        return sentence(with_signs(PRESET_SUMMARIES[base]))
    words = [
        phrase(
            "{switch}: {value}.", switch=SWITCH_WORDS[name][0], value=SWITCH_WORDS[name][1].get(value, value)
        )
        for name, value in changes.items()
    ]
    return sentences(phrase("{rules}, with changes.", rules=preset_title(base)), *words)


def save_house_rules(folder: Path, title: str, rules: Rules, replacing: Mapping[str, Rules]) -> Path:
    """A file is replaced only if `replacing` has it by name, with the rules that it still holds."""
    title = title.strip().removesuffix(".toml")
    if not re.fullmatch(r"\w[\w '’-]*", title):
        raise Big2Error(phrase("give these rules a name, made of letters, digits, spaces and hyphens"))
    path = folder / f"{title}.toml"
    try:
        if path.exists() and path.name not in replacing:
            raise Big2Error(
                phrase("there are already house rules called “{title}”; choose another name", title=title)
            )
        if path.exists() and read_text(path, RULES_FILE.name) != _as_text(replacing[path.name]):
            raise Big2Error(
                phrase("{path} was edited by hand or in another window; choose another name", path=path)
            )
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(path, _as_text(rules).encode())
    except OSError as error:
        raise Big2Error(phrase("cannot save {path}: {reason}", path=path, reason=os_reason(error))) from None
    return path


def _as_text(rules: Rules) -> str:
    return tomli_w.dumps(to_table(rules))
