"""What every mode has: a line of positions, an inspector, dialogs and actions. Nothing here draws."""

from collections.abc import Collection
from functools import partial

from big2.cards import SEATS
from big2.rules import Rules
from big2.view import Move

from .actions import Action
from .analysis import Analysis
from .dialogs import Dialog, Help
from .inspector import Inspector, Page
from .position import Position
from .scene import Scene, scene_of


class Session:
    def __init__(
        self, positions: list[Position], players: tuple[str, ...], bottom: int, analysis: Analysis
    ) -> None:
        self.positions, self.players, self.bottom, self.analysis = positions, players, bottom, analysis
        self.index = 0
        self.inspector = Inspector()
        self.dialog: Dialog | None = None
        self.notice = ""
        self._page: Page | None = None
        self.successor: Session | None = None  # set to hand the window to another mode

    @property
    def position(self) -> Position:
        return self.positions[self.index]

    @property
    def rules(self) -> Rules:
        return self.position.game.rules

    @property
    def shown(self) -> Collection[int]:
        """The seats whose cards the user may see."""
        return range(SEATS)

    @property
    def inspected_seat(self) -> int:
        return self.inspector.seat_at(self.position, self.shown, self.bottom)

    def scene(self) -> Scene:
        return scene_of(self.position, self.players, self.bottom, self.shown)

    def page(self) -> Page | None:
        """None until a network has answered, and for a seat whose cards are hidden."""
        seat = self.inspected_seat
        if seat not in self.shown:
            return None
        page = self.inspector.page(self.positions, self.index, seat, self.analysis, self.selected_move())
        # The last page stays up for the moment that the next one takes, or the panel would flicker.
        if page or self.analysis.error or (self._page and self._page.seat not in self.shown):
            self._page = page
        return self._page

    def selected_move(self) -> Move | None:
        return None

    def update(self, now: float) -> bool:
        """Let time pass, in seconds on any clock. Returns whether anything has changed."""
        return self.analysis.collect()

    def close(self) -> None:
        """The window is closing."""

    def go_to(self, index: int) -> None:
        self.index = min(max(index, 0), len(self.positions) - 1)

    def show(self, dialog: Dialog | None) -> None:
        self.dialog = dialog

    def dismiss_notice(self) -> None:
        self.notice = ""

    def press(self, *keys: str) -> None:
        """Do what the first of `keys` that means anything stands for: they are names of one key."""
        actions = {action.key: action for action in reversed(self.dialog_actions() or self.actions())}
        action = next((actions[key] for key in keys if key in actions), None)
        if action and action.enabled:
            action.run()

    def dialog_actions(self) -> list[Action]:
        if self.dialog is None:
            return []
        close = partial(self.show, None)
        return [
            Action("Close", "escape", close, "bottom"),
            *self.dialog.actions(),
            Action("", "return", close),
        ]

    def actions(self) -> list[Action]:
        inspector = self.inspector
        seats = [Action("", str(seat), partial(inspector.show_seat, seat)) for seat in range(SEATS)]
        return [
            Action(
                "Inspector", "i", inspector.toggle, "top", lit=inspector.open, help="what the network sees"
            ),
            *seats,
            Action("", "f", partial(inspector.show_seat, None), help="inspect the turn; 0 to 3, a seat"),
            Action("", "up", partial(self._pick_next, -1), enabled=inspector.open),
            Action(
                "",
                "down",
                partial(self._pick_next, 1),
                enabled=inspector.open,
                help="inspect the next move; ↑ goes back",
            ),
            Action("Rules", "f1", lambda: self.show(Help()), "top", help="rules and keys; ? does the same"),
            Action("", "?", lambda: self.show(Help())),
            Action("", "escape", self.dismiss_notice),
        ]

    def _pick_next(self, step: int) -> None:
        self.inspector.pick_next(self.page(), step)
