"""Release 2's champion with a weakness planted in it, to see whether `big2 exploit` finds that."""

import numpy as np

from big2.agents.base import BatchAgent
from big2.agents.champion import RELEASE_2, Champion
from big2.engine.counts import count_cards
from big2.engine.views import ViewBatch


class NeverBeatsAPair(BatchAgent):
    name = "a planted weakness"
    deterministic = True

    def __init__(self) -> None:
        self._champion = Champion(RELEASE_2)

    def freezes(self, to_beat: np.ndarray) -> np.ndarray:
        return count_cards(to_beat) == 2

    def choose_batch(self, views: ViewBatch) -> np.ndarray:
        to_beat = np.ascontiguousarray(views.tables["top_cards"])
        return np.where(self.freezes(to_beat), 0, self._champion.choose_batch(views))


class NeverBeatsASeven(NeverBeatsAPair):
    def freezes(self, to_beat: np.ndarray) -> np.ndarray:
        return np.isin(to_beat, 1 << np.arange(16, 20))  # the four singles of the fifth rank
