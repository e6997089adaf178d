"""`save_agent`: weights that were trained elsewhere, as an agent file."""

import os
from pathlib import Path

import numpy as np
from pydantic import ValidationError
from torch import nn

from big2.agents.move_scorer import MoveScorer, as_network
from big2.agents.networks import conventions
from big2.agents.networks.agent import NetworkAgent
from big2.agents.networks.agent_file import Description, Stage, check_numbers, save_weights
from big2.agents.networks.architecture import Architecture, first_problem
from big2.agents.networks.building import check_storable, trial_positions
from big2.agents.networks.encoding import Encoder
from big2.agents.networks.hardware import unwrapped
from big2.agents.networks.network import Network
from big2.agents.networks.outputs import run_for_play
from big2.agents.networks.tensor_file import StoredTensors, tensor_bytes
from big2.engine.jit import Floats
from big2.errors import AgentError, Big2Error
from big2.observations import get_layout
from big2.plumbing.files import user_path
from big2.plumbing.notices import tell_once
from big2.rules import RulesLike, load_rules, to_table

_LONGEST_NOTE = 100_000
_ROUNDING = 0.05  # of the largest output: room for half precision, and for a GPU's shortcuts


def save_agent(
    network: nn.Module,
    path: str | os.PathLike[str],
    *,
    rules: RulesLike = "classic",
    note: str = "",
    points_per_reward: float | None = None,
    sure_win_bonus: bool | None = None,
) -> None:
    """Write a `Network`, a `MoveScorer` or any module with a network's `forward` as an agent file.

    `rules` are those that it was trained for, and `note` says how. Its values times `points_per_reward` are
    points; by default they are on our trainer's scale, which is 10 under classic rules. `sure_win_bonus` says
    whether it plays with our trainer's bonus on the logit of a sure win: by default a network does, and a
    `MoveScorer` does not.
    """
    if not isinstance(network, nn.Module):
        raise AgentError(f"save_agent takes a torch module, such as Network(), not {network!r:.200}")
    if not isinstance(note, str) or len(note) > _LONGEST_NOTE:
        raise Big2Error(f"the note must be a text of at most {_LONGEST_NOTE:,} characters, not {note!r:.80}")
    network = unwrapped(network)
    if sure_win_bonus is None:
        sure_win_bonus = not isinstance(network, MoveScorer)
    if isinstance(network, MoveScorer):
        network = as_network(network)
    path, rules = user_path(path), load_rules(rules)
    if path.is_dir():
        raise Big2Error(f"{path} is a folder: name a file, such as {path / 'mine.safetensors'}")
    if file := next((parent for parent in path.parents if parent.is_file()), None):
        raise Big2Error(f"cannot save {path}: {file} is a file, not a folder")
    own = None if type(network) is Network else type(network)
    if points_per_reward is None:
        points_per_reward = conventions.points_per_reward(rules)
    get_layout(Encoder.of(network).layout.name, rules)
    try:
        description = Description(
            rules=to_table(rules),
            architecture=_architecture_of(network),
            network=f"python:{own.__module__}:{own.__qualname__}" if own else None,
            points_per_reward=points_per_reward,
            sure_win_bonus=sure_win_bonus,
            history=[Stage(command="big2.save_agent", games=0, core_hours=0, note=note)] if note else [],
        )
    except ValidationError as error:
        raise Big2Error(first_problem(error)) from None
    try:
        outputs = _outputs_of(network)
        check_storable(network)
        check_numbers(StoredTensors(tensor_bytes(network.state_dict())), description)
    except Big2Error as error:
        raise AgentError(f"this {type(network).__name__} cannot be saved as an agent: {error}") from None
    path.parent.mkdir(parents=True, exist_ok=True)
    save_weights(path, network.state_dict(), description)
    _warn_unless_it_loads(path, own, outputs)


def _architecture_of(network: nn.Module) -> Architecture:
    if isinstance(network, Network):
        return network.architecture
    # Of any other module, a reader needs to know only whether its values follow the rules in force.
    layout = Encoder.of(network).layout
    return Architecture.model_validate({"observation": layout.name} if layout.shows_rules else {})


def _outputs_of(network: nn.Module) -> Floats:
    """For a few positions, as in play. The module is left in the mode that it was in."""
    modes = {module: module.training for module in network.modules()}
    try:
        return np.stack(run_for_play(network.eval(), trial_positions(network)[1], bonus=0))
    except TypeError as error:
        raise AgentError(f"its forward must take one big2.Inputs ({error})") from error
    finally:
        for module, training in modes.items():
            module.training = training


def _warn_unless_it_loads(path: Path, own: type[nn.Module] | None, outputs: Floats) -> None:
    """A file holds weights and no code. It is kept in any case, since the weights may have cost hours."""
    try:
        again = _outputs_of(NetworkAgent.from_file(str(path), path, network=own).network)
        room = _ROUNDING * abs(outputs).max(axis=1, keepdims=True)  # the values have a scale of their own
        if not (abs(again - outputs) > room).any() and (np.isnan(again) == np.isnan(outputs)).all():
            return
        problem = "it then gives other outputs"
    except Exception as error:  # from the user's constructor, too
        problem = f"{type(error).__name__}: {error}"
    tell_once(
        f"{path} is saved, but {(own or Network).__name__} does not load it as it was ({problem}). "
        "It needs a class whose constructor builds the whole of this module, with no arguments of its own"
    )
