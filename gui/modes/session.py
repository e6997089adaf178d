"""What every mode has: a line of positions, an inspector, dialogs and controls. Nothing here draws."""

from collections.abc import Collection
from functools import partial

from big2.gui.model.controls import Control
from big2.gui.model.dialogs import Dialog, Help
from big2.gui.model.inspector import Inspector, Page
from big2.gui.model.position import Position
from big2.gui.model.scene import Scene, scene_of
from big2.gui.processes.readings import Readings

from big2.cards import SEATS
from big2.rules import Rules
from big2.view import Move


class Session:
    def __init__(
        self, positions: list[Position], players: tuple[str, ...], bottom: int, readings: Readings
    ) -> None:
        self.positions, self.players, self.bottom, self.readings = positions, players, bottom, readings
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
        page = self.inspector.page(self.positions, self.index, seat, self.readings, self.selected_move())
        # The last page stays up for the moment that the next one takes, or the panel would flicker.
        if page or self.readings.error or (self._page and self._page.seat not in self.shown):
            self._page = page
        return self._page

    def selected_move(self) -> Move | None:
        return None

    def update(self, now: float) -> bool:
        """Let time pass, in seconds on any clock. Returns whether anything has changed."""
        return self.readings.collect()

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
        controls = {control.key: control for control in reversed(self.dialog_controls() or self.controls())}
        control = next((controls[key] for key in keys if key in controls), None)
        if control and control.enabled:
            control.run()

    def dialog_controls(self) -> list[Control]:
        if self.dialog is None:
            return []
        close = partial(self.show, None)
        return [
            Control("Close", "escape", close, "bottom"),
            *self.dialog.controls(),
            Control("", "return", close),
        ]

    def controls(self) -> list[Control]:
        inspector = self.inspector
        seats = [Control("", str(seat), partial(inspector.show_seat, seat)) for seat in range(SEATS)]
        return [
            Control(
                "Inspector", "i", inspector.toggle, "top", lit=inspector.open, help="what the network sees"
            ),
            *seats,
            Control("", "f", partial(inspector.show_seat, None), help="inspect the turn; 0 to 3, a seat"),
            Control("", "up", partial(self._pick_next, -1), enabled=inspector.open),
            Control(
                "",
                "down",
                partial(self._pick_next, 1),
                enabled=inspector.open,
                help="inspect the next move; ↑ goes back",
            ),
            Control("Rules", "f1", lambda: self.show(Help()), "top", help="rules and keys; ? does the same"),
            Control("", "?", lambda: self.show(Help())),
            Control("", "escape", self.dismiss_notice),
        ]

    def _pick_next(self, step: int) -> None:
        self.inspector.pick_next(self.page(), step)
