"""How to play, in the few lines that a first game needs, for any rules."""

from typing import NamedTuple

from big2.cards import RANKS
from big2.rules import Rules

from .words import with_signs


class Lesson(NamedTuple):
    text: str
    examples: tuple[tuple[str, ...], ...] = ()  # groups of cards to show below it


def primer(rules: Rules) -> list[Lesson]:
    low, suits = rules.suits[0], " < ".join(rules.suits)
    sets = [("7H",), ("9C", "9S"), *[("JD", "JC", "JH")] * rules.triples]
    sets += [("4D", "4S", "8C", "8H")] * rules.four_cards
    small = [
        "a single card",
        "a pair",
        *["three of a kind"] * rules.triples,
        *["two pair"] * rules.four_cards,
    ]
    fives = {"a straight": "5D 6S 7C 8H 9D", "a flush": "3H 6H 9H JH KH", "a full house": "QD QC QS 4C 4H"}
    if rules.flushes == "none":
        del fives["a flush"]
    reply = "the same kind" if rules.same_kind else "the same number of cards"
    after_passing = (
        "You then sit out until the next lead." if rules.pass_locks else "You may come back in later."
    )
    lessons = [
        Lesson(
            "Be the first to get rid of your 13 cards. The others lose points for the cards they still hold."
        ),
        Lesson(
            with_signs(f"The 3 is low and the 2 is high. Within a rank, {suits}."),
            (tuple(rank + low for rank in RANKS[:-1]), tuple(RANKS[-1] + suit for suit in rules.suits)),
        ),
        Lesson(f"With the lead, play {', '.join(small[:-1])} or {small[-1]}…", tuple(sets)),
        Lesson(
            f"…or five cards, such as {', '.join([*fives][:-1])} or a full house.",
            tuple(tuple(cards.split()) for cards in fives.values()),
        ),
        Lesson(
            f"In turn, beat the last play with a higher one of {reply}, or pass. {after_passing} "
            "When nobody beats your play, you have the lead."
        ),
    ]
    if rules.bombs:
        lessons.append(Lesson("Four of a kind and a straight flush are bombs: they beat any other play."))
    if rules.last_card == "highest":
        lessons.append(
            Lesson("If the next player has one card left, a single of yours must be your highest.")
        )
    if rules.last_card == "pays":
        lessons.append(
            Lesson("If you could stop the next player's last card and do not, you pay for everyone.")
        )
    return lessons
