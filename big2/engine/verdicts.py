"""Why a move is illegal, in words."""

from big2.cards import RANKS, from_bits
from big2.engine import turns
from big2.engine.actions import NO_CARDS, NUM_ACTIONS, SLOTS_OF_ACTION, cards_of_action
from big2.engine.jit import Structs, kernel
from big2.engine.ranking import KIND_SHIFT, KINDS, classify, is_bomb, kind_of
from big2.engine.rulebook import rulebook
from big2.errors import Big2Error, IllegalMoveError, InvalidMoveError
from big2.language import listed, phrase
from big2.rules.switches import Rules, switch_text
from big2.rules.wording import KIND_NAMES, five_card_kinds

_COMBINATIONS_OF_SIZE = {
    2: phrase("two cards must be a pair"),
    3: phrase("three cards must be of one rank"),
    4: phrase("four cards must be two pair or four of a kind"),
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
    table = tables[0]
    if verdict == turns.GAME_OVER and not table["turns"]:
        return phrase("the game is over: seat {seat} was dealt a dragon", seat=int(table["seat"]))
    if verdict == turns.GAME_OVER:
        return phrase("the game is over")
    if verdict == turns.NOT_HELD:
        return phrase("seat {seat} does not hold {cards}", seat=int(table["seat"]), cards=text(cards & ~hand))
    if verdict == turns.MUST_LEAD:
        return phrase("the seat with the lead may not pass")
    if verdict == turns.NOT_A_PLAY:
        reason = _why_no_play(from_bits(cards, rules.suits), rules)
        return phrase("{cards} is not a combination: {reason}", cards=text(cards), reason=reason)
    if verdict == turns.MUST_OPEN:
        return phrase("the first play must contain {card}", card=text(hand & -hand))
    if verdict == turns.MUST_BLOCK:
        reason = phrase(
            "the next player has one card left, so the only single allowed is the highest card in the hand, "
            "{card}",
            card=text(1 << hand.bit_length() - 1),
        )
        return _by_rule(reason, rules, "last_card")
    top, top_kind = int(table["top_cards"]), int(table["top_key"]) >> KIND_SHIFT
    name, top_name = KIND_NAMES[KINDS[kind]], KIND_NAMES[KINDS[top_kind]]
    if against_bomb:
        reason = phrase("only a higher bomb beats a bomb")
    elif cards.bit_count() != top.bit_count():
        reason = phrase("a reply needs the same number of cards, {count}", count=top.bit_count())
    elif kind == top_kind:
        reason = phrase("it is a lower {kind}", kind=name)
    elif rules.same_kind:
        reason = _by_rule(phrase("only the same kind, {kind}, beats it", kind=top_name), rules, "same_kind")
    else:
        reason = phrase("{kind} ranks below {other}", kind=name, other=top_name)
    return phrase("{cards} does not beat {top}: {reason}", cards=text(cards), top=text(top), reason=reason)


def action_error(action: int, hand: int, tables: Structs, rules: Rules) -> Big2Error:
    """The error for an action id that is not legal at the first table."""
    if not 0 <= action < NUM_ACTIONS:
        return InvalidMoveError(f"action {action} is out of range: ids run from 0 to {NUM_ACTIONS - 1}")
    if (cards := cards_of_action(action, hand)) == NO_CARDS and not tables[0]["over"]:
        reason = f"it names card {int(SLOTS_OF_ACTION[action]).bit_length()} of a hand of {hand.bit_count()}"
    else:
        reason = why_illegal(max(cards, 0), hand, tables, rules)
    return IllegalMoveError(f"action {action} is illegal: {reason}")


def _by_rule(reason: str, rules: Rules, switch: str) -> str:
    value = switch_text(getattr(rules, switch))
    return phrase("{reason} (the rule {switch} = {value})", reason=reason, switch=switch, value=value)


def _why_no_play(cards: tuple[str, ...], rules: Rules) -> str:
    """If the cards would be a play at another table, this names the switch."""
    size, ranks = len(cards), [card[:-1] for card in cards]
    if size > 5:
        return phrase("a play has at most five cards")
    if (size == 3 and not rules.triples) or (size == 4 and not rules.four_cards):
        reason = phrase("these rules have no plays of {count} cards", count=size)
        return _by_rule(reason, rules, "triples" if size == 3 else "four_cards")
    if size < 5:
        return _COMBINATIONS_OF_SIZE[size]
    if ranks.count(ranks[2]) == 4:
        return _by_rule(phrase("four of a kind is played without a fifth card"), rules, "four_cards")
    for low in range(len(RANKS)):
        if set(run := (RANKS * 2)[low : low + 5]) == set(ranks):
            return _by_rule(phrase("{run} is not a straight here", run="-".join(run)), rules, "straights")
    if len({card[-1] for card in cards}) == 1:
        return _by_rule(phrase("a flush is not a play here"), rules, "flushes")
    kinds = listed(five_card_kinds(rules), phrase("{first} or {second}"))
    return phrase("five cards must be a {kinds}", kinds=kinds)
