"""`big2.train`: training from a script or a notebook."""

import os
import signal
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from big2.agents.names import RUN_AGENT, SELF, name_of_path
from big2.agents.population import add_up
from big2.errors import Big2Error, unknown
from big2.plumbing.files import user_path
from big2.plumbing.notices import tell_once
from big2.rules import Rules, to_table

from .ranks.job import Job
from .ranks.launch import check_workers, launch, under_torchrun
from .settings import Settings, check
from .storage.config_file import over_config, preset_or_table, stored_config
from .storage.metrics import each_update

if TYPE_CHECKING:
    import torch

    from big2.agents.networks.agent import NetworkAgent


class Run:
    """What `big2.train` returns: a run as it stood at that moment.

    `path` is the run folder, and `finished` says whether the whole budget was spent.
    """

    def __init__(
        self, path: Path, finished: bool, updates: int, network: "type[torch.nn.Module] | None"
    ) -> None:
        self.path, self.finished = path, finished
        self._folder, self._updates, self._network = path.absolute(), updates, network

    @cached_property
    def agent(self) -> "NetworkAgent":
        """The trained agent, which `big2.evaluate` and all else that takes an agent accepts."""
        from big2.agents.networks.agent import NetworkAgent

        return NetworkAgent.from_file(
            name_of_path(self.path), self._folder / RUN_AGENT, network=self._network
        )

    @cached_property
    def metrics(self) -> list[dict[str, Any]]:
        """A dict for each update since the run first began, as in its `metrics.jsonl`."""
        return [metrics for metrics in each_update(self._folder) if metrics["update"] <= self._updates]

    @cached_property
    def settings(self) -> dict[str, Any]:
        """Every setting that has a value, as in its `config.toml`. They are keywords for `big2.train`."""
        settings = stored_config(self._folder)
        return settings | {"rules": preset_or_table(settings["rules"])}

    def __repr__(self) -> str:
        return f"<Run {self.path}: {self._updates:,} updates, {'finished' if self.finished else 'stopped'}>"


def train(
    run_dir: str | os.PathLike[str] | None = None,
    *,
    network: "type[torch.nn.Module] | str | None" = None,
    loss: Callable[..., Any] | str | None = None,
    on_update: Callable[[dict[str, Any]], object] | None = None,
    config: str | os.PathLike[str] | None = None,
    quiet: bool = False,
    **settings: Any,
) -> Run:
    """Train an agent as `big2 train` does, or resume the run in `run_dir`, and return the run.

    Each setting of that command is a keyword, such as `games=100_000` or `learning_rate=0.01`, and wins over
    the TOML file `config`. `network` is a `torch.nn.Module` class to train in place of the built-in one, and
    `loss` is a function to minimise in place of PPO's. `on_update` is called in this process with the metrics
    of each update, while training waits; it may return `{"opponents": weights}` for the updates to come.
    With `quiet`, neither the progress nor the summary is printed.

    An error in any of the three is raised here with its own traceback, after the last good update is saved.
    Ctrl-C saves the run, and then raises `KeyboardInterrupt`.
    """
    _check_callables(network, loss, on_update)
    named = _checked(settings | {"network": _name_of(network), "loss": _name_of(loss)})
    check_workers(named.get("workers"))
    job = Job(
        None if run_dir is None else user_path(run_dir),
        over_config(named, None if config is None else user_path(config)),
        None if isinstance(network, str) else network,
        None if isinstance(loss, str) else loss,
        on_update and partial(_new_opponents, on_update),
        quiet,
    )
    result = launch(job, may_exit=False)
    if result.signal:
        signal.raise_signal(result.signal)  # now that the run is saved, it does what it would have done
    if result.run_dir is None:
        raise Big2Error("the run was stopped before training began")
    run = Run(result.run_dir, result.finished, result.updates, job.with_code().network)
    if not under_torchrun() or os.environ["RANK"] == "0":  # another machine may not have the folder
        _ = run.agent, run.settings  # read now, before a later call can train it further
    return run


def _new_opponents(on_update: Callable[[dict[str, Any]], object], metrics: dict[str, Any]) -> object:
    """Those that `on_update` asks for, if any. Whatever else it returns means nothing."""
    has_opponents, answer = "opponents" in metrics, on_update(metrics)
    if isinstance(answer, Mapping) and answer.get("opponents") is not None:
        return _checked({"opponents": answer["opponents"]})["opponents"] or [SELF]
    if isinstance(answer, Mapping) and answer and has_opponents:
        tell_once('on_update returned a dict that changes nothing. New weights go under the key "opponents"')
    return None


def _check_callables(network: object, loss: object, on_update: object) -> None:
    if not isinstance(network, type | str | None):
        raise Big2Error(
            f"network must be a class, not {type(network).__name__} object: pass Net rather than Net(). "
            "To give it arguments, make them defaults of its __init__, or write a subclass"
        )
    if not (isinstance(loss, str | None) or callable(loss)):
        raise Big2Error(f"loss must be a function, not {loss!r:.80}")
    if not (on_update is None or callable(on_update)):
        raise Big2Error(f"on_update must be a function, not {on_update!r:.80}")


def _name_of(code: Any) -> str | None:
    """The name by which the run's files record a class or a function."""
    if code is None or isinstance(code, str):
        return code
    code = getattr(code, "func", code)  # of a functools.partial
    named = code if hasattr(code, "__qualname__") else type(code)
    return f"python:{named.__module__}:{named.__qualname__}"


def _checked(settings: dict[str, Any]) -> dict[str, Any]:
    """Settings as Python programs give them, checked as flags are. None leaves a setting out."""
    values: dict[str, Any] = {}
    for name, value in settings.items():
        if name not in Settings.model_fields:
            raise Big2Error(unknown("setting", name, Settings.model_fields, listed=False))
        if isinstance(value, bool) and Settings.model_fields[name].annotation is not bool:
            raise Big2Error(f"{name} cannot be {value}")  # it would pass for 0 or 1
        if name == "opponents" and isinstance(value, Mapping) and value:
            values[name] = add_up((_plain(name, one), weight) for one, weight in value.items())
        elif name == "opponents" and value is not None:
            several = isinstance(value, Iterable) and not isinstance(value, str)
            values[name] = [_plain(name, one) for one in (value if several else [value])]
        elif value is not None:
            values[name] = _plain(name, value)
    return check(values)


def _plain(name: str, value: Any) -> Any:
    if name in ("init", "opponents", "eval_opponent") and not isinstance(value, str | os.PathLike):
        raise Big2Error(
            f"{name} takes an agent's name, which a resumed run can load again, not {value!r:.80}: "
            'give a path, such as run.path, or "python:MODULE:NAME"'
        )
    if isinstance(value, os.PathLike):
        return name_of_path(Path(value))
    return to_table(value) if isinstance(value, Rules) else value
