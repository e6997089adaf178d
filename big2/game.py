"""`Game` and `View`, with cards and moves as text. Each gives the other, so they share a file."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self, overload

import numpy as np

from big2.cards import SEATS, from_bits, to_bits
from big2.description import describe_view
from big2.engine.actions import NO_CARDS, NUM_ACTIONS, action_ids, cards_of_action, check_ids_fit
from big2.engine.batch import GameBatch
from big2.engine.deals import check_seed, seeded_deals
from big2.engine.hidden import sample_hands
from big2.engine.jit import Bytes, Ints, Structs
from big2.engine.rulebook import rulebook
from big2.engine.turns import LEGAL, LOG_ENTRY, NO_LEADER
from big2.engine.verdicts import action_error, examine, why_illegal
from big2.engine.views import Choices, ViewBatch
from big2.errors import Big2Error, IllegalMoveError
from big2.moves import Move, MoveLike, Play, action_id, check_seat, legal_moves_of, move_of, read_log
from big2.notation import parse_cards, parse_move
from big2.observations import encode, get_layout, move_features
from big2.plumbing.arguments import check_count
from big2.rules import Rules, RulesLike, has_spare, load_rules

MAX_SAMPLES = 1_000_000  # a game takes about 3 kB
ONLY_ROW = np.zeros(1, np.int64)  # of a batch of one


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
        """A game from each player's hand as it is dealt, without the spare card. Its `seed` is None."""
        rules = load_rules(rules)
        hands = np.zeros((1, SEATS), np.int64)
        hands[0, : rules.players] = [to_bits(hand, rules.suits) for hand in _parse_deal(deal, rules)]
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
    def spare(self) -> str | None:
        """The card that three hands of 17 left over, which all have seen; None under other rules."""
        return _spare(self._games.tables, self.rules)[0]

    @property
    def spare_seat(self) -> int | None:
        """The seat that was given the spare card."""
        return _spare(self._games.tables, self.rules)[1]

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
        return read_log(self._games.log(0), self._games.deals[0].tolist(), self.rules)

    def view(self, seat: int | None = None) -> "View":
        """What `seat` knows now; by default, the seat to move."""
        seat = self.seat if seat is None else check_seat(seat, self.rules)
        return View(self._games.views(ONLY_ROW, np.array([seat], np.int64)), self._games.log(0))

    def legal_moves(self) -> list[Move]:
        return self.view().legal_moves()

    def observe(self, seat: int | None = None, layout: str = "full") -> Bytes:
        return self.view(seat).observe(layout)

    def play(self, move: MoveLike) -> None:
        """Make a move, given as a `Move`, its text or its action id. An illegal one changes nothing."""
        cards, _ = _legal_cards(move, int(self._games.hands[0, self.seat]), self._games.tables, self.rules)
        self._games.play(ONLY_ROW, np.array([cards]))

    def copy(self) -> Self:
        return copy.deepcopy(self)

    __copy__ = copy

    def __str__(self) -> str:
        lines = [f"seat {seat}: {' '.join(hand) or '-'}" for seat, hand in enumerate(self.hands)]
        if self.spare:
            lines.append(f"the spare card {self.spare} went to seat {self.spare_seat}")
        if self.over:
            how = "" if self.plays else " with a dragon"
            lines.append(
                f"seat {self.seat} won{how}; scores {' '.join(f'{score:+}' for score in self.scores)}"
            )
        elif top := self.view().to_beat:
            lines.append(f"seat {self.seat} to beat {top.move} from seat {top.seat}")
        else:
            lines.append(f"seat {self.seat} to lead")
        return "\n".join(lines)


