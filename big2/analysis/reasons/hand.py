"""Reasons from what each move leaves in the hand: its combinations, its high cards and its low ones."""

from collections.abc import Callable

from big2.analysis.reasons.contrast import Contrast
from big2.analysis.reasons.facts import FEW_HIGHER
from big2.analysis.reasons.wording import name_combination, only_higher, ranks_of
from big2.language import counted, phrase, sentences
from big2.moves import Move

_RARE_KINDS = ("four of a kind", "four with a kicker", "straight flush")  # worth keeping in any hand


def breaks_up_and_slows(c: Contrast) -> str | None:
    plays, fewer = len(c.worse.plan), len(c.better.plan)
    if plays < fewer + bool(c.better.cards) or not (
        broken := _broken(c, _stands_in) or _broken(c, _same_ranks)
    ):
        return None
    values = {**c.names, "combination": name_combination(broken)}
    if broken == c.better.move:
        return _breaks_up(c, broken)
    if plays == fewer:
        return phrase(
            "{move} breaks up {combination} and gains no turn: as many plays remain as after a pass.",
            **values,
        )
    return phrase(
        "{move} breaks up {combination}, and leaves {plays} plays to make where {best} leaves {best_plays}.",
        plays=plays,
        best_plays=fewer,
        **values,
    )


def breaks_up_five(c: Contrast) -> str | None:
    broken = _broken(c, _stands_in)
    return _breaks_up(c, broken) if broken and len(broken.cards) >= 4 else None


def breaks_up_useful(c: Contrast) -> str | None:
    return _breaks_up(c, _broken(c, _stands_in))


def breaks_up_any(c: Contrast) -> str | None:
    return _breaks_up(c, _broken(c, _stands_in, of_use=False))


def _breaks_up(c: Contrast, broken: Move | None) -> str | None:
    if not broken:
        return None
    values = {**c.names, "combination": name_combination(broken)}
    if broken == c.better.move:
        return phrase("{move} breaks up {combination}, which you could play now.", **values)
    return phrase("{move} breaks up {combination}, which {best} keeps.", **values)


def _broken(c: Contrast, alike: Callable[[Move, Move], bool], *, of_use: bool = True) -> Move | None:
    """The largest combination that the better move plays or keeps, where the worse leaves none alike."""
    spent, survivors, whole = set(c.worse.cards), [c.worse.move, *c.worse.kept], c.better.move
    for play in sorted(
        dict.fromkeys([whole, *c.better.plan, *c.better.kept]), key=lambda play: -len(play.cards)
    ):
        if (
            play.kind != "two pair"  # a player thinks of its pairs
            and 0 < len(spent.intersection(play.cards)) < len(play.cards)
            and not (play.kind == "straight" and _same_ranks(c.worse.move, play))  # as a straight flush
            and not any(other.kind == play.kind and alike(other, play) for other in survivors)
            and (not of_use or play == whole or play.kind in _RARE_KINDS or c.better.can_use(play))
        ):
            return play
    return None


def _same_ranks(other: Move, play: Move) -> bool:
    return ranks_of(other) == ranks_of(play)


def _stands_in(other: Move, play: Move) -> bool:
    """Whether a player would think of two of a kind as one combination."""
    if play.kind == "flush":
        return other.cards[0][-1] == play.cards[0][-1]
    if play.kind in ("straight", "straight flush"):
        return len(set(ranks_of(other)) & set(ranks_of(play))) >= 4
    middle = len(play.cards) // 2  # is of the three or four, beside a pair or a kicker
    return ranks_of(other)[middle] == ranks_of(play)[middle]


def spends_bomb(c: Contrast) -> str | None:
    top, cards = c.at.view.to_beat, c.worse.cards
    if not top or len(cards) in (0, len(top.move.cards)) or len(c.worse.plan) < 2:
        return None
    if c.worse.move not in c.better.kept:
        return None
    return phrase(
        "With {plays} plays still to make it is too early to spend the bomb {move}: "
        "{best} saves it for a later trick.",
        plays=len(c.worse.plan),
        **c.names,
    )


