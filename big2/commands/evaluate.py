"""`big2 eval`: a duplicate match."""

import dataclasses
import json
from collections.abc import Sequence

from big2.commands.parser import AGENT_HELP, RULES_HELP, Parser


def main(arguments: Sequence[str]) -> None:
    parser = Parser(
        "eval", "Play each deal four times: the agent once in each seat, against three of the other."
    )
    parser.add_argument("agent", metavar="AGENT", help=AGENT_HELP)
    parser.add_argument(
        "--against", metavar="AGENT", required=True, help="the agent in the other three seats"
    )
    parser.add_argument("--deals", type=int, default=1000, metavar="N", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="default: %(default)s")
    parser.add_argument("--rules", default="classic", metavar="R", help=RULES_HELP)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    options = parser.parse(arguments)

    from big2.arena import evaluate

    result = evaluate(
        options.agent, options.against, deals=options.deals, seed=options.seed, rules=options.rules
    )
    print(json.dumps(dataclasses.asdict(result)) if options.json else result)
