"""Learning curves of one run, or of several together."""

import io
import re
import textwrap
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from big2.arena.comparisons import mean_of
from big2.commands.experiments import group_seeds
from big2.errors import Big2Error, unknown
from big2.plumbing.files import write_atomically

from ..storage.config_file import stored_config
from ..storage.metrics import each_update, numbers_of
from .console import warn

_TITLES = {
    "score": "",  # it names the opponent
    "speed": "games per second",
    "entropy": "entropy (nats)",
    "value_loss": "value loss",
    "policy_loss": "policy loss",
    "kl": "KL of an update",
}
_TITLE_WIDTH = 44  # the characters that fit over a panel; an opponent may be a long path
_PNG_HEADER_BYTES = 24  # up to the end of the width and the height
_BAND_POINTS = 2000  # more than a panel has pixels
_MOST_NAMED = 30  # metrics, in a message


class RunCurves(NamedTuple):
    path: Path
    settings: dict[str, Any]
    curves: dict[str, np.ndarray]  # by metric: a row of games or minutes, and a row of values
    known: set[str]  # all of its metrics


def plot_runs(runs: Sequence[Path], output: Path | None = None, by: str = "games", metric: str = "") -> Path:
    """Draw the usual metrics, or only `metric`, against `games` or `minutes`. Returns the picture's path."""
    distinct = {run.resolve(): run for run in runs}.values()
    stem = ("curves" if len(distinct) == 1 else "comparison") + re.sub(r"\W+", "-", metric and f"-{metric}")[
        :100
    ]
    path, picture = output or runs[0] / f"{stem}.png", io.BytesIO()
    figure = draw([read_run(run, by, metric) for run in distinct], by, metric)
    try:
        figure.savefig(picture, dpi=100, format=path.suffix.removeprefix(".") or "png")
    except ValueError as error:
        raise Big2Error(f"cannot draw to {path}: {error}") from None
    if not output and path.exists() and not _starts_alike(path, picture.getvalue()):
        raise Big2Error(f"{path} is not a plot of ours, so it is left alone. Name a file with --output")
    write_atomically(path, picture.getvalue())
    return path


def _starts_alike(path: Path, picture: bytes) -> bool:
    """An earlier plot of ours is a PNG of the same size."""
    with path.open("rb") as file:
        return file.read(_PNG_HEADER_BYTES) == picture[:_PNG_HEADER_BYTES]


def read_run(path: Path, by: str, metric: str = "") -> RunCurves:
    # Arrays, since a week's run has a million updates.
    points = {name: array("d") for name in (*([metric] if metric else _TITLES), "score_ci95", "rolled_back")}
    games = seconds = 0.0
    known: set[str] = set()
    for numbers in map(numbers_of, each_update(path)):
        if numbers["seconds"] > seconds:
            numbers["speed"] = (numbers["games"] - games) / (numbers["seconds"] - seconds)
        games, seconds = numbers["games"], numbers["seconds"]
        known.update(numbers)
        for name, values in points.items():
            if name in numbers:
                values.extend((games if by == "games" else seconds / 60, numbers[name]))
    if not games:
        raise Big2Error(f"{path} has made no update yet")
    try:
        settings = stored_config(path)
    except Big2Error as error:
        warn(f"{error}; drawing that run without its settings")
        settings = {}
    curves = {name: np.array(values).reshape(-1, 2).T for name, values in points.items()}
    return RunCurves(path, settings, curves, known)


def draw(runs: Sequence[RunCurves], by: str, metric: str = "") -> Figure:
    if metric and metric not in (known := sorted(set().union(*(run.known for run in runs)))):
        raise Big2Error(unknown("metric", metric, known, listed=len(known) <= _MOST_NAMED))
    figure = Figure(figsize=(7, 5) if metric else (13, 7), layout="constrained")
    axes = [figure.subplots()] if metric else figure.subplots(2, 3, sharex=True).flat
    panels = dict(zip([metric] if metric else _TITLES, axes, strict=True))
    by_path = {run.path: run for run in runs}
    groups = group_seeds({run.path: run.settings for run in runs})
    for name, panel in panels.items():
        for number, seeds in enumerate(groups.values()):
            _draw_experiment(panel, [by_path[path] for path in seeds], name, f"C{number}")
        if len(runs) == 1:
            when, rolled_back = runs[0].curves["rolled_back"]
            transform = panel.get_xaxis_transform()
            panel.vlines(when[rolled_back > 0], 0, 1, transform=transform, color="red", linewidth=0.6)
        panel.set_title(textwrap.fill(_title(name, runs), _TITLE_WIDTH), parse_math=False)
        panel.grid(alpha=0.3)
        if by == "games":
            panel.xaxis.set_major_formatter(EngFormatter(sep=""))
        if name == "speed":
            panel.set_ylim(bottom=0)
    figure.supxlabel(by)
    if len(runs) > 1:
        lines = [Line2D([], [], color=f"C{number}") for number in range(len(groups))]
        labels = [_label(label, seeds) for label, seeds in groups.items()]
        legend = figure.legend(lines, labels, loc="outside upper center", ncols=1 if metric else 2)
        for text in legend.get_texts():
            text.set_parse_math(False)  # a folder's name may hold dollar signs
    return figure


def band(curves: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Common points, and each curve's values there. A curve has NaN where its run has not been."""
    places = np.unique(np.concatenate([curve[0] for curve in curves]))
    places = places[np.unique(np.linspace(0, len(places) - 1, _BAND_POINTS).astype(int))]
    return places, np.array(
        [np.interp(places, curve[0], curve[1], left=np.nan, right=np.nan) for curve in curves]
    )


def _draw_experiment(panel: Axes, seeds: Sequence[RunCurves], name: str, colour: str) -> None:
    curves = [run.curves[name] for run in seeds if run.curves[name].size]
    style: dict[str, Any] = {"color": colour} | ({"marker": "."} if name == "score" else {"linewidth": 0.8})
    shade: dict[str, Any] = {"color": colour, "alpha": 0.25, "linewidth": 0}
    if len(curves) > 1:
        places, values = band(curves)
        means = np.nanmean(values, axis=0)
        seen = (column[~np.isnan(column)] for column in values.T)
        ci95 = np.array([mean_of(column).ci95 if len(column) > 1 else np.nan for column in seen])
        panel.plot(places, means, **style)
        panel.fill_between(places, means - ci95, means + ci95, **shade)
    elif curves:
        places, values = curves[0]
        panel.plot(places, values, **style)
        if name == "score" and (intervals := seeds[0].curves["score_ci95"]).size:
            ci95 = np.interp(places, intervals[0], intervals[1])
            panel.fill_between(places, values - ci95, values + ci95, **shade)


def _title(name: str, runs: Sequence[RunCurves]) -> str:
    if name.startswith("against/"):
        return f"points per game in training, against {name.removeprefix('against/')}"
    if name != "score":
        return _TITLES.get(name, name)
    opponents = dict.fromkeys(run.settings.get("eval_opponent", "the fixed opponent") for run in runs)
    if len(opponents) > 1:
        warn(f"these runs' scores are against different opponents: {', '.join(opponents)}")
    return f"points per game against {' or '.join(opponents)}{' (95%)' if len(runs) == 1 else ''}"


def _label(label: str, seeds: Sequence[Path]) -> str:
    if seeds[1:]:
        label += f" (mean of {len(seeds)} seeds, 95% interval)"
    elif str(seeds[0]) not in label:
        label += f" ({seeds[0]})"
    return textwrap.fill(f" {label}", 75)  # matplotlib hides a label that starts with _
