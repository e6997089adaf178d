"""How to play, in the few lines that a first game needs, for any rules."""

from typing import NamedTuple

from big2.cards import RANKS
from big2.language import phrase, sentences
from big2.rules import Rules, has_spare

from .words import with_signs


class Lesson(NamedTuple):
    text: str
    examples: tuple[tuple[str, ...], ...] = ()  # groups of cards to show below it


def primer(rules: Rules) -> list[Lesson]:
    low, suits = rules.suits[0], " < ".join(map(with_signs, rules.suits))
    sets = [("7H",), ("9C", "9S"), *[("JD", "JC", "JH")] * rules.triples]
    sets += [("4D", "4S", "8C", "8H")] * rules.four_cards
    small = {
        (False, False): phrase("With the lead, play a single card or a pair…"),
        (True, False): phrase("With the lead, play a single card, a pair or three of a kind…"),
        (False, True): phrase("With the lead, play a single card, a pair or two pair…"),
        (True, True): phrase("With the lead, play a single card, a pair, three of a kind or two pair…"),
    }[rules.triples, rules.four_cards]
    fives = [("5D", "6S", "7C", "8H", "9D"), ("3H", "6H", "9H", "JH", "KH"), ("QD", "QC", "QS", "4C", "4H")]
    large = phrase("…or five cards, such as a straight, a flush or a full house.")
    if rules.flushes == "none":
        large = phrase("…or five cards, such as a straight or a full house.")
        del fives[1]
    turns = sentences(
        phrase("In turn, beat the last play with a higher one of the same kind, or pass.")
        if rules.same_kind
        else phrase("In turn, beat the last play with a higher one of the same number of cards, or pass."),
        phrase("You then sit out until the next lead.")
        if rules.pass_locks
        else phrase("You may come back in later."),
        phrase("When nobody beats your play, you have the lead."),
    )
    goal = phrase(
        "Be the first to get rid of your {cards} cards. The others lose points for the cards they still hold."
    )
    if rules.scoring == "win":
        goal = phrase("Be the first to get rid of your {cards} cards. Each of the others then loses.")
    lessons = [
        Lesson(goal.fill(cards=rules.hand_size)),
        Lesson(
            phrase("The 3 is low and the 2 is high. Within a rank, {suits}.", suits=suits),
            (tuple(rank + low for rank in RANKS[:-1]), tuple(RANKS[-1] + suit for suit in rules.suits)),
        ),
        Lesson(small, tuple(sets)),
        Lesson(large, tuple(fives)),
        Lesson(turns),
    ]
    if has_spare(rules):
        spare = phrase("One card is left over. All see it, and whoever holds the lowest other card takes it.")
        lessons.append(Lesson(spare))
    if rules.dragon:
        dragon = tuple(rank + rules.suits[place % 4] for place, rank in enumerate(RANKS))
        lessons.append(Lesson(phrase("A hand with every rank is a dragon, and wins at once."), (dragon,)))
    if rules.bombs:
        lessons.append(
            Lesson(phrase("Four of a kind and a straight flush are bombs: they beat any other play."))
        )
    if rules.last_card == "highest":
        lessons.append(
            Lesson(phrase("If the next player has one card left, a single of yours must be your highest."))
        )
    if rules.last_card == "pays":
        lessons.append(
            Lesson(phrase("If you could stop the next player's last card and do not, you pay for everyone."))
        )
    return lessons
