"""`big2 replay`, and the review after a game: the coach's verdict, and every move beside a network's."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from big2.agents.levels import LEVELS
from big2.agents.names import WORDS
from big2.analysis.reviews import Decision
from big2.cards import RANKS
from big2.game import Game
from big2.language import phrase, phrase_in, translate
from big2.moves import Move
from big2.record import AnyRecord

from ..model import prompts
from ..model.controls import Control, shortcut
from ..model.position import last_position, positions_of
from ..model.scene import Scene, Status
from ..model.scrolling import Scrolling
from ..model.series import RETRY, Series, Setup
from ..model.words import PERSON, dotted, lines, percent
from ..processes import coaching, thinking
from ..processes.coach import ReviewJob
from ..processes.consultation import Consultation
from ..processes.requests import Requests
from .advising import Advising
from .bookkeeper import Bookkeeper
from .in_progress import GameInProgress
from .playing import Playing
from .session import Session
from .table import Table

_HIGH_CARDS = 8
DISAGREED = "disagreed"


class GraphPoint(NamedTuple):
    """A point of the graph."""

    position: int  # its index
    value: float
    mark: str = ""  # the coach's verdict on a move that was not fine, or DISAGREED


class Belief(NamedTuple):
    card: str
    chances: tuple[float, ...]  # by seat
    holder: int | None  # where the card really was, if the record says and it was dealt


def own_seat(record: AnyRecord, name: str) -> int | None:
    """The only seat whose hand the record has, or else the one that bears the person's name."""
    known = record.seats
    names = {PERSON, name.strip().casefold()} - {""}
    named = [seat for seat, player in enumerate(record.players) if player.casefold() in names]
    return known[0] if len(known) == 1 else next(iter(named), None)


