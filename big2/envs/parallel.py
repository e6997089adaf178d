"""`big2.parallel_env()`: PettingZoo's Parallel interface, for libraries that know no other."""

from collections.abc import Mapping
from typing import Any

from pettingzoo import ParallelEnv

from big2.envs.all_seats import AllSeats, Infos, Observation
from big2.envs.one_seat import learner_masks
from big2.envs.single_game import SingleGame
from big2.errors import Big2Error
from big2.rules import RulesLike


class Big2ParallelEnv(AllSeats, ParallelEnv):  # type: ignore[misc]
    def __init__(self, single: SingleGame, nonempty_masks: bool) -> None:
        super().__init__(single)
        self._nonempty_masks = nonempty_masks

    def observe(self, agent: str) -> Observation:
        """What any seat sees at any time. Off turn its mask is all zero, unless `nonempty_masks` is set."""
        seen = super().observe(agent)
        if self._nonempty_masks:
            seen["action_mask"][:] = learner_masks(self._single.offer(self._seat_of(agent)))[0]
        return seen

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Deal a game: that of `Game(seed)`, or the hands in `options["deal"]`."""
        self._single.deal(seed, options)
        self.agents = list(self._names)
        self._single.show()
        return self._observations(), self._infos()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Make the move of the seat on turn. The other seats' actions are ignored, and may be left out."""
        single = self._single
        mover = self._names[self.game.seat if single.awaits_payment else single.require_turn()]
        if not isinstance(actions, Mapping):
            raise Big2Error(f"step takes a dict from agent to action, not {actions!r:.200}")
        for agent in actions:
            self._seat_of(agent)
        if mover not in actions:
            raise Big2Error(f"it is the turn of {mover}, but the actions have none for it")
        single.play(actions[mover])
        single.show()
        over = single.to_move is None
        if over:
            self.agents = []
        terminations, truncations = dict.fromkeys(self._names, over), dict.fromkeys(self._names, False)
        return self._observations(), self._rewards(), terminations, truncations, self._infos()

    def _observations(self) -> dict[str, Observation]:
        return {agent: self.observe(agent) for agent in self._names}

    def _infos(self) -> Infos:
        infos = super()._infos()
        asked = self.game.seat if self._single.awaits_payment else self._single.to_move
        for seat, info in enumerate(infos.values()):
            info["on_turn"] = int(seat == asked)
        return infos


def parallel_env(
    *,
    rules: RulesLike = "classic",
    observation: str = "full",
    render_mode: str | None = None,
    illegal: str = "penalty",
    actions: str = "ids",
    max_moves: int | None = None,
    skip_forced: bool = False,
    nonempty_masks: bool = False,
) -> Big2ParallelEnv:
    """A PettingZoo Parallel environment: all agents observe every step, and the one on turn moves.

    With `nonempty_masks`, a seat that has no move to make is offered one action, which is ignored. That is
    for libraries that draw an action for every seat. The other arguments are those of `big2.env`.
    """
    single = SingleGame(rules, observation, render_mode, illegal, actions, max_moves, skip_forced)
    return Big2ParallelEnv(single, nonempty_masks)
