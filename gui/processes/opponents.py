"""The window's side of the agents that play: it asks for their moves, and never waits for one."""

from concurrent.futures import Future
from typing import NamedTuple

from big2.agents.names import starts_program
from big2.errors import AgentError
from big2.moves import Move
from big2.plumbing.shell import command_line
from big2.rules import Rules

from ..model.position import Position
from ..model.words import PERSON
from . import thinking
from .process import AgentProcess

_SLOW_SECONDS = 2  # after which an agent is said to be thinking, and is stopped if its move is not wanted


class _Question(NamedTuple):
    position: Position
    answer: Future[Move]
    asked: float


class SeatedAgents:
    def __init__(self, process: AgentProcess) -> None:
        self.process = process
        self.named: tuple[str, ...] = ()  # on the command line; no other program is started
        self._question: _Question | None = None
        self._stale: _Question | None = None  # no longer wanted, but the agent is still at it
        self._now = 0.0

    @property
    def slow(self) -> bool:
        """Whether the move that is wanted has been long in coming."""
        return self._overdue(self._question)

    def prepare(self, players: tuple[str, ...], rules: Rules, seed: int | None) -> Future[list[str]]:
        """Load the agents for a game. The result is what the user should be told about them."""
        self.forget()
        if any(starts_program(name) and name not in self.named for name in players):
            return _refusal([name for name in players if name != PERSON])
        return self.process.submit(thinking.prepare, players, rules, seed)

    def ask(self, name: str, position: Position) -> Future[Move]:
        """The move of the agent `name` at `position`. Asking again gives the same future."""
        if self._question is None or self._question.position is not position:
            self.forget()
            answer = self.process.submit(thinking.choose, name, position.view)
            self._question = _Question(position, answer, self._now)
        return self._question.answer

    def forget(self) -> None:
        question, self._question = self._question, None
        if question and not question.answer.cancel() and not question.answer.done():
            self._stale = question

    def update(self, now: float) -> None:
        self._now = now
        if self._overdue(self._stale):  # a bot that hangs would hold up every later game
            self._stale = None
            self.process.stop()

    def _overdue(self, question: _Question | None) -> bool:
        return bool(question and not question.answer.done() and self._now - question.asked > _SLOW_SECONDS)


def _refusal(agents: list[str]) -> Future[list[str]]:
    command = command_line("big2", "play", "--against", *(agents if len(set(agents)) > 1 else agents[:1]))
    refusal: Future[list[str]] = Future()
    refusal.set_exception(
        AgentError(
            "big2 starts no program that only a file names. If you trust this one, open the table with "
            f"{command}, go to the start screen, and try again"
        )
    )
    return refusal
