"""What the coach calls a move, a combination and an opponent, and a sentence that reasons share."""

from big2.game import View
from big2.language import Phrase, counted, phrase, phrase_in
from big2.moves import Move

_NEXT, _BEFORE = phrase("the next player"), phrase("the player before you")
_OPPONENTS = {
    2: (phrase("your opponent"),),
    3: (_NEXT, _BEFORE),
    4: (_NEXT, phrase("the player across"), _BEFORE),
}
_COMBINATIONS = {
    "pair": phrase("the pair {cards}"),
    "triple": phrase("the triple {cards}"),
    "two pair": phrase("the two pair {cards}"),
    "four of a kind": phrase("the four of a kind {cards}"),
    "straight": phrase("the straight {cards}"),
    "flush": phrase("the flush {cards}"),
    "full house": phrase("the full house {cards}"),
    "four with a kicker": phrase("the four with a kicker {cards}"),
    "straight flush": phrase("the straight flush {cards}"),
}


def name_move(move: Move) -> str:
    return str(move) if move.cards else phrase_in("a move, inside a sentence", "a pass")


def name_opponent(view: View, seat: int) -> Phrase:
    return _OPPONENTS[view.rules.players][(seat - view.seat) % view.rules.players - 1]


def name_combination(play: Move) -> Phrase:
    cards, ranks = str(play), ranks_of(play)
    if play.kind == "straight":
        wrapped = [rank for rank in ranks if rank in ("A", "2") and "3" in ranks]  # A-2-3-4-5
        cards = "-".join([*wrapped, *(rank for rank in ranks if rank not in wrapped)])
    return _COMBINATIONS[play.kind].fill(cards=cards)


def only_higher(card: str, higher: list[str]) -> Phrase:
    return counted(
        "Of the unseen cards, only {higher} is above {card}.",
        "Of the unseen cards, only {higher} are above {card}.",
        len(higher),
        higher=" ".join(higher),
        card=card,
    )


def ranks_of(move: Move) -> tuple[str, ...]:
    return tuple(card[:-1] for card in move.cards)
