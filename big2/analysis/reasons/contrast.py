"""Two moves side by side, and the counts that several reasons share."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from big2.analysis.reasons.facts import Option, Situation
from big2.analysis.reasons.wording import name_move


class Contrast(NamedTuple):
    at: Situation
    worse: Option
    better: Option

    @property
    def names(self) -> dict[str, str]:
        """In every sentence, `{move}` is the worse move and `{best}` the better one."""
        return {"move": name_move(self.worse.move), "best": name_move(self.better.move)}

    def chances(self, worse: NDArray[np.bool_], better: NDArray[np.bool_]) -> dict[str, Any]:
        """The names, with how often something happened after each move."""
        return {**self.names, "chance": percent(worse), "best_chance": percent(better)}


def percent(happened: NDArray[np.bool_]) -> int:
    return round(100 * float(happened.mean()))


def exceeds(more: NDArray[Any], fewer: NDArray[Any], least: float = 0.2) -> bool:
    """Whether one mean over the worlds is above another by `least`, and by twice the standard error."""
    gaps = more.astype(float) - fewer
    return bool(gaps.mean() >= max(least, 2 * gaps.std(ddof=1) / len(gaps) ** 0.5))
