"""One moment of a game."""

from big2.cards import SEATS
from big2.game import Game
from big2.view import MoveLike


class Position:
    """It never changes, so going back is only a matter of keeping the old ones."""

    def __init__(self, game: Game) -> None:
        self.game = game.copy()
        self.views = tuple(self.game.view(seat) for seat in range(SEATS))
        self.to_move = self.views[0].to_move
        self.plays = self.views[0].plays
        self.hands = self.game.hands
        self.scores = self.game.scores

    @property
    def over(self) -> bool:
        return self.to_move is None

    def after(self, move: MoveLike) -> "Position":
        game = self.game.copy()
        game.play(move)
        return Position(game)
