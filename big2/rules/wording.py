"""Any `Rules` in plain words, for `big2 rules` and the help of the GUI."""

from big2.cards import DECK_SIZE, HAND_SIZE, RANKS, SEATS
from big2.rules.switches import Rules

PRESET_SUMMARIES = {
    "classic": "the research benchmark: the 3D opens alone, and two pair is a play",
    "standard": "a common table game: no four-card plays, flushes by suit, doubled penalties",
    "taiwan": "bombs, no triples or flushes, like beats like, and a pass lasts until the next lead",
    "pusoy-dos": "the Philippine game: diamonds are the highest suit, clubs the lowest",
    "hong-kong": "every two players settle up, and whoever lets the winner out pays for all",
    "taiwan-online": "taiwan as a popular site plays it: more doublings, and a last card must be blocked",
}

_SUIT_NAMES = {"D": "diamonds", "C": "clubs", "H": "hearts", "S": "spades"}
_STRAIGHTS = {
    "two-high": "They run from 3-4-5-6-7, the lowest, up to J-Q-K-A-2, and none wraps past the 2.",
    "no-two": "They run from 3-4-5-6-7, the lowest, up to 10-J-Q-K-A, and none contains a 2.",
    "ace-low": "The lowest is A-2-3-4-5, then 2-3-4-5-6, then 3-4-5-6-7 and so on up to 10-J-Q-K-A.",
    "taiwan": "The lowest is A-2-3-4-5, then 3-4-5-6-7 and so on up to 10-J-Q-K-A; 2-3-4-5-6 is the highest.",
    "hong-kong": "They run from 3-4-5-6-7 up to 10-J-Q-K-A, then 2-3-4-5-6; A-2-3-4-5 is the highest.",
}
_WRAPPED_DECIDERS = {
    "ace-low": ": the 5 in A-2-3-4-5, and the 6 in 2-3-4-5-6",
    "taiwan": ": the 5 in A-2-3-4-5, and the 2 in 2-3-4-5-6",
    "hong-kong": ": the 2 in both 2-3-4-5-6 and A-2-3-4-5",
}
_FLUSHES = {
    "top-card": "The flush with the highest card wins.",
    "suit": "The flush of the higher suit wins; within a suit, compare the ranks from the top down.",
    "ranks": "Compare the ranks from the top down; the suit decides only if all five are equal.",
}
_PENALTIES = {
    "cards": "",
    "tiered": ", doubled for 10 to 12 cards and tripled for all 13",
    "taiwan": ", doubled for 10 cards or more, and doubled again for each 2 among them",
    "hong-kong": ", doubled for 8 or 9 cards, tripled for 10 to 12 and quadrupled for all 13",
    "taiwan-online": ", doubled for 10 cards or more, and doubled again for each 2 among them",
}


def explain(rules: Rules) -> list[tuple[str, str]]:
    """The whole game under `rules`, as headings with a paragraph each."""
    sections = [
        ("Aim", _aim(rules)),
        ("Cards", _cards(rules)),
        ("Opening", _opening(rules)),
        ("Turns", _turns(rules)),
        ("Plays", _plays(rules)),
        ("Five cards", _five_cards(rules)),
        ("Straights", _straights(rules)),
        ("Flushes", _flushes(rules)),
    ]
    if rules.bombs:
        sections.append(("Bombs", _bombs(rules)))
    sections.append(("Scoring", _scoring(rules)))
    if rules.last_card != "free":
        sections.append(("Last card", _last_card(rules)))
    return sections


def _aim(rules: Rules) -> str:
    number = {2: "Two", 3: "Three", 4: "Four"}[rules.players]
    text = f"{number} players are dealt {HAND_SIZE} cards each."
    if rules.players < SEATS:
        text += f" The other {DECK_SIZE - HAND_SIZE * rules.players} cards stay face down."
    return f"{text} The first to play all of their cards wins."


def _card_name(rank: str, suit: str) -> str:
    return f"the {rank} of {_SUIT_NAMES[suit]}"


def _cards(rules: Rules) -> str:
    suits = ", ".join(_SUIT_NAMES[suit] for suit in rules.suits)
    return (
        f"From low to high the ranks are {' '.join(RANKS)}. Within a rank the suit decides, from low to "
        f"high: {suits}. So the highest card is {_card_name(RANKS[-1], rules.suits[-1])}."
    )