class View:
    """One seat's knowledge at one moment. It is a copy, and holds nothing of the other hands."""

    def __init__(self, views: ViewBatch, log: Structs) -> None:
        self._log = log.copy()
        self._views = views._replace(history=(self._log[None], ONLY_ROW))  # a batch of one

    @property
    def rules(self) -> Rules:
        return self._views.rules

    @property
    def seat(self) -> int:
        return int(self._views.seats[0])

    @property
    def to_move(self) -> int | None:
        """The seat whose turn it is; None once the game is over."""
        table = self._views.tables[0]
        return None if table["over"] else int(table["seat"])

    @property
    def hand(self) -> tuple[str, ...]:
        return from_bits(self._views.hands[0], self.rules.suits)

    @property
    def cards_left(self) -> tuple[int, ...]:
        """The size of each seat's hand."""
        return tuple(self._views.cards_left[0, : self.rules.players].tolist())

    @property
    def spare(self) -> str | None:
        """The card that three hands of 17 left over, which all have seen; None under other rules."""
        return _spare(self._views.tables, self.rules)[0]

    @property
    def spare_seat(self) -> int | None:
        """The seat that was given the spare card."""
        return _spare(self._views.tables, self.rules)[1]

    @property
    def passed(self) -> tuple[bool, ...]:
        """For each seat, whether it has passed since the last play (with `pass_locks`, since the lead)."""
        passed = self._views.tables["passed"][0]
        return tuple(bool(passed >> seat & 1) for seat in range(self.rules.players))

    @cached_property
    def plays(self) -> tuple[Play, ...]:
        """Every move so far, including passes and an opening card that the rules played automatically."""
        dealt = [0] * SEATS
        dealt[self.seat] = int(self._views.hands[0] | self._views.tables["played"][0, self.seat])
        return read_log(self._log, dealt, self.rules)

    @property
    def to_beat(self) -> Play | None:
        """The play on the table; None at a lead."""
        if not self._views.tables["top_cards"][0]:
            return None
        return next(play for play in reversed(self.plays) if play.move.cards)

    def legal_moves(self) -> list[Move]:
        """From the weakest single to the strongest five cards, then a pass. Empty on another's turn."""
        return legal_moves_of(self._views, self._choices)[0]

    def action_mask(self) -> Bytes:
        """1 for each legal action id."""
        check_ids_fit(self.rules, "use legal_moves()")
        mask = np.zeros(NUM_ACTIONS, np.int8)
        mask[action_ids(self._choices.cards, self._views.hands.repeat(self._choices.counts), self.rules)] = 1
        return mask

    def observe(self, layout: str = "full") -> Bytes:
        observation: Bytes = encode(get_layout(layout, self.rules), self._views)[0]
        return observation

    def move_features(self) -> Bytes:
        """A row of the `moves` layout for each legal move, in their order."""
        return move_features(self._views, self._choices)

    def move(self, move: MoveLike) -> Move:
        """The legal move that a `Move`, a text or an action id names; an error says why it is none."""
        if self.to_move not in (self.seat, None):
            raise IllegalMoveError(f"it is the turn of seat {self.to_move}, not of seat {self.seat}")
        hands = self._views.hands
        cards, kind = _legal_cards(move, int(hands[0]), self._views.tables, self.rules)
        return move_of(cards, kind, int(action_ids(np.array([cards]), hands, self.rules)[0]), self.rules)

    def sample_games(self, n: int, seed: int | None = None) -> "GameSequence":
        """`n` games that give this very view, with the hidden cards dealt afresh.

        Every deal that agrees with what the seat knows for certain is equally likely. How well the other
        seats' choices suit their cards plays no part.
        """
        count = check_count(n, "the number of games", MAX_SAMPLES)
        hands = sample_hands(self._views, np.random.default_rng(check_seed(seed)), count)
        tables = self._views.tables.repeat(count)
        return GameSequence(GameBatch.at(self.rules, hands, tables, self._log[None]))

    def describe(self) -> str:
        """The rules, the game so far, the position and the legal moves as text, for a language model."""
        return describe_view(self._views, self.plays, self.legal_moves())

    def __str__(self) -> str:
        top = self.to_beat
        table = f"to beat {top.move} from seat {top.seat}" if top else "nothing to beat"
        left = " ".join(map(str, self.cards_left))
        return f"seat {self.seat} holds {' '.join(self.hand) or 'nothing'}; {table}; cards left {left}"

    @cached_property
    def _choices(self) -> Choices:
        return self._views.choices()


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


