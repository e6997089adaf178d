"""`big2 play`, `big2 watch` and `big2 replay`. Nothing slow is imported before the window is open."""

import argparse
import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from big2.agents.names import file_of
from big2.cards import SEATS
from big2.commands.parser import AGENT_HELP, RULES_HELP, Parser
from big2.plumbing.files import user_path
from big2.rules import CHOICES, Rules, load_rules

from .model.words import PERSON

if TYPE_CHECKING:
    from .modes.session import Session

_NAMES_A_GAME = ("against", "seat", "rules", "players", "seed", "deals", "until")
_IN_WORDS = {2: "two", 3: "three", 4: "four"}


def play(arguments: Sequence[str]) -> None:
    parser = Parser(
        "play",
        "Play Big 2 against agents. This opens the start screen, unless an option says which game to deal. "
        "F1 in the window explains the rules and the keys.",
    )
    parser.add_argument(
        "--against",
        nargs="+",
        type=_agent_name,
        metavar="AGENT",
        help=f"one for all other seats, or one for each in turn (default: champion): {AGENT_HELP}",
    )
    parser.add_argument("--seat", type=int, choices=range(SEATS), help="your seat (default: 0)")
    options = _parse_live(parser, arguments)
    if all(getattr(options, name) is None for name in _NAMES_A_GAME):
        _run(lambda session: _show_start_screen(session, options.inspector), options.save_games)
        return
    against, seat = options.against or ["champion"], options.seat or 0

    def seat_players(players: int) -> tuple[str, ...]:
        if len(against) not in (1, players - 1):
            allowed = "one agent" + f" or {_IN_WORDS.get(players - 1)}" * (players > 2)
            parser.error(f"--against takes {allowed} at a table of {players}, not {len(against)}")
        if seat >= players:
            parser.error(f"a table of {players} has no seat {seat}: its seats are 0 to {players - 1}")
        in_order = (PERSON, *against * SEATS)
        return tuple(in_order[(other - seat) % players] for other in range(players))

    _deal(options, against[0], seat_players)


def watch(arguments: Sequence[str]) -> None:
    parser = Parser(
        "watch", "Watch agents play with open hands. A run's newest agent is picked up between games."
    )
    parser.add_argument(
        "agents",
        nargs="*",
        default=["champion"],
        type=_agent_name,
        metavar="AGENT",
        help=f"one for all seats, one against a second, or one for each (default: champion): {AGENT_HELP}",
    )
    options = _parse_live(parser, arguments)

    def seat_players(players: int) -> tuple[str, ...]:
        if len(options.agents) not in (1, 2, players):
            allowed = "one agent or two" if players == 2 else f"one agent, two or {_IN_WORDS[players]}"
            parser.error(f"name {allowed} for a table of {players}, not {len(options.agents)}")
        return (*options.agents, *[options.agents[-1]] * players)[:players]

    _deal(options, options.agents[0], seat_players)


def replay(arguments: Sequence[str]) -> None:
    parser = Parser("replay", "Step through a saved game, and see what each move cost.")
    parser.add_argument("file", type=Path, metavar="FILE", help="a game record")
    parser.add_argument(
        "--agent",
        type=_agent_name,
        help="open the inspector on this network: champion, a run folder, a .safetensors file or 2018:PATH",
    )
    options = parser.parse(arguments)

    def begin(session: "Session") -> None:
        from big2.record import load_record

        from .modes.reviewing import open_review

        session.await_engine()
        open_review(session, load_record(options.file), options.agent)

    from .window import NoDisplayError

    try:
        _run(begin, None)
    except NoDisplayError:
        from big2.record import load_record

        load_record(options.file)  # a fault in the file is worth knowing of on any machine
        raise


def _parse_live(parser: Parser, arguments: Sequence[str]) -> argparse.Namespace:
    parser.add_argument(
        "--rules", help=f"{RULES_HELP} (default: what the first agent was trained for, or classic)"
    )
    parser.add_argument(
        "--players",
        type=int,
        choices=sorted(CHOICES["players"]),
        help="how many play (default: as the rules say)",
    )
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--deals", type=_positive, metavar="N", help="play a match of N deals")
    length.add_argument(
        "--until", type=_positive, metavar="N", help="play a match until a total is -N or lower"
    )
    parser.add_argument(
        "--seed", type=int, help="the seed of the first deal, or of the match (default: a fresh one)"
    )
    parser.add_argument("--inspector", action="store_true", help="start with the inspector open")
    parser.add_argument(
        "--save-games", metavar="DIR", help="where games are saved (default: games in big2's own data folder)"
    )
    options = parser.parse(arguments)
    options.save_games = None if options.save_games is None else user_path(options.save_games)
    options.rules_file = Path(options.rules).name if str(options.rules).endswith(".toml") else ""
    options.rules = None if options.rules is None else load_rules(options.rules)
    return options


def _agent_name(name: str) -> str:
    if not name:
        raise argparse.ArgumentTypeError("an agent's name cannot be empty")
    if name == PERSON:
        raise argparse.ArgumentTypeError(f"{name!r} is not an agent; big2 play seats you by itself")
    return name


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text!r:.80}")
    return int(text)


def _show_start_screen(session: "Session", inspector: bool) -> None:
    from .modes.dealing import load_usual_opponents

    session.inspect = inspector
    load_usual_opponents(session)


def _deal(
    options: argparse.Namespace, first_agent: str, seat_players: Callable[[int], tuple[str, ...]]
) -> None:
    """Go straight to a table. `seat_players` names who sits where, for any number of players."""
    if options.players or options.rules or not file_of(first_agent):  # else only the agent's file can tell
        seat_players(options.players or (options.rules or Rules()).players)

    def begin(session: "Session") -> None:
        from big2.commands.agent_names import trained_rules

        from .model.series import Setup
        from .modes.dealing import new_table, sit_down

        session.await_engine()
        rules = options.rules or session.opponents.process.submit(trained_rules, first_agent).result()
        rules = dataclasses.replace(rules, players=options.players or rules.players)
        setup = Setup(rules, seat_players(rules.players), options.deals, options.until)
        session.inspect, session.opponents.named = options.inspector, setup.players
        session.given_rules = {options.rules_file: options.rules} if options.rules_file else {}
        loading, make = new_table(session, setup, options.seed)
        sit_down(session, make, loading.result())

    _run(begin, options.save_games)


def _run(begin: Callable[["Session"], object], games_folder: Path | None) -> None:
    from .app import run

    run(begin, games_folder)
