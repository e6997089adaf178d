"""A run's settings: one model that is the command line, the TOML file and the checks on both."""

import re
import shlex
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationError, field_validator, model_validator

from big2.agents.networks.architecture import Architecture, first_problem
from big2.agents.population import weights_of
from big2.errors import Big2Error
from big2.rules import Rules, load_rules, to_table

from .storage.opponent_names import is_own_snapshot
from .storage.paths import RULES

DEFAULT_MINUTES = 10.0
BUDGETS = ("minutes", "games")
# `defaults.py` chooses these by the budget of the whole run, and these by that of one worker.
SUITED = ("state_width", "move_width", "learning_rate", "adam_share", "entropy_start", "entropy_end")
BATCH = ("games_per_update", "minibatch_size", "learn_share")
# These change nothing that is learnt.
_HOUSEKEEPING = {
    "eval_opponent",
    "eval_every",
    "eval_deals",
    "max_undos",
    "checkpoint_every",
    "keep_checkpoints",
}
_HOUSEKEEPING |= {"max_report_mb", "rank_timeout", "snapshot_every", "threads"}
_MOST_GAMES_PER_UPDATE, _MOST_GROWTH = 65536, 4
WIDE_CLIP, LARGE_RATE = 1.0, 0.01  # either lets rollouts use integer products


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def words_for(name: str, value: Any) -> list[str]:
    """The arguments that give a setting this value."""
    if isinstance(value, dict):
        return [flag_of(name), *value, "--weights", *map(str, value.values())]
    return [flag_of(name), *map(str, value if isinstance(value, list) else [value])]


def _setting(default: Any, description: str, **limits: Any) -> Any:
    return Field(default=default, description=description, **limits)


