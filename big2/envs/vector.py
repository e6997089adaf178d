"""`VectorEnv`: thousands of games stepped at once, each dealt again when it ends."""

import copy
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from big2.agents.base import Agent, AgentLike, ask_all
from big2.agents.lineup import Lineup
from big2.agents.loading import load_agent, load_lineup
from big2.agents.names import name_given
from big2.agents.networks.encoding import Encoded, Encoder
from big2.cards import DECK_SIZE
from big2.engine.actions import NO_ACTION, NUM_ACTIONS, action_ids
from big2.engine.batch import GameBatch
from big2.engine.counts import count_cards
from big2.engine.deals import seeded_deals
from big2.engine.jit import Bytes, Floats, Ints
from big2.engine.picking import pick_best
from big2.engine.views import ViewBatch
from big2.envs import vector_kernels as kernels
from big2.envs.arrays import STATE, encode_states
from big2.envs.batches import check_actions, check_size, first_error
from big2.envs.seeding import Seeding
from big2.errors import Big2Error
from big2.observations import COMPACT, FULL, encode, get_layout
from big2.observations.history import history_bits
from big2.observations.move_lists import LegalMoves, Offer, layout_and_length, list_moves
from big2.plumbing.notices import tell_once
from big2.rules import RulesLike, load_rules

if TYPE_CHECKING:
    from torch import nn

    from big2.agents.networks.inputs import Inputs


class Turn(NamedTuple):
    """What the seat to move sees in each game. The next step overwrites these arrays."""

    observation: Bytes
    action_mask: NDArray[np.bool_]
    seat: Ints
    rewards: Floats
    done: NDArray[np.bool_]


