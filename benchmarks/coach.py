"""Whether the coach's prices, reasons, ratings and practice positions hold, and how long a review takes."""

import argparse
import itertools
import time
from collections import Counter
from pathlib import Path

import numpy as np
from many_games import SEED, Columns, add_options, load, measure
from priced_games import Priced, kept, priced_play, priced_records
from threadpoolctl import threadpool_limits

import big2
from big2.agents.search.rollouts import stakes
from big2.agents.search.trials import Dealer, Trials
from big2.analysis.advice import Analysis
from big2.analysis.practice import new_puzzle
from big2.analysis.prices import DEFAULT_WORLDS, VERDICTS
from big2.analysis.ratings import ANCHOR_RATING, LEVEL_RATINGS, Digest, rate
from big2.analysis.themes import THEMES
from big2.arena.twins import real_differences

_REFERENCE_WORLDS, _REFERENCE_SIFTED = 256, 12
_FITTED_LEVELS = ("level:1", "level:3", "level:5")
_RATED_GAMES, _RESAMPLES = 20, 2000
_RECORDS_AT_ONCE = 6


def play(options: argparse.Namespace, deals: range, *, only_odd: bool = False) -> Priced:
    return priced_play(options.player, options.against, options.rules, deals, options.keep, only_odd=only_odd)


def gather(function, options: argparse.Namespace) -> Columns:
    *_, columns = measure(function, options)
    return columns


def by_game(values: np.ndarray, games: np.ndarray, weights: np.ndarray | None = None) -> str:
    """A mean, or a ratio of sums. The interval counts each game as one sample."""
    weights = np.ones(len(values)) if weights is None else weights
    mean = values.sum() / weights.sum()
    error = np.linalg.norm(np.bincount(games, values - mean * weights)) / weights.sum()
    return f"{mean:.2f} ± {1.96 * error:.2f}"


