"""The checkpoint that training starts from: a run's newest, or a new run's first."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from big2.agents.champion import RELEASE_1, RELEASE_2, champion_file
from big2.agents.names import RUN_AGENT, SELF, Kind, absolute_name, agent_file, ambiguity_notice, parse_name
from big2.agents.networks.agent_file import Description, read_agent
from big2.agents.networks.architecture import Architecture
from big2.agents.networks.building import build_network
from big2.agents.networks.devices import resolve
from big2.agents.networks.growing import copy_into, grown
from big2.agents.networks.network import Network
from big2.engine.deals import check_seed
from big2.errors import Big2Error
from big2.rules import Rules, load_rules

from ..defaults import new_settings
from ..learning.learner import Learner, Snapshot, shapes_of, weights_of
from ..learning.schedule import Descent
from ..reporting.console import tell, warn
from ..reporting.report import budget_of
from ..settings import BUDGETS, DEFAULT_MINUTES, Settings, merge
from .checkpoint import Checkpoint, Progress
from .folder import RunFolder
from .opponent_names import depends_on_folder, finder, is_own_snapshot, rename, rename_opponents, stored_name
from .paths import CONFIG
from .user_code import require_named_code, require_named_programs

_SNAPSHOT_EVERY = 20
_FIXED = ("rules", "seed", "init", *Architecture.model_fields)


def starting_point(
    folder: RunFolder, given: Mapping[str, Any], workers: int, network: type[torch.nn.Module] | None = None
) -> Checkpoint:
    """`given` are the settings that the user names now, which win over those in the folder.

    `network` is the user's own class, if `given` has the name of one.
    """
    saved, stored = folder.newest_checkpoint(), folder.stored_settings()
    if given.get("workers", workers) != workers:
        warn(f"workers = {given['workers']} is not used, since torchrun started {workers}")
    if SELF in given.get("opponents", ()) and Path(SELF, RUN_AGENT).exists():
        tell(f"big2: {SELF} means the agent in training; for the run folder of that name, write ./{SELF}")
    given = rename_opponents(given, absolute_name, folder.given_path) | {"workers": workers}
    if merge(stored, given).get("device") == "auto":  # the run stores what it really used
        given["device"] = resolve("auto")
    if saved:
        start = _resume(saved, stored, given, folder.path)
    else:
        require_named_code(stored, given, f"the folder's {CONFIG}")
        typed = rename_opponents(stored, absolute_name, folder.given_path)
        start = _new_run(_with_snapshots(merge({"minutes": DEFAULT_MINUTES}, typed, given)), network)
    require_named_programs(start.settings.model_dump(), given, "this run")
    folders = start.progress.opponent_folders
    if any(map(depends_on_folder, [*start.settings.opponents, start.settings.eval_opponent])):
        folders = list(dict.fromkeys([*folders, str(Path.cwd())]))
    unused = _unused_architecture(start.settings, network, given if saved else stored | given)
    _warn_of_idle_settings(start.settings)
    found = {"opponent_folders": folders, "unused_settings": unused}
    return start._replace(progress=start.progress.model_copy(update=found))


def _with_snapshots(values: dict[str, Any]) -> dict[str, Any]:
    """A run that meets its own snapshots must take some."""
    if any(map(is_own_snapshot, values.get("opponents", ()))) and not values.get("snapshot_every"):
        return values | {"snapshot_every": _SNAPSHOT_EVERY}
    return values


def _unused_architecture(
    settings: Settings, network: type[torch.nn.Module] | None, named: Mapping[str, Any]
) -> list[str]:
    """The settings that a user's network does not follow. Those that the user `named` get a warning."""
    if network is None:
        return []
    built = build_network(settings.architecture, network)
    followed = dict(built.architecture) if isinstance(built, Network) else {}
    unused = [name for name, value in settings.architecture if followed.get(name) != value]
    followed["observation"] = getattr(built, "observation", "compact")
    if ignored := [name for name in unused if name in named and named[name] != followed.get(name)]:
        why = "has its own architecture" if isinstance(built, Network) else "is no subclass of big2.Network"
        warn(f"{network.__name__} {why}, so it ignores {', '.join(ignored)}")
    return unused


def _warn_of_idle_settings(settings: Settings) -> None:
    if settings.draw_by and not settings.opponents:
        warn(f"draw_by = {settings.draw_by} is not used: this run has no opponents to draw")
    if settings.opponents and (settings.threads or 1) > 1:
        warn(f"threads = {settings.threads} is not used: with opponents, one thread plays all the games")


def _resume(saved: Checkpoint, stored: dict[str, Any], given: dict[str, Any], run: Path) -> Checkpoint:
    find = finder(run, saved.progress.opponent_folders)
    was = Settings(**rename_opponents(saved.settings.model_dump(), find, run))
    own = merge(was.model_dump(), rename_opponents(stored, find, run))
    require_named_code(own, given, f"the run {run}")
    settings = Settings(**_with_snapshots(merge(own, given)))
    _check_fixed_settings(was, settings)
    _tell_of_changes(was, settings, saved.progress)

    progress = saved.progress.model_copy()
    if (settings.eval_opponent, settings.eval_deals) != (was.eval_opponent, was.eval_deals):
        progress.best_score = None  # it was measured on another scale
    progress.descent = _descent_from_here(saved, settings)
    if settings.opponents != was.opponents:
        progress.opponents = None
    elif progress.opponents:
        progress.opponents = rename(progress.opponents, lambda name: stored_name(name, run, find))
    if settings.command() != was.command():
        progress.earlier_stages = saved.history()
        progress.games_before_stage = progress.games
        progress.core_seconds_before_stage = progress.core_seconds
    return Checkpoint(settings, progress, saved.tensors)


