"""`Game`: the engine for one game, in text."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from big2.cards import HAND_SIZE, SEATS, from_bits, parse_cards, to_bits
from big2.engine.actions import NUM_ACTIONS
from big2.engine.batch import GameBatch
from big2.engine.deals import check_seed, seeded_deals
from big2.engine.jit import Bytes
from big2.errors import Big2Error
from big2.rules import Rules, RulesLike, load_rules
from big2.view import Move, MoveLike, Play, View, action_id, read_log

_ONLY_GAME = np.zeros(1, np.int64)


class Game:
    """One game of Big 2, dealt from `seed`. It can be copied and pickled at any point."""

    def __init__(self, seed: int | None = None, rules: RulesLike = "classic") -> None:
        self.seed: int | None = check_seed(seed)
        self._games = GameBatch(load_rules(rules), seeded_deals(self.seed, 0, 1))

    @classmethod
    def from_deal(cls, deal: Sequence[str | Iterable[str]], rules: RulesLike = "classic") -> Self:
        """A game from four hands of 13 cards. Its `seed` is None."""
        rules = load_rules(rules)
        game = cls.__new__(cls)
        game.seed = None
        game._games = GameBatch(rules, np.array([[to_bits(hand, rules.suits) for hand in _parse_deal(deal)]]))
        return game

    @property
    def rules(self) -> Rules:
        return self._games.rules

    @property
    def seat(self) -> int:
        """The seat to move; the winner once the game is over."""
        return int(self._games.seats[0])

    @property
    def over(self) -> bool:
        return bool(self._games.over[0])

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's points, which sum to zero; all zero until the game is over."""
        return tuple(self._games.scores()[0].tolist())

    @property
    def hands(self) -> tuple[tuple[str, ...], ...]:
        return tuple(from_bits(hand, self.rules.suits) for hand in self._games.hands[0])

    @property
    def deal(self) -> tuple[str, ...]:
        """The four hands as they were dealt, in the form that `from_deal` takes."""
        dealt = self._games.hands[0] | self._games.tables["played"][0]
        return tuple(" ".join(from_bits(hand, self.rules.suits)) for hand in dealt)

    @property
    def plays(self) -> tuple[Play, ...]:
        """Every move so far, with the passes and a first card that the deal played."""
        return read_log(self._games.log(0), self.rules)

    def view(self, seat: int | None = None) -> View:
        """What `seat` knows now; by default, the seat to move."""
        if seat is None:
            seat = self.seat
        if not isinstance(seat, int | np.integer) or not 0 <= seat < SEATS:
            raise Big2Error(f"a seat is 0, 1, 2 or 3, not {seat!r:.200}")
        return View(self._games.views(_ONLY_GAME, np.array([seat], np.int64)), self._games.log(0))

    def legal_moves(self) -> list[Move]:
        return self.view().legal_moves()

    def observe(self, seat: int | None = None, layout: str = "full") -> Bytes:
        return self.view(seat).observe(layout)

    def play(self, move: MoveLike) -> None:
        """Make a move, given as a `Move`, its text or its action id. An illegal one changes nothing."""
        action = self.view().move(move).action if isinstance(move, Move | str) else action_id(move)
        if not 0 <= action < NUM_ACTIONS or self._games.try_play(_ONLY_GAME, np.array([action])) >= 0:
            raise self._games.error(0, action)

    def copy(self) -> Self:
        return copy.deepcopy(self)

    __copy__ = copy

    def __str__(self) -> str:
        lines = [f"seat {seat}: {' '.join(hand) or '-'}" for seat, hand in enumerate(self.hands)]
        if self.over:
            lines.append(f"seat {self.seat} won; scores {' '.join(f'{score:+}' for score in self.scores)}")
        elif top := self.view().to_beat:
            lines.append(f"seat {self.seat} to beat {top.move} from seat {top.seat}")
        else:
            lines.append(f"seat {self.seat} to lead")
        return "\n".join(lines)


def game_at(games: GameBatch, row: int) -> Game:
    """A copy of one of many games."""
    game = Game(0, games.rules)
    game.seed = None
    one = game._games
    one.hands[0], one.tables[0], one.logs[0] = games.hands[row], games.tables[row], games.logs[row]
    return game


def _parse_deal(deal: Sequence[str | Iterable[str]]) -> list[tuple[str, ...]]:
    if isinstance(deal, str) or not isinstance(deal, Sequence | np.ndarray) or len(deal) != SEATS:
        raise Big2Error(f"a deal is a list of {SEATS} hands, each of {HAND_SIZE} cards as text")
    hands = []
    for seat, hand in enumerate(deal):
        try:
            text = (
                " ".join(map(str, hand)) if isinstance(hand, Iterable) and not isinstance(hand, str) else hand
            )
            hands.append(parse_cards(str(text)))
        except Big2Error as error:
            raise Big2Error(f"the hand of seat {seat}: {error}") from None
        if len(hands[seat]) != HAND_SIZE:
            raise Big2Error(f"seat {seat} is dealt {len(hands[seat])} cards, not {HAND_SIZE}")
    for card, times in Counter(card for hand in hands for card in hand).items():
        if times > 1:
            holders = " and ".join(str(seat) for seat, hand in enumerate(hands) if card in hand)
            raise Big2Error(f"{card} is dealt more than once, to seats {holders}")
    return hands
