"""A run's learning curves."""

import json
import textwrap
from array import array
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from big2.errors import Big2Error

from ..settings import stored_config
from ..storage.paths import METRICS

_CURVES = {
    "entropy": "entropy (nats)",
    "value_loss": "value loss",
    "policy_loss": "policy loss",
    "kl": "KL of an update",
}
_TITLE_WIDTH = 44  # the characters that fit over a panel; an opponent may be a long path
_DRAWN = ("seconds", "rolled_back", "score", "score_ci95", *_CURVES)
Series = dict[str, "array[float]"]  # by figure: games and value in turn; a week has a million of each


def read_series(path: Path) -> Series:
    if not path.is_file():
        raise Big2Error(f"{path.parent} is not a run: it has no {path.name}")
    series: Series = {name: array("d") for name in _DRAWN}
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            try:
                metrics = dict(json.loads(line))
                points = {
                    name: (float(metrics["games"]), float(metrics[name]))
                    for name in _DRAWN
                    if name in metrics
                }
            except (ValueError, KeyError, TypeError, AttributeError):
                if not line.endswith(b"\n"):  # a trainer is writing it, or was killed while it did
                    break
                raise Big2Error(f"{path}, line {number}: this is not a line of metrics") from None
            for name, point in points.items():
                series[name].extend(point)
    if not series["seconds"]:
        raise Big2Error(f"{path.parent} has made no update yet")
    return series


def plot_run(run: Path, output: Path) -> None:
    series = read_series(run / METRICS)
    opponent = stored_config(run).get("eval_opponent")
    figure = Figure(figsize=(13, 7), layout="constrained")
    score, speed, *others = panels = list(figure.subplots(2, 3, sharex=True).flat)

    (games, scores), (_, ci95) = _columns(series, "score"), _columns(series, "score_ci95")
    score.plot(games, scores, marker=".")
    score.fill_between(games, scores - ci95, scores + ci95, alpha=0.25)
    title = f"points per game against {opponent or 'the fixed opponent'} (95%)"
    score.set_title(textwrap.fill(title, _TITLE_WIDTH), parse_math=False)
    games, seconds = _columns(series, "seconds")
    speed.plot(games, np.diff(games, prepend=0) / np.diff(seconds, prepend=0), linewidth=0.8)
    speed.set(title="games per second", ylim=(0, None))
    for panel, (name, title) in zip(others, _CURVES.items(), strict=True):
        panel.plot(*_columns(series, name), linewidth=0.8)
        panel.set_title(title)
    games, undone = _columns(series, "rolled_back")
    for panel in panels:
        _decorate(panel, games[undone > 0])
    figure.supxlabel("games")
    try:
        figure.savefig(output, dpi=100, format=output.suffix.removeprefix(".") or "png")
    except ValueError as error:
        raise Big2Error(f"cannot draw to {output}: {error}") from None


def _columns(series: Series, name: str) -> np.ndarray:
    return np.array(series[name]).reshape(-1, 2).T


def _decorate(panel: Axes, undone: np.ndarray) -> None:
    panel.grid(alpha=0.3)
    panel.xaxis.set_major_formatter(EngFormatter(sep=""))
    panel.vlines(undone, 0, 1, transform=panel.get_xaxis_transform(), color="red", linewidth=0.6)
