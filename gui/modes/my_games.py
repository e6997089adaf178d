"""The list of the person's games, with their rating and their commonest mistakes."""

from functools import partial

from big2.errors import Big2Error
from big2.language import cause, counted, phrase, phrase_in
from big2.record import AnyRecord, load_record
from big2.rules import Rules

from ..model.controls import Control, shortcut
from ..model.dialogs import Message
from ..model.library import Entry, trend
from ..model.scrolling import Scrolling
from ..model.series import ELSEWHERE
from ..model.standing import RATING_GAMES, habits_of, is_unaided, ratings_over_time
from ..model.unfinished import Unfinished, games_in_progress
from ..model.words import sentence
from .bookkeeper import count_losses
from .match_review import MatchReview
from .practising import habit_controls
from .reviewing import Reviewing, own_seat
from .session import Mode, Session
from .setting_up import chosen_rules

_PAGE = 10


class MyGames(Mode):
    """A record is only opened when a row on the screen, or the trend, lacks something that it has."""

    title = phrase("My games")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        # The review of a game that can still be continued would give its hidden cards away.
        offers = games_in_progress(session.home)
        states = [offer.state for offer in offers if isinstance(offer.state, Unfinished)]
        self.entries = session.library.entries([state.saved_as for state in states if state.saved_as])
        self.detail = counted("{count} game", "{count} games", len(self.entries))
        self.scrolling = Scrolling()
        self.cursor = 0
        self.visible = range(0)  # the rows on the screen, which the drawing sets
        self._unreadable: set[str] = set()  # by file
        self._trends: dict[Rules | None, list[float]] = {}
        # Version 1 of the list did not tell house rules apart, so for the trend their records must.
        self._unsorted = [entry for entry in self.entries if not entry.rules and entry.lost is not None]
        self._handed_in: dict[str, Entry] = {}  # to the coach, by file, until it has priced them
        self.shows_rating = True  # or else the trend
        self._rules = chosen_rules(session)
        self._rated = [entry for entry in self.entries if entry.finished and is_unaided(entry)][:RATING_GAMES]
        self._take_stock()

    @property
    def rules(self) -> Rules:
        return self._rules

    def trend(self) -> tuple[str, list[float]]:
        """Points differ from one set of rules to another, so this is for those of the chosen game."""
        entry = self.entries[self.cursor]
        if entry.rules not in self._trends:
            self._trends[entry.rules] = trend(self.entries, entry.rules)
        return self.rules_of(entry), self._trends[entry.rules]

    def rules_of(self, entry: Entry) -> str:
        if entry.rules:
            return self.session.rules_title(entry.rules)
        return phrase("(cannot be read)") if entry.file in self._unreadable else ""

    def update(self, now: float) -> bool:
        if priced := [file for file, entry in self._handed_in.items() if entry.digest]:
            self._trends.pop(self._handed_in.pop(priced[0]).rules, None)
            self._take_stock()
            return True
        shown = [self.entries[row] for row in self.visible]
        unread = (entry for entry in shown if not entry.rules and entry.file not in self._unreadable)
        if entry := next(unread, None) or (self._unsorted.pop() if self._unsorted else None):
            self._read(entry)
            return True
        unpriced = (entry for entry in (*shown, *self._rated) if self._is_unpriced(entry))
        if not self.session.coach.busy and (entry := next(unpriced, None)):
            self._hand_in(entry, self._read(entry))
        return False

    def open(self, row: int) -> None:
        self.cursor, entry = row, self.entries[row]
        try:
            record = load_record(self.session.library.path_of(entry))
        except Big2Error as error:
            self.show(Message(phrase("That game cannot be opened"), sentence(cause(error))))
            return
        if self._is_unpriced(entry):
            self._hand_in(entry, record)
        self.session.open(Reviewing(self.session, record, self._seat_in(record, entry)))

    def controls(self) -> list[Control]:
        steps = {
            "up": -1,
            "page up": -_PAGE,
            "page down": _PAGE,
            "home": -len(self.entries),
            "end": len(self.entries),
        }
        return [
            Control(phrase_in("leave this screen", "Back"), "escape", self.session.back, "bottom"),
            Control(
                phrase("Review match"),
                "r",
                self._review_match,
                "bottom",
                bool(self.entries and self.entries[self.cursor].match),
                help=phrase("all the deals of this game's match"),
            ),
            Control(
                phrase("Review"),
                "return",
                lambda: self.open(self.cursor),
                "bottom",
                bool(self.entries),
                lit=True,
            ),
            shortcut("down", partial(self._move_cursor, 1), phrase("next game; ↑ goes back")),
            *(shortcut(key, partial(self._move_cursor, step)) for key, step in steps.items()),
            *self.graph_controls(),
            *(control for _, control in self.habits),
            *super().controls(),
        ]

    def graph_controls(self) -> list[Control]:
        show = partial(setattr, self, "shows_rating")
        return [
            Control(phrase("Rating"), "a", partial(show, True), lit=self.shows_rating),
            Control(phrase("Points lost"), "l", partial(show, False), lit=not self.shows_rating),
        ]

    def _take_stock(self) -> None:
        self.ratings = ratings_over_time(self.entries)
        self.habits = habit_controls(self.session, habits_of(self.entries), self.rules)

    def _review_match(self) -> None:
        """A match that was played twice from one seed shows the deals that are nearest in the list."""
        chosen, deals = self.entries[self.cursor], dict[int, AnyRecord]()
        assert chosen.match
        for _, entry in sorted(enumerate(self.entries), key=lambda row: abs(row[0] - self.cursor)):
            if not entry.match or entry.match[1] in deals:
                continue
            if (entry.match[0], entry.rules, entry.seat) == (chosen.match[0], chosen.rules, chosen.seat):
                record = self._read(entry)
                deals |= {entry.match[1]: record} if record and entry.seat in record.seats else {}
        if deals and (seat := chosen.seat) is not None:
            self.session.open(
                MatchReview(self.session, deals, seat, partial(Reviewing, self.session, person=seat))
            )
        else:
            self.open(self.cursor)  # which says what is wrong

    def _move_cursor(self, step: int) -> None:
        self.cursor = max(min(self.cursor + step, len(self.entries) - 1), 0)

    def _is_unpriced(self, entry: Entry) -> bool:
        return (
            entry.finished
            and entry.seat is not None
            and entry.digest is None
            and entry.file not in self._handed_in
        )

    def _hand_in(self, entry: Entry, record: AnyRecord | None) -> None:
        self._handed_in[entry.file] = entry
        if record and (seat := self._seat_in(record, entry)) is not None:
            count_losses(self.session, entry, record, seat)

    def _seat_in(self, record: AnyRecord, entry: Entry) -> int | None:
        """The list's word holds, unless the record has been replaced by one without that hand."""
        if entry.seat in record.seats:
            return entry.seat
        return own_seat(record, self.session.preferences.name)

    def _read(self, entry: Entry) -> AnyRecord | None:
        try:
            record = load_record(self.session.library.path_of(entry))
        except Big2Error:
            self._unreadable.add(entry.file)
            return None
        if not entry.rules and entry.seat is not None:
            self.session.library.amend(entry, rules=record.rules)
            self._trends.pop(record.rules, None)
        elif not entry.rules:
            entry.describe(record, self._seat_in(record, entry))
            entry.marks = (ELSEWHERE,)
        return record
