"""The belief model for play, in NumPy, and its file. analysis/belief_network.py trains it."""

from pathlib import Path

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from big2.agents.networks.architecture import first_problem
from big2.agents.networks.tensor_file import parse_tensors
from big2.agents.search.dealing import HOLDINGS, NUM_RANKS
from big2.agents.search.tells import TELLS
from big2.engine.jit import Bytes, Floats
from big2.errors import Big2Error
from big2.plumbing.files import read_bytes
from big2.plumbing.formats import Format

FORMAT = Format[dict[str, object]]("belief file")
KEY = "big2.beliefs"
MAX_BYTES = 100_000_000
MAX_WIDTH = 2048
LARGEST_LOGIT = 12.0  # the product of a deal's 39 weights then stays within float64
# A holding's logit is a sum of these terms: one for each of its cards, and one for their number.
_CARDS = np.arange(HOLDINGS) >> np.arange(4)[:, None] & 1
TERMS = np.concatenate([_CARDS, _CARDS.sum(axis=0) == np.arange(1, 5)[:, None]]).astype(np.float32)
SCALE = 1 / TELLS.high.astype(np.float32)


class BeliefStage(BaseModel):
    """One command that trained the model."""

    command: str
    games: int


class BeliefDescription(BaseModel):
    width: int = Field(default=256, ge=1, le=MAX_WIDTH)
    history: list[BeliefStage] = []


class BeliefModel:
    """Reads each opponent's tells apart, since a seat's moves depend on no hand but its own."""

    def __init__(self, path: Path) -> None:
        data = read_bytes(path, "belief file", MAX_BYTES)
        try:
            stored, fields = parse_tensors(data, KEY, FORMAT)
            self.description, self.arrays = BeliefDescription.model_validate(fields), stored.floats()
            self._check()
        except (Big2Error, ValidationError) as error:
            problem = first_problem(error) if isinstance(error, ValidationError) else error
            raise Big2Error(f"{path} is not a usable belief model: {problem}") from None

    def weights(self, tells: Bytes, players: int) -> Floats:
        """The weight of each holding: views × places × ranks × 16. Undealt cards favour none."""
        hidden = np.maximum(self._layer("first", np.multiply(tells, SCALE, dtype=np.float32)), 0)
        terms = self._layer("head", hidden + np.maximum(self._layer("second", hidden), 0))
        terms[:, players - 1 :] = 0
        logits = terms.reshape(*terms.shape[:2], NUM_RANKS, len(TERMS)) @ TERMS
        weights: Floats = np.exp(logits.clip(-LARGEST_LOGIT, LARGEST_LOGIT))
        return weights

    def _layer(self, name: str, inputs: Floats) -> Floats:
        # Not `@`, whose threads would spin beside ours, and whose rounding depends on the size of the batch.
        outputs: Floats = np.einsum("vpi,oi->vpo", inputs, self.arrays[f"{name}.weight"])
        return outputs + self.arrays[f"{name}.bias"]

    def _check(self) -> None:
        width, expected = self.description.width, dict[str, tuple[int, ...]]()
        layers = {
            "first": (width, TELLS.size),
            "second": (width, width),
            "head": (NUM_RANKS * len(TERMS), width),
        }
        for name, shape in layers.items():
            expected |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
        if {name: array.shape for name, array in self.arrays.items()} != expected:
            raise Big2Error("its weights do not fit its width")
        if not all(np.isfinite(array).all() for array in self.arrays.values()):
            raise Big2Error("some of its weights are not finite")
