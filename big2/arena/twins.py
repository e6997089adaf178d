"""What a move really costs: its score in the real deal, and in that deal's twins.

A twin is a deal in which the opponents would have made the very same moves, so that the seat could not tell
it from the real one. Twins come from a random walk that starts at the real deal and swaps two hidden cards at
a time, keeping a swap only if every move so far stays the same. Each twin is therefore exactly as likely as
the real deal, and owes nothing to the belief model. Averaging over them removes much of the luck, and adds no
bias. That also holds for an opponent who draws each move anew at random, since a swap is then kept with the
chance of the moves so far; but few swaps are kept.
"""

import numpy as np

from big2.agents.base import Agent, BatchAgent, ask_all
from big2.agents.lineup import Lineup
from big2.agents.playing import play_on
from big2.agents.search.rollouts import roll_out_against
from big2.cards import DECK_SIZE, SEATS
from big2.engine.batch import GameBatch
from big2.engine.bits import DECK
from big2.engine.deals import seeded_deals
from big2.engine.jit import Ints
from big2.rules import Rules
from big2.rules.switches import deals_every_card

_SWAPS_BETWEEN_TWINS = 12


def gains_over(
    agent: Agent, base: Agent, opponent: Agent, rules: Rules, deals: range, twins: int, seed: int
) -> tuple[Ints, Ints]:
    """What `agent` gains over `base` in each game (deals × 1 + twins), and how many moves it changes there.

    Wherever their moves differ, `base` plays both out. On average, those differences add up to the gain.
    """
    rows, positions, made = _turns_of(agent, opponent, rules, deals, seed)
    instead = ask_all(base, positions, np.arange(len(rows)))
    differ, gains = np.flatnonzero(made != instead), np.zeros((len(deals), 1 + twins), np.int64)
    if len(differ):
        moves = made[differ], instead[differ]
        np.add.at(
            gains,
            rows[differ],
            real_differences(base, opponent, positions.take(differ), *moves, twins, [seed, deals.start]),
        )
    return gains, np.bincount(rows[differ], minlength=len(deals))


def _turns_of(
    agent: Agent, opponent: Agent, rules: Rules, deals: range, seed: int
) -> tuple[Ints, GameBatch, Ints]:
    """Play each deal with the agent in one seat. For each of its turns: the deal, the position, its move."""
    games, found = GameBatch(rules, seeded_deals(seed, deals.start, len(deals))), []
    seats = np.array(deals) % rules.players

    def note(rows: Ints) -> None:
        rows = rows[games.seats[rows] == seats[rows]]
        found.append((rows, games.hands[rows], games.tables.take(rows)))

    play_on(games, Lineup.facing(agent, opponent, seats, rules.players), skip_forced=False, watch=note)
    rows, hands, tables = (np.concatenate(part, dtype=part[0].dtype) for part in zip(*found, strict=True))
    return (
        rows,
        GameBatch.at(rules, hands, tables, games.logs[rows]),
        games.logs["cards"][rows, tables["turns"]],
    )


def real_differences(
    agent: Agent,
    opponent: Agent,
    games: GameBatch,
    first: Ints,
    second: Ints,
    twins: int,
    seed: int | list[int],
) -> Ints:
    """The score after the first move less that after the second (games × 1 + twins); `agent` plays on."""
    hands, scores = games.hands, []
    if twins:
        assert isinstance(opponent, BatchAgent)
        hands = _twin_hands(opponent, games, twins, np.random.default_rng(seed))
    for cards in (first, second):
        played = games.take(np.arange(len(games)).repeat(1 + twins))
        played.hands[:] = hands.reshape(len(played), -1)
        seats = played.seats.copy()
        played.play(np.arange(len(played)), cards.repeat(1 + twins))
        scores.append(roll_out_against(agent, opponent, played, seats))
    differences: Ints = (scores[0] - scores[1]).reshape(len(games), -1)
    return differences


def _twin_hands(opponent: BatchAgent, games: GameBatch, twins: int, random: np.random.Generator) -> Ints:
    """The hands now held in the real deal and then in each twin: games × (1 + twins) × 4."""
    every, players = np.arange(len(games)), games.rules.players
    now = games.views(every)
    past, rows = games.turns_so_far()
    theirs = past.seats != now.seats[rows]
    rows, turns, logs = rows[theirs], past.tables["turns"][theirs], games.logs
    # At a small table, the cards that were not dealt are one more place to swap with.
    hands, found = (
        np.column_stack([games.hands, DECK ^ np.bitwise_or.reduce(games.deals, axis=1)]),
        [games.hands],
    )
    places = (now.seats[:, None] + np.arange(1, players)) % players
    if not deals_every_card(games.rules):
        places = np.column_stack([places, np.full(len(games), SEATS)])
    for step in range(1, twins * _SWAPS_BETWEEN_TWINS + 1):
        pair = random.permuted(places, axis=1)[:, :2]
        swapped, cards = hands.copy(), _any_card(hands[every[:, None], pair], random).sum(axis=1)
        cards[cards & games.tables["spare"] != 0] = 0  # all saw who took it
        swapped[every[:, None], pair] ^= cards[:, None]

        asked = np.flatnonzero((pair[rows] == logs["seat"][rows, turns][:, None]).any(axis=1))
        views = now.earlier(rows[asked], turns[asked], swapped[rows[asked]])
        differs = opponent.choose_batch(views) != logs["cards"][rows[asked], turns[asked]]
        same = ~np.isin(every, rows[asked][differs]) & (
            _opening(games, swapped) == _opening(games, hands)
        ).all(1)
        hands[same] = swapped[same]
        if step % _SWAPS_BETWEEN_TWINS == 0:
            found.append(hands[:, :SEATS].copy())
    return np.stack(found, axis=1)


def _opening(games: GameBatch, hands: Ints) -> Ints:
    """What all would have seen of a start with these hands: who moves and on what, and who has the spare."""
    dealt = (hands[:, :SEATS] | games.tables["played"]) & ~games.tables["spare"][:, None]
    start = GameBatch(games.rules, dealt).tables
    return np.column_stack([start[name] for name in ("seat", "top_cards", "spare_seat", "over")])


def _any_card(hands: Ints, random: np.random.Generator) -> Ints:
    held = hands[..., None] >> np.arange(DECK_SIZE) & 1
    cards: Ints = 1 << (held * random.random(held.shape)).argmax(axis=-1)
    return cards
