"""Which runs are seeds of one experiment, and what to call each experiment. For `eval` and `plot`."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, TypeVar

from big2.agents.names import relative_name

Key = TypeVar("Key")
# Runs that differ only in these are repeats of one experiment.
_NOT_THE_EXPERIMENT = {"seed", "version", "checkpoint_every", "keep_checkpoints", "eval_every", "threads"}
_NOT_THE_EXPERIMENT |= {"max_report_mb", "rank_timeout"}


def group_seeds(runs: Mapping[Key, Mapping[str, Any]]) -> dict[str, list[Key]]:
    """From each run's settings, the runs of each experiment under its label: the settings that differ.

    Runs with the same seed too are kept apart, since their code must differ.
    """
    experiments = {run: _experiment(settings) for run, settings in runs.items()}
    names = sorted({name for experiment in experiments.values() for name in experiment})
    differing = [name for name in names if len({one.get(name) for one in experiments.values()}) > 1]
    groups: defaultdict[tuple[str, int], list[Key]] = defaultdict(list)
    repeats: Counter[tuple[str, object]] = Counter()
    for run, experiment in experiments.items():
        label = ", ".join(f"{name}={experiment.get(name, 'none')}" for name in differing)
        repeats[label, runs[run].get("seed")] += 1
        groups[label, repeats[label, runs[run].get("seed")]].append(run)
    labelled = {}
    for (label, _), seeds in groups.items():
        if not label or (label, 2) in groups:
            label = f"{label}{': ' * bool(label)}{seeds[0]}{f' and {len(seeds) - 1} more' * (len(seeds) > 1)}"
        labelled[label] = seeds
    return labelled


def _experiment(settings: Mapping[str, Any]) -> dict[str, str]:
    shown = {name: _text(name, value) for name, value in settings.items() if name not in _NOT_THE_EXPERIMENT}
    if "snapshots" not in shown.get("opponents", ""):
        shown.pop("snapshot_every", None)
    return {name: text for name, text in shown.items() if text}


def _text(name: str, value: Any) -> str:
    if isinstance(value, list):
        return " + ".join(_text(name, one) for one in value)
    if isinstance(value, dict) and name == "opponents":
        return " + ".join(f"{_text('', weight)} {_text(name, one)}" for one, weight in value.items())
    if isinstance(value, dict):
        return " ".join(str(one) if key == "base" else f"{key}={one}" for key, one in value.items())
    if isinstance(value, str) and name in ("opponents", "eval_opponent"):
        return relative_name(value)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
