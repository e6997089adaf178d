"""`big2 bot`: any agent as a program that plays through its standard input and output."""

import contextlib
import io
import sys
from collections.abc import Sequence
from typing import cast

from big2.commands.parser import AGENT_HELP, Parser
from big2.plumbing.arguments import check_count

_MAX_THREADS = 1024


def main(arguments: Sequence[str]) -> None:
    parser = Parser(
        "bot", "Answer the requests of docs/bots.md: one JSON object a line, on standard input and output."
    )
    parser.add_argument("agent", metavar="AGENT", help=AGENT_HELP)
    parser.add_argument("--seed", type=int, metavar="S", help="of the agent's draws (default: a fresh one)")
    parser.add_argument(
        "--threads",
        type=int,
        default=1,
        metavar="N",
        help="ask a python: bot about N positions at once, if it waits for a service (default: %(default)s)",
    )
    options = parser.parse(arguments)
    threads = check_count(options.threads, "--threads", _MAX_THREADS)

    from big2.agents.loading import load_agent
    from big2.agents.programs.serving import serve
    from big2.engine.deals import check_seed

    answers = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):  # what a user's bot prints must not pass for an answer
        agent = load_agent(options.agent, seed=check_seed(options.seed))
        serve(agent, cast(io.BufferedIOBase, sys.stdin.buffer), answers, threads)
