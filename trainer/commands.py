"""`big2 train`, `big2 plot` and `big2 diagnose`."""

import os
import signal
from collections.abc import Sequence

from big2.commands.parser import Parser
from big2.commands.weights import add_weights, weighted
from big2.plumbing.files import user_path

from .ranks.job import ONE_THREAD, Job
from .ranks.launch import check_workers, launch
from .settings import Settings, check, flag_of
from .storage.config_file import over_config


def train(arguments: Sequence[str]) -> int:
    parser = Parser("train", "Train an agent by PPO self-play on every core, or resume a run.")
    parser.add_argument(
        "--run-dir", type=user_path, metavar="DIR", help="a run there resumes (default: a new one in runs/)"
    )
    parser.add_argument(
        "--config", type=user_path, metavar="FILE", help="a TOML file of settings; flags win over it"
    )
    parser.add_argument("--quiet", action="store_true", help="print neither the progress nor the summary")
    add_weights(parser, "--opponents")
    _add_settings(parser)
    flags = {name: value for name, value in vars(parser.parse(arguments)).items() if value is not None}
    run, config = flags.pop("run_dir", None), flags.pop("config", None)
    quiet, weights = flags.pop("quiet"), flags.pop("weights", None)
    if weights:
        flags["opponents"] = weighted(flags.get("opponents", []), weights, "--opponents")
    given = over_config(check(flags), config)
    check_workers(given.get("workers") if "workers" in flags else None)
    os.environ.update(ONE_THREAD)  # before NumPy starts a thread for each core
    result = launch(Job(run, given, quiet=quiet), may_exit=True)
    return 0 if result.finished else 128 + (result.signal or signal.SIGINT)  # as shells report a signal


def plot(arguments: Sequence[str]) -> None:
    parser = Parser("plot", "Draw learning curves. Runs that differ only in their seed share one band.")
    parser.add_argument("run", nargs="+", type=user_path, metavar="RUN", help="one or more run folders")
    parser.add_argument(
        "--by", choices=["games", "minutes"], default="games", help="the horizontal axis (default: games)"
    )
    parser.add_argument(
        "--metric", default="", metavar="NAME", help="draw only this one, such as score, kl or against/greedy"
    )
    parser.add_argument(
        "--output",
        type=user_path,
        metavar="FILE",
        help="default: curves.png in the run folder, or for several runs comparison.png in the first",
    )
    options = parser.parse(arguments)

    from .reporting.plot import plot_runs

    print(plot_runs(options.run, options.output, options.by, options.metric))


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
    schemas = Settings.model_json_schema()["properties"]
    for name in Settings.names():
        field, schema = Settings.model_fields[name], schemas[name].get("anyOf", [schemas[name]])[0]
        is_list = schema.get("type") == "array"
        default = f" (default: {words})" if (words := Settings.default_in_words(name)) else ""
        parser.add_argument(
            flag_of(name),
            metavar="|".join(schema.get("enum", [name.split("_")[-1].upper()])),
            action="extend" if is_list else "store",
            nargs="*" if is_list else None,
            help=f"{field.description}{default}{'; the flag alone means none' * is_list}",
        )
