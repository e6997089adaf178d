"""Entering a game that was played elsewhere: one's own hand, who played first, and then each move."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from big2.errors import Big2Error
from big2.language import cause, phrase, phrase_in
from big2.record import SeatRecord
from big2.rules import Rules

from ..model.controls import Control, shortcut
from ..model.deck import Deck
from ..model.entered_game import EnteredGame
from ..model.hand import DoubleClicks
from ..model.position import last_position
from ..model.scene import Scene, ShownSeat, Status, scene_of, seat_names
from ..model.scrolling import Scrolling
from ..model.series import ENTERED
from ..model.unfinished import PartlyEntered
from ..model.words import PERSON, YOU, for_the_table, lines
from ..processes.consultation import Consultation
from .advising import Advising
from .bookkeeper import Bookkeeper
from .reviewing import Reviewing
from .session import Mode


class Entering(Mode):
    """The cards, buttons and prompts with which the person fills in an `EnteredGame`."""

    title = phrase("Enter a game")

    def __init__(self, books: Bookkeeper, rules: Rules, resumed: PartlyEntered | None = None) -> None:
        super().__init__(books.session)
        self.detail = self.session.rules_title(rules)
        self.game = EnteredGame(rules, self.session.preferences.name.strip() or PERSON, resumed)
        self._players = (PERSON, *[""] * (rules.players - 1))
        self.names = seat_names(self._players, 0)
        self.deck = Deck(rules.suits)
        self.history = Scrolling(follows_end=True)
        self.selected: frozenset[str] = resumed.selected if resumed else frozenset()
        self._refresh()
        self._clicks = DoubleClicks()
        self._saved: SeatRecord | None = None
        self._books, self._error = books, ""

    @property
    def rules(self) -> Rules:
        return self.game.rules

    def scene(self) -> Scene:
        return replace(self._scene, status=Status(self._error, "bad") if self._error else self._prompt())

    def played(self) -> set[str]:
        return {card for play in self._scene.plays for card in play.move.cards}

    def choices(self) -> set[str]:
        """The cards that can be clicked now."""
        cards, mover = set(self.deck.cards), self._mover()
        if not self.game.hand or self.game.lacks_spare:
            return cards - self.game.hand
        return (
            set()
            if mover is None
            else (cards - self.game.held() if mover else self.game.held()) - self.played()
        )

    def toggle(self, card: str) -> None:
        if card in self.choices() and self.game.lacks_spare:
            self._step(partial(self.game.take_spare, card))
        elif card in self.choices():
            self.selected, self._error = self.selected ^ {card}, ""

    def click(self, card: str) -> None:
        if self.game.opener is not None and self._clicks.completed_by(card, self.session.now):
            self.selected |= {card}
            self._enter(" ".join(self.selected))
        else:
            self.toggle(card)

    def update(self, now: float) -> bool:
        self._keep()
        return False

    def choose_seat(self, seat: int) -> None:
        self._step(partial(self.game.take_seat, seat))

    def close(self) -> None:
        self._save()

    def controls(self) -> list[Control]:
        return [
            Control(phrase_in("leave this screen", "Back"), "escape", self._leave, "bottom"),
            Control(
                phrase_in("a step of entering a game", "Undo"),
                "u",
                self._undo,
                "bottom",
                bool(self.game.hand),
                help=phrase("take the last step back"),
            ),
            *self._step_controls(),
            *self.deck.controls(self.toggle),
            *self.history.page_keys(),
            *super().controls(),
        ]

    def _step_controls(self) -> list[Control]:
        if not self.game.hand:
            complete = len(self.selected) == self.rules.hand_size
            return [Control(phrase("Next"), "return", self._take_hand, "bottom", complete, complete)]
        if self.game.lacks_spare:
            return []
        if self.game.opener is None:
            leads = Control(
                phrase("Last winner"),
                "l",
                self._switch_leads,
                "bottom",
                lit=self.game.leads,
                help=phrase("the opener led as the last winner"),
            )
            seats = [
                Control(name, str(seat), partial(self.choose_seat, seat), "bottom")
                for seat, name in enumerate(self.names)
            ]
            return [*[leads] * (self.rules.next_lead == "winner" and not self.game.lacks_taker), *seats]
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
                bool(self.game.record),
                help=phrase("review the game so far"),
            ),
            Control(
                phrase("Advice"),
                "a",
                self._advise,
                "bottom",
                bool(self.game.record) and self._mover() == 0,
                help=phrase("every legal move, with its price"),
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
        if not self.game.hand:
            text = phrase(
                "Click the {cards} cards that you were dealt: {chosen} so far",
                cards=self.rules.hand_size,
                chosen=len(self.selected),
            )
            return Status(text, "prompt")
        if self.game.lacks_spare:
            return Status(phrase("Click the spare card, which was left over and shown to all"), "prompt")
        if self.game.lacks_taker:
            return Status(phrase("Click who took the spare card; turns go from left to right"), "prompt")
        if self.game.opener is None:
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
            ShownSeat(
                seat,
                name,
                "",
                (None,) * (self.rules.hand_size + (seat == self.game.spare_seat)),
                seat == self.game.opener,
                False,
                False,
                None,
            )
            for seat, name in enumerate(self.names)
        )
        return Scene(seats, self.names, (), None, False, Status(""))

    def _refresh(self) -> None:
        if self.game.record:
            self._scene = scene_of(last_position(self.game.record), self._players, 0, ())
        else:
            self._scene = self._scene_before_play()

    def _step(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Big2Error as error:
            self._error = for_the_table(cause(error))
        else:
            self.selected, self._error = frozenset(), ""
        self._refresh()

    def _take_hand(self) -> None:
        self._step(partial(self.game.take_hand, self.selected))

    def _switch_leads(self) -> None:
        self.game.leads = not self.game.leads

    def _enter(self, move: str) -> None:
        self._step(partial(self.game.take_move, move))

    def _undo(self) -> None:
        hand = self.game.hand
        self._step(self.game.undo)
        self.selected = hand - self.game.hand  # a hand that is taken back can be corrected

    def _keep(self) -> None:
        """For Continue, until the whole game has been saved."""
        books = self._books
        state = PartlyEntered(
            rules=self.rules,
            hand=self.game.hand,
            selected=self.selected,
            opener=self.game.opener,
            leads=self.game.leads,
            spare=self.game.spare,
            spare_seat=self.game.spare_seat,
            record=self.game.record,
            folder=books.folder,
            saved_as=books.file,
        )
        done = self._scene.over and self.game.record == self._saved
        books.keep_progress(None if done or not (self.game.hand or self.selected) else state)

    def _save(self) -> None:
        if self.game.record and (self.game.has_moves or self._scene.over) and self.game.record != self._saved:
            self._saved = self.game.record
            self._books.save(self.game.record, 0, (ENTERED,))
        self._keep()

    def _review(self) -> None:
        assert self.game.record
        self._save()
        self.session.open(Reviewing(self.session, self.game.record, 0))

    def _advise(self) -> None:
        assert self.game.record
        consultation = Consultation(self.session.coach.process, self.game.record.view(0))
        self.session.open(Advising(self.session, consultation, names=self.names))

    def _leave(self) -> None:
        if self.selected:
            self.selected, self._error = frozenset(), ""
        elif self.game.hand:
            self.session.to_start_screen()
        else:
            self.session.back()
