"""What a person does with their cards in one deal: select them, ask for a hint, and play."""

from collections.abc import Callable
from functools import partial

from big2.analysis.advice import Advice
from big2.errors import Big2Error
from big2.game import View
from big2.language import phrase
from big2.moves import Move

from ..model import prompts
from ..model.controls import Control, shortcut
from ..model.hand import Hand
from ..model.scene import Hint, Status
from ..model.series import HINT
from ..model.words import KIND_TITLES, for_the_table
from ..processes import coaching
from ..processes.requests import Requests
from .live import Live


class Handling:
    def __init__(self, table: Live) -> None:
        self._table, self._game, self._session = table, table.game, table.session
        self.hand = Hand(table.positions[0].views[table.bottom].hand, table.rules.suits)
        self.hand.sort(table.session.preferences.by_suit)
        self.hints: Requests[Advice] = Requests(table.session.coach.process, coaching.hint)
        self._stepped = False
        self.follow()

    @property
    def view(self) -> View:
        return self._game.latest.views[self._table.bottom]

    @property
    def on_turn(self) -> bool:
        return self.view.to_move == self.view.seat and not self._session.waiting

    def follow(self) -> None:
        """The game has come to another position."""
        self.hand.hold(self.view.hand)
        self.hint: Hint | None = None
        self._wants_hint = False
        self.hints.forget()
        if self._game.ended:
            self.hand.clear()

    def plays(self) -> list[Move]:
        return [move for move in self.view.legal_moves() if move.cards]

    def selected_move(self) -> Move | None:
        try:
            cards = " ".join(self.hand.selected)
            return self.view.move(cards) if cards and self.on_turn else None
        except Big2Error:
            return None

    def status(self) -> Status | None:
        if self._wants_hint:
            error = self.hints.error
            return (
                Status(phrase("No hint: {error}", error=str(error)), "bad")
                if error
                else Status(phrase("The coach is thinking…"))
            )
        if self.on_turn:
            return prompts.for_turn(self.view, self.hand.selected, self._stepped)
        return None

    def update(self) -> bool:
        answered = self.hints.collect()
        if self._wants_hint and (advice := self.hints.get(self._game.latest, self.view)):
            self._game.mark(HINT)
            self._select(self.hand.select, advice.move.cards)
            reason = for_the_table(advice.reason or "")
            self.hint, answered = Hint(advice.move, advice.points, reason, advice.plan), True
        return answered

    def press_card(self, card: str) -> None:
        if not self._game.ended and self._select(self.hand.press, card, self._session.now):
            self._play()

    def clear_selection(self) -> None:
        self._select(self.hand.clear)
        self.hint = None

    def controls(self) -> list[Control]:
        hand, step = self.hand, partial(self._step, 1)
        can_play, legal = self.on_turn and bool(self.plays()), self.selected_move() is not None
        can_pass = self.on_turn and self.view.to_beat is not None
        return [
            Control(
                phrase("Hint"),
                "h",
                self._ask,
                "bottom",
                self.on_turn,
                help=phrase("the coach's move, and why"),
            ),
            Control(
                phrase("Next play"),
                "tab",
                step,
                "bottom",
                can_play,
                help=phrase("next legal play; with Shift, back"),
            ),
            Control(
                phrase("Pass"),
                "p",
                self._pass,
                "bottom",
                can_pass,
                can_pass and not can_play,
                KIND_TITLES["pass"],
            ),
            Control(
                phrase("Play"),
                "return",
                self._play,
                "bottom",
                legal,
                legal,
                phrase("play the selected cards"),
            ),
            shortcut("shift+tab", partial(self._step, -1), enabled=can_play),
            shortcut("left", partial(hand.move_cursor, -1)),
            shortcut("right", partial(hand.move_cursor, 1), phrase("point at the next card; ← goes back")),
            shortcut(
                "space", partial(self._select, hand.toggle_cursor), phrase("select that card, or put it back")
            ),
            shortcut("shift+left", partial(hand.shift_cursor_card, -1)),
            shortcut(
                "shift+right", partial(hand.shift_cursor_card, 1), phrase("move that card along the hand")
            ),
            shortcut("escape", self._escape, phrase("clear the selection")),
        ]

    def _select(self, change: Callable[..., object], *arguments: object) -> object:
        """Every change of the selection ends the wait for a hint, and frees the inspector to follow it."""
        self._wants_hint = self._stepped = False
        self.hints.cancel()
        self._table.inspector.unpick()
        return change(*arguments)

    def _escape(self) -> None:
        self.clear_selection()
        self._session.dismiss_notice()

    def _play(self) -> None:
        if move := self.selected_move():
            self.clear_selection()
            self._table.make(move)

    def _pass(self) -> None:
        self.clear_selection()
        self._table.make(self.view.move("pass"))

    def _step(self, step: int) -> None:
        plays, move = self.plays(), self.selected_move()
        place = plays.index(move) + step if move else min(step, 0)
        self._select(self.hand.select, plays[place % len(plays)].cards)
        self._stepped = True

    def _ask(self) -> None:
        if self.hints.error:
            self.hints.forget()
        self._wants_hint, self.hint = True, None
