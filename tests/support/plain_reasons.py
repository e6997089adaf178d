"""A recount of each sentence of the coach, from the plain rules and from the moves of the games it tried."""

from functools import cache, cached_property
from itertools import combinations, groupby, product
from statistics import fmean

from support import plain_rules
from support.plain_rules import RUNS, PlainGame, beats, classify, height, in_order

PLAYERS = {
    2: ["your opponent"],
    3: ["the next player", "the player before you"],
    4: ["the next player", "the player across", "the player before you"],
}


def cards_of(text):
    return () if text == "a pass" else tuple(text.split())


def names(cards):
    return [card[:-1] for card in cards]


class PlainPosition:
    """`tried(move)` gives the finished games in which a move was tried."""

    def __init__(self, game, tried):
        self.game, self.rules, self.seat, self.tried = game, game.rules, game.seat, cache(tried)
        self.hand, self.unseen = game.hands[game.seat], game.unseen_by(game.seat)
        self.plays = game.plays_of(game.seat)
        self.held = {seat: len(game.hands[seat]) for seat in game.opponents_of(game.seat)}
        self.fewest = cache(self._fewest)

    def _fewest(self, cards):
        fits = (play for play in self.plays if play[0] == cards[0] and set(play) <= set(cards))
        return 1 + min(self.fewest(self.without(play, cards)) for play in fits) if cards else 0

    def without(self, move, cards=None):
        return tuple(card for card in cards or self.hand if card not in move)

    def kept(self, move):
        return [play for play in self.plays if set(play).isdisjoint(move)]

    def higher(self, card):
        return tuple(other for other in self.unseen if height(other, self.rules) > height(card, self.rules))

    def is_high(self, card):
        return card[0] in "A2" or len(self.higher(card)) <= 3

    def is_stuck(self, card, move):
        alone = not any(card in play and len(play) > 1 for play in self.kept(move))
        return card not in move and alone and len(self.higher(card)) > len(self.unseen) / 2

    @cached_property
    def unseen_plays(self):
        """All that an opponent could hold, though of the flushes only the best of each suit."""
        ranks = {name: tuple(cards) for name, cards in groupby(self.unseen, lambda card: card[:-1])}
        found = [(card,) for card in self.unseen]
        for first, second in combinations([(), *ranks.values()], 2):
            found += [play for size in range(2, 6) for play in combinations(first + second, size)]
        for run in RUNS[self.rules.straights]:
            found += product(*(ranks.get(name, ()) for name in sorted(run, key=plain_rules.RANKS.index)))
        found += [tuple(card for card in self.unseen if card[-1] == suit)[-5:] for suit in "DCHS"]
        return [
            play
            for play in set(found)
            if 0 < len(play) <= max(self.held.values()) and classify(play, self.rules)
        ]

    def unbeatable(self, play):
        return not any(beats(other, play, self.rules) for other in self.unseen_plays)

    def combinations_named(self, name):
        """The plays in the hand that a name such as `the straight 3-4-5-6-7` could mean."""
        kind, cards = name.entry.english.removeprefix("the ").removesuffix(" {cards}"), name.values["cards"]
        meant = [
            play
            for play in self.plays
            if classify(play, self.rules)[0] == kind
            and (play == cards_of(cards) or sorted(names(play)) == sorted(cards.split("-")))
        ]
        assert meant, name
        return meant

    def seat_named(self, name):
        return list(self.held)[PLAYERS[self.rules.players].index(name)]

    def penalty(self, cards):
        return plain_rules.penalty(cards, (plain_rules.deck(self.rules)[0],), self.rules)

    def percent(self, move, happened):
        return round(100 * fmean(map(happened, self.tried(move))))

    def after(self, game):
        return game.plays[len(self.game.history) + 1 :]

    def trick_winner(self, game):
        """A play wins once every other seat has passed, by the plain rules' own account of who moves."""
        turn, top, passed = len(self.game.history), None, set()
        for number, (seat, move) in enumerate(game.plays):
            if move.cards:
                top, passed = (number, seat), passed if self.rules.pass_locks else set()
            elif len(passed := passed | {seat}) == self.rules.players - 1:
                if number >= turn:
                    break
                passed = set()
        return top

    def unbeaten(self, game):
        return self.trick_winner(game)[0] == len(self.game.history)

    def goes_out_first(self, seat):
        return lambda game: game.seat == seat and all(play.seat != self.seat for play in self.after(game))

    def pays(self, game):
        replay = PlainGame(game.deal, self.rules, game.leader)
        for play in game.plays[len(replay.history) :]:
            replay.play(play.move.cards)
        return replay.seat_that_pays() == self.seat


