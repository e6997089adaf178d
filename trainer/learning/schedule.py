"""The learning rate and the entropy bonus, which fall together as the budget is spent."""

from typing import NamedTuple

from pydantic import BaseModel

from ..settings import Settings

_WARM_UP_UPDATES = 5
_LEAST_RESTART = 0.25  # a run that is extended after its fall would learn nothing at the rate it came to


class Descent(BaseModel, frozen=True):
    """What a schedule remembers of a run's earlier budgets."""

    ceiling: float = 1  # of `level`
    warm_from: int = 0  # the updates that had been kept when the warm-up began

    def level(self, settings: Settings, share_used: float) -> float:
        """From 1 at the peak down to 0 at the end of the budget."""
        return max(0, min(self.ceiling, (1 - share_used) / settings.decay_share))

    def extended(self, level: float, updates_kept: int) -> "Descent":
        """The descent under a new budget, which goes on from `level` and does not return to the peak."""
        if level >= _LEAST_RESTART:
            return Descent(ceiling=level, warm_from=self.warm_from)
        return Descent(ceiling=_LEAST_RESTART, warm_from=updates_kept)


class Schedule(NamedTuple):
    learning_rate: float
    entropy_weight: float

    @classmethod
    def at(cls, settings: Settings, descent: Descent, share_used: float, updates_kept: int) -> "Schedule":
        warmth = min(1, (updates_kept - descent.warm_from + 1) / _WARM_UP_UPDATES)
        level = descent.level(settings, share_used)
        entropy_weight = settings.entropy_end + (settings.entropy_start - settings.entropy_end) * level
        return cls(settings.learning_rate * warmth * level, entropy_weight)
