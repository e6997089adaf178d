"""`Game`: one game of Big 2, with its cards and moves as text."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self, overload

import numpy as np

from big2.cards import HAND_SIZE, SEATS, from_bits, parse_cards, to_bits
from big2.engine.actions import NUM_ACTIONS
from big2.engine.batch import GameBatch
from big2.engine.deals import check_seed, seeded_deals
from big2.engine.jit import Bytes, Ints
from big2.engine.turns import NO_LEADER
from big2.errors import Big2Error
from big2.rules import Rules, RulesLike, load_rules
from big2.view import (
    ONLY_ROW,
    Move,
    MoveLike,
    Play,
    View,
    action_id,
    check_seat,
    join_structs,
    read_log,
    shared_rules,
)


class Game:
    """One game of Big 2, dealt from `seed`. It can be copied and pickled at any point.

    With `leader`, that seat leads with any play, as the last winner does in a match. Without it, the holder
    of the lowest card opens.
    """

    def __init__(
        self, seed: int | None = None, rules: RulesLike = "classic", *, leader: int | None = None
    ) -> None:
        self.seed: int | None = check_seed(seed)
        self._games = _started(load_rules(rules), seeded_deals(self.seed, 0, 1), leader)

    @classmethod
    def from_deal(
        cls, deal: Sequence[str | Iterable[str]], rules: RulesLike = "classic", *, leader: int | None = None
    ) -> Self:
        """A game from a hand of 13 cards for each player. Its `seed` is None."""
        rules = load_rules(rules)
        hands = np.zeros((1, SEATS), np.int64)
        hands[0, : rules.players] = [to_bits(hand, rules.suits) for hand in _parse_deal(deal, rules.players)]
        game = cls.__new__(cls)
        game.seed, game._games = None, _started(rules, hands, leader)
        return game

    @property
    def rules(self) -> Rules:
        return self._games.rules

    @property
    def leader(self) -> int | None:
        """The seat that was given the first lead; None if the lowest card opened."""
        leader = int(self._games.tables["leader"][0])
        return None if leader == NO_LEADER else leader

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
        return tuple(self._games.scores()[0, : self.rules.players].tolist())

    @property
    def hands(self) -> tuple[tuple[str, ...], ...]:
        """The cards that each seat holds now, from low to high."""
        return tuple(from_bits(hand, self.rules.suits) for hand in self._games.hands[0, : self.rules.players])

    @property
    def deal(self) -> tuple[str, ...]:
        """The hands as they were dealt, in the form that `from_deal` takes."""
        dealt = self._games.deals[0, : self.rules.players]
        return tuple(" ".join(from_bits(hand, self.rules.suits)) for hand in dealt)

    @property
    def plays(self) -> tuple[Play, ...]:
        """Every move so far, including passes and an opening card that the rules played automatically."""
        return read_log(self._games.log(0), self._games.actions()[0], self.rules)

    def view(self, seat: int | None = None) -> View:
        """What `seat` knows now; by default, the seat to move."""
        seat = self.seat if seat is None else check_seat(seat, self.rules)
        return View(self._games.views(ONLY_ROW, np.array([seat], np.int64)), self._games.log(0))

    def legal_moves(self) -> list[Move]:
        return self.view().legal_moves()

    def observe(self, seat: int | None = None, layout: str = "full") -> Bytes:
        return self.view(seat).observe(layout)

    def play(self, move: MoveLike) -> None:
        """Make a move, given as a `Move`, its text or its action id. An illegal one changes nothing."""
        action = self.view().move(move).action if isinstance(move, Move | str) else action_id(move)
        if not 0 <= action < NUM_ACTIONS or self._games.try_play(ONLY_ROW, np.array([action])) >= 0:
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


class GameSequence(Sequence[Game]):
    """Many games, kept in arrays. Indexing gives a copy of one as a `Game`, and a slice gives a sequence."""

    def __init__(self, games: GameBatch) -> None:
        self._games = games

    @property
    def rules(self) -> Rules:
        return self._games.rules

    @property
    def scores(self) -> Ints:
        """Games × players; zero for a game that is not over."""
        return self._games.scores()[:, : self.rules.players]

    def __len__(self) -> int:
        return len(self._games)

    @overload
    def __getitem__(self, index: int) -> Game: ...

    @overload
    def __getitem__(self, index: slice | Ints | list[int]) -> "GameSequence": ...

    def __getitem__(self, index: int | slice | Ints | list[int]) -> "Game | GameSequence":
        if isinstance(index, int | np.integer):
            return game_at(self._games, range(len(self))[index])
        return GameSequence(self._games.take(np.arange(len(self))[index]))

    def __repr__(self) -> str:
        return f"<{len(self):,} games under {self.rules}>"


def game_at(games: GameBatch, row: int) -> Game:
    """A copy of one of many games."""
    game = Game.__new__(Game)
    game.seed, game._games = None, games.take(np.array([row]))
    return game


def live_batch(games: Game | GameSequence) -> GameBatch:
    """The engine's arrays behind a game or a sequence. They are not a copy, so a move changes both."""
    return games._games


def batch_of_games(games: Game | Iterable[Game]) -> GameBatch:
    """A copy of one game or many as the engine's batch."""
    if isinstance(games, Game | GameSequence):
        return games._games.take(np.arange(len(games._games)))
    listed = list(games) if isinstance(games, Iterable) else []
    if not listed or not all(isinstance(game, Game) for game in listed):
        raise Big2Error(f"expected a Game, or a list of one or more, not {games!r:.200}")
    return GameBatch.at(
        shared_rules(game.rules for game in listed),
        np.concatenate([game._games.hands for game in listed]),
        join_structs([game._games.tables for game in listed]),
        join_structs([game._games.logs for game in listed]),
    )


def _started(rules: Rules, hands: Ints, leader: int | None) -> GameBatch:
    leaders = None if leader is None else np.array([check_seat(leader, rules, "the leader")])
    return GameBatch(rules, hands, leaders)


def _parse_deal(deal: Sequence[str | Iterable[str]], players: int) -> list[tuple[str, ...]]:
    if isinstance(deal, str) or not isinstance(deal, Sequence | np.ndarray) or len(deal) != players:
        raise Big2Error(f"a deal is a list of {players} hands, each of {HAND_SIZE} cards as text")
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