def spends_high_cards(c: Contrast) -> str | None:
    at, plays = c.at, len(c.worse.plan)
    spent = [card for card in c.worse.cards if card not in c.better.cards]
    high = [card for card in spent if at.is_high(card)]
    instead = [at.height(card) for card in c.better.cards if card not in c.worse.cards]
    if not high or plays < 2 or at.height(high[-1]) < max(instead, default=-1):
        return None
    spent = spent if len(c.worse.cards) <= 3 else high  # a pair or a triple counts as a whole
    values = {**c.names, "cards": " ".join(spent), "plays": plays}
    if at.plays.get(Move(tuple(spent), "", -1)) and len(spent) <= max(at.opponents.values()):
        worth = phrase("Nothing can beat {cards}.", **values)
    elif len(spent) == 1 and 0 < len(higher := at.higher(spent[0])) <= FEW_HIGHER:
        worth = only_higher(spent[0], higher)
    else:
        worth = None
    if len(spent) < len(c.worse.cards):
        early = phrase(
            "{move} uses up {cards} with {plays} plays still to make, and {best} does not.", **values
        )
        return sentences(early, worth)
    early = counted(
        "With {plays} plays still to make it is too early to spend {cards}: "
        "{best} saves it for a later trick.",
        "With {plays} plays still to make it is too early to spend {cards}: "
        "{best} saves them for a later trick.",
        len(spent),
        **values,
    )
    return sentences(worth, early)


def spends_top_card(c: Contrast) -> str | None:
    if not c.worse.rest or not c.better.rest:
        return None
    top, better_top = c.worse.rest[-1], c.better.rest[-1]
    if len(c.at.higher(top)) <= len(c.at.higher(better_top)):
        return None
    return phrase(
        "{move} spends your highest card, and leaves you nothing above {card} to win a lead with. "
        "After {best} you still hold {best_card}.",
        card=top,
        best_card=better_top,
        **c.names,
    )


def passes_with_play_to_spare(c: Contrast) -> str | None:
    if c.worse.cards or len(c.better.plan) >= len(c.worse.plan):
        return None
    return phrase(
        "A pass wastes a turn: {best} fits here, and takes your hand from {plays} plays to {best_plays}.",
        plays=len(c.worse.plan),
        best_plays=len(c.better.plan),
        **c.names,
    )


def strands_low_cards(c: Contrast) -> str | None:
    cards = [card for card in c.worse.stranded if card not in c.better.stranded]
    if len(c.worse.stranded) <= len(c.better.stranded):
        return None
    if set(cards) <= set(c.better.cards):
        return counted(
            "{best} gets rid of a low card. After {move} you are stuck with {cards}, "
            "which fits no combination.",
            "{best} gets rid of low cards. After {move} you are stuck with {cards}, "
            "which fit no combination.",
            len(cards),
            cards=" ".join(cards),
            **c.names,
        )
    card = next(card for card in cards if card not in c.better.cards)
    home = next(play for play in (*c.better.plan, *c.better.kept) if card in play.cards and play.cards[1:])
    return phrase(
        "After {move} you are stuck with {card}, a low card that fits no combination. "
        "After {best} it fits {combination}.",
        card=card,
        combination=name_combination(home),
        **c.names,
    )


def plays_too_high(c: Contrast) -> str | None:
    worse, better = c.worse.move, c.better.move
    if worse.kind != better.kind or c.at.strengths[better] > c.at.strengths[worse]:
        return None
    if len(worse.cards) > 3 or len(c.better.plan) > len(c.worse.plan) or not c.at.higher(better.cards[-1]):
        return None
    if worse not in c.better.kept:
        return None
    if c.at.leads:
        return phrase("Lead the lower one first: {move} will be easier to play later than {best}.", **c.names)
    return phrase("{best} is high enough here, and saves {move}, which is easier to play later.", **c.names)


def keeps_weaker_cards(c: Contrast) -> str | None:
    """Of two plays that differ in a card or two, such as the fillers of five cards."""
    kept = [card for card in c.better.cards if card not in c.worse.cards]
    spent = [card for card in c.worse.cards if card not in c.better.cards]
    if len(kept) != len(spent) or len(kept) == len(c.worse.cards):
        return None
    if any(len(c.at.higher(low)) <= len(c.at.higher(high)) for low, high in zip(kept, spent, strict=True)):
        return None
    return phrase(
        "With {low} in place of {high}, you keep the higher for later.",
        low=" ".join(kept),
        high=" ".join(spent),
        **c.names,
    )


def leaves_more_plays(c: Contrast) -> str | None:
    if len(c.worse.plan) <= len(c.better.plan):
        return None
    return phrase(
        "{move} leaves {plays} plays to make, where {best} leaves {best_plays}.",
        plays=len(c.worse.plan),
        best_plays=len(c.better.plan),
        **c.names,
    )
