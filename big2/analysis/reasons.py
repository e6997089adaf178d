"""Why a move is good or bad, in one sentence. Each sentence states only what its function has checked."""

from collections.abc import Sequence
from typing import NamedTuple

from big2.cards import RANKS, card_id
from big2.engine.rulebook import rulebook
from big2.game import View
from big2.moves import Move

_LIKELY = 0.6
_CLEARLY_MORE = 0.2  # between two chances that a sentence compares
_NEARLY_OUT = 5  # cards, which one play can shed
_HIGH_RANKS = ("A", "2")
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_OPPONENTS = {
    2: ("your opponent",),
    3: ("the next player", "the player before you"),
    4: ("the next player", "the player across", "the player before you"),
}


class Facts(NamedTuple):
    """What is known of one move. The chances are shares of the worlds in which it was tried."""

    move: Move
    plan: tuple[Move, ...]  # the rest of the hand, as `Advice.plan`
    sure_win: bool
    stands: float  # that nobody beats it
    lets_out: tuple[float, ...]  # that each opponent, in turn order, goes out at its next turn
    pays: float  # that the seat then pays for everyone

    @property
    def turns(self) -> int:
        """The plays that it takes to empty the hand this way."""
        return len(self.plan) + bool(self.move.cards)


class Flaw(NamedTuple):
    kind: str
    reason: str


def fault_of(view: View, facts: Facts, best: Facts) -> Flaw | None:
    """The first thing on the list that is wrong with a move and right with the best one."""
    for kind, check in _FAULTS:
        if reason := check(view, facts, best):
            return Flaw(kind, reason[0].upper() + reason[1:])
    return None


def merit_of(view: View, best: Facts, moves: Sequence[Facts]) -> str | None:
    """What speaks for the best move."""
    plays = [facts for facts in moves if facts.move.cards]
    if best.sure_win:
        return _wins(best)
    if len(moves) == 1:
        return "It is your only legal move."
    if not best.move.cards:
        if all(facts.turns > best.turns for facts in plays):
            return "Every play that you have here would break up a combination."
        if all(facts.turns > best.turns or _high_cards(facts.move) for facts in plays):
            return "Every play that you have here would spend an ace or a 2, or break up a combination."
        return None
    worst = max(moves, key=lambda facts: sum(facts.lets_out))
    if sum(worst.lets_out) - sum(best.lets_out) >= 2 * _CLEARLY_MORE:
        steps = _let_out_by(worst, best)
        return (
            f"It blocks {_opponent(view, steps)}, who then goes out at once {_times(best.lets_out[steps])}, "
            f"and {_times(worst.lets_out[steps])} after {_name(worst.move)}."
        )
    if best.stands >= _LIKELY:
        return f"It wins the lead {_times(best.stands)}, with {_count(len(best.plan), 'play')} left to make."
    if best.turns == min(facts.turns for facts in moves):
        shed = "your lowest card" if view.hand[0] in best.move.cards else _count(len(best.move.cards), "card")
        return f"It gets rid of {shed} and keeps your hand to {_count(len(best.plan), 'more play')}."
    return None


def _wins(best: Facts) -> str:
    if not best.plan:
        return f"{best.move} goes out at once."
    rest = f"{best.plan[0]} goes out" if len(best.plan) == 1 else "you keep the lead until you are out"
    return f"{best.move} wins by force: nobody can beat it, and then {rest}."


def _misses_win(view: View, facts: Facts, best: Facts) -> str | None:
    return _wins(best) if best.sure_win and not facts.sure_win else None


def _lets_out(view: View, facts: Facts, best: Facts) -> str | None:
    if facts.pays - best.pays >= _CLEARLY_MORE:
        return (
            f"the next player has one card, and {_name(facts.move)} lets it out {_times(facts.pays)} "
            "when you could have stopped it, so that you pay for everyone."
        )
    steps = _let_out_by(facts, best)
    if (
        min(sum(facts.lets_out) - sum(best.lets_out), facts.lets_out[steps] - best.lets_out[steps])
        < _CLEARLY_MORE
    ):
        return None
    held = view.cards_left[(view.seat + 1 + steps) % view.rules.players]
    return (
        f"{_opponent(view, steps)} has {_count(held, 'card')} and goes out at once "
        f"{_times(facts.lets_out[steps])} after {_name(facts.move)}, "
        f"but {_times(best.lets_out[steps])} after {_name(best.move)}."
    )


def _breaks_up(view: View, facts: Facts, best: Facts) -> str | None:
    extra = facts.turns - best.turns
    kept = {(play.kind, _ranks(play)) for play in (facts.move, *facts.plan)}
    broken = [
        play
        for play in (best.move, *best.plan)
        if len(play.cards) > 1
        and set(play.cards) & set(facts.move.cards)
        and (play.kind, _ranks(play)) not in kept
    ]
    if extra <= 0 or not broken:
        return None
    largest = max(broken, key=lambda play: len(play.cards))
    turns = _count(extra, "more turn")
    return f"{facts.move} breaks up {_describe(largest)}, so your hand takes {turns} to play."


