"""The coach at one's side: it stops a mistake before it is made, and in a retry judges each move."""

from big2.analysis.advice import Advice
from big2.language import phrase
from big2.moves import Move

from ..model.controls import Control
from ..model.position import Position
from ..model.scene import Status
from ..model.series import TUTOR
from ..model.words import lines
from ..processes.consultation import Consultation
from .advising import Advising
from .live import Live

_STOPS = {
    "mistake": phrase("Wait! That is a mistake, which gives away about {cost:.1f} points."),
    "blunder": phrase("Wait! That is a blunder, which gives away about {cost:.1f} points."),
}


class Tutor:
    """For one deal. It looks at each choice while the person thinks, so that a move seldom waits for it."""

    def __init__(self, table: Live) -> None:
        self._table, self._game, self._session = table, table.game, table.session
        self.held: Move | None = None  # the person's move, until it is let through or taken back
        self._turn: Consultation | None = None  # if the person has a choice now
        self._judged: dict[Position, tuple[Consultation, Move]] = {}

    @property
    def judged(self) -> tuple[Consultation, Move] | None:
        """In a retry, the person's latest choice."""
        earlier = reversed(self._game.positions[:-1])
        return next((self._judged[position] for position in earlier if position in self._judged), None)

    @property
    def objection(self) -> Advice | None:
        advice = self._turn.price_of(self.held) if self._turn and self.held else None
        return advice if advice and advice.verdict in _STOPS else None

    def follow(self) -> None:
        self.put_aside()
        view = self._game.latest.views[self._table.bottom]
        has_choice = len(view.legal_moves()) > 1
        self._turn = Consultation(self._session.coach.process, view) if has_choice else None

    def put_aside(self) -> None:
        self.take_back()
        if self._turn:
            self._turn.cancel()

    def offer(self, move: Move) -> None:
        """A game is marked even if the tutor lets every move through, since its silence tells as much."""
        if self._turn and self._game.is_retry:
            self._judged[self._game.latest] = self._turn, move
        elif self._turn and self._session.preferences.tutor:
            self._game.mark(TUTOR)
            self.held = move
            return
        self._table.make(move)

    def take_back(self) -> None:
        self.held = None

    def update(self) -> bool:
        turn, changed = self._turn, bool(self.judged and self.judged[0].collect())
        if turn is None or not (self.held or self._game.is_retry or self._session.preferences.tutor):
            return changed
        changed |= turn.collect()
        if (turn.candidates() or turn.error) and self.held and not self.objection:
            if turn.error:
                self._session.tell(phrase("The coach has stopped: {error}", error=turn.error))
            self._let_through()
            return True
        return changed

    def status(self) -> Status | None:
        if advice := self.objection:
            stop = _STOPS[advice.verdict].fill(cost=advice.cost)
            return Status(lines(stop, phrase("Take it back, and look for a better move?")), "bad")
        return Status(phrase("The coach is thinking…")) if self.held else None

    def controls(self) -> list[Control]:
        """For when it objects."""
        return [
            Control(
                phrase("Play anyway"),
                "y",
                self._let_through,
                "bottom",
                help=phrase("make the move after all"),
            ),
            Control(
                phrase("Show answer"), "a", self._show_answer, "bottom", help=phrase("the best move, and why")
            ),
            Control(
                phrase("Take it back"),
                "return",
                self.take_back,
                "bottom",
                lit=True,
                help=phrase("think again"),
            ),
        ]

    def side_control(self) -> Control:
        """Its button is in the side panel."""
        if self._game.is_retry:
            about = phrase("every legal move, with its price")
            return Control(phrase("All moves"), "l", self._compare, enabled=bool(self.judged), help=about)
        preferences = self._session.preferences
        return Control(
            phrase("Tutor: on") if preferences.tutor else phrase("Tutor: off"),
            "o",
            lambda: setattr(preferences, "tutor", not preferences.tutor),
            lit=preferences.tutor,
            help=phrase("stop me at a mistake (marks the game)"),
        )

    def _let_through(self) -> None:
        if self.held:
            self._table.make(self.held)

    def _show_answer(self) -> None:
        if self._turn:
            self._session.open(Advising(self._session, self._turn, self.held, self._table.names))

    def _compare(self) -> None:
        if self.judged:
            self._session.open(Advising(self._session, *self.judged, self._table.names))
