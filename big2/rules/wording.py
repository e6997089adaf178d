"""Any `Rules` in plain words, for `big2 rules` and the help of the GUI."""

from typing import NamedTuple

from big2.cards import DECK_SIZE, RANKS
from big2.language import Phrase, counted, listed, phrase, phrase_in, sentences
from big2.rules.penalties import largest_hand, penalties_of, steps_of
from big2.rules.switches import Rules, deals_every_card, has_spare

PRESET_SUMMARIES = {
    "classic": phrase("the research benchmark: the 3D opens alone, and two pair is a play"),
    "standard": phrase("a common table game: no four-card plays, flushes by suit, doubled penalties"),
    "taiwan": phrase("bombs, no triples or flushes, like beats like, and a pass lasts until the next lead"),
    "pusoy-dos": phrase("the Philippine game: diamonds are the highest suit, clubs the lowest"),
    "hong-kong": phrase("every two players settle up, and whoever lets the winner out pays for all"),
    "taiwan-online": phrase(
        "taiwan as a popular site plays it: more doublings, and a last card must be blocked"
    ),
}
SUIT_NAMES = {"D": phrase("diamonds"), "C": phrase("clubs"), "H": phrase("hearts"), "S": phrase("spades")}
KIND_NAMES = {
    "pass": phrase_in("kind of play", "pass"),
    "single": phrase_in("kind of play", "single"),
    "pair": phrase_in("kind of play", "pair"),
    "triple": phrase_in("kind of play", "triple"),
    "two pair": phrase_in("kind of play", "two pair"),
    "four of a kind": phrase_in("kind of play", "four of a kind"),
    "straight": phrase_in("kind of play", "straight"),
    "flush": phrase_in("kind of play", "flush"),
    "full house": phrase_in("kind of play", "full house"),
    "four with a kicker": phrase_in("kind of play", "four with a kicker"),
    "straight flush": phrase_in("kind of play", "straight flush"),
}

_DEALS = {
    2: phrase("Two players are dealt {count} cards each."),
    3: phrase("Three players are dealt {count} cards each."),
    4: phrase("Four players are dealt {count} cards each."),
}
_STRAIGHTS = {
    "two-high": phrase("They run from 3-4-5-6-7, the lowest, up to J-Q-K-A-2, and none wraps past the 2."),
    "no-two": phrase("They run from 3-4-5-6-7, the lowest, up to 10-J-Q-K-A, and none contains a 2."),
    "ace-low": phrase("The lowest is A-2-3-4-5, then 2-3-4-5-6, then 3-4-5-6-7 and so on up to 10-J-Q-K-A."),
    "taiwan": phrase(
        "The lowest is A-2-3-4-5, then 3-4-5-6-7 and so on up to 10-J-Q-K-A; 2-3-4-5-6 is the highest."
    ),
    "hong-kong": phrase(
        "They run from 3-4-5-6-7 up to 10-J-Q-K-A, then 2-3-4-5-6; A-2-3-4-5 is the highest."
    ),
}
_WRAPPED_DECIDERS = {
    "ace-low": phrase("That is the 5 in A-2-3-4-5, and the 6 in 2-3-4-5-6."),
    "taiwan": phrase("That is the 5 in A-2-3-4-5, and the 2 in 2-3-4-5-6."),
    "hong-kong": phrase("That is the 2 in both 2-3-4-5-6 and A-2-3-4-5."),
}
_FLUSHES = {
    "top-card": phrase("The flush with the highest card wins."),
    "suit": phrase("The flush of the higher suit wins; within a suit, compare the ranks from the top down."),
    "ranks": phrase("Compare the ranks from the top down; the suit decides only if all five are equal."),
}


class Topic(NamedTuple):
    heading: Phrase
    text: str


