"""What every mode with cards on the felt has: a line of positions, the history and the inspector."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from big2.language import phrase, phrase_in
from big2.moves import Move
from big2.rules import Rules

from ..model.controls import Control, shortcut
from ..model.inspector import Inspector, Page, Reading
from ..model.position import Position
from ..model.scene import Scene, scene_of, seat_names
from ..model.scrolling import Scrolling
from ..model.words import YOU
from ..processes import coaching, thinking
from ..processes.requests import Requests
from .session import Mode, Session


class Table(Mode):
    """`players` are the names on the plates. `networks` are the agents whose inputs the inspector shows,
    and `adviser` stands in for each of them that is a person or has no network.
    """

    def __init__(
        self, session: Session, positions: list[Position], players: tuple[str, ...], bottom: int
    ) -> None:
        super().__init__(session)
        self.positions, self.players, self.bottom = positions, players, bottom
        self.networks, self.adviser = players, "champion"
        self.index = 0
        self.title = session.rules_title(self.rules)
        self.names = seat_names(players, bottom)
        self.history = Scrolling(follows_end=True)
        self.inspector = Inspector()
        self.readings = Requests(session.opponents.process, thinking.read)
        self._plans = Requests(session.coach.process, coaching.plans_after)
        self._page: Page | None = None

    @property
    def position(self) -> Position:
        return self.positions[self.index]

    @property
    def rules(self) -> Rules:
        return self.positions[0].rules

    @property
    def shown(self) -> Collection[int]:
        """The seats whose cards the user may see."""
        return self.position.views.keys()

    @property
    def inspected_seat(self) -> int:
        return self.inspector.seat_at(self.position, self.shown, self.bottom)

    def scene(self) -> Scene:
        scene = scene_of(self.position, self.players, self.bottom, self.shown)
        scene = replace(scene, anticlockwise=self.session.preferences.anticlockwise)
        name = self.session.preferences.name.strip()
        own, *others = scene.seats
        if own.name is YOU and name:
            return replace(
                scene, seats=(replace(own, name=name, player=phrase_in("below your name", "you")), *others)
            )
        return scene

    def reading(self, position: Position, seat: int) -> Reading | None:
        return self.readings.get((position, seat), self.networks[seat], self.adviser, position.views[seat])

    def page(self) -> Page | None:
        """None until a network has answered, and for a seat whose cards are hidden."""
        seat = self.inspected_seat
        if seat not in self.shown:
            return None
        page = self.inspector.page(self.positions, self.index, seat, self.reading, self.selected_move())
        # The last page stays up for the moment that the next one takes, or the panel would flicker.
        if page or self.readings.error or (self._page and self._page.seat not in self.shown):
            self._page = page
        return self._page

    def plans(self, page: Page, move: Move) -> dict[str, tuple[Move, ...]]:
        """The ways to play out the rest of the hand after `move`, by name; none until they have come."""
        return self._plans.get((page.position, move), page.position.view, move) or {}

    def selected_move(self) -> Move | None:
        return None

    def update(self, now: float) -> bool:
        return self.readings.collect() | self._plans.collect()

    def disappear(self) -> None:
        self.readings.cancel()
        self._plans.cancel()

    def forget_readings(self) -> None:
        self.readings.forget()
        self._plans.forget()
        self._page = None

    def index_of(self, turn: int) -> int:
        """The position before that move of the record, whose first card the deal may have played."""
        return turn - len(self.positions[0].plays)

    def go_to(self, index: int) -> None:
        self.index = min(max(index, 0), len(self.positions) - 1)

    def choose_seat(self, seat: int | None) -> None:
        self.inspector.show_seat(seat)

    def controls(self) -> list[Control]:
        inspector = self.inspector
        pages = inspector.scrolling.page_keys(phrase("scroll the inputs; PgDn too")) if inspector.open else []
        return [
            Control(
                phrase("Inspector"),
                "i",
                inspector.toggle,
                "top",
                lit=inspector.open,
                help=phrase("what the network sees"),
            ),
            *(shortcut(str(seat), partial(self.choose_seat, seat)) for seat in range(len(self.players))),
            shortcut(
                "f",
                partial(self.choose_seat, None),
                phrase("inspect the turn; 0 to {last}, one seat", last=len(self.players) - 1),
            ),
            shortcut("up", partial(self._pick_next, -1), enabled=inspector.open),
            shortcut(
                "down",
                partial(self._pick_next, 1),
                phrase("inspect the next move; ↑ goes back"),
                inspector.open,
            ),
            *(pages or self.history.page_keys(phrase("scroll the history; PgDn too"))),
            *super().controls(),
            Control(
                phrase("Menu"),
                "m",
                self.session.to_start_screen,
                "top",
                help=phrase("back to the start screen"),
            ),
        ]

    def _pick_next(self, step: int) -> None:
        self.inspector.pick_next(self.page(), step)