RECOUNTS = {}


def recount(*parts):
    """For the sentences that have one of these parts. It gets the position, both moves and the values."""
    return lambda function: RECOUNTS.update(dict.fromkeys(parts, function))


def recounts_of(english):
    return [function for part, function in RECOUNTS.items() if part in english]


def check_chances(at, move, best, said, happened):
    assert (said["chance"], said["best_chance"]) == (at.percent(move, happened), at.percent(best, happened))


@recount("{best} goes out at once")
def _(at, move, best, said):
    assert best == at.hand


@recount("wins by force")
def _(at, move, best, said):
    def runs_out(cards):
        safe = (play for play in at.plays if play[0] == cards[0] and set(play) <= set(cards))
        return not cards or any(at.unbeatable(play) and runs_out(at.without(play, cards)) for play in safe)

    last = cards_of(said["last"])
    assert last in at.kept(best) and at.unbeatable(best) and runs_out(at.without(best + last))


@recount("and then {last} goes out")
def _(at, move, best, said):
    assert at.without(best) == cards_of(said["last"])


@recount("pay for everyone")
def _(at, move, best, said):
    out = at.goes_out_first(at.seat_named(said["player"]))
    assert 0 < said["pays"] == at.percent(move, lambda game: out(game) and at.pays(game))


@recount("left, {player}")
def _(at, move, best, said):
    assert at.held[at.seat_named(said["player"])] == said["count"]


@recount("goes out before you move again")
def _(at, move, best, said):
    check_chances(at, move, best, said, at.goes_out_first(at.seat_named(said["player"])))
    assert said["chance"] > said["best_chance"]


@recount("cannot answer {best}")
def _(at, move, best, said):
    assert not any(len(play) <= said["count"] and beats(play, best, at.rules) for play in at.unseen_plays)


@recount("wins this trick")
def _(at, move, best, said):
    seat = at.seat_named(said["player"])
    check_chances(at, move, best, said, lambda game: at.trick_winner(game)[1] == seat)
    assert said["chance"] > said["best_chance"]


@recount("An opponent is nearly out")
def _(at, move, best, said):
    assert min(at.held.values()) <= 5
    assert (
        said["penalty"] == at.penalty(at.without(move)) > said["best_penalty"] == at.penalty(at.without(best))
    )


@recount("keeps a 2 that multiplies")
def _(at, move, best, said):
    rest = at.without(move)
    assert rest[-1][0] == "2" and at.penalty(rest) >= 2 * at.penalty(rest[:-1])


@recount("counts {rate} points")
def _(at, move, best, said):
    assert said["rate"] > 1 and said["rate"] * len(at.without(move)) == said["penalty"]


@recount("pay the difference")
def _(at, move, best, said):
    assert at.rules.settlement == "pairwise" and said["opponents"] == at.rules.players - 1 > 1


@recount("You win {best_chance}%")
def _(at, move, best, said):
    check_chances(at, move, best, said, lambda game: game.seat == at.seat)
    assert said["chance"] < said["best_chance"]


@recount("caught with a multiplied hand")
def _(at, move, best, said):
    check_chances(
        at, move, best, said, lambda game: at.penalty(game.hands[at.seat]) > len(game.hands[at.seat])
    )
    assert said["chance"] > said["best_chance"]


@recount("Where both moves win")
def _(at, move, best, said):
    pairs = [
        pair
        for pair in zip(at.tried(move), at.tried(best), strict=True)
        if pair[0].seat == pair[1].seat == at.seat
    ]
    means = [fmean(game.scores[at.seat] for game in games) for games in zip(*pairs, strict=True)]
    assert [said["points"], said["best_points"]] == means and means[0] < means[1]


@recount("cards on average")
def _(at, move, best, said):
    means = [fmean(len(game.hands[at.seat]) for game in at.tried(each)) for each in (move, best)]
    assert [said["cards"], said["best_cards"]] == means and means[0] > means[1]
    assert at.penalty(("3S", "4S")) > at.penalty(("3S",))


@recount("breaks up {combination}")
def _(at, move, best, said):
    meant = at.combinations_named(said["combination"])
    assert any(play == best or play in at.kept(best) for play in meant)
    kind, ranks = classify(meant[0], at.rules)[0], names(meant[0])
    survivors = [play for play in (move, *at.kept(move)) if classify(play, at.rules)[0] == kind]
    assert not any(names(play) == ranks and (kind != "flush" or play in meant) for play in survivors)


@recount("which you could play now")
def _(at, move, best, said):
    assert best in at.combinations_named(said["combination"])