def explain(rules: Rules) -> dict[str, Topic]:
    """The whole game under `rules`, in the order in which to read it."""
    topics = {
        "aim": Topic(phrase_in("heading", "Aim"), _aim(rules)),
        "cards": Topic(phrase_in("heading", "Cards"), _cards(rules)),
        "dragon": Topic(phrase_in("heading", "Dragon"), _dragon(rules)),
        "opening": Topic(phrase_in("heading", "Opening"), _opening(rules)),
        "turns": Topic(phrase_in("heading", "Turns"), _turns(rules)),
        "plays": Topic(phrase_in("heading", "Plays"), _plays(rules)),
        "five_cards": Topic(phrase_in("heading", "Five cards"), _five_cards(rules)),
        "straights": Topic(phrase_in("heading", "Straights"), _straights(rules)),
        "flushes": Topic(phrase_in("heading", "Flushes"), _flushes(rules)),
        "bombs": Topic(phrase_in("heading", "Bombs"), _bombs(rules)),
        "scoring": Topic(phrase_in("heading", "Scoring"), sentences(_penalty(rules), _settlement(rules))),
        "last_card": Topic(phrase_in("heading", "Last card"), _last_card(rules)),
    }
    return {key: topic for key, topic in topics.items() if topic.text}


def _aim(rules: Rules) -> str:
    undealt, rest = DECK_SIZE - rules.hand_size * rules.players, ""
    if has_spare(rules):
        rest = phrase(
            "The spare card is shown to all, and goes to whoever holds the lowest of the other cards."
        )
    elif undealt:
        rest = phrase("The other {count} cards stay face down.", count=undealt)
    deal = _DEALS[rules.players].fill(count=rules.hand_size)
    return sentences(deal, rest, phrase("The first to play all of their cards wins."))


def _cards(rules: Rules) -> str:
    suits = [SUIT_NAMES[suit] for suit in rules.suits]
    return sentences(
        phrase("From low to high the ranks are {ranks}.", ranks=" ".join(RANKS)),
        phrase("Within a rank the suit decides, from low to high: {suits}.", suits=listed(suits)),
        phrase("So the highest card is the 2 of {suit}.", suit=suits[-1]),
    )


def _dragon(rules: Rules) -> str:
    if not rules.dragon:
        return ""
    return phrase(
        "A hand that is dealt one card of every rank is a dragon. It wins before any card is played, and the "
        "others are scored on their 13 cards. Of two dragons, the one with the higher 2 wins."
    )


def _opening(rules: Rules) -> str:
    all_dealt, suit = deals_every_card(rules), SUIT_NAMES[rules.suits[0]]
    if rules.opening == "single":
        text = sentences(
            phrase("Whoever holds the 3 of {suit} plays it alone.", suit=suit)
            if all_dealt
            else phrase("Whoever holds the lowest card that was dealt plays it alone."),
            phrase("That is done for them, and the next player moves first."),
        )
    elif all_dealt:
        text = phrase("Whoever holds the 3 of {suit} leads, with any play that contains it.", suit=suit)
    else:
        text = phrase("Whoever holds the lowest card that was dealt leads, with any play that contains it.")
    later = phrase("In a match, each later deal is led by the winner of the one before, with any play.")
    return sentences(text, later if rules.next_lead == "winner" else "")


def _turns(rules: Rules) -> str:
    lead = phrase("The player with the lead makes any play, and may not pass.")
    reply = (
        phrase("A play is beaten by a higher one of the same kind.")
        if rules.same_kind
        else phrase("A play is beaten by a higher one that has the same number of cards.")
    )
    if rules.players == 2:
        turns = phrase("The two then take turns to beat the last play.")
        return sentences(lead, turns, reply, phrase("When one passes, the other leads."))
    return sentences(
        lead,
        phrase("The others in turn beat the last play, or pass."),
        reply,
        phrase("Once you pass, you are skipped until the next lead.")
        if rules.pass_locks
        else phrase("If you pass, you may still play when your turn comes again."),
        phrase("When the other two have passed, the last to play leads.")
        if rules.players == 3
        else phrase("When the other three have passed, the last to play leads."),
    )


def _plays(rules: Rules) -> str:
    if rules.triples:
        sets = phrase(
            "You may play a single card, a pair or three of a kind; the one with the highest card wins."
        )
    else:
        sets = phrase(
            "You may play a single card or a pair; the one with the highest card wins. "
            "Three of a kind is not a play."
        )
    if not rules.four_cards:
        return sentences(sets, phrase("There are no plays of four cards."))
    return sentences(
        sets,
        phrase("Two pair and four of a kind are plays of four cards, each ranked by its highest card."),
        phrase("Neither beats the other.")
        if rules.same_kind and not rules.bombs
        else phrase("Four of a kind beats any two pair."),
    )


def five_card_kinds(rules: Rules) -> list[Phrase]:
    """From low to high."""
    flush = ["flush"] * (rules.flushes != "none")
    four = ["four with a kicker"] * (not rules.four_cards)
    return [KIND_NAMES[kind] for kind in ("straight", *flush, "full house", *four, "straight flush")]