class Settings(Architecture):
    model_config = ConfigDict(allow_inf_nan=False)

    minutes: float | None = _setting(None, "the budget in minutes of training (default: 10)", gt=0, le=10**7)
    games: int | None = _setting(None, "the budget in games, over all workers and restarts", ge=1, le=10**15)
    workers: int | None = _setting(None, "processes (default: one for each core or GPU)", ge=1, le=4096)
    seed: int | None = _setting(
        None, "seed of the weights and games (default: a new one)", ge=0, le=2**63 - 1
    )
    rules: str | dict[str, Any] = _setting("classic", "a preset, or a TOML file of house rules")
    init: str | None = _setting(None, "start from this agent: champion, a run folder or a .safetensors file")
    opponents: list[str] | dict[str, float] = _setting(
        [], "train against these agents, folders of agents or self, with or without weights"
    )
    draw_by: Literal["seat", "table"] | None = _setting(
        None, "draw an opponent for each seat, or one for a whole table (default: seat)"
    )
    random_rules: float = _setting(0.0, "share of the games that are played under random rules", ge=0, le=1)
    network: str | None = _setting(None, "your own network, as python:MODULE:CLASS")
    loss: str | None = _setting(None, "your own loss, as python:MODULE:FUNCTION")
    threads: int | None = _setting(
        None, "threads that play a worker's games (default: 1, or for a GPU all cores)", ge=1, le=1024
    )
    device: Literal["cpu", "cuda", "mps", "auto"] = _setting(
        "cpu", "where the network runs; auto takes a GPU if there is one"
    )
    precision: Literal["auto", "float32", "bfloat16"] = _setting(
        "auto", "of matrix products; auto learns in bfloat16 where the hardware has it, and plays in integers"
    )

    games_per_update: int = _setting(
        1024, "games that each worker plays for an update", ge=1, le=_MOST_GAMES_PER_UPDATE
    )
    minibatch_size: int = _setting(1024, "decisions of each worker in an optimizer step", ge=1, le=10**7)
    grow_batch_after: int = _setting(
        0, "games after which the updates and minibatches grow (0: never)", ge=0, le=10**15
    )
    learn_share: float = _setting(0.4, "share of the decisions that an update learns from", ge=0.01, le=1)
    epochs: int = _setting(1, "passes over an update's games", ge=1, le=100)
    learning_rate: float = _setting(0.03, "Muon's, at its peak", gt=0, le=10)
    decay_share: float = _setting(
        1.0, "the last share of the budget, in which the learning rate falls linearly to 0", gt=0, le=1
    )
    adam_share: float = _setting(0.3, "Adam's learning rate, as a share of Muon's", gt=0, le=10)
    weight_decay: float = _setting(0.02, "of the hidden matrices, times the learning rate", ge=0, le=1)
    entropy_start: float = _setting(0.2, "weight of the entropy bonus at the start", ge=0, le=10)
    entropy_end: float = _setting(0.04, "weight of the entropy bonus at the end", ge=0, le=10)
    gae_lambda: float = _setting(0.6, "how far an advantage looks past the next decision", ge=0, le=1)
    clip: float = _setting(0.2, "PPO's limit on the change of a probability ratio", gt=0, le=1)
    value_weight: float = _setting(1.0, "weight of the value loss", ge=0, le=100)
    max_gradient_norm: float = _setting(1.0, "gradients are scaled down to this norm", gt=0, le=100)

    eval_opponent: str = _setting("heuristic", "the fixed opponent that shows progress")
    eval_every: int = _setting(50, "updates between matches against it", ge=1)
    eval_deals: int = _setting(1000, "duplicate deals in such a match", ge=2, le=10**6)

    max_kl: float = _setting(0.3, "roll back an update that moves the policy further, in nats", gt=0)
    max_undos: int = _setting(5, "stop after this many rollbacks in a row", ge=1, le=100)
    checkpoint_every: int = _setting(1, "updates between checkpoints on disk", ge=1)
    keep_checkpoints: int = _setting(3, "checkpoints kept on disk", ge=2)
    snapshot_every: int | None = _setting(None, "updates between agents kept in snapshots/", ge=1)
    max_report_mb: int = _setting(200, "disk space for incident reports, in MB", ge=1)
    rank_timeout: float = _setting(40.0, "seconds until a silent worker counts as hung", ge=1, le=86400)

    @field_validator("games", "grow_batch_after", mode="before")
    @classmethod
    def _with_an_exponent(cls, games: object) -> object:
        """Large budgets are typed as 1e9."""
        return (
            float(games) if isinstance(games, str) and re.fullmatch(r"\d+(\.\d+)?[eE]\d+", games) else games
        )

    @field_validator("opponents", mode="before")
    @classmethod
    def _names_or_weights(cls, opponents: object) -> object:
        if not isinstance(opponents, list | tuple | Mapping) or not all(
            isinstance(one, str) for one in opponents
        ):
            raise ValueError(f"opponents takes a list of names, or a table of weights, not {opponents!r:.80}")
        return weights_of(opponents) if opponents and isinstance(opponents, Mapping) else list(opponents)

    @model_validator(mode="after")
    def _one_budget(self) -> Self:
        if self.minutes is not None and self.games is not None:
            raise ValueError("give the budget as minutes or as games, not both")
        return self

    @classmethod
    def names(cls) -> list[str]:
        """In the order in which to show them: the architecture last."""
        return sorted(cls.model_fields, key=lambda name: name in Architecture.model_fields)

    @classmethod
    def default_in_words(cls, name: str) -> str:
        """Empty for a setting that is off, or whose description gives its default."""
        if name in (*SUITED, *BATCH, "eval_opponent", "eval_every"):
            return "by the budget"
        default = cls.model_fields[name].default
        return "" if default in (None, []) else str(default)

    @property
    def architecture(self) -> Architecture:
        return Architecture(**self.model_dump(include=set(Architecture.model_fields)))

    @property
    def game_rules(self) -> Rules:
        return load_rules(self.rules)

    @property
    def rules_table(self) -> dict[str, Any]:
        return to_table(self.game_rules)

    @property
    def meets_own_snapshots(self) -> bool:
        return any(map(is_own_snapshot, self.opponents))

    def command(self, without: Iterable[str] = ()) -> str:
        """A command that repeats this run, for the record in its agent file."""
        words = ["big2", "train"]
        rules = self.rules_table["base"] if len(self.rules_table) == 1 else RULES
        idle = _HOUSEKEEPING - {"snapshot_every"} if self.meets_own_snapshots else _HOUSEKEEPING
        for name, value in self.model_dump(exclude_none=True, exclude={*idle, *without}).items():
            if value != [] and (value or name not in ("random_rules", "grow_batch_after")):
                words += words_for(name, rules if name == "rules" else value)
        return shlex.join(words)

    def after(self, games: int) -> Self:
        """The settings of the update that follows so many games: its batch grows with their square root."""
        if not 0 < self.grow_batch_after < games:
            return self
        most = min(_MOST_GROWTH, _MOST_GAMES_PER_UPDATE / self.games_per_update)
        growth = min(most, (games / self.grow_batch_after) ** 0.5)
        sizes = {name: round(getattr(self, name) * growth) for name in ("games_per_update", "minibatch_size")}
        return self.model_copy(update=sizes | {"grow_batch_after": 0})

    def share_used(self, games: int, seconds: float) -> float:
        """How much of the budget is spent; 1 or more when the run is done."""
        return games / self.games if self.games else seconds / (60 * (self.minutes or DEFAULT_MINUTES))


def check(values: Mapping[str, Any]) -> dict[str, Any]:
    """`values` with their proper types, and the rules as a table that no longer depends on a file."""
    try:
        checked = Settings.model_validate(values).model_dump(exclude_unset=True)
    except ValidationError as error:
        raise Big2Error(first_problem(error)) from None
    if "rules" in checked:
        checked["rules"] = to_table(load_rules(checked["rules"]))
    return checked


def merge(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win, and a budget of either kind replaces an earlier one."""
    merged: dict[str, Any] = {}
    for layer in layers:
        if any(budget in layer for budget in BUDGETS):
            merged = {name: value for name, value in merged.items() if name not in BUDGETS}
        merged |= layer
    return merged
