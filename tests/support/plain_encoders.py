"""The observations once more, from a PlainGame. It imports nothing from big2."""

import math

from support.plain_rules import RANKS, WEAKEST_FIRST, classify, deck, ladder_penalty, rank


def one_hot(index, size):
    return [int(place == index) for place in range(size)]


def at_least(number, size):
    return [int(number >= step) for step in range(1, size + 1)]


def marks(cards, among):
    return [int(card in cards) for card in among]


def rank_counts(cards):
    names = [card[:-1] for card in cards]
    return [names.count(name) for name in RANKS]


def suit_counts(cards, rules):
    suits = [card[-1] for card in cards]
    return [suits.count(suit) for suit in rules.suits]


def kind_of(play, rules):
    return classify(play, rules)[0] if play else "pass"


def called_rank(play):
    """The rank of a play's three or four, or else of its highest card."""
    counts = rank_counts(play)
    return counts.index(max(counts)) if max(counts) >= 3 else rank(play[-1])


def classic(game, seat):
    """The 412 bits, in the order of the 2018 program."""
    rules, hand, cards = game.rules, game.hands[seat], deck(game.rules)
    held, suited = rank_counts(hand), suit_counts(hand, rules)
    bits = []
    for card in hand:
        suit = "DCHS".index(card[-1])
        in_run = any(all(held[low : low + 5]) for low in range(9) if low <= rank(card) < low + 5)
        bits += one_hot(rank(card), 13) + one_hot(suit, 4)
        bits += [
            held[rank(card)] >= 2,
            held[rank(card)] >= 3,
            held[rank(card)] == 4,
            in_run,
            suited[suit] >= 5,
        ]
    bits += [0] * (286 - len(bits))
    for other in game.opponents_of(seat):
        kinds = {kind for play in game.plays_by(other) for kind in _classic_kinds(play, rules)}
        bits += one_hot(len(game.hands[other]) - 1, 13) + marks(game.cards_played_by(other), cards[-8:])
        bits += ["pair" in kinds, "triple" in kinds, "two pair" in kinds or "four of a kind" in kinds]
        bits += ["straight" in kinds, "flush" in kinds, "full house" in kinds]
    bits += marks([card for anyone in range(4) for card in game.cards_played_by(anyone)], cards[-16:])
    if not game.top:
        return [*bits, *[0] * 17, seat == game.seat, *[0] * 11]
    kinds = _classic_kinds(game.top, rules)
    bits += one_hot(called_rank(game.top), 13)
    bits += one_hot(None if "full house" in kinds else "DCHS".index(game.top[-1][-1]), 4)
    return [*bits, 0, *marks(kinds, WEAKEST_FIRST[:8]), *one_hot(len(game.passed), 3)]


def _classic_kinds(play, rules):
    kind = kind_of(play, rules)
    return ["straight", "flush"] if kind == "straight flush" else [kind]


def compact(game, seat):
    """Fields by group and name; a repeated group is a list."""
    cards, hand, unseen = deck(game.rules), game.hands[seat], game.unseen_by(seat)
    return {
        "hand": {
            "cards": marks(hand, cards),
            "ranks": rank_counts(hand),
            "cards_left": at_least(len(hand), 13),
        },
        "unseen": {"cards": marks(unseen, cards), "ranks": rank_counts(unseen)},
        "opponents": _with_absent([_opponent(game, other) for other in game.opponents_of(seat)], 3),
        "table": {
            "lead": not game.top,
            "kind": marks([kind_of(game.top, game.rules)], WEAKEST_FIRST),
            "rank": at_least(called_rank(game.top) + 1 if game.top else 0, 13),
        },
    }


def _with_absent(members, size):
    """A seat that is not at the table is all zero, and comes last."""
    absent = {name: [0] * len(flatten(value)) for name, value in members[0].items()}
    return members + [absent] * (size - len(members))


def _opponent(game, seat):
    plays, played = game.plays_by(seat), game.cards_played_by(seat)
    kinds = [kind_of(play, game.rules) for play in plays]
    passed_on = [faced for mover, move, faced in game.history if mover == seat and not move]
    lowest_passed_on = [
        min((called_rank(play) for play in passed_on if len(play) == size), default=13)
        for size in range(1, 6)
    ]
    return {
        "cards_left": at_least(len(game.hands[seat]), 13),
        "ranks": rank_counts(played),
        "suits": [min(count, 6) for count in suit_counts(played, game.rules)],
        "kinds": [min(kinds.count(kind), 3) for kind in WEAKEST_FIRST],
        "refused": [13 - lowest for lowest in lowest_passed_on],
        "last_rank": called_rank(plays[-1]) + 1 if plays else 0,
        "last_size": len(plays[-1]) if plays else 0,
        "passed": seat in game.passed,
        "on_top": seat == game.top_seat,
    }


def full(game, seat):
    cards = deck(game.rules)
    slots = [
        {"rank": one_hot(rank(card), 13), "suit": marks(card[-1], game.rules.suits)}
        for card in game.hands[seat]
    ]
    seats = [
        {"played": marks(game.cards_played_by(one), cards), "to_move": one == game.seat and not game.over}
        for one in [seat, *game.opponents_of(seat)]
    ]
    return {
        "slots": slots + [{"rank": [0] * 13, "suit": [0] * 4}] * (13 - len(slots)),
        **compact(game, seat),
        "seats": _with_absent(seats, 4),
        "trick": {"cards": marks(game.top, cards), "passed": seat in game.passed},
    }


