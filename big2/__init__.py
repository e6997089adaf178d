"""Train, study and play agents for the card game Big 2. The names here are the public interface."""

import importlib
import importlib.util
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from big2 import envs as envs
    from big2 import observations as observations
    from big2.agents.base import Agent as Agent
    from big2.agents.loading import load_agent as load_agent
    from big2.agents.move_scorer import MoveScorer as MoveScorer
    from big2.agents.networks.inputs import Inputs as Inputs
    from big2.agents.networks.network import Network as Network
    from big2.agents.policy import PolicyAgent as PolicyAgent
    from big2.agents.saving import save_agent as save_agent
    from big2.agents.search.agent import SearchAgent as SearchAgent
    from big2.agents.search.beliefs import load_beliefs as load_beliefs
    from big2.analysis.advice import Advice as Advice
    from big2.analysis.advice import analyse as analyse
    from big2.analysis.reviews import Decision as Decision
    from big2.analysis.reviews import Review as Review
    from big2.analysis.reviews import review as review
    from big2.arena.comparisons import Estimate as Estimate
    from big2.arena.comparisons import paired_difference as paired_difference
    from big2.arena.comparisons import ratings as ratings
    from big2.arena.dataset_batches import load_dataset as load_dataset
    from big2.arena.datasets import export_games as export_games
    from big2.arena.duplicates import MatchResult as MatchResult
    from big2.arena.duplicates import evaluate as evaluate
    from big2.arena.playouts import play_games as play_games
    from big2.arena.playouts import play_out as play_out
    from big2.engine.actions import NUM_ACTIONS as NUM_ACTIONS
    from big2.engine.actions import PASS_ACTION as PASS_ACTION
    from big2.envs.aec import env as env
    from big2.envs.parallel import parallel_env as parallel_env
    from big2.envs.solo import SoloEnv as SoloEnv
    from big2.envs.solo_vector import SoloVectorEnv as SoloVectorEnv
    from big2.envs.vector import Turn as Turn
    from big2.envs.vector import VectorEnv as VectorEnv
    from big2.errors import AgentError as AgentError
    from big2.errors import Big2Error as Big2Error
    from big2.errors import IllegalMoveError as IllegalMoveError
    from big2.errors import InvalidMoveError as InvalidMoveError
    from big2.game import Game as Game
    from big2.game import View as View
    from big2.match import Match as Match
    from big2.moves import Move as Move
    from big2.moves import Play as Play
    from big2.observations import LAYOUTS as LAYOUTS
    from big2.observations.move_lists import LegalMoves as LegalMoves
    from big2.record import Record as Record
    from big2.record import SeatRecord as SeatRecord
    from big2.record import load_record as load_record
    from big2.rules import Rules as Rules
    from big2.rules import load_rules as load_rules
    from big2.trainer.entry import Run as Run
    from big2.trainer.entry import train as train
    from big2.trainer.learning.loss import Minibatch as Minibatch
    from big2.trainer.learning.loss import ppo_loss as ppo_loss

# Imported on first use, so that `big2 --help` waits for none of them.
_EXPORTS = {
    "agents.base": ["Agent"],
    "agents.loading": ["load_agent"],
    "agents.move_scorer": ["MoveScorer"],
    "agents.networks.inputs": ["Inputs"],
    "agents.networks.network": ["Network"],
    "agents.policy": ["PolicyAgent"],
    "agents.saving": ["save_agent"],
    "agents.search.agent": ["SearchAgent"],
    "agents.search.beliefs": ["load_beliefs"],
    "analysis.advice": ["Advice", "analyse"],
    "analysis.reviews": ["Decision", "Review", "review"],
    "arena.comparisons": ["Estimate", "paired_difference", "ratings"],
    "arena.dataset_batches": ["load_dataset"],
    "arena.datasets": ["export_games"],
    "arena.duplicates": ["MatchResult", "evaluate"],
    "arena.playouts": ["play_games", "play_out"],
    "engine.actions": ["NUM_ACTIONS", "PASS_ACTION"],
    "envs.aec": ["env"],
    "envs.parallel": ["parallel_env"],
    "envs.solo": ["SoloEnv"],
    "envs.solo_vector": ["SoloVectorEnv"],
    "envs.vector": ["Turn", "VectorEnv"],
    "errors": ["AgentError", "Big2Error", "IllegalMoveError", "InvalidMoveError"],
    "game": ["Game", "View"],
    "match": ["Match"],
    "moves": ["Move", "Play"],
    "observations": ["LAYOUTS"],
    "observations.move_lists": ["LegalMoves"],
    "record": ["Record", "SeatRecord", "load_record"],
    "rules": ["Rules", "load_rules"],
    "trainer.entry": ["Run", "train"],
    "trainer.learning.loss": ["Minibatch", "ppo_loss"],
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> Any:
        if name in _MODULE_OF:
            return getattr(importlib.import_module(f"big2.{_MODULE_OF[name]}"), name)
        if name.isidentifier() and name[0] != "_" and importlib.util.find_spec(f"big2.{name}"):
            return importlib.import_module(f"big2.{name}")  # as in `big2.observations.MOVES`
        raise AttributeError(f"module 'big2' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "envs", "observations"]