def _risks_multiple(view: View, facts: Facts, best: Facts) -> str | None:
    """A heavier rate of penalty, while an opponent is nearly out."""
    others = [held for seat, held in enumerate(view.cards_left) if seat != view.seat]
    if min(others) > _NEARLY_OUT or not best.plan:
        return None
    danger, book = f"with a player down to {_count(min(others), 'card')}", rulebook(view.rules)[0]
    if book["twos_double"] and _ranks(best.move).count("2") > _ranks(facts.move).count("2"):
        return f"{danger}, {_name(facts.move)} keeps a 2 that doubles your penalty if you are caught with it."
    left, fewer = (len(view.hand) - len(each.move.cards) for each in (facts, best))
    rate, lower_rate = book["penalty"][left] // max(left, 1), book["penalty"][fewer] // fewer
    if rate > lower_rate:
        return (
            f"{danger}, {_name(facts.move)} leaves you {left} cards at {rate} points each, "
            f"and {best.move} leaves {fewer} at {lower_rate}."
        )
    return None


def _passes_up_lead(view: View, facts: Facts, best: Facts) -> str | None:
    if facts.move.cards or best.stands < _LIKELY:
        return None
    left = _count(len(best.plan), "play")
    return f"{best.move} would win the lead {_times(best.stands)}, with {left} left to make."


def _passes_up_shed(view: View, facts: Facts, best: Facts) -> str | None:
    if facts.move.cards or len(best.plan) >= len(facts.plan):
        return None
    return (
        f"passing wastes a turn: {best.move} fits here, "
        f"and takes your hand from {len(facts.plan)} plays to {len(best.plan)}."
    )


def _spends_high_card(view: View, facts: Facts, best: Facts) -> str | None:
    spent = _high_cards(facts.move)
    if (
        len(spent) <= len(_high_cards(best.move))
        or len(facts.plan) < 3
        or _top(view, facts) < _top(view, best)
    ):
        return None
    kept = [card for card in spent if card not in best.move.cards]
    return (
        f"you spend {' '.join(kept)} with {_count(len(facts.plan), 'play')} still to make, "
        f"when you could save {'it' if len(kept) == 1 else 'them'} to win a lead later."
    )


def _loses_lead(view: View, facts: Facts, best: Facts) -> str | None:
    if not facts.move.cards or not best.move.cards or best.stands - facts.stands < _CLEARLY_MORE:
        return None
    if best.stands < _LIKELY:
        return None
    verb = "wins" if view.to_beat else "keeps"
    return f"{best.move} {verb} the lead {_times(best.stands)}, but {facts.move} {_times(facts.stands)}."


def _wastes_lead(view: View, facts: Facts, best: Facts) -> str | None:
    if view.to_beat or facts.stands >= _LIKELY or len(best.move.cards) < max(len(facts.move.cards) + 2, 4):
        return None
    return (
        f"{facts.move} sheds only {_count(len(facts.move.cards), 'card')} and loses the lead "
        f"{_times(1 - facts.stands)}, when you were free to play {_describe(best.move)}."
    )


def _keeps_low_card(view: View, facts: Facts, best: Facts) -> str | None:
    if facts.move.kind != best.move.kind or not 0 < len(best.move.cards) <= 3 or best.turns > facts.turns:
        return None
    if RANKS.index(_ranks(best.move)[0]) >= RANKS.index(_ranks(facts.move)[0]):
        return None
    return f"{best.move} would do here, and it is harder to get rid of later than {facts.move}."


_FAULTS = (
    ("missing a sure win", _misses_win),
    ("letting a player out", _lets_out),
    ("breaking up a combination", _breaks_up),
    ("risking a multiplied penalty", _risks_multiple),
    ("passing up the lead", _passes_up_lead),
    ("passing with a play to spare", _passes_up_shed),
    ("spending a high card early", _spends_high_card),
    ("giving up the lead", _loses_lead),
    ("leading too few cards", _wastes_lead),
    ("playing higher than needed", _keeps_low_card),
)


def _let_out_by(facts: Facts, other: Facts) -> int:
    """The opponent whose chance of going out rises most."""
    return max(range(len(facts.lets_out)), key=lambda steps: facts.lets_out[steps] - other.lets_out[steps])


def _opponent(view: View, steps: int) -> str:
    return _OPPONENTS[view.rules.players][steps]


def _ranks(move: Move) -> tuple[str, ...]:
    return tuple(card[:-1] for card in move.cards)


def _high_cards(move: Move) -> list[str]:
    """Its aces and 2s, unless they only fill up five cards."""
    return [card for card in move.cards if card[:-1] in _HIGH_RANKS and len(move.cards) < 5]


def _top(view: View, facts: Facts) -> int:
    return card_id(facts.move.cards[-1], view.rules.suits) if facts.move.cards else -1


def _name(move: Move) -> str:
    return str(move) if move.cards else "a pass"


def _describe(play: Move) -> str:
    ranks = _ranks(play)
    if play.kind == "straight":
        wrapped = [rank for rank in ranks if rank in _HIGH_RANKS and "3" in ranks]  # A-2-3-4-5
        return f"the straight {'-'.join([*wrapped, *(rank for rank in ranks if rank not in wrapped)])}"
    return f"the {play.kind} {play}"


def _count(number: int, noun: str) -> str:
    return f"{_NUMBERS[number] if number < len(_NUMBERS) else number} {noun}{'s' * (number != 1)}"


def _times(chance: float) -> str:
    """Worlds are a sample, so even a chance that rounds to 0 or 1 is not called never or always."""
    tenths = round(chance * 10)
    return {0: "hardly ever", 1: "1 time in 10", 10: "almost every time"}.get(tenths, f"{tenths} times in 10")