def view_at(views: ViewBatch, row: int) -> View:
    """One of many views."""
    one = views.take(np.array([row]))
    return View(one, one.logs[0])


def batch_of_views(views: View | Iterable[View]) -> ViewBatch:
    """One view or many as the engine's batch, which callers must not write to."""
    if isinstance(views, View):
        return views._views
    listed = list(views) if isinstance(views, Iterable) else []
    if not listed or not all(isinstance(view, View) for view in listed):
        raise Big2Error(f"expected a View, or a list of one or more, not {views!r:.200}")
    logs = np.zeros((len(listed), max(len(view._log) for view in listed)), LOG_ENTRY)
    for row, view in enumerate(listed):
        logs[row, : len(view._log)] = view._log
    return ViewBatch(
        shared_rules(view.rules for view in listed),
        np.concatenate([view._views.seats for view in listed]),
        np.concatenate([view._views.hands for view in listed]),
        join_structs([view._views.tables for view in listed]),
        (logs, np.arange(len(listed))),
    )


def shared_rules(rules: Iterable[Rules]) -> Rules:
    first, *others = dict.fromkeys(rules)
    if others:
        raise Big2Error(f"one list cannot mix rules, and this one has '{first}' and '{others[0]}'")
    return first


def join_structs(arrays: list[Structs]) -> Structs:
    """Like `np.concatenate`, which compares the types field by field and so is far slower."""
    joined = np.frombuffer(bytearray().join([array.tobytes() for array in arrays]), arrays[0].dtype)
    return joined.reshape(-1, *arrays[0].shape[1:])


def _legal_cards(move: MoveLike, hand: int, tables: Structs, rules: Rules) -> tuple[int, int]:
    """The cards that a move names, and their kind, if `hand` may play them at the first table."""
    if isinstance(move, Move | str):
        action, cards = None, to_bits(parse_move(str(move)), rules.suits)
    else:
        action = action_id(move)
        check_ids_fit(rules, "give a Move, or its text")
        if (cards := cards_of_action(action, hand)) == NO_CARDS:
            raise action_error(action, hand, tables, rules)
    verdict, kind, _ = examine(cards, hand, tables, rulebook(rules))
    if verdict == LEGAL:
        return cards, kind
    if action is None:
        raise IllegalMoveError(why_illegal(cards, hand, tables, rules))
    raise action_error(action, hand, tables, rules)


def _spare(tables: Structs, rules: Rules) -> tuple[str, int] | tuple[None, None]:
    cards = from_bits(tables["spare"][0], rules.suits)
    return (cards[0], int(tables["spare_seat"][0])) if cards else (None, None)


def _started(rules: Rules, hands: Ints, leader: int | None) -> GameBatch:
    leaders = None if leader is None else np.array([check_seat(leader, rules, "the leader")])
    return GameBatch(rules, hands, leaders)


def _parse_deal(deal: Sequence[str | Iterable[str]], rules: Rules) -> list[tuple[str, ...]]:
    players, size = rules.players, rules.hand_size
    if isinstance(deal, str) or not isinstance(deal, Sequence | np.ndarray) or len(deal) != players:
        raise Big2Error(f"a deal is a list of {players} hands, each of {size} cards as text")
    hands = []
    for seat, hand in enumerate(deal):
        try:
            text = (
                " ".join(map(str, hand)) if isinstance(hand, Iterable) and not isinstance(hand, str) else hand
            )
            hands.append(parse_cards(str(text)))
        except Big2Error as error:
            raise Big2Error(f"the hand of seat {seat}: {error}") from None
        if len(hands[seat]) != size:
            hint = "; leave the spare card out" * (has_spare(rules) and len(hands[seat]) > size)
            raise Big2Error(f"seat {seat} is dealt {len(hands[seat])} cards, not {size}{hint}")
    for card, times in Counter(card for hand in hands for card in hand).items():
        if times > 1:
            holders = " and ".join(str(seat) for seat, hand in enumerate(hands) if card in hand)
            raise Big2Error(f"{card} is dealt more than once, to seats {holders}")
    return hands
