"""The one loop that plays games on."""

from collections.abc import Callable

import numpy as np

from big2.agents.base import ask_all
from big2.agents.lineup import CALLER, Lineup
from big2.agents.networks.agent import NetworkAgent
from big2.engine.batch import GameBatch
from big2.engine.jit import Ints


def play_on(
    games: GameBatch,
    lineup: Lineup,
    rows: Ints | None = None,
    *,
    skip_forced: bool = True,
    at_once: int | None = None,
    watch: Callable[[Ints], object] | None = None,
) -> Ints:
    """Let the agents move until each game is over or it is the caller's turn. Returns the rows of the latter.

    With `skip_forced` the engine makes the forced moves, the caller's too, and no agent hears of them. A step
    moves up to `at_once` games, whose rows `watch` gets first. The order of the calls decides which game gets
    which of an agent's random draws, so a change to it would change seeded results.
    """
    rows = np.arange(len(games)) if rows is None else rows
    seated = np.broadcast_to(lineup.seats, (len(games), lineup.seats.shape[-1]))

    alone = lineup.agents[0] if len(lineup.agents) == 1 and skip_forced and not watch else None
    if isinstance(alone, NetworkAgent) and alone.play_alone(games, rows, seated != CALLER):
        return rows[~games.over[rows]]

    def for_agents(rows: Ints) -> Ints:
        rows = games.play_forced(rows) if skip_forced else rows[~games.over[rows]]
        waiting: Ints = rows[seated[rows, games.seats[rows]] != CALLER]
        return waiting

    waiting = for_agents(rows)
    while len(step := waiting[:at_once]):
        if watch:
            watch(step)
        movers, cards = seated[step, games.seats[step]], np.empty(len(step), np.int64)
        for index in np.flatnonzero(np.bincount(movers)).tolist():
            turn = movers == index
            cards[turn] = ask_all(lineup.agents[index], games, step[turn])
        games.play(step, cards)
        waiting = np.concatenate([for_agents(step), waiting[len(step) :]])
    return rows[~games.over[rows]]
