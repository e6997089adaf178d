"""Learning curves of one run, or of several together."""

import io
import textwrap
from array import array
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from big2.errors import Big2Error
from big2.plumbing.files import write_atomically

from ..storage.config_file import stored_config
from ..storage.metrics import each_update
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
# Runs that differ only in these are repeats of one experiment.
_NOT_THE_EXPERIMENT = ("seed", "checkpoint_every", "keep_checkpoints", "snapshot_every", "eval_every")


class RunCurves(NamedTuple):
    path: Path
    settings: dict[str, Any]
    curves: dict[str, np.ndarray]  # by metric: a row of games or minutes, and a row of values


def plot_runs(runs: Sequence[Path], output: Path | None = None, by: str = "games") -> Path:
    """Draw the runs against `games` or `minutes`, and return the picture's path."""
    distinct = {run.resolve(): run for run in runs}.values()
    path = output or runs[0] / ("curves.png" if len(distinct) == 1 else "comparison.png")
    picture = io.BytesIO()
    figure = draw([read_run(run, by) for run in distinct], by)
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


def read_run(path: Path, by: str) -> RunCurves:
    # Arrays, since a week's run has a million updates.
    points = {name: array("d") for name in (*_TITLES, "score_ci95", "rolled_back")}
    games = seconds = 0.0
    for metrics in each_update(path):
        if metrics["seconds"] > seconds:
            metrics["speed"] = (metrics["games"] - games) / (metrics["seconds"] - seconds)
        games, seconds = metrics["games"], metrics["seconds"]
        for name, values in points.items():
            if isinstance(metrics.get(name), int | float):
                values.extend((games if by == "games" else seconds / 60, metrics[name]))
    if not games:
        raise Big2Error(f"{path} has made no update yet")
    try:
        settings = stored_config(path)
    except Big2Error as error:
        warn(f"{error}; drawing that run without its settings")
        settings = {}
    curves = {name: np.array(values).reshape(-1, 2).T for name, values in points.items()}
    return RunCurves(path, settings, curves)


def draw(runs: Sequence[RunCurves], by: str) -> Figure:
    figure = Figure(figsize=(13, 7), layout="constrained")
    panels = dict(zip(_TITLES, figure.subplots(2, 3, sharex=True).flat, strict=True))
    experiments = group_seeds(runs)
    for name, panel in panels.items():
        for number, seeds in enumerate(experiments):
            _draw_experiment(panel, seeds, name, f"C{number}")
        if len(runs) == 1:
            when, rolled_back = runs[0].curves["rolled_back"]
            transform = panel.get_xaxis_transform()
            panel.vlines(when[rolled_back > 0], 0, 1, transform=transform, color="red", linewidth=0.6)
        panel.set_title(textwrap.fill(_TITLES[name] or _score_title(runs), _TITLE_WIDTH), parse_math=False)
        panel.grid(alpha=0.3)
        if by == "games":
            panel.xaxis.set_major_formatter(EngFormatter(sep=""))
    panels["speed"].set_ylim(bottom=0)
    figure.supxlabel(by)
    if len(runs) > 1:
        lines = [Line2D([], [], color=f"C{number}") for number in range(len(experiments))]
        legend = figure.legend(lines, list(map(_label, experiments)), loc="outside upper center", ncols=2)
        for text in legend.get_texts():
            text.set_parse_math(False)  # a folder's name may hold dollar signs
    return figure


def group_seeds(runs: Sequence[RunCurves]) -> list[list[RunCurves]]:
    """Runs with the same settings and different seeds. With the same seed too, their code must differ."""
    experiments: defaultdict[str, list[RunCurves]] = defaultdict(list)
    for run in runs:
        shared = {name: value for name, value in run.settings.items() if name not in _NOT_THE_EXPERIMENT}
        key = repr(sorted(shared.items()))
        while any(other.settings.get("seed") == run.settings.get("seed") for other in experiments[key]):
            key += "'"
        experiments[key].append(run)
    return list(experiments.values())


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
        panel.plot(places, np.nanmean(values, axis=0), **style)
        panel.fill_between(places, np.nanmin(values, axis=0), np.nanmax(values, axis=0), **shade)
    elif curves:
        places, values = curves[0]
        panel.plot(places, values, **style)
        if name == "score" and (intervals := seeds[0].curves["score_ci95"]).size:
            ci95 = np.interp(places, intervals[0], intervals[1])
            panel.fill_between(places, values - ci95, values + ci95, **shade)


def _score_title(runs: Sequence[RunCurves]) -> str:
    opponents = dict.fromkeys(run.settings.get("eval_opponent", "the fixed opponent") for run in runs)
    if len(opponents) > 1:
        warn(f"these runs' scores are against different opponents: {', '.join(opponents)}")
    return f"points per game against {' or '.join(opponents)}{' (95%)' if len(runs) == 1 else ''}"


def _label(seeds: Sequence[RunCurves]) -> str:
    more = f" and {len(seeds) - 1} more (mean, and range over seeds)" if seeds[1:] else ""
    return textwrap.fill(f" {seeds[0].path}{more}", 75)  # matplotlib hides a label that starts with _