def check_prices(options: argparse.Namespace, deals: range) -> Columns:
    """Each move that was not the coach's best: its price, and three measures of what it really cost."""
    priced, champion = play(options, deals, only_odd=True), load("champion", options.rules, options.device)
    prices, made, best = priced.prices()
    rows = np.flatnonzero(made != best)
    made, best, cards = made[rows], best[rows], prices.choices.cards

    def played_out(sifted: int) -> Columns:
        """Both moves in other worlds, to the end of the game."""
        dealer, both = Dealer(big2.load_beliefs(), priced.views.take(rows), 1), np.arange(2 * len(rows))
        pairs = np.column_stack([cards[made], cards[best]]).ravel()
        trials = Trials(champion, dealer, both // 2, pairs, short=False, sifted=sifted)
        trials.extend(both, _REFERENCE_WORLDS)
        points = trials.outcomes["points"]
        found = (*trials.differences(both & ~1), trials.mean(points), trials.error(points))
        names = ("cost_found", "cost_error", "points_found", "points_error")
        return {name: each[1::2] for name, each in zip(names, found, strict=True)}

    def knowing_the_opponents() -> Columns:
        """Twins are unbiased, but too few to test one interval. Sifted worlds come close to them."""
        moves = priced.positions.take(rows), cards[best], cards[made]
        twins = real_differences(champion, champion, *moves, options.twins, SEED).mean(axis=1)
        return {"twins": twins, **played_out(_REFERENCE_SIFTED)}

    name = f"{priced.name} {cards[best].tolist()} {options.twins}"
    found = {f"sifted {key}": each for key, each in kept(options.keep, name, knowing_the_opponents).items()}
    found |= kept(options.keep, f"{name} unsifted", lambda: played_out(1))
    found |= {"cost": prices.costs[made], "cost_ci95": prices.costs_ci95[made]}
    found |= {"points": prices.points[best], "points_ci95": prices.ci95[best]}
    return {"games": priced.games[rows], "verdicts": prices.verdicts[made], **found}


def prices(options: argparse.Namespace) -> None:
    found = gather(check_prices, options)
    named, games, twins = found["cost"], found["games"], found["sifted twins"]
    print(f"{len(named):,} moves of {options.player} under {options.rules}, in {options.games:,} games")
    for index in np.unique(found["verdicts"]):
        rows = found["verdicts"] == index
        real = {"twins": twins, "sifted": found["sifted cost_found"], "unsifted": found["cost_found"]}
        means = ", ".join(f"{name} {by_game(costs[rows], games[rows])}" for name, costs in real.items())
        print(f"  {VERDICTS[index]}: {rows.sum():,}, named {named[rows].mean():.2f}, {means}")
    print(f"  slope with twins {by_game(named * twins, games, named**2)}")
    for name, worlds in itertools.product(("cost", "points"), ("", "sifted ")):
        # The measure has noise of its own, which widens the interval that it should fall in.
        misses = abs(found[name] - found[f"{worlds}{name}_found"])
        noise = 1.96 * found[f"{worlds}{name}_error"]
        covered = misses <= np.hypot(found[f"{name}_ci95"], noise) + 1e-4
        print(f"  {worlds}{name}: the intervals cover {by_game(100.0 * covered, games)}%")


def check_verdicts(options: argparse.Namespace, deals: range) -> Columns:
    priced = play(options, deals)
    found, made, _ = priced.prices()
    return {"games": priced.games, "costs": found.costs[made], "verdicts": found.verdicts[made]}


def alarms(options: argparse.Namespace) -> None:
    options.player = "search:champion"
    counts = np.bincount(gather(check_verdicts, options)["verdicts"], minlength=len(VERDICTS))
    verdicts = ", ".join(f"{count:,} {verdict}" for count, verdict in zip(counts, VERDICTS, strict=True))
    print(f"{counts.sum():,} decisions of search:champion: {verdicts}")


def check_reasons(options: argparse.Namespace, deals: range) -> Columns:
    """With `--records`, the deals are indexes of the files."""
    priced = (
        priced_records(options.records[deals.start : deals.stop], options.keep)
        if options.records
        else play(options, deals)
    )
    faults, hints = [], []
    for analysis, move in priced.analyses():
        if (advice := analysis.advice_on(move)).verdict != "fine":
            faults.append(advice.kind or "no reason")
        wins = "a sure win" if analysis.wins_by_force else None
        hints.append(wins or (analysis.merit.kind if analysis.merit else "no reason"))
    return {"faults": np.array(faults, str), "hints": np.array(hints, str)}


def reasons(options: argparse.Namespace) -> None:
    if options.records:
        options.games, options.chunk = len(options.records), _RECORDS_AT_ONCE
    for name, kinds in gather(check_reasons, options).items():
        listed = ", ".join(f"{kind} {count}" for kind, count in Counter(kinds.tolist()).most_common())
        print(f"{np.mean(kinds != 'no reason'):.1%} of {len(kinds):,} {name} have a reason: {listed}")


def digests(options: argparse.Namespace, player: str) -> list[Digest]:
    options.player = player
    found = gather(check_verdicts, options)
    costs = found["costs"] / stakes(options.rules)
    return [Digest(tuple(costs[found["games"] == game]), ()) for game in np.unique(found["games"])]


def ratings(options: argparse.Namespace) -> None:
    """Rate each player by all its games, and then many times by a few of them."""
    levels, random, losses = list(LEVEL_RATINGS), np.random.default_rng(0), {}
    for player in options.players:
        games = digests(options, player)
        losses[player], whole = (
            sum(game.loss for game in games) / sum(len(game.costs) for game in games),
            rate(games),
        )
        few = [
            rate(games[each] for each in random.integers(len(games), size=_RATED_GAMES))
            for _ in range(_RESAMPLES)
        ]
        line = f"{player}: loss {losses[player]:.3f}, {whole.rating} ± {whole.ci95}"
        line += f"; from {_RATED_GAMES} games ± {np.mean([each.ci95 for each in few]):.0f}"
        if player in levels:
            steps = np.array([abs(levels.index(each.level) - levels.index(player)) for each in few])
            covered = np.mean([abs(each.rating - LEVEL_RATINGS[player]) <= each.ci95 for each in few])
            line += f", its level {np.mean(steps == 0):.0%}, within one {np.mean(steps <= 1):.1%}"
            line += f", covered {covered:.0%}"
        print(line, flush=True)
    if set(_FITTED_LEVELS) <= set(losses):
        below = [ANCHOR_RATING - LEVEL_RATINGS[level] for level in _FITTED_LEVELS]
        slope, start = np.polyfit([losses[level] for level in _FITTED_LEVELS], below, 1)
        print(
            f"fitted on {', '.join(_FITTED_LEVELS)}: {slope:.0f} a point of loss above {-start / slope:.3f}"
        )


def check_puzzles(options: argparse.Namespace, seeds: range) -> Columns:
    """An answer stands if a right one is not faulted in other worlds, and a wrong one is."""
    found = []
    new_puzzle("twos", options.rules, seeds.stop)  # loads the networks and the kernels
    for seed in seeds:
        started = time.process_time()
        puzzle = new_puzzle(list(THEMES)[seed % len(THEMES)], options.rules, seed)
        seconds = time.process_time() - started
        again = Analysis(puzzle.view, seed=1, worlds=8 * DEFAULT_WORLDS).priced
        fallen = sum(puzzle.is_right(each.move) != (each.verdict == "fine") for each in again)
        found.append((seconds, len(again), fallen))
    return dict(zip(("seconds", "answers", "fallen"), np.array(found).T, strict=True))


def practice(options: argparse.Namespace) -> None:
    seconds, answers, fallen = gather(check_puzzles, options).values()
    print(
        f"{fallen.sum():.0f} of {answers.sum():.0f} answers fell, "
        f"in {(fallen > 0).sum()} of {len(fallen)} positions"
    )
    print(
        f"a position takes {seconds.mean():.2f} CPU seconds; "
        f"{(seconds > 1).sum()} over 1, at most {seconds.max():.2f}"
    )


def speed(options: argparse.Namespace) -> None:
    seconds = []
    for game in big2.play_games(options.player, games=1 + options.games, seed=0, rules=options.rules):
        started = time.process_time()
        big2.review(game, seat=0)
        seconds.append(time.process_time() - started)
    del seconds[0]  # it loaded the networks and the kernels
    print(f"one seat's review: {np.mean(seconds):.1f} CPU seconds, at most {max(seconds):.1f}")


def main() -> None:
    parts = {part.__name__: part for part in (prices, alarms, reasons, ratings, practice, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("part", choices=parts)
    add("--player", default="level:2", help="the weak player (default: %(default)s)")
    add("--against", default="champion", help="its opponents, for all but `prices` (default: %(default)s)")
    add("--players", nargs="+", default=[*LEVEL_RATINGS, "greedy", "heuristic"], help="for `ratings`")
    add("--records", nargs="+", type=Path, help="for `reasons`: whole games, whose unnamed seats are judged")
    add("--keep", type=Path, metavar="FOLDER", help="keep the rollouts' results here, for later runs")
    add_options(parser, games=20, chunk=20)
    options = parser.parse_args()
    with threadpool_limits(1):
        parts[options.part](options)


if __name__ == "__main__":
    main()
