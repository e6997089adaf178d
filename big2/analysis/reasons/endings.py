"""Reasons from how the game ends: who goes out, and what the cards that are left then cost."""

from big2.agents.search.rollouts import stakes
from big2.analysis.reasons.contrast import Contrast, exceeds, percent
from big2.analysis.reasons.facts import Option
from big2.analysis.reasons.wording import name_opponent, ranks_of
from big2.engine.rulebook import rulebook
from big2.language import counted, phrase, sentences

_NEARLY_OUT = 5  # cards, which one play can shed
_WORTH_TELLING = 0.04  # between two chances of how the game ends
_WORTH_A_REASON = 1.0  # classic points


def misses_win(c: Contrast) -> str | None:
    return forced_win(c.better) if c.better.sure_win and not c.worse.sure_win else None


def forced_win(option: Option) -> str:
    best, plan = str(option.move), option.plan
    if not plan:
        return phrase("{best} goes out at once.", best=best)
    if len(plan) == 1:
        return phrase(
            "{best} wins by force: nobody can beat it, and then {last} goes out.",
            best=best,
            last=str(plan[0]),
        )
    return phrase(
        "{best} wins by force: nobody can beat it, and you keep the lead until you go out with {last}.",
        best=best,
        last=str(plan[-1]),
    )


def lets_out(c: Contrast) -> str | None:
    for seat, held in sorted(c.at.opponents.items(), key=lambda opponent: opponent[1]):
        if held > _NEARLY_OUT:
            break
        worse, better = c.worse.odds.goes_out == seat, c.better.odds.goes_out == seat
        values = {"player": name_opponent(c.at.view, seat), **c.chances(worse, better)}
        if exceeds(pays := worse & c.worse.odds.pays, c.better.odds.pays, _WORTH_TELLING):
            return phrase(
                "After {move}, {player} goes out with a card that you could have stopped in {pays}% "
                "of the deals tried, and you then pay for everyone.",
                pays=percent(pays),
                **values,
            )
        if not exceeds(worse, better, 0.15) or not exceeds(
            c.worse.odds.goes_out >= 0, c.better.odds.goes_out >= 0, 0.1
        ):
            continue
        if held < min(len(c.better.cards), 4):  # too few for a bomb as well
            return counted(
                "With {count} card left, {player} cannot answer {best}. "
                "After {move}, that player goes out before you move again in {chance}% of the deals tried.",
                "With {count} cards left, {player} cannot answer {best}. "
                "After {move}, that player goes out before you move again in {chance}% of the deals tried.",
                held,
                **values,
            )
        return counted(
            "With {count} card left, {player} goes out before you move again in {chance}% of the deals tried "
            "after {move}, but in {best_chance}% after {best}.",
            "With {count} cards left, {player} goes out before you move again in {chance}% of the deals "
            "tried after {move}, but in {best_chance}% after {best}.",
            held,
            **values,
        )
    return None


def risks_multiple(c: Contrast) -> str | None:
    at, worse, better = c.at, c.worse, c.better
    if min(at.opponents.values()) > _NEARLY_OUT or not worse.rest or not better.rest:
        return None
    penalty, less = at.penalty(worse.rest), at.penalty(better.rest)
    rate, lower_rate = penalty // len(worse.rest), less // len(better.rest)
    if rate <= max(lower_rate, 1) or penalty <= less:
        return None
    values = {**c.names, "penalty": penalty, "best_penalty": less}
    twos_count = at.penalty(("2S",)) > at.penalty(("3S",))
    if twos_count and ranks_of(better.move).count("2") > ranks_of(worse.move).count("2"):
        claim = phrase(
            "An opponent is nearly out, and {move} keeps a 2 that multiplies your penalty. "
            "If you are caught it is {penalty} points, against {best_penalty} after {best}.",
            **values,
        )
    else:
        claim = phrase(
            "An opponent is nearly out, and after {move} each card that you hold counts {rate} points. "
            "If you are caught your penalty is {penalty}, against {best_penalty} after {best}.",
            rate=rate,
            **values,
        )
    if not rulebook(at.view.rules)[0]["pairwise"] or len(at.opponents) == 1:
        return claim
    payees = phrase("You pay the difference to each of {opponents} players.", opponents=len(at.opponents))
    return sentences(claim, payees)


def wins_less_often(c: Contrast) -> str | None:
    worse, better = c.worse.odds.wins, c.better.odds.wins
    if not exceeds(better, worse, _WORTH_TELLING):
        return None
    return phrase(
        "You win {best_chance}% of the deals tried after {best}, and {chance}% after {move}.",
        **c.chances(worse, better),
    )


def is_caught_more_often(c: Contrast) -> str | None:
    worse, better = c.worse.odds.multiplied, c.better.odds.multiplied
    if not exceeds(worse, better, _WORTH_TELLING):
        return None
    return phrase(
        "You are caught with a multiplied hand in {chance}% of the deals tried after {move}, "
        "and in {best_chance}% after {best}.",
        **c.chances(worse, better),
    )


def wins_less(c: Contrast) -> str | None:
    worse, better = c.worse.odds, c.better.odds
    both = worse.wins & better.wins
    # A slight gap would explain little of a price, unless the size of the win is all that is at stake.
    least = 0.5 if c.worse.sure_win else _WORTH_A_REASON * stakes(c.at.view.rules)
    if both.sum() < max(2, len(both) // 4) or not exceeds(better.scores[both], worse.scores[both], least):
        return None
    return phrase(
        "Where both moves win, the others pay more after {best}: you score {best_points:.1f} on average, "
        "against {points:.1f} after {move}.",
        points=float(worse.scores[both].mean()),
        best_points=float(better.scores[both].mean()),
        **c.names,
    )


def ends_with_more_cards(c: Contrast) -> str | None:
    worse, better = c.worse.odds.cards_left, c.better.odds.cards_left
    if not exceeds(worse, better, 0.25) or c.at.view.rules.scoring == "win":
        return None
    return phrase(
        "In the deals tried you end with {cards:.1f} cards on average after {move}, "
        "and with {best_cards:.1f} after {best}.",
        cards=float(worse.mean()),
        best_cards=float(better.mean()),
        **c.names,
    )
