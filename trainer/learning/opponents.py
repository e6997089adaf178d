"""The agents that a run trains against, if any."""

import numpy as np
import torch

from big2.agents.lineup import Lineup
from big2.agents.networks.hardware import CPU

from ..settings import Settings
from .watched import load_watched


class Opponents:
    def __init__(self, settings: Settings, device: torch.device = CPU) -> None:
        self._pool = Lineup.of(
            [load_watched(name, settings.game_rules, device) for name in settings.opponents]
        )

    def for_games(self, random: np.random.Generator) -> Lineup | None:
        self._pool.draw_from(random)  # so that no random state need outlast a resume
        return self._pool if self._pool.agents else None
