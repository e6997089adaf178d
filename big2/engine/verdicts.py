"""Why a move is illegal, in words."""

from big2.cards import RANKS, from_bits
from big2.engine import turns
from big2.engine.actions import NO_CARDS, NUM_ACTIONS, SLOTS_OF_ACTION, cards_of_action
from big2.engine.jit import Structs, kernel
from big2.engine.ranking import KIND_SHIFT, KINDS, classify, is_bomb, kind_of
from big2.engine.rulebook import rulebook
from big2.errors import Big2Error, IllegalMoveError, InvalidMoveError
from big2.rules.switches import Rules, switch_text

_COMBINATIONS_OF_SIZE = {
    2: "two cards must be a pair",
    3: "three cards must be of one rank",
    4: "four cards must be two pair or four of a kind",
}


@kernel
def examine(cards: int, hand: int, tables: Structs, book: Structs) -> tuple[int, int, bool]:
    """The verdict on `cards` at the first table, their kind, and whether they meet a bomb."""
    table, rules = tables[0], book[0]
    key = classify(cards, rules)
    verdict = turns.judge(cards, key, hand, table, rules)
    return verdict, kind_of(key), is_bomb(kind_of(table.top_key), rules)


def why_illegal(cards: int, hand: int, tables: Structs, rules: Rules) -> str:
    """The rule that playing `cards` at the first table breaks."""

    def text(bits: int) -> str:
        return " ".join(from_bits(bits, rules.suits))

    verdict, kind, against_bomb = examine(cards, hand, tables, rulebook(rules))
    if verdict == turns.GAME_OVER:
        return "the game is over"
    if verdict == turns.NOT_HELD:
        return f"seat {tables[0]['seat']} does not hold {text(cards & ~hand)}"
    if verdict == turns.MUST_LEAD:
        return "the seat with the lead may not pass"
    if verdict == turns.NOT_A_PLAY:
        return f"{text(cards)} is not a combination: {_why_no_play(from_bits(cards, rules.suits), rules)}"
    if verdict == turns.MUST_OPEN:
        return f"the first play must contain {text(hand & -hand)}"
    if verdict == turns.MUST_BLOCK:
        return (
            f"the next player has one card left, so the only single allowed is the highest card in the hand, "
            f"{text(1 << hand.bit_length() - 1)} {_named(rules, 'last_card')}"
        )
    top, top_kind = int(tables[0]["top_cards"]), int(tables[0]["top_key"]) >> KIND_SHIFT
    if against_bomb:
        reason = "only a higher bomb beats a bomb"
    elif cards.bit_count() != top.bit_count():
        reason = f"a reply needs the same number of cards, {top.bit_count()}"
    elif kind == top_kind:
        reason = f"it is a lower {KINDS[kind]}"
    elif rules.same_kind:
        reason = f"only the same kind, {KINDS[top_kind]}, beats it {_named(rules, 'same_kind')}"
    else:
        reason = f"{KINDS[kind]} ranks below {KINDS[top_kind]}"
    return f"{text(cards)} does not beat {text(top)}: {reason}"


def action_error(action: int, hand: int, tables: Structs, rules: Rules) -> Big2Error:
    """The error for an action id that is not legal at the first table."""
    if not 0 <= action < NUM_ACTIONS:
        return InvalidMoveError(f"action {action} is out of range: ids run from 0 to {NUM_ACTIONS - 1}")
    if (cards := cards_of_action(action, hand)) == NO_CARDS and not tables[0]["over"]:
        reason = f"it names card {int(SLOTS_OF_ACTION[action]).bit_length()} of a hand of {hand.bit_count()}"
    else:
        reason = why_illegal(max(cards, 0), hand, tables, rules)
    return IllegalMoveError(f"action {action} is illegal: {reason}")


def _named(rules: Rules, switch: str) -> str:
    return f"(the rule {switch} = {switch_text(getattr(rules, switch))})"


def _why_no_play(cards: tuple[str, ...], rules: Rules) -> str:
    """If the cards would be a play at another table, this names the switch."""
    size, ranks = len(cards), [card[:-1] for card in cards]
    if size > 5:
        return "a play has at most five cards"
    if (size == 3 and not rules.triples) or (size == 4 and not rules.four_cards):
        switch = "triples" if size == 3 else "four_cards"
        return f"these rules have no plays of {size} cards {_named(rules, switch)}"
    if size < 5:
        return _COMBINATIONS_OF_SIZE[size]
    if ranks.count(ranks[2]) == 4:
        return f"four of a kind is played without a fifth card {_named(rules, 'four_cards')}"
    for low in range(len(RANKS)):
        if set(run := (RANKS * 2)[low : low + 5]) == set(ranks):
            return f"{'-'.join(run)} is not a straight here {_named(rules, 'straights')}"
    if len({card[-1] for card in cards}) == 1:
        return f"a flush is not a play here {_named(rules, 'flushes')}"
    kinds = ["straight", *["flush"] * (rules.flushes != "none"), "full house"]
    kinds += ["four with a kicker"] * (not rules.four_cards)
    return f"five cards must be a {', '.join(kinds)} or straight flush"
