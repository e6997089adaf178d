"""One moment of a game, of which all hands may be known or only one."""

from typing import Self

from big2.cards import RANKS, SUITS
from big2.game import Game, View, batch_of_views
from big2.moves import MoveLike
from big2.record import AnyRecord, Record, SeatRecord


class Position:
    """It never changes, so going back is only a matter of keeping the old ones."""

    def __init__(
        self, views: dict[int, View], scores: tuple[int | None, ...] = (), game: Game | None = None
    ) -> None:
        self.views = views  # of the seats whose hands are known
        self.public = next(iter(views.values()))  # for what every seat knows
        self.rules, self.to_move, self.plays = self.public.rules, self.public.to_move, self.public.plays
        self.over = self.to_move is None
        self.scores = scores if self.over else ()  # with None for one that a hidden hand decides
        self._game = game

    @classmethod
    def of(cls, game: Game) -> Self:
        game = game.copy()
        return cls({seat: game.view(seat) for seat in range(game.rules.players)}, game.scores, game)

    @property
    def game(self) -> Game:
        """Only where all hands are known."""
        assert self._game is not None
        return self._game

    @property
    def seat(self) -> int:
        """The seat to move, or else the winner."""
        return int(batch_of_views(self.public).tables["seat"][0])

    @property
    def winner(self) -> int | None:
        return self.seat if self.over else None

    @property
    def view(self) -> View:
        return self.views[self.seat]

    @property
    def is_dragon(self) -> bool:
        return self.over and not self.plays

    def unseen_by(self, seat: int) -> set[str]:
        """The cards that are neither in the seat's hand nor played."""
        played = (card for play in self.plays for card in play.move.cards)
        return {rank + suit for rank in RANKS for suit in SUITS}.difference(self.views[seat].hand, played)

    def after(self, move: MoveLike) -> "Position":
        game = self.game.copy()
        game.play(move)
        return Position.of(game)


def positions_of(record: AnyRecord) -> list[Position]:
    """From the first decision to the end. A card that the deal played is already on the table."""
    if not isinstance(record, Record):
        return [_seen_by_one(record, view) for view in record.views(record.seat)]
    positions = [Position.of(record.game(0))]
    for move in record.moves[len(positions[0].plays) :]:
        positions.append(positions[-1].after(move))
    return positions


def last_position(record: AnyRecord) -> Position:
    if isinstance(record, Record):
        return Position.of(record.game())
    return _seen_by_one(record, record.view(record.seat))


def _seen_by_one(record: SeatRecord, view: View) -> Position:
    seats = range(record.rules.players) if view.to_move is None else ()
    return Position({record.seat: view}, tuple(map(record.score_of, seats)))
