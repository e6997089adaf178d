"""`big2 eval`: a duplicate match, or a cross table of them."""

import argparse
import contextlib
import dataclasses
import json
import sys
from collections.abc import Sequence

from big2.commands.parser import AGENT_HELP, RULES_HELP, Parser


def main(arguments: Sequence[str]) -> None:
    options = _parse(arguments)

    from big2.commands.matches import Side, play_matches, print_table

    agents = [Side.named(name, options.sample) for name in dict.fromkeys(options.agents)]
    against = [
        Side.named(name, options.sample_against) for name in dict.fromkeys(options.against or options.agents)
    ]
    pairs = [(agent, other) for agent in agents for other in against]
    single = len(options.agents) == len(options.against) == 1
    if not options.against and len(pairs) > 1:
        pairs = [(agent, other) for agent, other in pairs if agent != other]  # zero, by symmetry
    with contextlib.redirect_stdout(sys.stderr):  # what a user's bot prints must not spoil the JSON
        results = play_matches(pairs, options.rules, options.deals, options.seed, options.save_games)

    if single:
        result = results[pairs[0]]
        print(json.dumps(dataclasses.asdict(result)) if options.json else result)
    elif options.json:
        matches = [
            {"agent": agent.name, "against": other.name, **dataclasses.asdict(result)}
            for (agent, other), result in results.items()
        ]
        print(json.dumps({"matches": matches}))
    else:
        print_table(agents, against, results)


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser(
        "eval",
        "Play each deal four times: the agent once in each seat, against three copies of the other. "
        "Several agents give a cross table.",
        usage="big2 eval AGENT [AGENT ...] [--against AGENT [AGENT ...]] [options]",
    )
    parser.add_argument("agents", metavar="AGENT", nargs="+", help=AGENT_HELP)
    parser.add_argument(
        "--against",
        metavar="AGENT",
        nargs="+",
        action="extend",
        default=[],
        help="the agent in the other three seats; without this, the agents play each other",
    )
    parser.add_argument(
        "--deals", type=int, default=1000, metavar="N", help="for each match (default: %(default)s)"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="of the deals and all draws (default: %(default)s)"
    )
    parser.add_argument("--rules", metavar="R", help=f"{RULES_HELP} (default: classic)")
    parser.add_argument(
        "--sample", action="store_true", help="a network that is scored draws its moves, not the likeliest"
    )
    parser.add_argument("--sample-against", action="store_true", help="so does one in the other three seats")
    parser.add_argument("--save-games", metavar="DIR", help="save every game there, for big2 replay")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    options = parser.parse(arguments)
    if len(options.agents) == 1 and not options.against:
        parser.error("one agent needs an opponent: add --against AGENT, or name more agents")
    return options
