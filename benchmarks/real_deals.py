"""What a move really costs: its score in the real deal, and in that deal's twins.

A twin is a deal in which the opponents, who must be deterministic, would have made the very same moves, so
that the seat could not tell it from the real one. Twins come from a random walk that starts at the real deal
and swaps two hidden cards at a time, keeping a swap only if every move so far stays the same. Each twin is
therefore exactly as likely as the real deal, and owes nothing to the belief model. Averaging over them
removes much of the luck, and adds no bias.
"""

import numpy as np

from big2.agents.base import BatchAgent, ask_all
from big2.cards import DECK_SIZE
from big2.engine.batch import GameBatch
from big2.engine.deals import seeded_deals
from big2.engine.views import ViewBatch
from big2.rules import Rules

SEED = 2018  # no model was trained or tuned on these deals
SWAPS_BETWEEN_TWINS = 12


def turns_of(
    agent: BatchAgent, opponent: BatchAgent, rules: Rules, deals: range
) -> tuple[np.ndarray, GameBatch, np.ndarray]:
    """Play each deal with the agent in one seat. For each of its turns: the deal, the position, its move."""
    games, found = GameBatch(rules, seeded_deals(SEED, deals.start, len(deals))), []
    rows, seats = np.arange(len(games)), np.array(deals) % rules.players
    while len(rows := _play_until_turn(opponent, games, rows, seats)):
        actions = ask_all(agent, games, rows)
        found.append((rows, games.hands[rows], games.tables.take(rows), actions))
        games.play(rows, actions)
    rows, hands, tables, actions = _joined(found)
    return rows, GameBatch.at(rules, hands, tables, games.logs[rows]), actions


def real_differences(
    agent: BatchAgent,
    opponent: BatchAgent,
    games: GameBatch,
    first: np.ndarray,
    second: np.ndarray,
    twins: int,
) -> np.ndarray:
    """The score after the first move less that after the second (games × 1 + twins); `agent` plays on."""
    hands, scores = twin_hands(opponent, games, twins, np.random.default_rng(SEED)), []
    for actions in (first, second):
        played = games.take(np.arange(len(games)).repeat(1 + twins))
        played.hands[:] = hands.reshape(len(played), -1)
        seats, rows = played.seats.copy(), np.arange(len(played))
        played.play(rows, actions.repeat(1 + twins))
        while len(rows := _play_until_turn(opponent, played, rows, seats)):
            played.play(rows, ask_all(agent, played, rows))
        scores.append(played.scores()[np.arange(len(played)), seats])
    return (scores[0] - scores[1]).reshape(len(games), -1)


def _play_until_turn(
    opponent: BatchAgent, games: GameBatch, rows: np.ndarray, seats: np.ndarray
) -> np.ndarray:
    """Returns the rows in which it is then the turn of `seats`."""
    while len(theirs := rows[~games.over[rows] & (games.seats[rows] != seats[rows])]):
        games.play(theirs, ask_all(opponent, games, theirs))
    return rows[~games.over[rows]]


def _joined(found: list[tuple[np.ndarray, ...]]) -> tuple[np.ndarray, ...]:
    return tuple(np.concatenate(part, dtype=part[0].dtype) for part in zip(*found, strict=True))


def twin_hands(opponent: BatchAgent, games: GameBatch, twins: int, random: np.random.Generator) -> np.ndarray:
    """The hands now held in the real deal and then in each twin: games × (1 + twins) × 4."""
    rows, seats, tables, cards = _opponents_turns(games)
    since = games.tables["played"][rows, seats] ^ tables["played"][np.arange(len(rows)), seats]
    every, hands, found = np.arange(len(games)), games.hands.copy(), [games.hands]
    for step in range(1, twins * SWAPS_BETWEEN_TWINS + 1):
        offsets = random.permuted(np.tile(np.arange(1, games.rules.players), (len(games), 1)), axis=1)
        pair = (games.seats[:, None] + offsets[:, :2]) % games.rules.players
        swapped = hands.copy()
        swapped[every[:, None], pair] ^= _any_card(hands[every[:, None], pair], random).sum(axis=1)[:, None]

        asked = np.flatnonzero((pair[rows] == seats[:, None]).any(axis=1))
        held = swapped[rows, seats] | since
        views = ViewBatch(games.rules, seats, held, tables, (games.logs, rows)).take(asked)
        choices = views.choices()
        chosen = choices.cards[choices.actions == opponent.choose_batch(views)[choices.owners]]
        same = ~np.isin(every, rows[asked][chosen != cards[asked]])
        hands[same] = swapped[same]
        if step % SWAPS_BETWEEN_TWINS == 0:
            found.append(hands.copy())
    return np.stack(found, axis=1)


def _opponents_turns(games: GameBatch) -> tuple[np.ndarray, ...]:
    """Each past turn of the seats that are not to move: its game, its seat, the table then, its cards."""
    replay, actions, found = games.restarted(), games.actions(), []
    while len(rows := np.flatnonzero(replay.tables["turns"] < games.tables["turns"])):
        theirs = rows[replay.seats[rows] != games.seats[rows]]
        cards = games.logs["cards"][theirs, replay.tables["turns"][theirs]]
        found.append((theirs, replay.seats[theirs], replay.tables.take(theirs), cards))
        replay.play(rows, actions[rows, replay.tables["turns"][rows]])
    return _joined(found)


def _any_card(hands: np.ndarray, random: np.random.Generator) -> np.ndarray:
    held = hands[..., None] >> np.arange(DECK_SIZE) & 1
    return 1 << (held * random.random(held.shape)).argmax(axis=-1)