class Reviewing(Table):
    """`person` is the user's seat, if any. `agents` are those that played, if this window seated them.

    A record's names are only labels: a file never picks code to run.
    """

    mouse_tips = phrase(
        "Click a costly move or the graph to go to that position, and a name plate to review that seat."
    )

    def __init__(
        self,
        session: Session,
        record: AnyRecord,
        person: int | None,
        agents: tuple[str, ...] | None = None,
        adviser: str = "champion",
    ) -> None:
        labels = tuple(PERSON if seat == person else name for seat, name in enumerate(record.players))
        super().__init__(session, positions_of(record), labels, person or 0)
        self.networks, self.adviser = agents or (PERSON,) * len(labels), adviser
        self.title = dotted(phrase("Review"), self.title)
        self.detail = "" if record.seed is None else phrase("seed {seed}", seed=record.seed)
        self.mistakes_scrolling = Scrolling()
        self.job: ReviewJob = session.coach.job(record, self.bottom)
        self._record = record
        self._agents = agents or tuple(
            name if name in (*WORDS, *LEVELS) else "champion" for name in record.players
        )
        self._beliefs = Requests(session.coach.process, coaching.beliefs)
        self.index = self.index_of(self.job.turns[0]) if self.job.turns else 0
        self._untouched = True  # until the user goes to a move

    @property
    def decision(self) -> Decision | None:
        """The coach's word on the move that is about to be made."""
        return next((one for one in self.job.decisions if self.index_of(one.turn) == self.index), None)

    def beliefs(self) -> list[Belief]:
        """The highest cards that the reviewed seat had not seen; none until the coach has answered."""
        position, seat = self.position, self.job.seat
        chances = {} if position.over else self._beliefs.get((position, seat), position.views[seat]) or {}
        holders = {card: other for other, view in position.views.items() for card in view.hand}
        cards = sorted(chances, key=lambda card: (RANKS.index(card[:-1]), self.rules.suits.index(card[-1])))
        return [Belief(card, chances[card], holders.get(card)) for card in reversed(cards[-_HIGH_CARDS:])]

    def curves(self) -> dict[int, list[GraphPoint]]:
        """What the coach expects for the reviewed seat, or in the inspector, what each network does."""
        if self.inspector.open:
            curves = {seat: self._network_curve(seat) for seat in self.shown}
        else:
            curves = {self.job.seat: [self._estimate(decision) for decision in self.job.decisions]}
        if (scores := self.positions[-1].scores) and (self.inspector.open or self.job.done):
            for seat, curve in curves.items():
                if (score := scores[seat]) is not None:
                    curve.append(GraphPoint(len(self.positions) - 1, score))
        return curves

    def marks(self) -> list[int]:
        """The positions with a ring: of the seat that the inspector is fixed on, or else of every curve."""
        fixed = self.inspector.seat if self.inspector.open else None
        curves = [curve for seat, curve in self.curves().items() if fixed in (None, seat)]
        return sorted(point.position for curve in curves for point in curve if point.mark)

    def scene(self) -> Scene:
        scene, seat, played = super().scene(), self.position.to_move, self._played(self.index)
        if seat is None:
            return scene
        if played is None:
            return replace(
                scene, status=Status(phrase("{status}; the record ends here", status=scene.status.text))
            )
        text = prompts.for_move(self.names[seat], played)
        decision = None if self.inspector.open else self.decision
        status = prompts.for_decision(text, decision) if decision else Status(text)
        reading = self.reading(self.position, seat) if self.inspector.open and seat in self.shown else None
        if reading and reading.best != played:
            chances = reading.inspection.probabilities
            own = percent(chances[reading.inspection.moves.index(played)])
            other = prompts.for_preference(reading.network, reading.best)
            status = Status(
                lines(f"{translate(text)} ({own})", f"{translate(other)} ({percent(chances.max())})"),
                "prompt",
            )
        better = decision.best.cards if decision and decision.verdict != "fine" else ()
        return replace(scene, status=status, selected=frozenset(played.cards), better=better)

    def update(self, now: float) -> bool:
        if self._untouched and self.job.done and self.job.review and not self.inspector.open:
            worst = self.job.review.worst(1)
            self.go_to(self.index_of(worst[0].turn) if worst else self.index)
            return True
        return super().update(now) | self._beliefs.collect()

    def appear(self) -> None:
        self.session.coach.watched = self.job

    def disappear(self) -> None:
        super().disappear()
        self._beliefs.cancel()
        self.session.coach.watched = None

    def go_to(self, index: int) -> None:
        super().go_to(index)
        self._untouched = False
        self._beliefs.cancel()

    def choose_seat(self, seat: int | None) -> None:
        if self.inspector.open:
            super().choose_seat(seat)
        elif (seat := self.bottom if seat is None else seat) in self.shown:
            self.job = self.session.coach.job(self._record, seat)
            self.appear()

    def controls(self) -> list[Control]:
        index, last, marks = self.index, len(self.positions) - 1, self.marks()
        earlier = max((mark for mark in marks if mark < index), default=index)
        later = min((mark for mark in marks if mark > index), default=index)
        back, on = (
            (phrase("◂ Mistake"), phrase("previous costly move")),
            (phrase("Mistake ▸"), phrase("next costly move")),
        )
        if self.inspector.open:
            back, on = (
                (phrase("◂ Ring"), phrase("previous move played otherwise")),
                (phrase("Ring ▸"), phrase("next move played otherwise")),
            )
        jumps = [
            (phrase("Start"), "home", 0, phrase("go to the deal")),
            (back[0], "[", earlier, back[1]),
            (phrase_in("one move back", "Back"), "left", max(index - 1, 0), phrase("one move back")),
            (phrase("Forward"), "right", min(index + 1, last), phrase("one move forward")),
            (on[0], "]", later, on[1]),
            (phrase("End"), "end", last, phrase("go to the end")),
        ]
        return [
            *(
                Control(label, key, partial(self.go_to, target), "bottom", target != index, help=text)
                for label, key, target, text in jumps
            ),
            *self._advice_controls(),
            Control(
                phrase("Play from here"),
                "p",
                self._retry,
                "top",
                not self.position.over,
                help=phrase("try this position yourself"),
            ),
            Control(
                phrase("Done"),
                "escape",
                self.session.back,
                "bottom",
                lit=True,
                help=phrase("leave the review"),
            ),
            *(
                []
                if self.inspector.open
                else [
                    shortcut(
                        "f",
                        partial(self.choose_seat, None),
                        phrase("review the bottom seat; 0 to {last}, another", last=len(self.players) - 1),
                    )
                ]
            ),
            *super().controls(),
        ]

    def _advice_controls(self) -> list[Control]:
        """A record that stops at the reviewed seat's turn is a question."""
        about, last = phrase("every legal move, with its price"), len(self.positions) - 1
        known = self.position.to_move in self.shown
        controls = [
            Control(phrase("All moves"), "l", partial(self._advise, self.index), "top", known, help=about)
        ]
        if self.positions[last].to_move == self.job.seat:
            about = phrase("what to play where the record ends")
            controls.insert(
                0, Control(phrase("Advice"), "a", partial(self._advise, last), "top", lit=True, help=about)
            )
        return controls

    def _advise(self, index: int) -> None:
        view, played = self.positions[index].view, self._played(index)
        consultation = Consultation(self.session.coach.process, view)
        self.session.open(Advising(self.session, consultation, played and view.move(played), self.names))

    def _played(self, index: int) -> Move | None:
        return self.positions[index + 1].plays[-1].move if index + 1 < len(self.positions) else None

    def _estimate(self, decision: Decision) -> GraphPoint:
        mark = "" if decision.verdict == "fine" else decision.verdict
        return GraphPoint(self.index_of(decision.turn), decision.points, mark)

    def _network_curve(self, seat: int) -> list[GraphPoint]:
        points = []
        for index, position in enumerate(self.positions):
            if position.to_move == seat and (reading := self.reading(position, seat)):
                mark = DISAGREED * (self._played(index) not in (None, reading.best))
                points.append(GraphPoint(index, reading.inspection.value or 0, mark))
        return points

    def _retry(self) -> None:
        """The person takes the reviewed seat. Hands that the record lacks are dealt to fit what is known."""
        if len(self.shown) == len(self.players):
            self._seat_agents(self.position.game)
        else:
            dealt = self.session.coach.process.submit(
                coaching.deal_around, self.position.views[self.job.seat]
            )
            self.session.wait_for(
                dealt, self._seat_agents, phrase("Dealing the hidden cards…"), phrase("This cannot be played")
            )

    def _seat_agents(self, game: Game) -> None:
        def begin(_: object) -> None:
            books, series = Bookkeeper(self.session), Series(Setup(self.rules, players))
            self.session.open(Playing(self.session, GameInProgress(books, series, game, (RETRY,)), Reviewing))

        others = ("champion" if name == PERSON else name for name in self._agents)
        players = tuple(PERSON if seat == self.job.seat else name for seat, name in enumerate(others))
        loading = self.session.opponents.prepare(players, self.rules, None)
        self.session.wait_for(loading, begin, phrase("Seating the agents…"), phrase("This cannot be played"))


def open_review(session: Session, record: AnyRecord, network: str | None) -> None:
    """With `network`, the inspector opens on it. This waits until it is known to be able to read the game."""
    if network:
        view = last_position(record).public
        session.opponents.process.submit(thinking.read, PERSON, network, view).result()
    review = Reviewing(
        session, record, own_seat(record, session.preferences.name), adviser=network or "champion"
    )
    review.inspector.open = bool(network)
    session.open(review)