def general(game, seat):
    """The groups that follow those of `extended`."""
    rules = game.rules
    ladder = [ladder_penalty(left, rules) for left in range(rules.hand_size + bool(game.spare) + 1)]
    percent = [math.ceil(100 * points / max(ladder)) for points in ladder]
    holders = [
        {
            "cards_left": at_least(len(game.hands[one]), 18)[13:],
            "penalty": percent[len(game.hands[one])],
            "took_spare": one == game.spare_seat,
        }
        for one in [seat, *game.opponents_of(seat)]
    ]
    return {
        "ladder": [*percent[1:], *[0] * 18][:18],
        "twos": rules.double_twos or rules.scoring in ("taiwan", "taiwan-online"),
        "bombs": rules.scoring == "taiwan-online",
        "last_twos": rules.scoring == "win",
        "last_play": rules.scoring in ("taiwan-online", "win"),
        "holders": _with_absent(holders, 4),
        "spare": one_hot(rank(game.spare), 13) + marks(game.spare[-1], rules.suits)
        if game.spare
        else [0] * 17,
        "held": any(game.spare in hand for hand in game.hands),
    }


def tells(game, seat):
    """What the belief model reads about each opponent. One that is not at the table has only the rules."""
    rules = game.rules
    switches = [
        *[rules.triples, rules.four_cards, rules.flushes != "none"],
        rules.straights in ("ace-low", "taiwan", "hong-kong"),
        *[rules.same_kind, rules.bombs, rules.pass_locks],
        *[rules.scoring != "cards", rules.scoring in ("taiwan", "taiwan-online")],
        *[rules.last_card != "free", rules.settlement == "pairwise", rules.players == 3, rules.players == 2],
    ]
    opponents = _with_absent([_tells_of(game, seat, other) for other in game.opponents_of(seat)], 3)
    return [{"rules": switches, **opponent} for opponent in opponents]


def _tells_of(game, viewer, seat):
    rules, held = game.rules, list(map(len, game.dealt))
    leads, replies, passed_on, passed_on_late = [], [], [], []
    for mover, move, faced in game.history:
        if mover == seat and not move:
            passed_on.append(faced)
            passed_on_late += [faced] * (min(held) <= 3)
        elif mover == seat and faced:
            replies.append((move, faced))
        elif mover == seat:
            leads.append(move)
        held[mover] -= len(move)
    plays, followed = game.plays_by(seat), [move for move, _ in replies]
    refused_singles = [play for play in passed_on if len(play) == 1]

    def above(play):
        return range(called_rank(play) + 1, 13)

    def tally(ranks, most=3):
        return [min(list(ranks).count(each), most) for each in range(13)]

    def latest(plays):
        play = plays[-1] if plays else ()
        return at_least(called_rank(play) + 1 if play else 0, 13) + one_hot(len(play) - 1, 5)

    def sets_of(size):
        skipped = [
            each
            for move, faced in replies
            if len(move) == size
            for each in above(faced)
            if each < called_rank(move)
        ]
        return {
            "led": tally([called_rank(play) for play in leads if len(play) == size]),
            "followed": tally([called_rank(play) for play in followed if len(play) == size]),
            "skipped": tally(skipped),
            "refused": tally([each for play in passed_on if len(play) == size for each in above(play)]),
            "late": tally([each for play in passed_on_late if len(play) == size for each in above(play)], 1),
        }

    def cards_in(kinds):
        return rank_counts([card for play in plays if kind_of(play, rules) in kinds for card in play])

    def by_kind(plays):
        return [min([kind_of(play, rules) for play in plays].count(kind), 3) for kind in WEAKEST_FIRST]

    return {
        "cards_left": at_least(held[seat], 13),
        "shortest": at_least(min(held[other] for other in game.opponents_of(seat)), 7),
        "unseen": rank_counts(game.unseen_by(viewer)),
        "suits": [min(count, 6) for count in suit_counts(game.cards_played_by(seat), rules)],
        "last play": latest(plays),
        "last_led": bool(leads) and leads[-1] == plays[-1],
        "last lead": latest(leads),
        "last_refused": tally(above(refused_singles[-1]) if refused_singles else ()),
        "sets": [sets_of(size) for size in (1, 2, 3)],
        "straights": cards_in(["straight"]),
        "flushes": cards_in(["flush"]),
        "others": cards_in(set(WEAKEST_FIRST[3:]) - {"straight", "flush"}),
        "kinds": by_kind(leads) + by_kind(followed) + by_kind(passed_on),
    }


def flatten(fields):
    """The numbers in nested fields, in the order in which they are written above."""
    if isinstance(fields, dict):
        return [number for value in fields.values() for number in flatten(value)]
    if isinstance(fields, list) and isinstance(fields[0], dict):
        return [number for member in fields for number in flatten(member)]
    return fields if isinstance(fields, list) else [fields]
