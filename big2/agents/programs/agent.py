"""`process:COMMAND`: an agent that asks a program for its moves."""

import contextlib
import json
import math
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from big2.agents.base import BatchAgent
from big2.agents.names import parse_name
from big2.agents.programs.command import resolve_command
from big2.agents.programs.protocol import as_line, requests_of
from big2.agents.programs.running import Program, ProgramError
from big2.cards import to_bits
from big2.engine.jit import Ints
from big2.engine.views import ViewBatch
from big2.errors import AgentError, Big2Error
from big2.game import view_at
from big2.plumbing.notices import tell_once

_DEFAULTS = {"timeout": "10", "startup": "60", "faults": "stop"}
_MAX_SECONDS = 86_400
_MAX_SILENT_STARTS = 10


class _Work(NamedTuple):
    programs: set[Program]
    faults: Counter[object]


_work: ContextVar[_Work | None] = ContextVar("work", default=None)


@contextlib.contextmanager
def ending_programs() -> Iterator[Counter[object]]:
    """The programs that start in this block end with it. It gives the faults in the block, by agent."""
    token = _work.set(work := _Work(set(), Counter()))
    try:
        yield work.faults
    finally:
        _work.reset(token)
        for program in work.programs:
            program.close()


class ProcessAgent(BatchAgent):
    """The program starts when it is first needed. A copy of the agent starts one of its own."""

    def __init__(self, name: str, folder: Path | None = None, words: list[str] | None = None) -> None:
        parsed = parse_name(name)
        options = _DEFAULTS | dict(parsed.options)
        try:
            if len(dict(parsed.options)) < len(parsed.options):
                raise AgentError("it sets an option twice")
            if options["faults"] not in ("stop", "count"):
                raise AgentError(f"faults must be stop or count, not {options['faults']!r:.200}")
            self._timeout, self._startup = (_seconds(key, options[key]) for key in ("timeout", "startup"))
            self._words = words or resolve_command(parsed.argument)
        except AgentError as error:
            raise AgentError(f"cannot load {name:.200}: {error}") from None
        self.name, self._folder = name, folder or Path.cwd()
        self._counts_faults = options["faults"] == "count"
        self._program: Program | None = None
        self._lock = threading.Lock()
        self._asked = self._faults = 0
        self._silent_starts = 0  # since the last answer

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name, self._folder, self._words)

    def close(self) -> None:
        """End the program. It starts again if the agent is asked for another move."""
        if self._program:
            self._program.close()

    def choose_batch(self, views: ViewBatch) -> Ints:
        choices = views.choices()
        # The default move: a pass, which comes last, or else the first.
        cards: Ints = choices.cards[choices.starts[:-1]] * (choices.cards[choices.starts[1:] - 1] != 0)
        if (undecided := choices.counts > 1).any():
            views, choices = views.take(np.flatnonzero(undecided)), choices.of_views(undecided)
            with self._lock:
                requests = requests_of(views, choices, self._asked + 1, self._timeout)
                self._asked += len(requests)
                chosen = cards[undecided]
                try:
                    for row, answer in self._answers(requests, views):
                        move, legal = answer.get("move"), requests[row]["legal_moves"]
                        if move in legal:
                            chosen[row] = choices.cards[choices.starts[row] + legal.index(move)]
                        elif (spelt_otherwise := self._read_move(answer, views, row)) is not None:
                            chosen[row] = spelt_otherwise
                except BaseException:
                    self.close()  # it may still owe answers
                    raise
            cards[undecided] = chosen
        return cards

    def _answers(
        self, requests: list[dict[str, Any]], views: ViewBatch
    ) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each answer as it comes, with its row.

        A fault that names no request is charged to the oldest. There is then no telling what else the program
        will say, so a fresh one gets the requests that are left.
        """
        lines = [as_line(request).encode() for request in requests]
        waiting = {request["id"]: row for row, request in enumerate(requests)}
        while waiting:
            program = self._running()
            program.send(b"".join(lines[row] for row in waiting.values()))
            try:
                while waiting:
                    answer = self._next_answer(program, waiting)
                    yield waiting.pop(answer["id"]), answer
            except ProgramError as error:
                self.close()
                self._fault(str(error), views, waiting.pop(next(iter(waiting))))

    def _next_answer(self, program: Program, waiting: dict[int, int]) -> dict[str, Any]:
        """The clock starts anew with each answer, so the wait in a program's own queue is never charged."""
        seconds = self._timeout + self._startup * bool(self._silent_starts)
        if (line := program.receive(seconds)) is None:
            hint = ". Does it flush its output after each line?" * bool(self._silent_starts)
            raise ProgramError(f"gave no answer in {seconds:g} seconds{hint}")
        try:
            answer = json.loads(line)
        except (ValueError, RecursionError):
            answer = None
        text = line.decode(errors="replace").strip()
        if not isinstance(answer, dict):
            raise ProgramError(f"wrote {text!r:.200}, which is no JSON object. Notes go to standard error")
        if type(answer.get("id")) is not int or answer["id"] not in waiting:
            raise ProgramError(f"wrote {text!r:.200}, which lacks the id of a request that awaits an answer")
        self._silent_starts = 0
        return answer

    def _read_move(self, answer: dict[str, Any], views: ViewBatch, row: int) -> int | None:
        """The cards of a move that is not spelt as in the request; None after a fault."""
        if isinstance(move := answer.get("move"), str):
            try:
                return to_bits(view_at(views, row).move(move).cards, views.rules.suits)
            except Big2Error as error:
                reason = f"made a bad move: {error}"
        elif "error" in answer:
            reason = f"reported {answer['error']!r:.500}"
        else:
            reason = f"answered {json.dumps(answer):.200}, which has no move as text"
        self._fault(reason, views, row)
        return None

    def _fault(self, reason: str, views: ViewBatch, row: int) -> None:
        message = f"{self.name} {reason} ({view_at(views, row)})"
        if not self._counts_faults:
            raise AgentError(message) from None
        if self._silent_starts >= _MAX_SILENT_STARTS:
            self._silent_starts = 0
            raise AgentError(f"{message}. It started {_MAX_SILENT_STARTS} times without an answer") from None
        if not self._faults:
            tell_once(f"{message}. The default move is played, now and after each further fault")
        self._faults += 1
        if work := _work.get():
            work.faults[self] += 1

    def _running(self) -> Program:
        if self._program is None or not self._program.usable:
            try:
                self._program = Program(self._words, self._folder)
            except OSError as error:
                raise AgentError(f"cannot start {self.name}: {error}") from None
            self._silent_starts += 1
            if work := _work.get():
                work.programs.difference_update([old for old in work.programs if not old.usable])
                work.programs.add(self._program)
        return self._program


def end_programs(agents: Iterable[object]) -> None:
    for agent in agents:
        if isinstance(agent, ProcessAgent):
            agent.close()


def _seconds(option: str, text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= _MAX_SECONDS:
        raise AgentError(f"{option} must be seconds above 0 and at most {_MAX_SECONDS:,}, not {text!r:.200}")
    return seconds
