"""Picking a move from one's hand, with the mouse or the keys."""

from collections.abc import Callable, Sequence
from functools import partial

from big2.errors import Big2Error
from big2.game import View
from big2.language import phrase
from big2.moves import Move
from big2.rules.wording import KIND_NAMES

from ..model import prompts
from ..model.controls import Control, shortcut
from ..model.hand import Hand
from ..model.scene import Status
from .session import Session


class Picking:
    """`cards` are all that the hand may hold, and `make` gets the move that is played."""

    def __init__(
        self, session: Session, view: View, cards: Sequence[str], make: Callable[[Move], object]
    ) -> None:
        self._session, self._make = session, make
        self.hand = Hand(cards, view.rules.suits)
        self.hand.sort(session.preferences.by_suit)
        self._stepped = False
        self.look_at(view)

    @property
    def on_turn(self) -> bool:
        return self.view.to_move == self.view.seat and not self._session.waiting

    def look_at(self, view: View) -> None:
        self.view, self.plays = view, [move for move in view.legal_moves() if move.cards]
        self.hand.hold(view.hand)

    def selected_move(self) -> Move | None:
        try:
            cards = " ".join(self.hand.selected)
            return self.view.move(cards) if cards and self.on_turn else None
        except Big2Error:
            return None

    def prompt(self) -> Status:
        return prompts.for_turn(self.view, len(self.plays), self.hand.selected, self._stepped)

    def press_card(self, card: str) -> None:
        if self._select(self.hand.press, card, self._session.now):
            self._play()

    def clear_selection(self) -> None:
        self._select(self.hand.clear)

    def sort_control(self) -> Control:
        label = phrase("Sort: suit") if self._session.preferences.by_suit else phrase("Sort: rank")
        return Control(label, "s", self._switch_sort, "bottom", help=phrase("sort by rank or by suit"))

    def move_controls(self) -> list[Control]:
        can_play, legal = self.on_turn and bool(self.plays), self.selected_move() is not None
        can_pass = self.on_turn and self.view.to_beat is not None
        step, about_steps = partial(self._step, 1), phrase("next legal play; with Shift, back")
        return [
            Control(phrase("Next play"), "tab", step, "bottom", can_play, help=about_steps),
            Control(
                phrase("Pass"),
                "p",
                self._pass,
                "bottom",
                can_pass,
                can_pass and not can_play,
                KIND_NAMES["pass"],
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
        ]

    def card_controls(self) -> list[Control]:
        hand = self.hand
        return [
            shortcut("left", partial(hand.move_cursor, -1)),
            shortcut("right", partial(hand.move_cursor, 1), phrase("point at the next card; ← goes back")),
            shortcut(
                "space", partial(self._select, hand.toggle_cursor), phrase("select that card, or put it back")
            ),
            shortcut("shift+left", partial(hand.shift_cursor_card, -1)),
            shortcut(
                "shift+right", partial(hand.shift_cursor_card, 1), phrase("move that card along the hand")
            ),
        ]

    def _select(self, change: Callable[..., object], *arguments: object) -> object:
        """Every change of the selection comes through here."""
        self._stepped = False
        return change(*arguments)

    def _play(self) -> None:
        if move := self.selected_move():
            self.clear_selection()
            self._make(move)

    def _pass(self) -> None:
        self.clear_selection()
        self._make(self.view.move("pass"))

    def _step(self, step: int) -> None:
        plays, move = self.plays, self.selected_move()
        place = plays.index(move) + step if move else min(step, 0)
        self._select(self.hand.select, plays[place % len(plays)].cards)
        self._stepped = True

    def _switch_sort(self) -> None:
        self._session.preferences.by_suit ^= True
        self.hand.sort(self._session.preferences.by_suit)
