"""`big2 eval`: an evaluation on duplicate deals, or a cross table of them."""

import argparse
import contextlib
import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from big2.agents.population import as_population, members_of
from big2.commands.parser import AGENT_HELP, RULES_HELP, Parser, UsageError
from big2.commands.weights import add_weights, weighted

if TYPE_CHECKING:
    from big2.commands.matches import Side


def main(arguments: Sequence[str]) -> None:
    options = _parse(arguments)

    from big2.commands.match_results import match_json, print_json, print_tables
    from big2.commands.matches import Pair, Side, play_matches

    rows = [Side.named([name], options.sample) for name in dict.fromkeys(options.agents)]
    given = _opponents(options)
    columns = list(
        dict.fromkeys(given or [Side.named([name], options.sample_against) for name in options.agents])
    )
    for flag, sides in (("sample", rows), ("sample_against", columns)):
        if getattr(options, flag) and not any(side.sample for side in sides):
            print(
                f"big2: --{flag.replace('_', '-')} changes nothing: no network plays there", file=sys.stderr
            )
    pairs = [Pair(row, column) for row in rows for column in columns]
    is_cross_table = not given and len(pairs) > 1
    if is_cross_table:
        pairs = [pair for pair in pairs if pair.agent != pair.against]  # zero, by symmetry
    with contextlib.redirect_stdout(sys.stderr):  # what a user's bot prints must not spoil the JSON
        results = play_matches(pairs, options.rules, options.deals, options.seed, options.save_games)

    if len(options.agents) == len(given) == 1:
        result = results[pairs[0]]
        print(json.dumps(match_json(result, options.deal_scores)) if options.json else result)
    elif options.json:
        print_json(results, is_cross_table, options.deal_scores)
    else:
        print_tables(rows, columns, results, is_cross_table)


def _opponents(options: argparse.Namespace) -> "list[Side]":
    from big2.commands.matches import Side

    sample, by_table = options.sample_against, options.draw_by == "table"
    if options.weights:
        sides = [Side.drawn_from(weighted(options.against, options.weights, "--against"), sample, by_table)]
    else:
        sides = [
            Side.drawn_from({name: 1}, sample, by_table)
            if as_population(name)
            else Side.named([name], sample)
            for name in options.against
        ]
    if options.draw_by and not any(side.weights for side in sides):
        raise UsageError(
            "--draw-by needs a population: add --weights, or name a folder of agents after --against"
        )
    return sides + [Side.named(names, sample) for names in options.opponents]


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser(
        "eval",
        "Score an agent on duplicate deals: each deal is played once for each seat, with the agent in that "
        "seat. Several agents against the same opponents give paired differences. Several agents alone play "
        "each other, and get ratings. Runs that differ only in their seed are also summed up together.",
        usage="big2 eval AGENT [AGENT ...] [--against AGENT [AGENT ...]] [options]",
    )
    parser.add_argument("agents", metavar="AGENT", nargs="+", help=f"{AGENT_HELP}; or a folder of agents")
    parser.add_argument(
        "--against",
        metavar="AGENT",
        nargs="+",
        action="extend",
        default=[],
        help="the agent in all the other seats, or a folder of agents; several give an evaluation each",
    )
    add_weights(parser, "--against")
    parser.add_argument(
        "--draw-by",
        choices=["seat", "table"],
        help="from a population, draw an opponent for each seat, or one for a whole table (default: seat)",
    )
    parser.add_argument(
        "--opponents",
        metavar="AGENT",
        nargs="+",
        action="append",
        default=[],
        help="a different agent for each of the other seats, in turn order; repeat it for more evaluations",
    )
    parser.add_argument(
        "--deals", type=int, default=1000, metavar="N", help="for each evaluation (default: %(default)s)"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="of the deals and all draws (default: %(default)s)"
    )
    parser.add_argument("--rules", metavar="R", help=f"{RULES_HELP} (default: classic)")
    parser.add_argument(
        "--sample",
        action="store_true",
        help="a network that is being scored samples its moves from its policy",
    )
    parser.add_argument(
        "--sample-against", action="store_true", help="networks in the other seats sample theirs"
    )
    parser.add_argument("--save-games", metavar="DIR", help="save every game there, for big2 replay")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--deal-scores", action="store_true", help="print JSON, with the score of each deal")
    options = parser.parse(arguments)
    options.json |= options.deal_scores
    options.agents = [
        one for name in options.agents for one in members_of(as_population(name) or {}) or [name]
    ]
    if len(options.agents) == 1 and not options.against and not options.opponents:
        parser.error("one agent needs an opponent: add --against AGENT, or name more agents")
    return options
