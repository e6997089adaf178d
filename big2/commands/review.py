"""`big2 review`: what each move of some saved games cost, and why."""

import argparse
import json
import sys
from collections.abc import Sequence

from big2.commands.parser import Parser
from big2.plumbing.stopping import uninterrupted


def main(arguments: Sequence[str]) -> None:
    options = _parse(arguments)

    from big2.agents.trained import load_network_agent
    from big2.analysis.advice import Analysis
    from big2.analysis.prices import DEFAULT_WORLDS
    from big2.analysis.reviews import review, view_to_advise
    from big2.commands.progress import progress_bar
    from big2.commands.review_json import Reviewed, as_json
    from big2.commands.review_seats import find_seats
    from big2.commands.review_text import CANDIDATES, as_text

    seats = find_seats(options.files, options.seat, options.player)
    agent = load_network_agent(options.agent, "the coach")
    worlds = DEFAULT_WORLDS if options.worlds is None else options.worlds
    reviewed: list[Reviewed] = []
    try:
        with progress_bar(len(seats), "games") as show:
            for seat in seats:
                show(seat.path.name, len(reviewed))
                found = review(seat.record, seat.seat, seed=options.seed, worlds=worlds, agent=agent)
                view = view_to_advise(seat.record, seat.seat)
                analysis = view and Analysis(view, seed=options.seed, worlds=worlds, agent=agent)
                advice = analysis.candidates(None if options.json else CANDIDATES) if analysis else None
                reviewed.append(Reviewed(seat, found, advice))
    finally:  # after Ctrl-C, the games that are done are still worth having
        with uninterrupted():
            if reviewed and options.json:
                print(json.dumps(as_json(reviewed)))
            elif reviewed:
                print(as_text(reviewed, details=options.details))
            if 0 < len(reviewed) < len(seats):
                print(f"big2: stopped after {len(reviewed):,} of {len(seats):,} reviews", file=sys.stderr)


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser(
        "review",
        "Price each move of a saved game by what the player could know, and say why a costly one was wrong. "
        "Several games are summed up and rated. A game that stops at your turn gets advice.",
    )
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="a game record, a saved match, or a folder of them"
    )
    who = parser.add_mutually_exclusive_group()
    who.add_argument(
        "--seat",
        type=int,
        metavar="N",
        help="the seat to review (default: each known hand that no agent played)",
    )
    who.add_argument("--player", metavar="NAME", help="review this player, in whichever seat")
    parser.add_argument(
        "--details", action="store_true", help="list the moves of every game, not just a summary"
    )
    parser.add_argument("--json", action="store_true", help="print everything as JSON")
    parser.add_argument(
        "--agent",
        default="champion",
        help="the network that judges, such as a run folder (default: %(default)s)",
    )
    parser.add_argument(
        "--worlds",
        type=int,
        metavar="N",
        help="deals of the unseen cards to try a close call in (default: 512)",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="the seed of those deals (default: %(default)s)"
    )
    parser.add_language()
    return parser.parse(arguments)
