"""The sweep behind the defaults for each budget: a run with the defaults, then one for each change to them.

A run has one worker, and its clock is its CPU time, so a sweep can share a busy machine. It is judged by the
points a game that it gives away by the champion's values. That is far less noisy than a score, but it
favours playing like the champion, so confirm a choice with --deals.
"""

import argparse
import contextlib
import io
import tempfile
import time
from typing import Any
from unittest import mock

import numpy as np
from big2.trainer.defaults import new_settings
from big2.trainer.ranks import stopwatch
from many_games import decisions_in

import big2

OPPONENT = "champion:release-1"
SCALED = ("state_width", "move_width", "games_per_update", "minibatch_size", "learning_rate", "learn_share")


def points_given_away(agent: big2.Agent, games: int = 4000) -> float:
    views, cards = decisions_in(big2.play_games([agent, *[OPPONENT] * 3], games, seed=1))
    own = np.flatnonzero(views.seats == 0)
    views, cards = views.take(own), cards[own]
    choices = views.choices()
    log_probabilities, points = (
        big2.load_agent("champion:release-2").under(views.rules).outputs(views, choices)
    )
    made = choices.cards == cards[choices.owners]
    return float((np.exp(log_probabilities) @ points - points[made].sum()) / games)


def trial(seconds: float, seed: int, changes: dict[str, Any], deals: int) -> str:
    settings = {"minutes": seconds / 60, "workers": 1, "seed": seed, "eval_deals": 2, "rank_timeout": 3600}
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        with mock.patch.object(stopwatch.clock, "now", time.process_time):
            run = big2.train(folder, **settings | changes)
        games, rollbacks = run.metrics[-1]["games"], sum(update["rolled_back"] for update in run.metrics)
    result = f"{games:,} games, {rollbacks} rollbacks, gives away {points_given_away(run.agent):.2f}"
    if deals:
        result += f"; {big2.evaluate(run.agent, OPPONENT, deals=deals, seed=2)} against {OPPONENT}"
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=float, help="the budget of each run, in CPU seconds")
    parser.add_argument(
        "changes",
        nargs="*",
        help="such as 'move_width=64,clip=0.3' (default: half and twice each of several settings)",
    )
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2], help="default: %(default)s")
    parser.add_argument("--deals", type=int, default=0, help="also score each run on so many deals")
    options = parser.parse_args()
    defaults = new_settings({"minutes": options.seconds / 60, "workers": 1}).model_dump()
    tried = [dict(pair.split("=") for pair in text.split(",") if pair) for text in options.changes]
    around = [{name: type(defaults[name])(defaults[name] * factor)} for name in SCALED for factor in (0.5, 2)]
    for changes in tried or [{}, *around]:
        for seed in options.seeds:
            result = trial(options.seconds, seed, changes, options.deals)
            print(f"{changes or 'defaults'}, seed {seed}: {result}", flush=True)


if __name__ == "__main__":
    main()
