"""The cells of a layout in a newcomer's words. A layout that is not known here gets its own declaration."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence

from big2.cards import RANKS
from big2.engine.jit import Bytes
from big2.language import Phrase, phrase, phrase_in, sentences, translate
from big2.language.phrases import Source
from big2.observations import HISTORY, LAYOUTS, MOVES
from big2.observations.layout import OPPONENTS, Field, Group, Layout
from big2.rules.wording import KIND_NAMES

from .house_rules import SWITCH_WORDS
from .words import dotted, with_signs

_RISK = phrase(
    "Risk says how easily a play could be beaten by the cards that this seat cannot see. It is 0 if nothing "
    "can beat the play, and 100 for the lowest single at the start of a game. The scale is logarithmic: "
    "about 19 means one reply, and about 50 means five."
)
PLAN = phrase("A plan is a way to split the rest of the hand into plays.")
PLANS = {
    "shortest plan": sentences(PLAN, phrase("The shortest has the fewest plays.")),
    "strongest plan": sentences(
        PLAN, phrase("The strongest has the least risk, and counts a safe play as a gain.")
    ),
}
_GROUPS = {
    "hand": phrase("The cards that this seat holds."),
    "unseen": phrase("The cards that this seat has not seen: neither in its hand nor played."),
    "opponents": phrase("What each opponent has done so far, in the order of play."),
    "table": phrase("The play to beat."),
    "rules": phrase("The rules in force, so that one network can play under any of them."),
    "position": phrase("Further facts about the play to beat and this seat's hand."),
    "turns": phrase(
        "What each opponent played or held back when it had the chance, which hints at its cards."
    ),
    "slots": phrase("This seat's cards, one by one from the lowest."),
    "seats": phrase("The cards that each seat has played, and whose turn it is."),
    "trick": phrase("The play to beat, card by card."),
    "move": phrase("The move itself."),
    "rest": phrase("The cards that would be left in the hand after the move."),
    "plans": PLAN,
}
_FIELDS = {
    "risk": _RISK,
    "riskiest": sentences(phrase("The risks of the plan's riskiest plays, the worst first."), _RISK),
    "control": sentences(
        phrase("How safe the plan's safest play of so many cards is: 100 less its risk."), _RISK
    ),
    "total_risk": sentences(phrase("The risks of all the plan's plays, added up and divided by 5."), _RISK),
    "refused": phrase("The lowest rank on which this opponent has passed, for plays of 1 to 5 cards."),
    "last_rank": phrase("The rank of this opponent's latest play."),
    "size": phrase("How many cards this opponent played or passed on, at each of its latest turns."),
    "faced": phrase("The rank that this opponent had to beat at each of its latest turns; empty at a lead."),
    "extra_plays": phrase(
        "How many more turns the hand needs because this move breaks up its shortest plan."
    ),
    "beatable": phrase(
        "However the rest of the hand is split, at least this many of its plays could be beaten."
    ),
}
_NOBODY = phrase("nobody")
_RANK_OF_VALUE = {
    **dict.fromkeys(("last_rank", "faced", "played"), ("", *RANKS)),
    "refused": ("", *reversed(RANKS)),
}
_SHORT_LABELS = {
    "pass": "–",
    "single": "1",
    "pair": "2",
    "triple": "3",
    "two pair": phrase_in("fits in a cell", "2p"),
    "four of a kind": "4",
    "four with a kicker": phrase_in("fits in a cell", "4k"),
    "straight": phrase_in("fits in a cell", "St"),
    "flush": phrase_in("fits in a cell", "Fl"),
    "full house": phrase_in("fits in a cell", "FH"),
    "straight flush": phrase_in("fits in a cell", "SF"),
    "nobody": "–",
    "2nd latest": phrase_in("fits in a cell", "2nd"),
    "3rd latest": phrase_in("fits in a cell", "3rd"),
    "4th latest": phrase_in("fits in a cell", "4th"),
    "latest": phrase_in("fits in a cell", "last"),
}


@functools.cache
def declared(text: str) -> str:
    """Words from a layout's declaration. The catalogs get them through `declared_phrases`."""
    if text in KIND_NAMES:
        return KIND_NAMES[text]
    return Phrase(Source(text, context="inspector"), {}) if re.search("[a-z]{2}", text) else text


def declared_phrases() -> Iterator[Phrase]:
    """All that the inspector can show of our layouts."""
    for span in (span for layout in (*LAYOUTS.values(), MOVES, HISTORY) for span in layout.spans()):
        field = span.field
        texts = [title_of(span.group), title_of(field), field_meaning(field)]
        texts += map(declared, (span.member, *field.labels))
        yield from (text for text in texts if isinstance(text, Phrase) and text.entry.context == "inspector")


def title_of(part: Group | Field) -> str:
    return declared(part.name.replace("_", " "))


def group_meaning(group: Group) -> str:
    return _GROUPS.get(group.name, "")


def field_meaning(field: Field) -> str:
    if f"switch {field.name}" in field.meaning and field.name in SWITCH_WORDS:
        return phrase(
            "One of the rules in force, “{switch}”. F1 explains it.", switch=SWITCH_WORDS[field.name][0]
        )
    return _FIELDS.get(field.name) or declared(f"{field.meaning[:1].upper()}{field.meaning[1:]}.")


def label_of(label: str, names: Mapping[str, str]) -> str:
    """A member or a cell's label, translated. `names` are those of `seat_words`."""
    return translate(names[label]) if label in names else with_signs(declared(label))


def short_label(field: Field, label: str, names: Mapping[str, str]) -> str:
    """What fits in a cell. The hover gives the whole label."""
    short = None if field.name == "opening" else _SHORT_LABELS.get(label)
    if label in names:
        short = None if names[label] is not _NOBODY else _SHORT_LABELS["nobody"]
    return translate(short) if short else label_of(label, names)


def value_text(field: Field, value: int) -> str:
    """A value that stands for a rank is shown as that rank."""
    ranks = _RANK_OF_VALUE.get(field.name, ())
    return ranks[value] if field.high == len(RANKS) and 0 <= value < len(ranks) else str(value or "")


def seat_words(names: Sequence[str], seat: int) -> tuple[tuple[str, str], ...]:
    """Pairs of a layout's word for a seat and that seat's name at the table."""
    others = [names[(seat + step) % len(names)] for step in range(1, len(names))]
    others += [_NOBODY] * (len(OPPONENTS) - len(others))
    return (("this seat", names[seat]), *zip(OPPONENTS, others, strict=True))


def lit_cells(layout: Layout, values: Bytes, suits: str, seats: Sequence[tuple[str, str]]) -> str:
    """The cells that are not zero, such as `cards: 5♦ 5♥  ·  seat: Kit  ·  lead`."""
    parts, names = [], dict(seats)
    for span in layout.spans():
        labels = zip(span.field.labels_under(suits), values[span.start : span.stop], strict=False)
        if values[span.start : span.stop].any():
            lit = " ".join(label_of(label, names) for label, value in labels if value)
            parts.append(": ".join(filter(None, (translate(title_of(span.field)), lit))))
    return dotted(*parts)
