"""`big2 export`: games as arrays, from self-play or from records."""

import argparse
import contextlib
import sys
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING

from big2.agents.names import AGENT_HELP, parse_name
from big2.commands.parser import RULES_HELP, Parser
from big2.errors import Big2Error
from big2.plumbing.stopping import uninterrupted, until_stopped

if TYPE_CHECKING:
    from big2.game import Game, GameSequence

_DEFAULT_GAMES = 1000
_MAX_GAMES = 100_000_000
_GAMES_AT_ONCE = 4096


def main(arguments: Sequence[str]) -> None:
    options = _parse(arguments)

    from big2.arena.datasets import write_dataset

    games = _self_play(options) if options.agents else _records(options.records)
    with uninterrupted():  # after Ctrl-C, the games so far make a whole dataset
        with contextlib.closing(games):  # so that its progress bar is gone before an error is printed
            decisions, path = write_dataset(
                until_stopped(games), options.out, options.observation, options.include_forced
            )
        print(f"Wrote {decisions:,} decisions to {path}")


def _self_play(options: argparse.Namespace) -> Generator["GameSequence", None, None]:
    from big2.agents.loading import load_lineup
    from big2.arena.playouts import batches_of, play_deals
    from big2.commands.agent_names import point_out_other_rules
    from big2.commands.progress import progress_bar
    from big2.engine.deals import check_seed
    from big2.observations import get_layout
    from big2.plumbing.arguments import check_count
    from big2.rules import load_rules

    games = _DEFAULT_GAMES if options.games is None else options.games
    check_count(games, "games", _MAX_GAMES)
    rules, seed = load_rules("classic" if options.rules is None else options.rules), check_seed(options.seed)
    get_layout(options.observation, rules)  # before any game is played
    agents = options.agents[0] if len(options.agents) == 1 else options.agents
    lineup = load_lineup(agents, rules.players, rules, seed, sample=bool(options.sample))
    if options.rules is None:
        point_out_other_rules(options.agents)
    if options.sample and not any(parse_name(name).can_sample for name in options.agents):
        print("big2: --sample changes nothing, since none of these agents is a network", file=sys.stderr)
    if options.seed is None:
        print(f"big2: dealing from --seed {seed}", file=sys.stderr)
    with progress_bar(games, "games") as show:
        for deals in batches_of(range(games), lineup.agents, _GAMES_AT_ONCE):
            show("playing", deals.start)
            yield play_deals(lineup, rules, seed, deals)


def _records(names: Sequence[str]) -> Generator["Game", None, None]:
    from big2.commands.saved_games import Skipped, saved_games
    from big2.record import Record

    first = None
    with Skipped() as skipped, contextlib.closing(saved_games(names, skipped)) as games:
        for game in games:
            if not isinstance(game.record, Record):
                if not game.in_folder:
                    raise Big2Error(f"{game}: this record gives only one hand, and an export needs all hands")
                skipped.add(game, "as a record of only one hand")
                continue
            first, played = first or game, game.record.game()
            if played.rules != first.record.rules:
                raise Big2Error(
                    f"a dataset cannot mix rules, but {first} has '{first.record.rules}' "
                    f"and {game} has '{played.rules}'"
                )
            if not played.over:
                skipped.add(game, "as unfinished")
            yield played  # even then, since it counts in the numbering of the games


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser(
        "export",
        "Write the decisions of many games as arrays that NumPy loads: observations, legal moves, choices "
        "and returns. The games are saved records, or are played now by --agents.",
        usage="big2 export --out PATH (RECORD ... | --agents AGENT ...) [options]",
    )
    parser.add_argument(
        "records", metavar="RECORD", nargs="*", help="a game record, a saved match, or a folder of them"
    )
    parser.add_argument("--out", required=True, metavar="PATH", help="a new folder, or a new .npz file")
    parser.add_argument(
        "--observation",
        default="compact",
        metavar="LAYOUT",
        help="of the observations (default: %(default)s)",
    )
    parser.add_argument(
        "--include-forced", action="store_true", help="also write the turns that have only one legal move"
    )
    playing = parser.add_argument_group("to play the games now")
    playing.add_argument(
        "--agents", metavar="AGENT", nargs="+", help=f"one for all seats, or one for each: {AGENT_HELP}"
    )
    playing.add_argument("--games", type=int, metavar="N", help=f"how many (default: {_DEFAULT_GAMES})")
    playing.add_argument(
        "--seed", type=int, metavar="S", help="of the deals and all draws (default: a new one)"
    )
    playing.add_argument("--rules", metavar="R", help=f"{RULES_HELP} (default: classic)")
    playing.add_argument(
        "--sample", action="store_true", default=None, help="networks sample their moves from their policy"
    )
    options = parser.parse(arguments)
    if bool(options.records) == bool(options.agents):
        parser.error("name either saved records, or --agents to play the games now")
    for flag in ("games", "seed", "rules", "sample"):
        if options.records and getattr(options, flag) is not None:
            parser.error(f"--{flag} goes with --agents: records are exported as they were played")
    return options
