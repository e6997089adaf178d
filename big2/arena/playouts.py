"""Playing many games to their end at once, with one call to each agent for each step."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager

import numpy as np
from threadpoolctl import threadpool_limits

from big2.agents.base import Agent, ScoringAgent, is_deterministic
from big2.agents.lineup import Lineup
from big2.agents.loading import AgentsLike, load_lineup
from big2.agents.playing import play_on
from big2.agents.programs.agent import ProcessAgent, ending_programs
from big2.agents.search.agent import SearchAgent
from big2.engine.batch import GameBatch
from big2.engine.deals import check_seed, seeded_deals
from big2.engine.jit import Ints
from big2.errors import Big2Error
from big2.game import Game, GameSequence, batch_of_games, live_batch
from big2.plumbing.arguments import check_count
from big2.rules import Rules, RulesLike, load_rules

MAX_GAMES_IN_MEMORY = 1_000_000  # about 3.4 GB
_GAMES_AT_ONCE = 2048  # the most that an agent is asked about in one call
_GAMES_COPIED = 8 * _GAMES_AT_ONCE
_FIRST_BATCH = 8  # deals, with a slow agent


def play_out(
    games: Iterable[Game],
    agents: AgentsLike,
    *,
    sample: bool = False,
    seed: int | None = None,
    exact: bool = False,
) -> Ints:
    """The final scores (games × players) when `agents` finish these games. The games given do not change.

    `agents` is one agent for every seat, or a list with one for each seat. Networks multiply integers where
    that is faster, and so sometimes choose another move than in `evaluate`; `exact` keeps them in float32.
    `sample` and `seed` are as in `load_agent`, and apply to the agents that are given by name.
    """
    if isinstance(games, Game):
        raise Big2Error("play_out takes a list of games: for one game, write play_out([game], ...)")
    batch = live_batch(games) if isinstance(games, GameSequence) else batch_of_games(games)
    rules = batch.rules
    lineup = load_lineup(agents, rules.players, rules, check_seed(seed), sample=sample)
    if not exact:
        lineup = lineup.for_rollouts()
    scores = np.empty((len(batch), rules.players), np.int64)
    with one_numpy_thread(), ending_programs():
        for first in range(0, len(batch), _GAMES_COPIED):
            rows = np.arange(first, min(first + _GAMES_COPIED, len(batch)))
            copies = batch.take(rows)
            finish_games(copies, lineup)
            scores[rows] = copies.scores()[:, : rules.players]
    return scores


def play_games(
    agents: AgentsLike,
    games: int = 1000,
    *,
    seed: int | None = None,
    rules: RulesLike = "classic",
    sample: bool = False,
) -> GameSequence:
    """Finished games, each from its own deal, played by one agent in every seat or by one for each seat.

    `seed` fixes the deals, which are those that `evaluate` plays with that seed. `sample` and `seed` also
    apply, as in `load_agent`, to the agents that are given by name.
    """
    check_count(games, "games", MAX_GAMES_IN_MEMORY)
    rules, seed = load_rules(rules), check_seed(seed)
    lineup = load_lineup(agents, rules.players, rules, seed, sample=sample)
    with ending_programs():
        return play_deals(lineup, rules, seed, range(games))


def play_deals(lineup: Lineup, rules: Rules, seed: int, deals: range) -> GameSequence:
    """A finished game from each of these deals of `seed`."""
    games = GameBatch(rules, seeded_deals(seed, deals.start, len(deals)))
    with one_numpy_thread():
        finish_games(games, lineup)
    return GameSequence(games)


def batches_of(deals: range, agents: Sequence[Agent], most: int) -> Iterator[range]:
    """With a slow agent they start small, so that a stop loses little, unless that would change any draws."""
    grows = any(isinstance(agent, ProcessAgent | SearchAgent) for agent in agents)
    grows &= all(isinstance(agent, ProcessAgent) or is_deterministic(agent) for agent in agents)
    done = 0
    while done < len(deals):
        size = min(max(done, _FIRST_BATCH), most) if grows else most
        yield deals[done : done + size]
        done += size


def one_numpy_thread() -> AbstractContextManager[object]:
    """NumPy's threads spin after a product, and starve torch's when the two kinds of agent take turns."""
    limits: AbstractContextManager[object] = threadpool_limits(1, user_api="blas")
    return limits


def finish_games(games: GameBatch, lineup: Lineup) -> None:
    """Play `games` to their end, in place. A user's bot or policy is asked for its forced moves too."""
    rows = np.arange(len(games))
    if all(isinstance(agent, ScoringAgent) for agent in lineup.agents):
        play_on(games, lineup, at_once=_GAMES_AT_ONCE)
    else:
        for first in rows[::_GAMES_AT_ONCE]:
            play_on(games, lineup, rows[first : first + _GAMES_AT_ONCE], skip_forced=False)