def _opening(rules: Rules) -> str:
    card = (
        _card_name(RANKS[0], rules.suits[0]) if rules.players == SEATS else "the lowest card that was dealt"
    )
    if rules.opening == "single":
        text = f"Whoever holds {card} plays it alone. That is done for them, and the next player moves first."
    else:
        text = f"Whoever holds {card} leads, with any play that contains it."
    if rules.next_lead == "winner":
        text += " In a match, each later deal is led by the winner of the one before, with any play."
    return text


def _turns(rules: Rules) -> str:
    reply = (
        "a higher one of the same kind"
        if rules.same_kind
        else "a higher one that has the same number of cards"
    )
    passing = (
        "Once you pass, you are skipped until the next lead."
        if rules.pass_locks
        else "If you pass, you may still play when your turn comes again."
    )
    lead = "The player with the lead makes any play, and may not pass."
    if rules.players == 2:
        return (
            f"{lead} The two then take turns to beat the last play with {reply}. "
            "When one passes, the other leads."
        )
    others = "two" if rules.players == 3 else "three"
    return (
        f"{lead} The others in turn beat the last play with {reply}, or pass. {passing} "
        f"When the other {others} have passed, the last to play leads."
    )


def _plays(rules: Rules) -> str:
    sets = "a single card, a pair or three of a kind" if rules.triples else "a single card or a pair"
    text = f"You may play {sets}; the one with the highest card wins."
    if not rules.triples:
        text += " Three of a kind is not a play."
    if not rules.four_cards:
        return f"{text} There are no plays of four cards."
    text += " Two pair and four of a kind are plays of four cards, each ranked by its highest card."
    if rules.same_kind and not rules.bombs:
        return f"{text} Neither beats the other."
    return f"{text} Four of a kind beats any two pair."


def _five_cards(rules: Rules) -> str:
    kinds = ["straight", "full house (three of a kind and a pair)", "straight flush"]
    ranked = "A full house is ranked by its three."
    if not rules.four_cards:
        kinds.insert(2, "four of a kind with any fifth card")
        ranked = "A full house is ranked by its three, and four of a kind by its four."
    if rules.flushes != "none":
        kinds.insert(1, "flush")
    if not rules.same_kind:
        return f"From low to high the plays are: {', '.join(kinds)}. {ranked}"
    exception = ", unless it is a bomb" if rules.bombs else ""
    return f"The plays are: {', '.join(kinds)}. No kind beats another{exception}. {ranked}"


def _straights(rules: Rules) -> str:
    return (
        f"A straight is five ranks in a row. {_STRAIGHTS[rules.straights]} If two have the same ranks, "
        f"the suit of the top card decides{_WRAPPED_DECIDERS.get(rules.straights, '')}. "
        "A straight flush is a straight in one suit, and is ranked in the same way."
    )


def _flushes(rules: Rules) -> str:
    if rules.flushes == "none":
        return "Five cards of one suit are not a play, unless they are a straight flush."
    return f"A flush is five cards of one suit. {_FLUSHES[rules.flushes]}"


def _bombs(rules: Rules) -> str:
    four = "Four of a kind" if rules.four_cards else "Four of a kind with its fifth card"
    return (
        f"{four} and a straight flush are bombs: on your turn they beat any other play, of any size. "
        "Only a higher bomb beats a bomb, and a straight flush is higher than any four of a kind."
    )


def _scoring(rules: Rules) -> str:
    text = f"A loser's penalty is a point for every card left in their hand{_PENALTIES[rules.scoring]}."
    if rules.scoring == "taiwan-online":
        text += (
            " It doubles again if that hand holds four of a kind, and again if it holds a straight flush."
            " All penalties double if the winner goes out with four of a kind or a straight flush, and again"
            " if the winner's last play is ranked by a 2."
        )
    if rules.settlement == "winner":
        return f"{text} Each loser pays their penalty to the winner."
    text += " The winner's penalty is 0. Between every two players, the one with the higher penalty pays the"
    ahead = ", so a loser with few cards can still come out ahead" if rules.players > 2 else ""
    return f"{text} other the difference{ahead}."


def _last_card(rules: Rules) -> str:
    skipped = " A player who is skipped after a pass does not count as next." * (
        rules.pass_locks and rules.players > 2
    )
    if rules.last_card == "highest":
        return (
            "When the next player has one card left, the only single that you may play is your highest card. "
            f"You may still play several cards, and pass unless you have the lead.{skipped}"
        )
    if rules.players == 2:
        return "Whoever lets the winner out pays for all losers. With only one loser, that changes nothing."
    return (
        "Do not let the next player out. If they go out with a single card right after your turn, and you "
        "could have made a play that this card does not beat, you pay for all: your penalty becomes the sum "
        f"of all the penalties, and the other losers' become 0.{skipped}"
    )
