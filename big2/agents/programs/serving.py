"""The other end of the protocol: any agent of ours answers requests."""

import io
import itertools
import json
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TextIO

from big2.agents.base import Agent, BatchAgent, ScoringAgent, ask
from big2.agents.programs.protocol import as_line, move_text, views_of
from big2.agents.programs.running import MAX_LINE
from big2.errors import AgentError, Big2Error
from big2.game import view_at

_READ_AT_ONCE = 2**16  # bytes


def serve(agent: Agent, source: io.BufferedIOBase, sink: TextIO, threads: int = 1) -> None:
    """Answer requests until `source` ends. A Python bot is asked about up to `threads` positions at once."""
    if threads > 1 and isinstance(agent, BatchAgent):
        raise Big2Error(
            "--threads is for a bot of your own with choose(view), such as one that calls a service"
        )
    writing = threading.Lock()

    def write(answers: list[dict[str, Any]]) -> None:
        with writing:
            sink.write("".join(map(as_line, answers)))
            sink.flush()

    def answer_one(request: dict[str, Any]) -> None:
        try:
            answer = {"move": str(ask(agent, view_at(views_of([request]), 0)))}
        except AgentError as error:
            answer = {"error": str(error)}
        except Big2Error as error:
            answer = {"error": f"this request cannot be used: {error}"}
        write([{"id": request.get("id"), **answer}])

    pool = ThreadPoolExecutor(threads)
    try:
        for arrived in _requests(source):
            for _, group in itertools.groupby(arrived, lambda request: request.get("switches")):
                requests = list(group)
                if answers := _answer_together(agent, requests):
                    write(answers)
                    continue
                for request in requests:
                    if threads > 1:
                        pool.submit(answer_one, request)
                    else:
                        answer_one(request)  # on this thread, where Ctrl-C reaches it
        pool.shutdown()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _answer_together(agent: Agent, requests: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Empty if one of them fails, or if the agent may be so slow that the first answer would be late."""
    if not isinstance(agent, BatchAgent):
        return []
    try:
        views = views_of(requests)
        if not isinstance(player := agent.under(views.rules), ScoringAgent):
            return []
        moves = [move_text(cards, views.rules.suits) for cards in player.choose_batch(views).tolist()]
    except Big2Error:
        return []
    return [{"id": request.get("id"), "move": move} for request, move in zip(requests, moves, strict=True)]


def _requests(source: io.BufferedIOBase) -> Iterator[list[dict[str, Any]]]:
    """The requests that have arrived, without waiting for more."""
    rest = b""
    while block := source.read1(_READ_AT_ONCE) or b"\n" * bool(rest):
        *lines, rest = (rest + block).split(b"\n")
        if len(rest) > MAX_LINE:
            raise Big2Error(f"a request is a line of at most {MAX_LINE:,} bytes")
        messages = (_message(line) for line in lines if line.strip())
        yield [message for message in messages if isinstance(message, dict) and "legal_moves" in message]


def _message(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise Big2Error(f"a request is a line of JSON, not {line.decode(errors='replace')!r:.200}") from None
