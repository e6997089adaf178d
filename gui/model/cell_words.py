"""The cells of a layout in a newcomer's words. A layout that is not known here gets its own declaration."""

from collections.abc import Sequence

from big2.cards import RANKS
from big2.engine.jit import Bytes
from big2.observations.layout import OPPONENTS, Field, Group, Layout

from .house_rules import SWITCH_WORDS
from .words import with_signs

_RISK = (
    "Risk says how easily a play could be beaten by the cards that this seat cannot see. It is 0 if nothing "
    "can beat the play, and 100 for the lowest single at the start of a game. The scale is logarithmic: "
    "about 19 means one reply, and about 50 means five."
)
PLAN = "A plan is a way to split the rest of the hand into plays."
PLANS = {
    "shortest plan": f"{PLAN} The shortest has the fewest plays.",
    "strongest plan": f"{PLAN} The strongest has the least risk, and counts a safe play as a gain.",
}
_GROUPS = {
    "hand": "The cards that this seat holds.",
    "unseen": "The cards that this seat has not seen: neither in its hand nor played.",
    "opponents": "What each opponent has done so far, in the order of play.",
    "table": "The play to beat.",
    "rules": "The rules in force, so that one network can play under any of them.",
    "position": "Further facts about the play to beat and this seat's hand.",
    "turns": "What each opponent played or held back when it had the chance, which hints at its cards.",
    "slots": "This seat's cards, one by one from the lowest.",
    "seats": "The cards that each seat has played, and whose turn it is.",
    "trick": "The play to beat, card by card.",
    "move": "The move itself.",
    "rest": "The cards that would be left in the hand after the move.",
    "plans": PLAN,
}
_FIELDS = {
    "risk": _RISK,
    "riskiest": f"The risks of the plan's riskiest plays, the worst first. {_RISK}",
    "control": f"How safe the plan's safest play of so many cards is: 100 less its risk. {_RISK}",
    "total_risk": f"The risks of all the plan's plays, added up and divided by 5. {_RISK}",
    "refused": "The lowest rank on which this opponent has passed, for plays of 1 to 5 cards.",
    "last_rank": "The rank of this opponent's latest play.",
    "size": "How many cards this opponent played or passed on, at each of its latest turns.",
    "faced": "The rank that this opponent had to beat at each of its latest turns; empty at a lead.",
    "extra_plays": "How many more turns the hand needs because this move breaks up its shortest plan.",
    "beatable": "However the rest of the hand is split, at least this many of its plays could be beaten.",
}
_RANK_OF_VALUE = {
    **dict.fromkeys(("last_rank", "faced", "played"), ("", *RANKS)),
    "refused": ("", *reversed(RANKS)),
}
_SHORT_LABELS = {
    "pass": "–",
    "single": "1",
    "pair": "2",
    "triple": "3",
    "two pair": "2p",
    "four of a kind": "4",
    "four with a kicker": "4k",
    "straight": "St",
    "flush": "Fl",
    "full house": "FH",
    "straight flush": "SF",
    "nobody": "–",
    "latest": "last",
}


def title_of(part: Group | Field) -> str:
    return part.name.replace("_", " ")


def group_meaning(group: Group) -> str:
    return _GROUPS.get(group.name, "")


def field_meaning(field: Field) -> str:
    if f"switch {field.name}" in field.meaning and field.name in SWITCH_WORDS:
        return f"One of the rules in force, “{SWITCH_WORDS[field.name][0]}”. F1 explains it."
    return _FIELDS.get(field.name) or f"{field.meaning[:1].upper()}{field.meaning[1:]}."


def short_label(field: Field, label: str) -> str:
    """What fits in a cell. The hover gives the whole label."""
    return label if field.name == "opening" else _SHORT_LABELS.get(label, label.removesuffix(" latest"))


def value_text(field: Field, value: int) -> str:
    """A value that stands for a rank is shown as that rank."""
    ranks = _RANK_OF_VALUE.get(field.name, ())
    return ranks[value] if field.high == len(RANKS) and 0 <= value < len(ranks) else str(value or "")


def seat_words(names: Sequence[str], seat: int) -> tuple[tuple[str, str], ...]:
    """Pairs of a layout's word for a seat and that seat's name at the table."""
    others = [names[(seat + step) % len(names)] for step in range(1, len(names))]
    others += ["nobody"] * (len(OPPONENTS) - len(others))
    return (("this seat", names[seat]), *zip(OPPONENTS, others, strict=True))


def lit_cells(layout: Layout, values: Bytes, suits: str, seats: Sequence[tuple[str, str]]) -> str:
    """The cells that are not zero, such as `cards: 5♦ 5♥  ·  seat: West  ·  lead`."""
    parts, names = [], dict(seats)
    for span in layout.spans():
        labels = zip(span.field.labels_under(suits), values[span.start : span.stop], strict=False)
        if values[span.start : span.stop].any():
            lit = " ".join(names.get(label, with_signs(label)) for label, value in labels if value)
            parts.append(": ".join(filter(None, (title_of(span.field), lit))))
    return "  ·  ".join(parts)
