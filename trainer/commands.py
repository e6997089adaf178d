"""`big2 train`, `big2 plot` and `big2 diagnose`."""

import os
from collections.abc import Sequence
from typing import Any, Literal, get_args, get_origin

from big2.commands.parser import Parser
from big2.errors import Big2Error
from big2.files import user_path

from .ranks.launch import launch, under_torchrun
from .settings import Settings, check, flag_of, merge
from .storage.config_file import read_config, stored_config


def train(arguments: Sequence[str]) -> int:
    parser = Parser("train", "Train an agent by PPO self-play on every core, or resume a run.")
    parser.add_argument(
        "--run-dir", type=user_path, metavar="DIR", help="a run there resumes (default: a new one in runs/)"
    )
    parser.add_argument(
        "--config", type=user_path, metavar="FILE", help="a TOML file of settings; flags win over it"
    )
    _add_settings(parser)
    flags = {name: value for name, value in vars(parser.parse(arguments)).items() if value is not None}
    run, config = flags.pop("run_dir", None), flags.pop("config", None)
    given = merge(read_config(config) if config else {}, check(flags))
    if under_torchrun():
        size = int(os.environ["WORLD_SIZE"])
        if "workers" in flags and given["workers"] != size:
            raise Big2Error(
                f"--workers is {given['workers']}, but torchrun started {size}; leave the flag out"
            )
        if run is None and int(os.environ.get("TORCHELASTIC_MAX_RESTARTS", 0)):
            raise Big2Error("give --run-dir, or every restart by torchrun would begin a new run")
        return launch(run, given, size)
    return launch(run, given, _count_workers(stored_config(run), given))


def plot(arguments: Sequence[str]) -> None:
    parser = Parser("plot", "Draw learning curves. Runs that differ only in their seed share one band.")
    parser.add_argument("run", nargs="+", type=user_path, metavar="RUN", help="one or more run folders")
    parser.add_argument(
        "--by", choices=["games", "minutes"], default="games", help="the horizontal axis (default: games)"
    )
    parser.add_argument(
        "--output",
        type=user_path,
        metavar="FILE",
        help="default: curves.png in the run folder, or for several runs comparison.png in the first",
    )
    options = parser.parse(arguments)

    from .reporting.plot import plot_runs

    print(plot_runs(options.run, options.output, options.by))


def diagnose(arguments: Sequence[str]) -> None:
    parser = Parser("diagnose", "Replay an update that was rolled back, under torch's anomaly detection.")
    parser.add_argument(
        "report", type=user_path, metavar="REPORT", help="an incident report, or a run for its newest"
    )
    parser.add_argument("--network", metavar="python:MODULE:CLASS", help="if the run had a network of yours")
    parser.add_argument("--loss", metavar="python:MODULE:FUNCTION", help="if the run had a loss of yours")
    options = parser.parse(arguments)

    from big2.agents.bots import import_named

    from .diagnose import diagnose

    network, loss = (import_named(name) if name else None for name in (options.network, options.loss))
    diagnose(options.report, network, loss)


def _add_settings(parser: Parser) -> None:
    """A flag for each setting. Values stay text, for `Settings` to convert and check."""
    for name in Settings.names():
        field = Settings.model_fields[name]
        kind = get_origin(field.annotation)
        default = "" if field.default in (None, []) else f" (default: {field.default})"
        parser.add_argument(
            flag_of(name),
            metavar="|".join(get_args(field.annotation)) if kind is Literal else name.split("_")[-1].upper(),
            nargs="*" if kind is list else None,
            help=f"{field.description}{default}",
        )


def _count_workers(stored: dict[str, Any], given: dict[str, Any]) -> int:
    device = merge(stored, given).get("device", "cpu")
    if device != stored.get("device", device):
        stored = {}  # so many cores are not so many GPUs
    if workers := merge(stored, given).get("workers"):
        return int(workers)
    if device == "cuda":
        import torch

        return max(1, torch.cuda.device_count())
    import joblib

    return int(joblib.cpu_count(only_physical_cores=True))  # heeds affinity and container limits
