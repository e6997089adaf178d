"""The facts that reasons are made of. Each is worked out when it is first asked for."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from big2.agents.base import BatchAgent
from big2.agents.lineup import Lineup
from big2.agents.playing import play_on
from big2.agents.search.rollouts import sure_wins
from big2.agents.search.trials import Dealer
from big2.analysis.plans import plan_for, plan_without
from big2.analysis.reasons.odds import Odds, penalties
from big2.cards import card_id, from_bits, to_bits
from big2.engine.batch import GameBatch
from big2.engine.bits import DECK
from big2.engine.jit import Ints
from big2.engine.views import ViewBatch
from big2.game import View, batch_of_views
from big2.moves import Move, legal_moves_of
from big2.observations import MOVES, move_features
from big2.observations.plans import SAFEST, SHORTEST

FEW_HIGHER = 3  # unseen cards, which a sentence can list
_HIGH_RANKS = ("A", "2")


def as_if_leading(view: View) -> ViewBatch:
    """The view in which every play in the hand is legal."""
    views = batch_of_views(view)
    tables = views.tables.copy()
    tables["top_cards"], tables["leader"], tables["seat"] = 0, view.seat, view.seat
    return views._replace(tables=tables, rules=replace(view.rules, last_card="free"))


class Situation:
    """What a seat knows at its turn. For the odds, `agent` plays on in `worlds` of the dealer's deals."""

    def __init__(self, view: View, agent: BatchAgent, dealer: Dealer, worlds: int) -> None:
        self.view, self._agent, self._dealer, self._worlds = view, agent, dealer, worlds
        self._views, players = batch_of_views(view), view.rules.players
        opponents = [(view.seat + steps) % players for steps in range(1, players)]
        self.opponents = {seat: view.cards_left[seat] for seat in opponents}  # in turn order
        self.leads = view.to_beat is None
        seen = self._views.hands[0] | self._views.tables["played"][0].sum()
        self.unseen = from_bits(DECK ^ seen, view.rules.suits)
        certain = sure_wins(self._views, self._views.choices()).tolist()
        self.options = [Option(self, *each) for each in zip(view.legal_moves(), certain, strict=True)]

    @cached_property
    def plays(self) -> dict[Move, bool]:
        """Every play in the hand, from the weakest up, and whether no unseen cards can beat it."""
        leading = as_if_leading(self.view)
        choices = leading.choices()
        unbeatable = MOVES.named(move_features(leading, choices))["move"]["unbeatable"].astype(bool)
        return dict(zip(legal_moves_of(leading, choices)[0], unbeatable.tolist(), strict=True))

    @cached_property
    def strengths(self) -> dict[Move, int]:
        """Of two plays of one kind, the stronger has the higher number."""
        return {play: place for place, play in enumerate(self.plays)}

    def height(self, card: str) -> int:
        return card_id(card, self.view.rules.suits)

    def higher(self, card: str) -> list[str]:
        """The unseen cards above it."""
        return [other for other in self.unseen if self.height(other) > self.height(card)]

    def is_high(self, card: str) -> bool:
        return card[:-1] in _HIGH_RANKS or len(self.higher(card)) <= FEW_HIGHER

    def is_low(self, card: str) -> bool:
        return 2 * len(self.higher(card)) > len(self.unseen) and not self.is_high(card)

    def penalty(self, cards: tuple[str, ...]) -> int:
        return int(penalties(self.view.rules, np.array([to_bits(cards, self.view.rules.suits)]))[0])

    def played_out(self, move: Move) -> GameBatch:
        """Every move meets the same worlds."""
        games = self._dealer.games(np.zeros(self._worlds, np.int64), self._hands)
        games.play(np.arange(len(games)), np.full(len(games), to_bits(move.cards, self.view.rules.suits)))
        play_on(games, Lineup.alone(self._agent))
        return games

    @cached_property
    def _hands(self) -> Ints:
        return self._dealer.deal(0, self._worlds)


class Option:
    """One legal move, and what it leaves."""

    def __init__(self, situation: Situation, move: Move, sure_win: bool) -> None:
        self._situation, self.move, self.cards, self.sure_win = situation, move, move.cards, sure_win
        self.rest = tuple(card for card in situation.view.hand if card not in move.cards)

    @property
    def unbeatable(self) -> bool:
        return self._situation.plays.get(self.move, False)

    @cached_property
    def plan(self) -> tuple[Move, ...]:
        """As `Advice.plan`."""
        return plan_for(self._situation.view, self.move, SAFEST if self.sure_win else SHORTEST)

    @cached_property
    def kept(self) -> list[Move]:
        """Every play in the rest of the hand, from the weakest up."""
        return [play for play in self._situation.plays if set(play.cards).isdisjoint(self.cards)]

    @cached_property
    def stranded(self) -> list[str]:
        """The low cards that it leaves, and that fit no combination."""
        combined = {card for play in self.kept if len(play.cards) > 1 for card in play.cards}
        return [card for card in self.rest if card not in combined and self._situation.is_low(card)]

    @cached_property
    def odds(self) -> Odds:
        return Odds.of(self._situation.played_out(self.move), len(self._situation.view.plays))

    def can_use(self, play: Move) -> bool:
        """Whether some split of the rest into the fewest plays has this one, alone or as half of two pair."""
        if any(other.kind == "two pair" and set(play.cards) < set(other.cards) for other in self.plan):
            return len(play.cards) == 2
        return play in self.plan or len(plan_without(self._situation.view, self.cards + play.cards)) < len(
            self.plan
        )