class VectorEnv:
    """`num_games` games side by side. One that ends gives its scores and already shows its next deal.

    With `actions="moves"`, an action is a place in that game's part of `moves()`, which then holds at most
    `max_moves` (by default 32). With `skip_forced`, a seat that has only one legal move makes it unasked.
    """

    state_layout = STATE

    def __init__(
        self,
        num_games: int = 1024,
        seed: int | None = None,
        *,
        rules: RulesLike = "classic",
        observation: str = "full",
        actions: str = "ids",
        max_moves: int | None = None,
        skip_forced: bool = False,
    ) -> None:
        self.num_games = num_games = check_size("num_games", num_games)
        self.rules = load_rules(rules)
        self.layout, self._max_moves = layout_and_length(self.rules, observation, actions, max_moves)
        self._skip_forced = bool(skip_forced)
        self._seeding = Seeding(seed)
        self._dealt = 0  # the next deal is this one of the seed
        self._games: GameBatch | None = None
        self._offer: Offer | None = None  # with a list of moves
        self._listed: LegalMoves | None = None  # this turn's, once they have been needed
        self._agents: dict[str, Lineup] = {}  # those that were asked for by name
        self._rows = np.arange(num_games)
        self._hands = np.zeros(num_games, np.int64)  # of the seats to move
        self._cells = np.zeros(num_games * NUM_ACTIONS, np.uint32)  # end to end, so little of it is touched
        self._starts = np.zeros(num_games + 1, np.int64)
        self._turn = Turn(
            observation=np.zeros((num_games, self.layout.size), np.int8),
            action_mask=np.zeros((num_games, self._max_moves or NUM_ACTIONS), np.bool_),
            seat=np.zeros(num_games, np.int64),
            rewards=np.zeros((num_games, self.rules.players), np.float32),
            done=np.zeros(num_games, np.bool_),
        )

    def reset(self, seed: int | None = None) -> Turn:
        """Deal every game afresh. With a seed, the deals and sampled actions start over from it."""
        if seed is not None:
            self._seeding.restart(seed)
            self._dealt = 0
        self._games = GameBatch(self.rules, seeded_deals(self._seeding.seed, self._dealt, self.num_games))
        self._dealt += self.num_games
        return self._advance(self._games, np.full(self.num_games, NO_ACTION, np.int64))

    def step(self, actions: ArrayLike) -> Turn:
        """Make one move in each game. If any is illegal, the error names its game and none is made."""
        games, actions = self._started(), check_actions(actions, self.num_games)
        if self._offer is not None or not kernels.all_legal(actions, self._cells, self._starts):
            offer = self._offer or Offer(games.views(self._rows), None)
            if not (allowed := offer.allows(actions)).all():
                raise first_error(offer, actions, ~allowed)
            games.play(self._rows, offer.cards(self._rows, actions))  # so there is a list of moves
        return self._advance(games, actions)

    def moves(self) -> LegalMoves:
        """The legal moves of the seats to move, with their features. Later steps leave these arrays alone."""
        return copy.deepcopy(self._legal_moves())

    def state(self) -> Floats:
        """All hands and the play to beat in each game, as `state_layout` names them, in a new array."""
        return encode_states(self._started())

    def inputs(self, network: "nn.Module | None" = None) -> "Inputs":
        """What a network reads for the seats to move, as new tensors. The moves are those of `moves()`.

        The states are in this environment's layout, with `compact` in place of `full`. With `network`, they
        are in the layout that it declares, come with the history that it asks for, and lie on its device.
        """
        from torch import nn

        from big2.agents.networks.hardware import CPU, device_of, unwrapped
        from big2.agents.networks.inputs import inputs_on

        if not isinstance(network, nn.Module | None):
            raise Big2Error(f"inputs takes a torch module, not {network!r:.200}; for an agent, use ask")
        views, moves = self._started().views(self._rows), self._legal_moves()
        own = Encoder(COMPACT if self.layout.name == FULL.name else self.layout, 0)
        layout, turns = own if network is None else Encoder.of(unwrapped(network))
        states = encode(get_layout(layout.name, self.rules), views)
        history = history_bits(views, turns) if turns else None
        encoded = Encoded(states, moves.features.copy(), moves.starts.copy(), history)
        return inputs_on(CPU if network is None else device_of(network), encoded)

    def ask(self, agent: AgentLike, where: ArrayLike | None = None) -> Ints:
        """The action that `agent` would take in each game, or in those that the bool array `where` picks.

        No move is made. An agent given by name is loaded once, and draws from this environment's seed.
        """
        games, rows = self._started(), self._rows
        if where is not None:
            where = np.asarray(where)
            if where.shape != rows.shape or where.dtype != np.bool_:
                raise Big2Error(f"where takes {len(rows)} bools, not {where.dtype} of shape {where.shape}")
            rows = rows[where]
        agent = self._load(agent)
        cards = ask_all(agent, games, rows) if len(rows) else rows
        if self._max_moves is None:
            return action_ids(cards, self._hands[rows], self.rules)
        return _places_in(self._legal_moves(), rows, cards)

    def sample_actions(self) -> Ints:
        """A uniformly random legal action for each game."""
        self._started()
        draws = self._seeding.generator.random(self.num_games)
        if self._offer is not None:
            rows: Ints = (draws * self._offer.mask.sum(axis=1)).astype(np.int64)
            return rows
        return kernels.pick_actions(self._cells, self._starts, draws)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)  # a copy that shared the games would move the original too

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_agents": {}}  # a copy loads its own

    def _load(self, agent: AgentLike) -> Agent:
        if (name := name_given(agent)) is None:
            return load_agent(agent, rules=self.rules)
        if name not in self._agents:
            self._agents[name] = load_lineup(name, 1, self.rules)
        self._agents[name].draw_from(self._seeding.generator)
        return self._agents[name].agents[0]

    def _legal_moves(self) -> LegalMoves:
        if self._listed is None:
            views = self._started().views(self._rows)
            self._listed = list_moves(views, views.choices())
        return self._listed

    def _started(self) -> GameBatch:
        if self._games is None:
            raise Big2Error("call reset() before the first step")
        return self._games

    def _advance(self, games: GameBatch, actions: Ints) -> Turn:
        turn, cells, starts = self._turn, self._cells, self._starts
        if self._max_moves is None:
            self._dealt = kernels.advance(
                actions, self._skip_forced, self._seeding.seed, self._dealt,
                games.hands, games.tables, games.logs, games.book,
                cells, starts, turn.seat, self._hands, turn.rewards, turn.done,
            )  # fmt: skip
            turn.action_mask.fill(False)  # all of it, since the caller may have written to it
            kernels.mark(turn.action_mask, cells, starts)
        else:
            self._replace_finished(games)
            self._offer = Offer(games.views(self._rows), self._max_moves)
            turn.seat[:], self._hands[:] = self._offer.views.seats, self._offer.views.hands
            turn.action_mask[:] = self._offer.mask
        self._listed = self._offer.moves if self._offer else None
        views = ViewBatch(self.rules, turn.seat, self._hands, games.tables, (games.logs, self._rows))
        encode(self.layout, views, turn.observation)
        return turn

    def _replace_finished(self, games: GameBatch) -> None:
        """What `kernels.advance` does after the move, without action ids, which larger hands lack."""
        turn, rows = self._turn, self._rows
        turn.rewards.fill(0)
        turn.done.fill(False)
        while len(rows):
            if self._skip_forced:
                games.play_forced(rows)
            rows = rows[games.over[rows]]
            played = rows[games.tables["turns"][rows] > 0]  # a dragon is only dealt again
            turn.rewards[played] = games.take(played).scores()[:, : self.rules.players]
            turn.done[played] = True
            games.redeal(rows, seeded_deals(self._seeding.seed, self._dealt, len(rows)))
            self._dealt += len(rows)


def _places_in(moves: LegalMoves, rows: Ints, cards: Ints) -> Ints:
    """Where `cards` are in the lists of these games. For a play that did not fit, the one most like it."""
    wanted = np.zeros(len(moves.counts), np.int64)
    wanted[rows] = cards
    wanted = wanted[moves.owners]
    distances = count_cards(moves.cards ^ wanted) + DECK_SIZE * ((moves.cards == 0) != (wanted == 0))
    nearest = pick_best(-distances.astype(np.float32), moves.starts)[rows]
    if distances[nearest].any():
        tell_once(
            "an agent chose a move that did not fit in the list, so ask() gave the listed move most like it. "
            "A larger max_moves makes that rarer"
        )
    places: Ints = nearest - moves.starts[rows]
    return places
