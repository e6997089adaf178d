"""Entering a game that was played elsewhere: one's own hand, who played first, and then each move."""

from dataclasses import replace
from functools import partial

from big2.cards import RANKS
from big2.errors import Big2Error
from big2.language import phrase, phrase_in
from big2.record import SeatRecord
from big2.rules import Rules, has_spare
from big2.rules.switches import deals_every_card

from ..model.controls import Control, shortcut
from ..model.deck import Deck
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
    """The person has seat 0. Each step adds to what is known, and undo takes it back."""

    title = phrase("Enter a game")

    def __init__(self, books: Bookkeeper, rules: Rules, resumed: PartlyEntered | None = None) -> None:
        super().__init__(books.session)
        self.detail, self._rules = self.session.rules_title(rules), rules
        self._players = (PERSON, *[""] * (rules.players - 1))
        self.names = seat_names(self._players, 0)
        self.deck = Deck(rules.suits)
        self.history = Scrolling(follows_end=True)
        self.selected: frozenset[str] = frozenset()
        self.hand: frozenset[str] = frozenset()
        self.spare: str | None = None
        self._spare_seat: int | None = None
        self.opener: int | None = None
        self._leads = False  # the opener won the deal before, and so needs no lowest card
        self._record: SeatRecord | None = None
        if resumed:
            self.hand, self.selected, self.opener = resumed.hand, resumed.selected, resumed.opener
            self._leads, self._record = resumed.leads, resumed.record
            self.spare, self._spare_seat = resumed.spare, resumed.spare_seat
        self._refresh()
        self._clicks = DoubleClicks()
        self._saved: SeatRecord | None = None
        self._books, self._error = books, ""

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def asks_for_seat(self) -> bool:
        """That which took the spare card, or that which opened."""
        return bool(self.hand) and not self._asks_for_spare and self.opener is None

    @property
    def _asks_for_spare(self) -> bool:
        return bool(self.hand) and has_spare(self.rules) and not self.spare

    @property
    def _asks_for_taker(self) -> bool:
        return bool(self.spare) and self._spare_seat is None

    def scene(self) -> Scene:
        return replace(self._scene, status=Status(self._error, "bad") if self._error else self._prompt())

    def played(self) -> set[str]:
        return {card for play in self._scene.plays for card in play.move.cards}

    def choices(self) -> set[str]:
        """The cards that can be clicked now."""
        cards, mover = set(self.deck.cards), self._mover()
        if not self.hand or self._asks_for_spare:
            return cards - self.hand
        return set() if mover is None else (cards - self.held() if mover else self.held()) - self.played()

    def held(self) -> set[str]:
        """The person's cards, played or not."""
        return {*self.hand, *([self.spare] if self.spare and self._spare_seat == 0 else [])}

    def toggle(self, card: str) -> None:
        if card in self.choices() and self._asks_for_spare:
            self._take_spare(card)
        elif card in self.choices():
            self.selected, self._error = self.selected ^ {card}, ""

    def click(self, card: str) -> None:
        if self.opener is not None and self._clicks.completed_by(card, self.session.now):
            self.selected |= {card}
            self._enter(" ".join(self.selected))
        else:
            self.toggle(card)

    def update(self, now: float) -> bool:
        self._keep()
        return False

    def choose_seat(self, seat: int) -> None:
        if not self._asks_for_taker:
            self._choose_opener(seat)
        elif seat == 0 and self._lowest() not in self.hand:
            self._error = for_the_table(
                phrase("the spare card goes to whoever holds {card}", card=self._lowest())
            )
        else:
            self._spare_seat, self._error = seat, ""
            if self.rules.next_lead != "winner":
                self._choose_opener(seat)
            self._refresh()

    def _choose_opener(self, seat: int) -> None:
        self.opener = seat
        # With cards undealt, nobody else's automatic first card is known until it has been clicked.
        if not (
            seat and self.rules.opening == "single" and not deals_every_card(self.rules) and not self._leads
        ):
            self._enter(None)
            self.opener = seat if self._record else None
        self._refresh()

    def close(self) -> None:
        self._save()

    def controls(self) -> list[Control]:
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
            *self.deck.controls(self.toggle),
            *self.history.page_keys(),
            *super().controls(),
        ]

    def _step_controls(self) -> list[Control]:
        if not self.hand:
            complete = len(self.selected) == self.rules.hand_size
            return [Control(phrase("Next"), "return", self._take_hand, "bottom", complete, complete)]
        if self._asks_for_spare:
            return []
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
                Control(name, str(seat), partial(self.choose_seat, seat), "bottom")
                for seat, name in enumerate(self.names)
            ]
            return [*[leads] * (self.rules.next_lead == "winner" and not self._asks_for_taker), *seats]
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
                phrase("Advice"),
                "a",
                self._advise,
                "bottom",
                bool(self._record) and self._mover() == 0,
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
        if not self.hand:
            text = phrase(
                "Click the {cards} cards that you were dealt: {chosen} so far",
                cards=self.rules.hand_size,
                chosen=len(self.selected),
            )
            return Status(text, "prompt")
        if self._asks_for_spare:
            return Status(phrase("Click the spare card, which was left over and shown to all"), "prompt")
        if self._asks_for_taker:
            return Status(phrase("Click who took the spare card; turns go from left to right"), "prompt")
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
            ShownSeat(
                seat,
                name,
                "",
                (None,) * (self.rules.hand_size + (seat == self._spare_seat)),
                seat == self.opener,
                False,
                False,
                None,
            )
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
        opens = self._lowest() in self.hand and self.rules.next_lead != "winner" and not has_spare(self.rules)
        if opens or (self.rules.dragon and {card[:-1] for card in self.hand} == set(RANKS)):
            self._choose_opener(0)

    def _take_spare(self, card: str) -> None:
        self.spare = card
        if self._lowest() in self.hand:
            self.choose_seat(0)

    def _lowest(self) -> str:
        """Of the deck, without the spare card."""
        return next(card for suit in self.rules.suits if (card := RANKS[0] + suit) != self.spare)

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
                    spare=self.spare,
                    spare_seat=self._spare_seat,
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
        elif self.opener is not None and (not self.spare or self.rules.next_lead == "winner"):
            self._record = self.opener = None
        elif self.spare:
            self._record = self.opener = self.spare = self._spare_seat = None
        else:
            self.selected, self.hand = self.hand, frozenset()
        self._refresh()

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
            spare=self.spare,
            spare_seat=self._spare_seat,
            record=self._record,
            folder=books.folder,
            saved_as=books.file,
        )
        done = self._scene.over and self._record == self._saved
        books.keep_progress(None if done or not (self.hand or self.selected) else state)

    def _save(self) -> None:
        if self._record and (self._has_moves() or self._scene.over) and self._record != self._saved:
            self._saved = self._record
            self._books.save(self._record, 0, (ENTERED,))
        self._keep()

    def _review(self) -> None:
        assert self._record
        self._save()
        self.session.open(Reviewing(self.session, self._record, 0))

    def _advise(self) -> None:
        assert self._record
        consultation = Consultation(self.session.coach.process, self._record.view(0))
        self.session.open(Advising(self.session, consultation, names=self.names))

    def _leave(self) -> None:
        if self.selected:
            self.selected, self._error = frozenset(), ""
        elif self.hand:
            self.session.to_start_screen()
        else:
            self.session.back()
