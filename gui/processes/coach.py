"""The window's side of the coach, which has a process of its own so that it never holds up an opponent."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from big2.analysis.reviews import Decision, Review, deal_value, decision_turns, review_decision
from big2.errors import Big2Error
from big2.language import cause
from big2.record import AnyRecord

from .coaching import Takeaways, takeaways
from .process import AgentProcess

_JOBS_KEPT = 30


class ReviewJob:
    """One seat's review of one game. It fills up a decision at a time."""

    def __init__(self, record: AnyRecord, seat: int) -> None:
        self.record, self.seat = record, seat
        self.turns = decision_turns(record, seat)
        self.deal: float | None = None  # what the seat's cards were worth
        self.decisions: list[Decision] = []
        self.takeaways: Takeaways | None = None  # these come last, once the review is `done`
        self.error: str | None = None
        self.on_done: Callable[[Review, Takeaways], object] | None = None  # with one it goes on unwatched

    @property
    def done(self) -> bool:
        return self.deal is not None and len(self.decisions) == len(self.turns)

    @property
    def review(self) -> Review | None:
        """As far as it has been worked out."""
        return None if self.deal is None else Review.of(self.record, self.seat, self.deal, self.decisions)

    def start_step(self, process: AgentProcess) -> Future[Any]:
        if self.deal is None:
            return process.submit(deal_value, self.record, self.seat)
        if self.done:
            return process.submit(takeaways, self.record, self.review)
        turn = self.turns[len(self.decisions)]
        return process.submit(review_decision, self.record, self.seat, turn)

    def finish_step(self, step: Future[Any]) -> None:
        try:
            if self.deal is None:
                self.deal = step.result()
            elif self.done:
                self.takeaways = step.result()
            else:
                self.decisions.append(step.result())
        except Big2Error as error:
            self.error = cause(error)


class Coach:
    """Only one step of a review is under way at a time, so a hint waits for that step at most."""

    def __init__(self, process: AgentProcess) -> None:
        self.process = process
        self.watched: ReviewJob | None = None  # the review on the screen, which goes first
        self._jobs: dict[tuple[AnyRecord, int], ReviewJob] = {}
        self._step: tuple[ReviewJob, Future[Any]] | None = None

    @property
    def busy(self) -> bool:
        return self._step is not None

    def job(self, record: AnyRecord, seat: int) -> ReviewJob:
        """It is worked on while it is `watched`, or has an `on_done`."""
        key = (record, seat)
        job = self._jobs.pop(key, None)
        self._jobs[key] = job = job if job and not job.error else ReviewJob(*key)
        if len(self._jobs) > _JOBS_KEPT:
            del self._jobs[next(iter(self._jobs))]
        return job

    def update(self) -> bool:
        """Returns whether a review has made progress."""
        progressed = False
        if self._step and self._step[1].done():
            (job, step), self._step, progressed = self._step, None, True
            job.finish_step(step)
        for job in self._jobs.values():
            if job.on_done and job.takeaways and (review := job.review):
                job.on_done(review, job.takeaways)
                job.on_done, progressed = None, True
        wanted = [self.watched, *(job for job in reversed(self._jobs.values()) if job.on_done)]
        following = next((job for job in wanted if job and not job.takeaways and not job.error), None)
        if following and not self._step:
            self._step = following, following.start_step(self.process)
        return progressed
