"""Whether the coach's prices are true, how often it faults the search, and how long a review takes."""

import argparse
import time

import numpy as np
from many_games import Columns, add_options, interval, load, measure
from real_deals import real_differences, turns_of
from threadpoolctl import threadpool_limits

import big2
from big2.agents.base import BatchAgent
from big2.analysis.prices import DEFAULT_WORLDS, VERDICTS, price_moves


def judge(player: BatchAgent, options: argparse.Namespace, deals: range, *, only_odd: bool) -> Columns:
    """Each decision of the player's among champions: the cost that the coach names, and the real one.

    `only_odd` leaves out the moves that the champion makes too, which cost too little to bear on a slope.
    """
    champion = load("champion", options.rules, options.device)
    rows, positions, cards = turns_of(player, champion, options.rules, deals)
    views = positions.views(np.arange(len(rows)))
    decisions = np.flatnonzero(
        cards != champion.choose_batch(views) if only_odd else views.choices().counts > 1
    )
    positions, cards = positions.take(decisions), cards[decisions]
    priced = price_moves(champion, positions.views(np.arange(len(cards))), 0, DEFAULT_WORLDS)
    choices = priced.choices
    played, best = (
        choices.cards == cards[choices.owners],
        choices.cards[priced.order[choices.starts[:-1]]],
    )
    differ, real = np.flatnonzero(best != cards), np.zeros((len(cards), 1 + options.twins), np.float32)
    if len(differ):
        moves = best[differ], cards[differ]
        real[differ] = real_differences(champion, champion, positions.take(differ), *moves, options.twins)
    return {
        "deals": deals.start + rows[decisions],
        "named": priced.costs[played],
        "ci95": priced.costs_ci95[played],
        "verdicts": priced.verdicts[played],
        "real": real,
    }


def judge_weak_player(options: argparse.Namespace, deals: range) -> Columns:
    return judge(big2.load_agent(options.player, seed=deals.start), options, deals, only_odd=True)


def judge_search(options: argparse.Namespace, deals: range) -> Columns:
    """Its seed is not the coach's, so that they try their moves in different worlds."""
    search = big2.SearchAgent(load("champion", options.rules, options.device), seed=1)
    return judge(search, options, deals, only_odd=False)


def slope(named: np.ndarray, real: np.ndarray, deals: np.ndarray) -> str:
    """Of the line through zero. The interval counts each game as one sample."""
    fitted = named @ real / (named @ named)
    error = np.linalg.norm(np.bincount(deals, named * (real - fitted * named))) / (named @ named)
    return f"{fitted:.2f} ± {1.96 * error:.2f}"


def prices(options: argparse.Namespace) -> None:
    for columns in measure(judge_weak_player, options):
        named, real, deals = columns["named"], columns["real"], columns["deals"]
        print(
            f"{len(named):,} moves of {options.player} in {len(set(deals)):,} games: a slope of "
            f"{slope(named, real[:, 0], deals)} in the real deal, "
            f"{slope(named, real.mean(axis=1), deals)} with twins"
        )
        for index in np.unique(columns["verdicts"]):
            rows = columns["verdicts"] == index
            costs = f"named {named[rows].mean():.2f}, with twins {interval(real[rows].mean(axis=1))}"
            print(f"  {VERDICTS[index]}: {rows.sum():,} moves, {costs}", flush=True)


def alarms(options: argparse.Namespace) -> None:
    for columns in measure(judge_search, options):
        counts = np.bincount(columns["verdicts"], minlength=len(VERDICTS))
        verdicts = ", ".join(f"{count:,} {verdict}" for count, verdict in zip(counts, VERDICTS, strict=True))
        print(f"{counts.sum():,} decisions of search:champion: {verdicts}", flush=True)


def speed(options: argparse.Namespace) -> None:
    seconds = []
    for game in big2.play_games(options.player, games=1 + options.games, seed=0, rules=options.rules):
        started = time.process_time()
        big2.review(game, seat=0)
        seconds.append(time.process_time() - started)
    del seconds[0]  # it loaded the networks and the kernels
    print(f"one seat's review: {np.mean(seconds):.1f} CPU seconds, at most {max(seconds):.1f}")


def main() -> None:
    parts = {part.__name__: part for part in (prices, alarms, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--player", default="level:2", help="the weak player (default: %(default)s)")
    add_options(parser, games=20)
    options = parser.parse_args()
    with threadpool_limits(1):
        parts[options.part](options)


if __name__ == "__main__":
    main()
