"""Why one move is worse than another. Each sentence states only what its function has checked for both."""

from collections.abc import Callable
from typing import NamedTuple

from big2.analysis.reasons import endings, hand, lead
from big2.analysis.reasons.contrast import Contrast
from big2.analysis.reasons.facts import Option, Situation
from big2.language import Phrase, phrase, sentences

_MISSED_WIN = phrase("missing a sure win")
_LET_OUT = phrase("letting a player out")
_BROKEN = phrase("breaking up a combination")
_MULTIPLE = phrase("risking a multiplied penalty")
_PASSED_LEAD = phrase("passing up the lead")
_PASSED_PLAY = phrase("passing with a play to spare")
_SPENT = phrase("spending a high card early")
_LOST_LEAD = phrase("giving up the lead")
_TOO_FEW = phrase("leading too few cards")
_TOO_HIGH = phrase("playing higher than needed")
_SHORT_HAND = phrase("leaving the lead to a short hand")
_STRANDED = phrase("keeping low cards")
_NO_WAY_BACK = phrase("leading with no way back")
_STRONG_FIRST = phrase("leading a strong play first")
_TOO_LOW = phrase("playing too low")
_SLOWER = phrase("leaving more plays to make")
_FEWER_WINS = phrase("lowering your chance to win")
_SMALLER_WIN = phrase("winning by less")
_MORE_CARDS = phrase("ending with more cards")

# Each kind of mistake, with the theme of practice that trains it.
KINDS = {
    kind: theme
    for theme, kinds in {
        "combinations": (_BROKEN, _SLOWER),
        "twos": (_SPENT, _MULTIPLE),
        "last card": (_LET_OUT, _SHORT_HAND),
        "running out": (_MISSED_WIN, _FEWER_WINS, _SMALLER_WIN),
        "lead": (_PASSED_LEAD, _LOST_LEAD, _NO_WAY_BACK, _TOO_LOW),
        "shedding": (_PASSED_PLAY, _TOO_FEW, _TOO_HIGH, _STRANDED, _STRONG_FIRST, _MORE_CARDS),
    }.items()
    for kind in kinds
}

# From the reasons that outweigh all else, down to the bare outcomes, which teach the least.
CHECKS: tuple[tuple[Phrase, Callable[[Contrast], str | None]], ...] = (
    (_MISSED_WIN, endings.misses_win),
    (_LET_OUT, endings.lets_out),
    (_SPENT, hand.spends_bomb),
    (_BROKEN, hand.breaks_up_and_slows),
    (_MULTIPLE, endings.risks_multiple),
    (_BROKEN, hand.breaks_up_five),
    (_PASSED_LEAD, lead.passes_up_lead),
    (_PASSED_PLAY, hand.passes_with_play_to_spare),
    (_SPENT, hand.spends_high_cards),
    (_LOST_LEAD, lead.gives_up_lead),
    (_SHORT_HAND, lead.gives_short_hand_lead),
    (_TOO_HIGH, hand.plays_too_high),
    (_BROKEN, hand.breaks_up_useful),
    (_STRANDED, hand.strands_low_cards),
    (_NO_WAY_BACK, lead.leads_without_way_back),
    (_TOO_FEW, lead.leads_too_few),
    (_TOO_HIGH, hand.keeps_weaker_cards),
    (_SPENT, hand.spends_top_card),
    (_SLOWER, hand.leaves_more_plays),
    (_STRONG_FIRST, lead.leads_strong_play_first),
    (_TOO_LOW, lead.plays_too_low),
    (_BROKEN, hand.breaks_up_any),
    (_FEWER_WINS, endings.wins_less_often),
    (_MULTIPLE, endings.is_caught_more_often),
    (_SMALLER_WIN, endings.wins_less),
    (_MORE_CARDS, endings.ends_with_more_cards),
)
_ENDGAME = 3  # plays left, from which a reason also says how often each move wins


class Flaw(NamedTuple):
    kind: Phrase
    reason: str


def fault_of(at: Situation, worse: Option, better: Option) -> Flaw | None:
    """The first thing on the list that speaks against one move, and would not against the other."""
    contrast, reverse = Contrast(at, worse, better), Contrast(at, better, worse)
    if worse.sure_win:  # so nothing matters but the size of the win
        return Flaw(_SMALLER_WIN, reason) if (reason := endings.wins_less(contrast)) else None
    for kind, check in CHECKS:
        if (reason := check(contrast)) and (better.sure_win or not check(reverse)):
            if kind not in (_MISSED_WIN, _LET_OUT, _FEWER_WINS) and len(better.plan) <= _ENDGAME:
                reason = sentences(reason, endings.wins_less_often(contrast))
            return Flaw(kind, reason)
    return None
