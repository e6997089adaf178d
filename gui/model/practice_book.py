"""What practice remembers: the person's own mistakes, when each returns, and the answers by theme."""

import hashlib
import json
import math
import time
import uuid
from collections.abc import Iterable
from typing import Any, Self

import pydantic

from big2.analysis.practice import next_return
from big2.errors import Big2Error
from big2.game import View
from big2.language import counted, phrase
from big2.moves import Move
from big2.plumbing.formats import Format
from big2.record import SeatRecord

from .home import Home
from .ledger import Ledger

PRACTICE: Format[dict[str, Any]] = Format("list for practice")
RECENT_ANSWERS = 20
_POSITION = pydantic.TypeAdapter(SeatRecord)


class OwnMistake(pydantic.BaseModel):
    """It holds only what the person could know, and needs no record."""

    key: str  # the same for the same position
    position: dict[str, Any]  # the fields of a SeatRecord, which are only checked when they are needed
    played: str
    due: float | None = pydantic.Field(ge=0, le=1e11)  # in seconds since 1970; None if it never returns
    streak: int = pydantic.Field(default=0, ge=0)  # the right answers in a row

    @classmethod
    def at(cls, view: View, played: Move) -> Self:
        position = _POSITION.dump_python(SeatRecord.from_view(view), mode="json")
        key = hashlib.sha256(json.dumps(position).encode()).hexdigest()[:20]
        return cls(key=key, position=position, played=str(played), due=int(time.time()))


def view_of(position: str) -> View | None:
    """From a mistake's position as JSON. None if no game can come to it."""
    try:
        record = _POSITION.validate_python(json.loads(position))
    except (Big2Error, ValueError, TypeError):
        return None
    view = record.view(record.seat)
    return view if view.to_move == view.seat else None


class ThemedAnswer(pydantic.BaseModel):
    key: str
    theme: str
    right: bool


class PracticeBook:
    def __init__(self, home: Home) -> None:
        self._mistakes = Ledger(home, home.mistakes, PRACTICE, OwnMistake, lambda mistake: mistake.key)
        self._answers = Ledger(home, home.answers, PRACTICE, ThemedAnswer, lambda answer: answer.key)

    def catch_up(self) -> None:
        self._mistakes.catch_up()
        self._answers.catch_up()

    def flush(self) -> None:
        self._mistakes.flush()
        self._answers.flush()

    def add(self, mistakes: Iterable[OwnMistake]) -> None:
        """A game that is reviewed again leaves its mistakes as they are."""
        for mistake in mistakes:
            if mistake.key not in self._mistakes.catch_up():
                self._mistakes.note(mistake)

    def due(self) -> list[OwnMistake]:
        """The longest overdue first."""
        now, mistakes = time.time(), self._mistakes.noted.values()
        due = [mistake for mistake in mistakes if mistake.due is not None and mistake.due <= now]
        return sorted(due, key=lambda mistake: mistake.due or 0)

    def answer(self, mistake: OwnMistake, right: bool) -> str:
        """Returns when it comes back, as a sentence. Right answers in two windows count as one."""
        streak, wait = next_return(mistake.streak, right)
        due = None if wait is None else int(time.time() + wait.total_seconds())
        self._mistakes.note(mistake.model_copy(update={"streak": streak, "due": due}))
        if wait is None:
            return phrase("This position is solved, and will not come back.")
        return phrase("This position comes back {when}.", when=_from_now(wait.total_seconds()))

    def drop(self, mistake: OwnMistake) -> None:
        self._mistakes.note(mistake.model_copy(update={"streak": 0, "due": None}))

    def outlook(self) -> str:
        """What is due, or else when something will be."""
        if due := self.due():
            return counted("{count} of your mistakes is due.", "{count} of your mistakes are due.", len(due))
        mistakes = self._mistakes.noted.values()
        if later := [mistake.due for mistake in mistakes if mistake.due is not None]:
            return phrase("The next one comes back {when}.", when=_from_now(min(later) - time.time()))
        if any(mistake.streak for mistake in mistakes):
            return phrase("You have solved them all.")
        return phrase("Play a game, and its clear mistakes come here.")

    def note_answer(self, theme: str, right: bool) -> None:
        self._answers.note(ThemedAnswer(key=uuid.uuid4().hex[:12], theme=theme, right=right))

    def recent_answers(self, theme: str) -> list[bool]:
        answers = [answer.right for answer in self._answers.noted.values() if answer.theme == theme]
        return answers[-RECENT_ANSWERS:]


def _from_now(seconds: float) -> str:
    if (minutes := math.ceil(seconds / 60)) < 60:
        return counted("in {count} minute", "in {count} minutes", max(minutes, 1))
    if (hours := round(minutes / 60)) < 24:
        return counted("in {count} hour", "in {count} hours", hours)
    return counted("in {count} day", "in {count} days", round(hours / 24))
