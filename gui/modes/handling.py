"""What a person does with their cards in one deal: select them, ask for a hint, and play."""

from collections.abc import Callable

from big2.analysis.advice import Advice
from big2.language import cause, phrase

from ..model.controls import Control, shortcut
from ..model.scene import Hint, Status
from ..model.series import HINT
from ..model.words import for_the_table
from ..processes import coaching
from ..processes.requests import Requests
from .live import Live
from .picking import Picking
from .tutor import Tutor


class Handling(Picking):
    def __init__(self, table: Live) -> None:
        self._table, self._game, self.tutor = table, table.game, Tutor(table)
        first = table.positions[0].views[table.bottom]
        super().__init__(table.session, first, first.hand, self.tutor.offer)
        self.hints: Requests[Advice] = Requests(table.session.coach.process, coaching.hint)
        self.follow()

    def follow(self) -> None:
        """The game has come to another position."""
        self.look_at(self._game.latest.views[self._table.bottom])
        self.hint: Hint | None = None
        self._wants_hint = False
        self.hints.forget()
        self.tutor.follow()
        if self._game.ended:
            self.hand.clear()

    def status(self) -> Status | None:
        if self._wants_hint:
            error = self.hints.error
            return (
                Status(phrase("No hint: {error}", error=cause(error)), "bad")
                if error
                else Status(phrase("The coach is thinking…"))
            )
        return self.tutor.status() or (self.prompt() if self.on_turn else None)

    def update(self) -> bool:
        answered = self.hints.collect()
        if self._wants_hint and (advice := self.hints.get(self._game.latest, self.view)):
            self._game.mark(HINT)
            self._select(self.hand.select, advice.move.cards)
            reason = for_the_table(advice.reason or "")
            self.hint, answered = Hint(advice.move, advice.points, reason, advice.plan), True
        return self.tutor.update() | answered

    def press_card(self, card: str) -> None:
        if not self._game.ended:
            super().press_card(card)

    def clear_selection(self) -> None:
        super().clear_selection()
        self.hint = None

    def controls(self) -> list[Control]:
        about = phrase("the coach's move, and why")
        return [
            Control(phrase("Hint"), "h", self._ask, "bottom", self.on_turn, help=about),
            *self.move_controls(),
        ]

    def card_controls(self) -> list[Control]:
        return [*super().card_controls(), shortcut("escape", self._escape, phrase("clear the selection"))]

    def _select(self, change: Callable[..., object], *arguments: object) -> object:
        """It ends the wait for a hint or for the tutor, and frees the inspector to follow the selection."""
        self._wants_hint = False
        self.hints.cancel()
        self.tutor.take_back()
        self._table.inspector.unpick()
        return super()._select(change, *arguments)

    def _escape(self) -> None:
        self.clear_selection()
        self._session.dismiss_notice()

    def _ask(self) -> None:
        if self.hints.error:
            self.hints.forget()
        self.tutor.take_back()
        self._wants_hint, self.hint = True, None