def _descent_from_here(saved: Checkpoint, now: Settings) -> Descent:
    """A larger budget does not put the learning rate back to its peak. A new rate is taken at its word."""
    was, progress = saved.settings, saved.progress
    if now.learning_rate != was.learning_rate:
        return Descent(warm_from=progress.descent.warm_from)
    if now.share_used(progress.games, progress.seconds) >= min(1, saved.share_used):
        return progress.descent
    return progress.descent.extended(progress.descent.level(was, saved.share_used), progress.kept)


def _check_fixed_settings(was: Settings, now: Settings) -> None:
    for name in _FIXED:
        attribute = "game_rules" if name == "rules" else name
        old, new = getattr(was, attribute), getattr(now, attribute)
        if old != new:
            raise Big2Error(
                f"this run cannot be resumed with {name} = {new}: its checkpoint has {name} = {old}. "
                "A new run can start from its agent, with --init"
            )
    # A user's class may have been renamed or moved: its tensors say whether it is the same.
    if now.network and not was.network:
        raise Big2Error("this run trains the built-in network, so it cannot be resumed with another")


def _tell_of_changes(was: Settings, now: Settings, progress: Progress) -> None:
    changed = {name: value for name, value in now if name not in _FIXED and value != getattr(was, name)}
    spent = now.share_used(progress.games, progress.seconds)
    if spent >= 1:
        if unused := [f"{name} = {value}" for name, value in changed.items() if value is not None]:
            warn(f"nothing is left to train, so the run does not take {', '.join(unused)}")
        return
    if changed.keys() & BUDGETS:
        tell(f"The budget changes from {budget_of(was)} to {budget_of(now)}, of which {spent:.0%} is spent.")
    if now.loss and not was.loss and now.learn_share < 1:
        warn(f"this run keeps learn_share = {now.learn_share}, so your loss must use step.weights")


def _new_run(values: dict[str, Any], network: type[torch.nn.Module] | None) -> Checkpoint:
    values["seed"] = check_seed(values.get("seed"))
    if values.get("init") is None:
        settings = new_settings(values)
        return Checkpoint(settings, Progress(), _first_tensors(settings, network))

    weights, description = read_agent(_file_to_start_from(values))
    if description.network and not network:
        raise Big2Error(
            f"the agent to start from is a network of the class {description.network}: name it with --network"
        )
    values.setdefault("rules", description.rules)  # first, since the layout to grow into depends on them
    architecture = description.architecture
    if not network:
        architecture = grown(architecture, new_settings(values).model_dump(exclude_unset=True))
    for setting, value in architecture:
        if values.setdefault(setting, value) != value:
            raise Big2Error(
                f"{setting} is {values[setting]}, but the agent to start from has {setting} = {value}"
            )
    settings = new_settings(values)
    tensors = _first_tensors(settings, network)
    if shapes_of(weights) != shapes_of(build_network(description.architecture, network).state_dict()):
        raise Big2Error(f"the weights of {values['init']} do not fit the network to be trained")
    copy_into(weights_of(tensors), weights)
    _adopt_conventions(weights_of(tensors), description)
    return Checkpoint(settings, Progress(earlier_stages=description.history), tensors)


def _adopt_conventions(weights: Snapshot, description: Description) -> None:
    """Weights that were trained elsewhere may have values on another scale, and no bonus for a sure win."""
    if not description.network:
        for name in ("head.weight", "head.bias"):
            weights[name][1] *= description.relative_scale  # the second output is the value
    elif description.relative_scale != 1:
        warn(
            f"the values of the agent to start from are in units of {description.points_per_reward:g} "
            "points. The trainer has another scale, which the first updates must learn"
        )
    if not description.sure_win_bonus:
        tell("The agent to start from has no bonus for a sure win. Training adds it")


def _first_tensors(settings: Settings, network: type[torch.nn.Module] | None) -> Snapshot:
    return Learner(settings, torch.device("cpu"), network).snapshot()


def _file_to_start_from(values: Mapping[str, Any]) -> Path:
    name = values["init"]
    parsed = parse_name(name)
    if notice := ambiguity_notice(name):
        tell(f"big2: {notice}")
    if parsed.kind is Kind.CHAMPION:
        rules = load_rules(values.get("rules", "classic"))
        return champion_file(rules, parsed.argument or _release_that_fits(rules, values))
    if parsed.kind in (Kind.FILE, Kind.OWN_NETWORK):
        return agent_file(parsed.path)
    raise Big2Error(f"init must be champion, a run folder or an agent file: {name} is not our network")


def _release_that_fits(rules: Rules, values: Mapping[str, Any]) -> str:
    """Nothing, for today's champion, unless the settings spell out an architecture of an earlier one's."""
    for release in ("", RELEASE_2, RELEASE_1):
        architecture = grown(read_agent(champion_file(rules, release))[1].architecture, values)
        if all(values.get(name, value) == value for name, value in architecture):
            if release:
                tell(f"Starting from champion:{release}, since today's has another architecture")
            return release
    return ""