def _five_cards(rules: Rules) -> str:
    if not rules.same_kind:
        order = phrase("From low to high the plays are: {kinds}.")
    elif rules.bombs:
        order = phrase("The plays are: {kinds}. No kind beats another, unless it is a bomb.")
    else:
        order = phrase("The plays are: {kinds}. No kind beats another.")
    four = phrase("Four with a kicker is four of a kind with any fifth card, and is ranked by its four.")
    return sentences(
        order.fill(kinds=listed(five_card_kinds(rules))),
        phrase("A full house is three of a kind and a pair, and is ranked by its three."),
        "" if rules.four_cards else four,
    )


def _straights(rules: Rules) -> str:
    return sentences(
        phrase("A straight is five ranks in a row."),
        _STRAIGHTS[rules.straights],
        phrase("If two have the same ranks, the suit of the top card decides."),
        _WRAPPED_DECIDERS.get(rules.straights),
        phrase("A straight flush is a straight in one suit, and is ranked in the same way."),
    )


def _flushes(rules: Rules) -> str:
    if rules.flushes == "none":
        return phrase("Five cards of one suit are not a play, unless they are a straight flush.")
    return sentences(phrase("A flush is five cards of one suit."), _FLUSHES[rules.flushes])


def _bombs(rules: Rules) -> str:
    if not rules.bombs:
        return ""
    return sentences(
        phrase("Four of a kind and a straight flush are bombs.")
        if rules.four_cards
        else phrase("Four of a kind with its fifth card and a straight flush are bombs."),
        phrase("On your turn they beat any other play, of any size."),
        phrase("Only a higher bomb beats a bomb, and a straight flush is higher than any four of a kind."),
    )


def _steps(rules: Rules) -> list[Phrase]:
    steps, words = steps_of(rules), []
    for (least, multiple), end in zip(steps.items(), [*steps, largest_hand(rules) + 1][1:], strict=True):
        if end == least + 1:
            step = counted(
                "×{multiple} for {count} card", "×{multiple} for {count} cards", least, multiple=multiple
            )
        else:
            step = phrase(
                "×{multiple} for {least} to {most} cards", multiple=multiple, least=least, most=end - 1
            )
        words.append(step)
    return words


def _penalty(rules: Rules) -> str:
    penalties, steps = penalties_of(rules), _steps(rules)
    bombs = phrase(
        "It doubles again if that hand holds four of a kind, and again if it holds a straight flush. "
        "All penalties double if the winner goes out with four of a kind or a straight flush, and again "
        "if the winner's last play is ranked by a 2."
    )
    return sentences(
        phrase("A loser's penalty is one point, doubled for each 2 in the winner's last play.")
        if penalties.last_twos_double
        else phrase("A loser's penalty is a point for every card left in their hand."),
        phrase("It is multiplied according to the cards left: {steps}.", steps=listed(steps))
        if steps
        else "",
        phrase("It doubles for each 2 left in that hand.") if penalties.twos_double else "",
        bombs if penalties.bombs_double else "",
    )


def _settlement(rules: Rules) -> str:
    if rules.settlement == "winner":
        return phrase("Each loser pays their penalty to the winner.")
    return sentences(
        phrase("The winner's penalty is 0."),
        phrase("Between every two players, the one with the higher penalty pays the other the difference."),
        phrase("So a loser with a low penalty can still come out ahead.") if rules.players > 2 else "",
    )


def _last_card(rules: Rules) -> str:
    if rules.last_card == "free":
        return ""
    if rules.last_card == "highest":
        duty = phrase(
            "When the next player has one card left, the only single that you may play is your highest card. "
            "You may still play several cards, and pass unless you have the lead."
        )
    elif rules.players == 2:
        duty = phrase(
            "Whoever lets the winner out pays for all losers. With only one loser, that changes nothing."
        )
    else:
        duty = phrase(
            "Do not let the next player out. If they go out with a single card right after your turn, and "
            "you could have made a play that this card does not beat, you pay for all: your penalty becomes "
            "the sum of all the penalties, and the other losers' become 0."
        )
    skipped = phrase("A player who is skipped after a pass does not count as next.")
    return sentences(duty, skipped if rules.pass_locks and rules.players > 2 else "")
