"""Entering a game that was played elsewhere: one's own hand, who played first, and then each move."""

from dataclasses import replace
from functools import partial

from big2.cards import HAND_SIZE, RANKS, SEATS
from big2.errors import Big2Error
from big2.language import phrase, phrase_in
from big2.record import SeatRecord
from big2.rules import Rules

from ..model.controls import Control, shortcut
from ..model.hand import DoubleClicks
from ..model.position import last_position
from ..model.scene import Scene, ShownSeat, Status, scene_of, seat_names
from ..model.scrolling import Scrolling
from ..model.series import ENTERED
from ..model.unfinished import PartlyEntered
from ..model.words import PERSON, YOU, for_the_table, lines
from .bookkeeper import Bookkeeper
from .reviewing import Reviewing
from .session import Mode


class Entering(Mode):
    """The person has seat 0. Each step adds to `hand`, `opener` or the record, and undo takes it back."""

    title = phrase("Enter a game")

    def __init__(self, books: Bookkeeper, rules: Rules, resumed: PartlyEntered | None = None) -> None:
        super().__init__(books.session)
        self.detail, self._rules = self.session.rules_title(rules), rules
        self._players = (PERSON, *[""] * (rules.players - 1))
        self.names = seat_names(self._players, 0)
        self.deck = [[rank + suit for rank in RANKS] for suit in reversed(rules.suits)]
        self.history = Scrolling(follows_end=True)
        self.selected: frozenset[str] = frozenset()
        self.cursor: tuple[int, int] | None = None  # a row and a column of the deck
        self.hand: frozenset[str] = frozenset()
        self.opener: int | None = None
        self._leads = False  # the opener won the deal before, and so needs no lowest card
        self._record: SeatRecord | None = None
        if resumed:
            self.hand, self.selected, self.opener = resumed.hand, resumed.selected, resumed.opener
            self._leads, self._record = resumed.leads, resumed.record
        self._refresh()
        self._clicks = DoubleClicks()
        self._saved: SeatRecord | None = None
        self._books, self._error = books, ""

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def asks_for_opener(self) -> bool:
        return bool(self.hand) and self.opener is None

    def scene(self) -> Scene:
        return replace(self._scene, status=Status(self._error, "bad") if self._error else self._prompt())

    def played(self) -> set[str]:
        return {card for play in self._scene.plays for card in play.move.cards}

    def choices(self) -> set[str]:
        """The cards that can be clicked now."""
        cards, mover = {card for row in self.deck for card in row}, self._mover()
        if not self.hand:
            return cards
        return set() if mover is None else (cards - self.hand if mover else set(self.hand)) - self.played()

    def toggle(self, card: str) -> None:
        if card in self.choices():
            self.selected, self._error = self.selected ^ {card}, ""

    def click(self, card: str) -> None:
        if self._clicks.completed_by(card, self.session.now) and self.hand:
            self.selected |= {card}
            self._enter(" ".join(self.selected))
        else:
            self.toggle(card)

    def update(self, now: float) -> bool:
        self._keep()
        return False

    def choose_opener(self, seat: int) -> None:
        self.opener = seat
        # With cards undealt, nobody else's automatic first card is known until it has been clicked.
        if not (seat and self.rules.opening == "single" and self.rules.players < SEATS and not self._leads):
            self._enter(None)
            self.opener = seat if self._record else None
        self._refresh()

    def close(self) -> None:
        self._save()

    def controls(self) -> list[Control]:
        steps = {"left": (0, -1), "up": (-1, 0), "down": (1, 0)}
        return [
            Control(phrase_in("leave this screen", "Back"), "escape", self._leave, "bottom"),
            Control(
                phrase("Undo"),
                "u",
                self._undo,
                "bottom",
                bool(self.hand),
                help=phrase("take the last step back"),
            ),
            *self._step_controls(),
            shortcut(
                "right", partial(self._move_cursor, 0, 1), phrase("point at a card, with any arrow key")
            ),
            *(shortcut(key, partial(self._move_cursor, *step)) for key, step in steps.items()),
            shortcut("space", self._toggle_cursor, phrase("select that card, or put it back")),
            *self.history.page_keys(),
            *super().controls(),
        ]

    def _step_controls(self) -> list[Control]:
        if not self.hand:
            complete = len(self.selected) == HAND_SIZE
            return [Control(phrase("Next"), "return", self._take_hand, "bottom", complete, complete)]
        if self.opener is None:
            leads = Control(
                phrase("Last winner"),
                "l",
                self._switch_leads,
                "bottom",
                lit=self._leads,
                help=phrase("the opener led as the last winner"),
            )
            seats = [
                Control(name, str(seat), partial(self.choose_opener, seat), "bottom")
                for seat, name in enumerate(self.names)
            ]
            return [*[leads] * (self.rules.next_lead == "winner"), *seats]
        if self._scene.over:
            return [
                Control(phrase("Review"), "return", self._review, "bottom", lit=True),
                shortcut("r", self._review),
            ]
        chosen = bool(self.selected)
        return [
            Control(
                phrase("Review"),
                "r",
                self._review,
                "bottom",
                bool(self._record),
                help=phrase("review the game so far"),
            ),
            Control(
                phrase("Pass"),
                "p",
                partial(self._enter, "pass"),
                "bottom",
                bool(self._scene.to_beat),
                help=phrase("this seat passed"),
            ),
            Control(
                phrase("Play"),
                "return",
                partial(self._enter, " ".join(self.selected)),
                "bottom",
                chosen,
                chosen,
                phrase("it played the selected cards"),
            ),
        ]

    def _mover(self) -> int | None:
        return next((seat.number for seat in self._scene.seats if seat.on_turn), None)

    def _prompt(self) -> Status:
        if not self.hand:
            text = phrase(
                "Click the {cards} cards that you were dealt: {chosen} so far",
                cards=HAND_SIZE,
                chosen=len(self.selected),
            )
            return Status(text, "prompt")
        if self.opener is None:
            text = phrase("Click who played first; turns go from left to right")
            winner = phrase("If they led for winning the deal before, switch on Last winner first")
            return Status(lines(text, winner) if self.rules.next_lead == "winner" else text, "prompt")
        if (mover := self._mover()) is None:
            return Status(phrase("That is the whole game. Review it!"), "good")
        name, follows = self.names[mover], self._scene.to_beat
        if name is YOU:
            return Status(
                phrase("Click what you played, or Pass") if follows else phrase("Click what you played"),
                "prompt",
            )
        return Status(
            phrase("Click what {name} played, or Pass", name=name)
            if follows
            else phrase("Click what {name} played", name=name),
            "prompt",
        )

    def _scene_before_play(self) -> Scene:
        seats = tuple(
            ShownSeat(seat, name, "", (None,) * HAND_SIZE, seat == self.opener, False, False, None)
            for seat, name in enumerate(self.names)
        )
        return Scene(seats, self.names, (), None, False, Status(""))

    def _refresh(self) -> None:
        if self._record:
            self._scene = scene_of(last_position(self._record), self._players, 0, ())
        else:
            self._scene = self._scene_before_play()

    def _take_hand(self) -> None:
        self.hand, self.selected = self.selected, frozenset()
        if self.deck[-1][0] in self.hand and self.rules.next_lead != "winner":
            self.choose_opener(0)

    def _switch_leads(self) -> None:
        self._leads = not self._leads

    def _enter(self, move: str | None) -> None:
        """With no move, this only starts the record."""
        try:
            if self._record and move:
                record = self._record.after(move)
            else:
                names = (self.session.preferences.name.strip() or PERSON, *self._players[1:])
                record = SeatRecord(
                    self.rules,
                    0,
                    " ".join(self.hand),
                    (move,) if move else (),
                    names,
                    opener=self.opener,
                    leader=self.opener if self._leads else None,
                )
        except Big2Error as error:
            self._error = for_the_table(error)
            return
        self._record, self.selected, self._error = record, frozenset(), ""
        self._refresh()

    def _undo(self) -> None:
        self.selected, self._error = frozenset(), ""
        if self._record and self._has_moves():
            self._record = replace(self._record, moves=self._record.moves[:-1], scores=None)
        elif self.opener is not None:
            self._record = self.opener = None
        else:
            self.selected, self.hand = self.hand, frozenset()
        self._refresh()

    def _move_cursor(self, rows: int, columns: int) -> None:
        row, column = self.cursor or (-rows, -columns)
        self.cursor = (row + rows) % len(self.deck), (column + columns) % len(RANKS)

    def _toggle_cursor(self) -> None:
        if self.cursor:
            self.toggle(self.deck[self.cursor[0]][self.cursor[1]])

    def _has_moves(self) -> bool:
        """Beyond an opening card that the rules play by themselves."""
        automatic = self.rules.opening == "single" and not self._leads
        return self._record is not None and len(self._record.moves) > automatic

    def _keep(self) -> None:
        """For Continue, until the whole game has been saved."""
        books = self._books
        state = PartlyEntered(
            rules=self.rules,
            hand=self.hand,
            selected=self.selected,
            opener=self.opener,
            leads=self._leads,
            record=self._record,
            folder=books.folder,
            saved_as=books.file,
        )
        done = self._scene.over and self._record == self._saved
        books.keep_progress(None if done or not (self.hand or self.selected) else state)

    def _save(self) -> None:
        if self._record and self._has_moves() and self._record != self._saved:
            self._saved = self._record
            self._books.save(self._record, 0, (ENTERED,))
        self._keep()

    def _review(self) -> None:
        assert self._record
        self._save()
        self.session.open(Reviewing(self.session, self._record, 0))

    def _leave(self) -> None:
        if self.selected:
            self.selected, self._error = frozenset(), ""
        elif self.hand:
            self.session.to_start_screen()
        else:
            self.session.back()
