"""The review of a whole match: where its total came from, and its costliest moves."""

from collections.abc import Callable, Mapping
from functools import partial

from big2.analysis.ratings import PlayerRating
from big2.analysis.reviews import Decision, Review
from big2.analysis.summaries import Habit, Summary, commonest_mistakes
from big2.language import counted, phrase, phrase_in
from big2.record import AnyRecord
from big2.rules import Rules

from ..model.controls import Control, shortcut
from ..model.scrolling import Scrolling
from ..model.standing import telling_rating
from ..model.words import dotted
from .practising import habit_controls
from .session import Mode, Session
from .table import Table


class MatchReview(Mode):
    """`deals` are the finished ones by their numbers. `reviewer` makes the review of one."""

    def __init__(
        self,
        session: Session,
        deals: Mapping[int, AnyRecord],
        seat: int,
        reviewer: Callable[[AnyRecord], Table],
    ) -> None:
        super().__init__(session)
        self.jobs = {number: session.coach.job(deals[number], seat) for number in sorted(deals)}
        self.cursor, self._reviewer = min(deals), reviewer
        self.title = dotted(phrase("Review of the match"), session.rules_title(self.rules))
        self.detail = counted("{count} deal", "{count} deals", len(deals))
        self.scrolling, self.mistakes_scrolling = Scrolling(), Scrolling()
        self.reviews: dict[int, Review] = {}  # those that are complete
        self.rating: PlayerRating | None = None
        self.habits: list[tuple[Habit, Control]] = []

    @property
    def rules(self) -> Rules:
        return self.jobs[self.cursor].record.rules

    @property
    def summary(self) -> Summary:
        return Summary(self.rules, tuple(self.reviews.values()))

    @property
    def error(self) -> str | None:
        return next((job.error for job in self.jobs.values() if job.error), None)

    def worst(self) -> list[tuple[int, Decision]]:
        """Each with the number of its deal."""
        numbers = list(self.reviews)
        return [(numbers[index], decision) for index, decision in self.summary.worst()]

    def open(self, number: int, turn: int | None = None) -> None:
        self.cursor, review = number, self._reviewer(self.jobs[number].record)
        if turn is not None:
            review.go_to(review.index_of(turn))
        self.session.open(review)

    def update(self, now: float) -> bool:
        unfinished = (job for job in self.jobs.values() if not job.takeaways and not job.error)
        self.session.coach.watched = next(unfinished, None)
        fresh = [number for number, job in self.jobs.items() if job.takeaways and number not in self.reviews]
        if fresh:
            self.reviews |= {number: review for number in fresh if (review := self.jobs[number].review)}
            digests = [job.takeaways.digest for job in self.jobs.values() if job.takeaways]
            self.rating = telling_rating(digests)
            self.habits = habit_controls(self.session, commonest_mistakes(digests), self.rules)
        return bool(fresh)

    def disappear(self) -> None:
        self.session.coach.watched = None

    def controls(self) -> list[Control]:
        return [
            Control(phrase_in("leave this screen", "Back"), "escape", self.session.back, "bottom"),
            Control(phrase("Open deal"), "return", partial(self.open, self.cursor), "bottom", lit=True),
            shortcut("down", partial(self._move_cursor, 1), phrase("next game; ↑ goes back")),
            shortcut("up", partial(self._move_cursor, -1)),
            *(control for _, control in self.habits),
            *self.mistakes_scrolling.page_keys(),
            *super().controls(),
        ]

    def _move_cursor(self, step: int) -> None:
        numbers = list(self.jobs)
        self.cursor = numbers[min(max(numbers.index(self.cursor) + step, 0), len(numbers) - 1)]
