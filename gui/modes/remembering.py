"""Setting up one position from memory, to ask the coach about it."""

from concurrent.futures import Future
from functools import partial

from big2.analysis.remembered import remembered_view
from big2.errors import Big2Error
from big2.game import View
from big2.language import cause, phrase, phrase_in
from big2.rules import Rules
from big2.rules.penalties import largest_hand

from ..model.controls import Control, shortcut
from ..model.deck import Deck
from ..model.scene import Status, seat_names
from ..model.words import PERSON, for_the_table
from ..processes.consultation import Consultation
from .advising import Advising
from .session import Mode, Session

HAND, TO_BEAT, GONE = "hand", "to_beat", "gone"  # the heaps that a card can be put on
_TITLES = {
    HAND: phrase("My hand: {cards}"),
    TO_BEAT: phrase("To beat: {cards}"),
    GONE: phrase("Gone: {cards}"),
}
_PROMPTS = {
    HAND: phrase("Click the cards that you hold"),
    TO_BEAT: phrase("Click the play that you must beat, or nothing if you have the lead"),
    GONE: phrase("Click the cards that you know were played, above all the high ones"),
}


class Remembering(Mode):
    """The person has seat 0."""

    title = phrase("Set up a position")

    def __init__(self, session: Session, rules: Rules) -> None:
        super().__init__(session)
        self.detail, self._rules, self.deck = session.rules_title(rules), rules, Deck(rules.suits)
        self.names = seat_names([PERSON, *["champion"] * (rules.players - 1)], 0)
        self.most = largest_hand(rules)
        self.seat = 1  # the opponent that the keys act on
        self._checking: Future[View] | None = None  # whether there can be such a position
        self._start_over()

    @property
    def rules(self) -> Rules:
        return self._rules

    def cards_on(self, heap: str) -> list[str]:
        return [card for card in self.heaps if self.heaps[card] == heap]

    def status(self) -> Status:
        return Status(self._error, "bad") if self._error else Status(_PROMPTS[self.heap], "prompt")

    def toggle(self, card: str) -> None:
        if self.heaps.pop(card, None) != self.heap:
            self.heaps[card] = self.heap
        self._changed()

    def set_count(self, seat: int, count: int) -> None:
        self.seat, self.counts[seat] = seat, min(max(count, 1), self.most)
        self._changed()

    def heap_controls(self) -> dict[str, Control]:
        return {
            heap: Control(
                title.fill(cards=len(self.cards_on(heap))),
                key,
                partial(self._choose, heap),
                lit=heap == self.heap,
            )
            for key, (heap, title) in zip("htg", _TITLES.items(), strict=True)
        }

    def seat_controls(self, seat: int) -> list[Control]:
        """The seats after the one that played have passed in any case."""
        follows, mover = bool(self.cards_on(TO_BEAT)), self.played_by
        played = Control(
            phrase("Played it"),
            "b",
            partial(self._set_mover, seat),
            enabled=follows,
            lit=seat == mover,
            help=phrase("this opponent made the play to beat"),
        )
        passed = Control(
            phrase("Has passed"),
            "p",
            partial(self._switch_passed, seat),
            enabled=follows and seat < mover,
            lit=seat in self._passed,
            help=phrase("this opponent is out of the trick"),
        )
        return [played, passed] if self.rules.pass_locks else [played]

    def update(self, now: float) -> bool:
        if not (self._checking and self._checking.done()):
            return False
        checked, self._checking = self._checking, None
        try:
            self.session.open(
                Advising(self.session, Consultation(self.session.coach.process, checked.result()))
            )
        except Big2Error as error:
            self._error = for_the_table(cause(error))
        return True

    def controls(self) -> list[Control]:
        seat, count, ready = self.seat, self.counts[self.seat], HAND in self.heaps.values()
        return [
            Control(phrase_in("leave this screen", "Back"), "escape", self.session.back, "bottom"),
            Control(phrase("Start over"), "delete", self._start_over, "bottom"),
            Control(
                phrase("Advice"),
                "return",
                self._ask,
                "bottom",
                ready and not self._checking,
                ready,
                phrase("every legal move, with its price"),
            ),
            *self.heap_controls().values(),
            *self.deck.controls(self.toggle),
            shortcut(
                "tab", partial(setattr, self, "seat", seat % len(self.counts) + 1), phrase("next opponent")
            ),
            shortcut(
                "-", partial(self.set_count, seat, count - 1), phrase("it holds one card less; + one more")
            ),
            *(shortcut(key, partial(self.set_count, seat, count + 1)) for key in "+="),
            *self.seat_controls(seat),
            *super().controls(),
        ]

    def _start_over(self) -> None:
        self.heap, self.played_by = HAND, self.rules.players - 1
        self.heaps: dict[str, str] = {}  # by card
        self.counts = dict.fromkeys(range(1, self.rules.players), self.rules.hand_size)
        self._passed: frozenset[int] = frozenset()
        self._changed()

    def _changed(self) -> None:
        self._error = ""
        self._checking = None

    def _choose(self, heap: str) -> None:
        self.heap, self._error = heap, ""

    def _set_mover(self, seat: int) -> None:
        self.seat = self.played_by = seat
        self._changed()

    def _switch_passed(self, seat: int) -> None:
        self.seat, self._passed = seat, self._passed ^ {seat}
        self._changed()

    def _ask(self) -> None:
        hand, to_beat, gone = (" ".join(self.cards_on(heap)) for heap in (HAND, TO_BEAT, GONE))
        check = partial(
            remembered_view, gone=gone, to_beat=to_beat, played_by=self.played_by, passed=self._passed
        )
        self._checking = self.session.coach.process.submit(
            check, self.rules, hand, list(self.counts.values())
        )
