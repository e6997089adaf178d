"""`Record`: a game with all its hands."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from big2.errors import Big2Error
from big2.game import Game
from big2.language import phrase
from big2.moves import check_seat
from big2.record.base import NO_NAMES, BaseRecord, clean_names, fact_lines, move_lines, name_lines
from big2.record.lines import LineFile, as_text, points_text
from big2.record.readings import RECORD, read_as_meant
from big2.record.sheet import HANDS, Sheet
from big2.record.typed_move import TypedMove
from big2.rules import Rules, in_first_release, rules_line


@dataclass(frozen=True)
class Record(BaseRecord):
    """A game, finished or not.

    `moves` has every turn as text. That includes the passes, and the opening card where the rules play it
    automatically. `leader` is the seat that was given the first lead, as in `Game`.
    """

    rules: Rules
    deal: tuple[str, ...]
    moves: tuple[str, ...]
    players: tuple[str, ...] = NO_NAMES
    seed: int | None = None
    leader: int | None = None

    def __post_init__(self) -> None:
        if self.players is NO_NAMES:
            object.__setattr__(self, "players", NO_NAMES[: len(self.deal)])

    @classmethod
    def from_game(cls, game: Game, players: Sequence[str] | None = None) -> Self:
        """The game so far. `players` has a name for each seat."""
        moves = tuple(str(play.move) for play in game.plays)
        return cls(game.rules, game.deal, moves, clean_names(players, game.rules), game.seed, game.leader)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read the record of a whole game. An impossible one is refused with its line and the reason."""
        return read_as_meant(
            LineFile(path, RECORD), lambda sheet: cls.from_game(read_game(sheet), sheet.names)
        )

    @property
    def seats(self) -> tuple[int, ...]:
        return tuple(range(len(self.deal)))

    @cached_property
    def scores(self) -> tuple[int, ...] | None:
        """Each seat's score; None if the game is unfinished."""
        game = self.game()
        return game.scores if game.over else None

    def score_of(self, seat: int) -> int | None:
        return self.scores[check_seat(seat, self.rules)] if self.scores else None

    def game(self, moves: int | None = None) -> Game:
        """The game replayed to its end, or through its first `moves` moves."""
        *_, game = self._positions(moves)
        return game

    def __str__(self) -> str:
        game = self.game()
        # The oldest version that can say it all, so that an older big2 opens whatever it can play.
        version = 1 if in_first_release(game.rules) and self.leader is None else 2
        head = fact_lines(rules=rules_line(game.rules), seed=self.seed, leader=self.leader)
        return as_text([f"big2 record {version}", *head], name_lines(self.players), *game_blocks(game))

    def _positions(self, moves: int | None = None) -> Iterator[Game]:
        game = Game.from_deal(self.deal, self.rules, leader=self.leader)
        game.seed = self.seed
        yield game
        for move in self.moves[len(game.plays) : moves]:
            game.play(move)
            yield game


def game_blocks(game: Game) -> list[list[str]]:
    """The lines of a game's hands, of its moves, and of its scores."""
    hands = [f"{key}: {hand}" for key, hand in zip(HANDS, game.deal, strict=False)]
    hands += fact_lines(spare=game.spare, dragon=game.seat if game.over and not game.plays else None)
    return [hands, move_lines(game.plays), fact_lines(scores=game.scores if game.over else None)]


def read_game(sheet: Sheet) -> Game:
    if sheet.gives_one_hand():
        raise Big2Error(
            "this record gives only one hand, and all hands are needed here "
            "(`big2 review` and `big2.load_record` take a record of one hand)"
        )
    leader = sheet.seat("leader")
    if line := sheet.facts.get("seed"):
        with line.blamed():
            game = Game(line.whole_number(), sheet.rules, leader=leader)
    else:
        hands, seats = sheet.hands(), range(sheet.rules.players)
        if missing := [seat for seat in seats if seat not in hands]:
            raise Big2Error(
                f"there is no line for hand {missing[0]}; a record needs all {len(seats)} hands, "
                "or only one, or a seed (for a smaller table, add a line such as 'players: 3')"
            )
        game = Game.from_deal([hands[seat] for seat in seats], sheet.rules, leader=leader)
    opener = game.plays[0].seat if game.plays else game.seat
    if sheet.seat("opener") not in (None, opener):
        with sheet.facts["opener"].blamed():
            raise Big2Error(phrase("seat {seat} opens this game", seat=opener))
    replay(sheet, game)
    return game


def replay(sheet: Sheet, game: Game) -> None:
    """Make the sheet's moves in a game that has just been dealt, and check its hands and scores."""
    for seat, hand in sheet.hands().items():
        if set(hand) != set(game.deal[seat].split()):
            with sheet.facts[HANDS[seat]].blamed():
                hint = "; to use other hands, remove the seed" if "seed" in sheet.facts else ""
                raise Big2Error(f"seed {game.seed} deals {game.deal[seat]} here{hint}")
    _check_deal_facts(sheet, game)
    writes_passes = any(not move.seats and not move.cards() for move in sheet.moves)
    for move in _after_opening(sheet.moves, game):
        if len(move.seats) > 1 or not (move.seats or writes_passes):
            move = _by_its_holder(move, game)
        move.make(game, game.play)
    if (scores := sheet.points("scores")) is not None:
        with sheet.facts["scores"].blamed():
            if not game.over:
                raise Big2Error(phrase("there are scores, but the moves do not finish the game"))
            if scores != game.scores:
                raise Big2Error(phrase("the moves give the scores {scores}", scores=points_text(game.scores)))


def _check_deal_facts(sheet: Sheet, game: Game) -> None:
    """The lines that only say what follows from the hands."""
    dragon = game.seat if game.over else None
    spare = f"the spare card is {game.spare}, and goes to seat {game.spare_seat}"
    for heading, given, real, fault in (
        ("spare", sheet.spare(), game.spare, spare),
        ("spare seat", sheet.seat("spare seat"), game.spare_seat, spare),
        ("dragon", sheet.seat("dragon"), dragon, "that seat was not dealt a winning dragon"),
    ):
        if given not in (None, real):
            with sheet.facts[heading].blamed():
                raise Big2Error(fault)


def _after_opening(moves: list[TypedMove], game: Game) -> list[TypedMove]:
    """The moves without a card that the rules played, which the record may name or leave out."""
    if not moves or game.leader is not None or game.over:
        return moves
    first, *rest = moves
    if not game.plays:
        return [first._replace(on_turn=", as it holds the lowest card"), *rest]
    opener, card = game.plays[0]
    if first.cards() == card.cards:
        with first.blamed():
            first._replace(on_turn=", as it holds the lowest card").check_turn(opener)
        return rest
    if opener in first.seats or len(first.cards()) > 1:
        return [first._replace(on_turn=f", as seat {opener} opens with {card} alone"), *rest]
    return moves


def _by_its_holder(move: TypedMove, game: Game) -> TypedMove:
    """Where a line does not single out its seat, its cards may."""
    cards = set(move.cards())
    for seat, hand in enumerate(game.hands):
        if cards and cards <= set(hand) and seat in (move.seats or [seat]):
            return move._replace(seats=(seat,))
    return move
