"""Named layouts of network inputs, and their encoders. An encoder reads views, never whole games."""

import numpy as np

from big2.engine.jit import Bytes
from big2.engine.rulebook import rulebook
from big2.engine.views import Choices, ViewBatch
from big2.errors import Big2Error, unknown
from big2.observations.classic import CLASSIC, encode_classic
from big2.observations.extended import EXTENDED, encode_extension, switch_cells
from big2.observations.full import COMPACT, FULL, encode_compact, encode_full
from big2.observations.history import HISTORY
from big2.observations.layout import Layout
from big2.observations.moves import MOVES, encode_moves
from big2.observations.plans import planning_space
from big2.rules import PRESETS, Rules

__all__ = [
    "CLASSIC",
    "COMPACT",
    "EXTENDED",
    "FULL",
    "HISTORY",
    "LAYOUTS",
    "MOVES",
    "Layout",
    "encode",
    "get_layout",
    "move_features",
]

LAYOUTS = {layout.name: layout for layout in (FULL, COMPACT, CLASSIC, EXTENDED)}
_ENCODERS = {
    FULL.name: encode_full,
    COMPACT.name: encode_compact,
    CLASSIC.name: encode_classic,
    EXTENDED.name: encode_compact,
}


def get_layout(name: str, rules: Rules = PRESETS["classic"]) -> Layout:
    """The observation layout of that name, if it is defined under `rules`."""
    if not isinstance(name, str) or name not in LAYOUTS:
        raise Big2Error(unknown("observation", name, LAYOUTS))
    if name == CLASSIC.name and rules != PRESETS["classic"]:
        raise Big2Error(
            f"the classic observation cannot describe the rules '{rules}': its 412 bits stand for the "
            "plays of the classic rules. Use the full observation."
        )
    return LAYOUTS[name]


def encode(layout: Layout, views: ViewBatch, out: Bytes | None = None) -> Bytes:
    """The observations of `views` (views × layout.size), written to `out` if it is given."""
    if out is None:
        out = np.empty((len(views.hands), layout.size), np.int8)
    if layout.name != CLASSIC.name:  # whose encoder writes every cell
        out.fill(0)
    cells = layout.named(out)
    _ENCODERS[layout.name](views.seats, views.hands, views.tables, cells)
    if layout.name == EXTENDED.name:
        assert views.history is not None
        cells["rules"] = switch_cells(views.rules)
        encode_extension(views.seats, views.hands, views.tables, *views.history, rulebook(views.rules), cells)
    return out


def move_features(views: ViewBatch, choices: Choices) -> Bytes:
    """A row of the MOVES layout for each of `choices`."""
    out = np.zeros((len(choices.cards), MOVES.size), np.int8)
    book = rulebook(views.rules)
    encode_moves(
        views.seats,
        views.hands,
        views.tables,
        book,
        choices.starts,
        choices.cards,
        choices.kinds,
        planning_space(),
        MOVES.named(out),
    )
    return out
