"""The defaults that depend on a new run's other settings, above all on its budget.

`benchmarks/sweep.py` repeats the trials behind them.
"""

from collections.abc import Mapping
from typing import Any

from big2.observations import COMPACT, EXTENDED, GENERAL, misfit
from big2.rules import load_rules

from .settings import BATCH, DEFAULT_MINUTES, LARGE_RATE, SUITED, WIDE_CLIP, Settings

_GAMES_PER_SECOND = 2000  # about what a worker plays and learns from, to compare the two kinds of budget

# By the least budget that they suit, in seconds of one core: the values of `SUITED` and of `BATCH`.
BY_BUDGET = {
    0: ((64, 48, 0.05, 0.5, 0.1, 0.03), (512, 512, 0.4)),
    60: ((64, 64, 0.025, 0.3, 0.12, 0.03), (1024, 1024, 0.4)),
    600: ((256, 96, 0.015, 0.3, 0.18, 0.025), (2048, 2048, 0.4)),
    3600: ((256, 128, 0.008, 0.1, 0.1, 0.02), (2048, 4096, 0.33)),
}
_FAR_PAST_HEURISTIC = 600  # seconds of one core
# The usual first steps would undo much of what an agent already knows.
_FROM_AN_AGENT = {"learning_rate": 0.003, "adam_share": 0.1, "entropy_start": 0.1, "minibatch_size": 2048}
_ON_A_GPU = {"games_per_update": 32768, "learn_share": 1.0, "minibatch_size": 16384}


def new_settings(values: Mapping[str, Any]) -> Settings:
    """The settings of a new run: `values`, and the defaults that suit them."""
    workers, on_a_gpu = values.get("workers") or 1, values.get("device", "cpu") != "cpu"
    if values.get("games"):
        seconds = values["games"] / _GAMES_PER_SECOND
    else:
        seconds = 60 * (values.get("minutes") or DEFAULT_MINUTES) * workers
    defaults: dict[str, Any] = {}
    if not (on_a_gpu or values.get("init") or values.get("network")):
        defaults |= zip(SUITED, _row(seconds)[0], strict=True)
        defaults |= zip(BATCH, _row(seconds / workers)[1], strict=True)  # each worker has a batch of its own
    if seconds >= _FAR_PAST_HEURISTIC:
        defaults |= {"eval_opponent": "champion", "eval_every": 100}
    if values.get("init"):
        defaults |= _FROM_AN_AGENT
    if on_a_gpu:
        defaults |= _ON_A_GPU
    if values.get("loss"):
        defaults["learn_share"] = 1.0  # a sample is unbiased only for a loss that heeds its weights
    layout = EXTENDED if values.get("random_rules") else COMPACT
    if misfit(layout, load_rules(values.get("rules", "classic"))):
        layout = GENERAL
    if layout is not COMPACT:
        defaults["observation"] = layout.name
    settings = Settings(**(defaults | dict(values)))
    small_steps = settings.learning_rate < LARGE_RATE and settings.epochs == 1
    if small_steps and not (on_a_gpu or settings.network or settings.loss or "clip" in values):
        return settings.model_copy(update={"clip": WIDE_CLIP})  # they need no clip, and play faster so
    return settings


def _row(seconds: float) -> tuple[tuple[float, ...], tuple[float, ...]]:
    return BY_BUDGET[max(least for least in BY_BUDGET if least <= seconds)]
