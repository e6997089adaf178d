"""`big2 play`, `big2 watch` and `big2 replay`. Nothing slow is imported before the window is open."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs
from big2.gui.model.words import PERSON

from big2.cards import SEATS
from big2.commands.parser import AGENT_HELP, RULES_HELP, Parser
from big2.files import user_path
from big2.rules import Rules, load_rules

if TYPE_CHECKING:
    from big2.gui.modes.session import Session
    from big2.gui.processes.process import AgentProcess


def play(arguments: Sequence[str]) -> None:
    parser = Parser("play", "Play Big 2 against three agents. F1 in the window lists the rules and the keys.")
    parser.add_argument(
        "--against",
        nargs="+",
        default=["champion"],
        type=_agent_name,
        metavar="AGENT",
        help=f"one for all three seats, or three in the order of play (default: champion): {AGENT_HELP}",
    )
    parser.add_argument("--seat", type=int, choices=range(SEATS), default=0, help="your seat (default: 0)")
    options = _parse_live(parser, arguments)
    if len(options.against) not in (1, SEATS - 1):
        parser.error(f"--against takes one agent or three, not {len(options.against)}")
    opponents = (options.against * (SEATS - 1))[: SEATS - 1]

    def start(process: "AgentProcess") -> "Session":
        from big2.gui.modes.playing import Playing

        in_order = (PERSON, *opponents)
        players = tuple(in_order[(seat - options.seat) % SEATS] for seat in range(SEATS))
        rules = _rules(process, options, opponents[0])
        return Playing(process, players, rules, options.seed, options.save_games)

    _run(start, options.inspector)


def watch(arguments: Sequence[str]) -> None:
    parser = Parser(
        "watch", "Watch four agents play with open hands. A run's newest agent is picked up between games."
    )
    parser.add_argument(
        "agents",
        nargs="*",
        default=["champion"],
        type=_agent_name,
        metavar="AGENT",
        help=f"one for all seats, one against three of a second, or four (default: champion): {AGENT_HELP}",
    )
    options = _parse_live(parser, arguments)
    if len(options.agents) not in (1, 2, SEATS):
        parser.error(f"name one agent, two or four, not {len(options.agents)}")
    players = (*options.agents, *[options.agents[-1]] * SEATS)[:SEATS]

    def start(process: "AgentProcess") -> "Session":
        from big2.gui.modes.watching import Watching

        return Watching(
            process, players, _rules(process, options, players[0]), options.seed, options.save_games
        )

    _run(start, options.inspector)


def replay(arguments: Sequence[str]) -> None:
    parser = Parser(
        "replay", "Step through a saved game, and see where an agent would have played otherwise."
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="a game record")
    parser.add_argument(
        "--agent",
        default="champion",
        help="who reviews it: champion (the default), a run folder, a .safetensors file or 2018:PATH",
    )
    options = parser.parse(arguments)

    def start(process: "AgentProcess") -> "Session":
        from big2.gui.modes.reviewing import Review

        from big2.record import Record

        return Review.of_record(process, Record.load(options.file), options.agent)

    from big2.gui.window import NoDisplayError

    try:
        _run(start, inspector=True)
    except NoDisplayError:
        from big2.record import Record

        Record.load(options.file)  # a fault in the file is worth knowing of on any machine
        raise


def _parse_live(parser: Parser, arguments: Sequence[str]) -> argparse.Namespace:
    folder = platformdirs.user_data_path("big2", appauthor=False) / "games"
    parser.add_argument(
        "--rules", help=f"{RULES_HELP} (default: what the first agent was trained for, or classic)"
    )
    parser.add_argument("--seed", type=int, help="the seed of the first deal (default: a fresh one)")
    parser.add_argument("--inspector", action="store_true", help="start with the inspector open")
    parser.add_argument(
        "--save-games",
        default=folder,
        metavar="DIR",
        help="where games are saved (default: %(default)s)",
    )
    options = parser.parse(arguments)
    options.save_games = user_path(options.save_games)
    options.rules = None if options.rules is None else load_rules(options.rules)
    return options


def _agent_name(name: str) -> str:
    if name == PERSON:
        raise argparse.ArgumentTypeError(f"{name!r} is not an agent; big2 play seats you by itself")
    return name


def _rules(process: "AgentProcess", options: argparse.Namespace, first_agent: str) -> Rules:
    from big2.gui.processes.process import result_of

    from big2.commands.agent_names import trained_rules

    return options.rules or result_of(process.submit(trained_rules, first_agent))


def _run(start: Callable[["AgentProcess"], "Session"], inspector: bool) -> None:
    from big2.gui.app import run

    run(start, inspector)