@recount("which {best} keeps")
def _(at, move, best, said):
    assert set(at.combinations_named(said["combination"])) & set(at.kept(best))


@recount("gains no turn")
def _(at, move, best, said):
    assert not best and at.fewest(at.without(move)) == at.fewest(at.hand)


@recount("{plays} plays")
def _(at, move, best, said):
    assert said["plays"] == at.fewest(at.without(move)) > 1


@recount("{best_plays}")
def _(at, move, best, said):
    assert said["plays"] > said["best_plays"] == at.fewest(at.without(best))


@recount("A pass wastes a turn", "always wins the lead", "wins the lead in")
def _(at, move, best, said):
    assert best and not move


@recount("the bomb {move}")
def _(at, move, best, said):
    assert at.rules.bombs and move in at.kept(best)
    assert classify(move, at.rules)[0] in ("four of a kind", "four with a kicker", "straight flush")


@recount("uses up {cards}")
def _(at, move, best, said):
    cards = cards_of(said["cards"])
    assert set(cards) <= set(move) - set(best) and at.is_high(cards[-1]) and cards != move


@recount("too early to spend {cards}")
def _(at, move, best, said):
    cards = cards_of(said["cards"])
    assert cards == move and move in at.kept(best) and at.is_high(cards[-1]) and len(cards) == said["count"]


@recount("Nothing can beat {cards}")
def _(at, move, best, said):
    assert at.unbeatable(cards_of(said["cards"]))


@recount("Nothing can beat {best}")
def _(at, move, best, said):
    assert at.unbeatable(best) and not (move and at.unbeatable(move))


@recount("Of the unseen cards, only")
def _(at, move, best, said):
    assert (
        at.higher(said["card"]) == cards_of(said["higher"]) and len(at.higher(said["card"])) == said["count"]
    )


@recount("spends your highest card")
def _(at, move, best, said):
    assert at.hand[-1] in move and (said["card"], said["best_card"]) == (
        at.without(move)[-1],
        at.without(best)[-1],
    )


@recount("it fits {combination}")
def _(at, move, best, said):
    assert at.is_stuck(said["card"], move)
    assert any(
        said["card"] in play for play in {*at.combinations_named(said["combination"])} & {*at.kept(best)}
    )


@recount("you are stuck with {cards}")
def _(at, move, best, said):
    cards = cards_of(said["cards"])
    assert len(cards) == said["count"] > 0
    assert all(at.is_stuck(card, move) and not at.is_stuck(card, best) for card in cards)


@recount("{best} gets rid of")
def _(at, move, best, said):
    assert set(cards_of(said["cards"])) <= set(best)


@recount("easier to play later")
def _(at, move, best, said):
    assert len(move) == len(best) and beats(move, best, at.rules) and move in at.kept(best)


@recount("Lead the lower one")
def _(at, move, best, said):
    assert not at.game.top


@recount("high enough here")
def _(at, move, best, said):
    assert at.game.top


@recount("you keep the higher for later")
def _(at, move, best, said):
    low, high = cards_of(said["low"]), cards_of(said["high"])
    assert in_order({*move, *low} - set(high), at.rules) == best
    assert all(height(one, at.rules) < height(other, at.rules) for one, other in zip(low, high, strict=True))


@recount("is beaten in {beaten}%")
def _(at, move, best, said):
    assert said["beaten"] == at.percent(move, lambda game: not at.unbeaten(game)) > 0


@recount("goes unbeaten in", "wins the lead in {best_chance}%")
def _(at, move, best, said):
    check_chances(at, move, best, said, at.unbeaten)


@recount("With the lead you could then play")
def _(at, move, best, said):
    assert set(at.combinations_named(said["combination"])) & set(at.kept(best))


@recount("which sheds fewer cards")
def _(at, move, best, said):
    assert not at.game.top and len(move) < len(best) and best in at.combinations_named(said["combination"])


@recount("win the lead back")
def _(at, move, best, said):
    control = cards_of(said["control"])
    assert not at.game.top and control in at.kept(best) and beats(control, best, at.rules)
    stronger = [play for play in at.kept(move) if len(play) == len(move) and beats(play, move, at.rules)]
    assert not any(len(play) > 1 or at.is_high(play[0]) for play in stronger)


@recount("Lead the weaker play first")
def _(at, move, best, said):
    assert not at.game.top and move in at.kept(best) and said["chance"] > said["best_chance"]


@recount("shed cheaply")
def _(at, move, best, said):
    assert said["higher"] == len(at.higher(*move)) > said["best_higher"] == len(at.higher(*best))
