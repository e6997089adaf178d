"""`big2 train-beliefs`: train a belief model on some agents' games, and say how good it is."""

import argparse
import contextlib
import dataclasses
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from big2.commands.parser import AGENT_HELP, RULES_HELP, Parser
from big2.errors import Big2Error
from big2.plumbing.files import publish, user_path, workshop
from big2.plumbing.shell import command_line
from big2.plumbing.stopping import uninterrupted
from big2.rules import CHOICES, Rules, load_rules

if TYPE_CHECKING:
    from big2.analysis.belief_network import BeliefNetwork

_DEFAULT_GAMES = 100_000
_MAX_GAMES = 1_000_000_000
_MAX_WORKERS = 60  # Windows allows a pool no more
_TEST_GAMES = 200
_DEVICES = ("cpu", "cuda", "mps", "auto")


def main(arguments: Sequence[str]) -> None:
    options = _parse(arguments)
    path, tables = _new_file(options.file), _tables(options)

    import numpy as np

    from big2.agents.loading import load_agent
    from big2.agents.networks.devices import find_device, resolve
    from big2.agents.search.belief_model import BeliefDescription
    from big2.agents.search.beliefs import shipped_file
    from big2.analysis import belief_network
    from big2.analysis.belief_examples import play_examples
    from big2.analysis.belief_quality import assess
    from big2.analysis.belief_training import Course, train_beliefs
    from big2.commands.progress import progress_bar
    from big2.engine.deals import check_seed

    device = resolve(options.device)
    if device != options.device:  # the model's history says what was really run; the last flag wins
        arguments = [*arguments, "--device", device]
    random = np.random.default_rng(check_seed(options.seed))
    agents = {name: load_agent(name, sample=True, seed=options.seed) for name in options.agents}
    for agent in agents.values():
        for rules in tables:
            load_agent(agent, rules=rules)  # refuses rules that it cannot play
    if options.init == "none":
        network = belief_network.new_belief_network(BeliefDescription(), options.seed)
    else:
        start = shipped_file() if options.init is None else user_path(options.init)
        network = belief_network.load_belief_network(start)

    games = options.games or (_MAX_GAMES if options.minutes else _DEFAULT_GAMES)
    seconds = 60 * options.minutes if options.minutes else math.inf
    course = Course(options.agents, tables, games, seconds, options.workers, str(find_device(device)))
    used = 0
    with contextlib.closing(train_beliefs(network, course, random)) as updates:
        try:
            with progress_bar(100, "percent") as show:
                for used, share in updates:  # noqa: B007 (the last count is saved)
                    show("Training", int(100 * share))
        except BaseException as stop:  # Ctrl-C, or a worker or an agent that failed
            if used:
                _save(network, path, arguments, used)
            else:
                stop.add_note("training had not begun, so no model is saved")
            raise
        _save(network, path, arguments, used)

    for rules in dict.fromkeys(tables):
        examples = play_examples([agents[name] for name in options.agents], rules, _TEST_GAMES, random)
        print(f"{rules}: {assess(network, examples)}", flush=True)


def _save(network: "BeliefNetwork", path: Path, arguments: Sequence[str], games: int) -> None:
    from big2.agents.search.belief_model import BeliefStage
    from big2.analysis import belief_network

    with uninterrupted(), workshop(path) as folder:
        command = command_line("big2", "train-beliefs", *arguments)
        network.description.history.append(BeliefStage(command=command, games=games))
        belief_network.save_belief_network(folder / path.name, network)
        path = publish(folder / path.name, path)
        name = command_line(f"search:champion,beliefs={path}")
        print(f"Saved {path} after {games:,} games. To search with it, name the agent {name}", flush=True)


def _new_file(name: str) -> Path:
    """Checked first, so that no training is lost for want of a place to save it."""
    path = user_path(name)
    if os.path.lexists(path):
        raise Big2Error(f"cannot save the model as {path}: it exists already")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise Big2Error(f"cannot save the model as {path}: {path.parent} is not a folder that can be written")
    return path


def _tables(options: argparse.Namespace) -> list[Rules]:
    return [
        dataclasses.replace(rules, players=players)
        for rules in map(load_rules, options.rules)
        for players in options.players or [rules.players]
    ]


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser(
        "train-beliefs",
        "Train a model of who holds the unseen cards, on the games of some agents. "
        "An agent, a set of rules or a number of players that is listed twice comes up twice as often.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="where to save the model, such as beliefs.safetensors")
    add(
        "--agents",
        metavar="AGENT",
        nargs="+",
        default=["champion"],
        help=f"each seat is played by one of these, at random: {AGENT_HELP} (default: champion)",
    )
    add("--rules", metavar="R", nargs="+", default=["classic"], help=f"{RULES_HELP} (default: classic)")
    add(
        "--players",
        metavar="N",
        nargs="+",
        type=int,
        choices=CHOICES["players"],
        help="play each set of rules with these numbers of players (default: as the rules say)",
    )
    add("--games", type=int, metavar="N", help=f"stop after this many games (default: {_DEFAULT_GAMES:,})")
    add("--minutes", type=float, metavar="M", help="stop after this much training")
    add("--init", metavar="FILE", help="the model to start from, or 'none' (default: the shipped one)")
    add("--workers", type=int, default=1, metavar="N", help="processes that play the games (default: 1)")
    add("--device", choices=_DEVICES, default="cpu", help="where the model learns (default: cpu)")
    add("--seed", type=int, default=0, metavar="S", help="the seed of all random draws (default: 0)")
    options = parser.parse(arguments)
    if options.games is not None and not 10 <= options.games <= _MAX_GAMES:
        parser.error(f"--games must be from 10 to {_MAX_GAMES:,}, not {options.games}")
    if options.minutes is not None and not 0 < options.minutes < math.inf:
        parser.error(f"--minutes must be a number above 0, not {options.minutes}")
    if not 1 <= options.workers <= _MAX_WORKERS:
        parser.error(f"--workers must be from 1 to {_MAX_WORKERS}, not {options.workers}")
    return options
