"""Reasons from the fight for the lead: who wins this trick, and what a lead is good for."""

from big2.analysis.reasons.contrast import Contrast, exceeds, percent
from big2.analysis.reasons.facts import FEW_HIGHER
from big2.analysis.reasons.wording import name_combination, name_opponent, only_higher
from big2.language import counted, phrase, sentences

_OFTEN, _NOW_AND_THEN = 40, 25  # percent
_SHORT_HAND = 7  # cards


def passes_up_lead(c: Contrast) -> str | None:
    if c.worse.cards:
        return None
    return _wins_lead(c, _NOW_AND_THEN if c.at.is_high(c.better.cards[-1]) else _OFTEN)


def gives_up_lead(c: Contrast) -> str | None:
    return _wins_lead(c, _OFTEN) if c.worse.cards else None


def _wins_lead(c: Contrast, least: int) -> str | None:
    if not c.better.cards or c.worse.unbeatable:
        return None
    worse, better = c.worse.odds.unbeaten, c.better.odds.unbeaten
    if percent(better) < least or not exceeds(better, worse):
        return None
    values = c.chances(worse, better)
    higher = c.at.higher(c.better.cards[0]) if len(c.better.cards) == 1 else []
    claim: str
    if c.better.unbeatable and not c.worse.cards:
        claim = phrase("Nothing can beat {best}, so it always wins the lead.", **values)
    elif c.better.unbeatable:
        claim = phrase(
            "Nothing can beat {best}, but {move} is beaten in {beaten}% of the deals tried.",
            beaten=percent(~worse),
            **values,
        )
    elif c.worse.cards:
        claim = phrase(
            "{best} goes unbeaten in {best_chance}% of the deals tried, and {move} in {chance}%.", **values
        )
    else:
        claim = sentences(
            only_higher(c.better.cards[0], higher) if 0 < len(higher) <= FEW_HIGHER else None,
            phrase("{best} wins the lead in {best_chance}% of the deals tried.", **values),
        )
    largest = max(c.better.plan, key=lambda play: len(play.cards))
    if len(largest.cards) == 1:
        return claim
    use = phrase("With the lead you could then play {combination}.", combination=name_combination(largest))
    return sentences(claim, use)


def gives_short_hand_lead(c: Contrast) -> str | None:
    for seat, held in sorted(c.at.opponents.items(), key=lambda opponent: opponent[1]):
        if held > _SHORT_HAND:
            break
        worse, better = c.worse.odds.takes_trick == seat, c.better.odds.takes_trick == seat
        if exceeds(worse, better):
            return counted(
                "With {count} card left, {player} wins this trick in {chance}% of the deals tried "
                "after {move}, but in {best_chance}% after {best}.",
                "With {count} cards left, {player} wins this trick in {chance}% of the deals tried "
                "after {move}, but in {best_chance}% after {best}.",
                held,
                player=name_opponent(c.at.view, seat),
                **c.chances(worse, better),
            )
    return None


def leads_too_few(c: Contrast) -> str | None:
    if not c.at.leads or len(c.better.cards) <= len(c.worse.cards):
        return None
    if (lost := percent(~c.worse.odds.unbeaten)) < _OFTEN:
        return None
    return phrase(
        "You need the lead to be sure of playing {combination}, and {move}, which sheds fewer cards, "
        "is beaten in {beaten}% of the deals tried.",
        combination=name_combination(c.better.move),
        beaten=lost,
        **c.names,
    )


def leads_without_way_back(c: Contrast) -> str | None:
    at, worse, better = c.at, c.worse.move, c.better.move
    if not at.leads or worse.kind == better.kind or c.worse.unbeatable:
        return None
    ways = [
        play
        for play in c.better.kept
        if play.kind == better.kind
        and at.strengths[play] > at.strengths[better]
        and (len(play.cards) > 1 or at.is_high(play.cards[0]))
        and c.better.can_use(play)
    ]
    stronger = [
        play
        for play in c.worse.kept
        if len(play.cards) == len(worse.cards) and at.strengths[play] > at.strengths[worse]
    ]
    if not ways or (stronger and (len(worse.cards) > 1 or at.is_high(stronger[-1].cards[0]))):
        return None
    return phrase(
        "After {best} you can try to win the lead back with {control}. "
        "After {move} you hold no strong play of that size to do so.",
        control=str(max(ways, key=at.strengths.__getitem__)),
        **c.names,
    )


def leads_strong_play_first(c: Contrast) -> str | None:
    if not c.at.leads or not set(c.worse.cards).isdisjoint(c.better.cards):
        return None
    worse, better = c.worse.odds.unbeaten, c.better.odds.unbeaten
    if not exceeds(worse, better):
        return None
    return phrase(
        "Lead the weaker play first. {move} can wait, since it goes unbeaten in {chance}% of the deals "
        "tried, against {best_chance}% for {best}.",
        **c.chances(worse, better),
    )


def plays_too_low(c: Contrast) -> str | None:
    if not len(c.worse.cards) == len(c.better.cards) == 1:
        return None
    more, fewer = (len(c.at.higher(option.cards[0])) for option in (c.worse, c.better))
    if more < 2 * fewer + 2:
        return None
    return phrase(
        "{move} lets the others shed cheaply: {higher} unseen cards are above it, "
        "and {best_higher} above {best}.",
        higher=more,
        best_higher=fewer,
        **c.names,
    )
