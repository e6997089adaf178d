"""Views as the arrays that a network asks for."""

from typing import NamedTuple, Self

from big2.engine.jit import Bytes, Ints
from big2.engine.views import Choices, ViewBatch
from big2.observations import COMPACT, Layout, encode, get_layout, move_features
from big2.observations.history import history_bits


class Encoded(NamedTuple):
    states: Bytes
    moves: Bytes
    starts: Ints
    history_bits: Ints | None


class Encoder(NamedTuple):
    """Encodes views as one network asks for them, in its attributes `observation` and `history_length`."""

    layout: Layout
    history_length: int

    @classmethod
    def of(cls, network: object) -> Self:
        return cls(
            get_layout(getattr(network, "observation", COMPACT.name)), getattr(network, "history_length", 0)
        )

    def encode(self, views: ViewBatch, choices: Choices) -> Encoded:
        history = history_bits(views, self.history_length) if self.history_length else None
        return Encoded(encode(self.layout, views), move_features(views, choices), choices.starts, history)
