"""Named layouts of network inputs, and their encoders. An encoder reads views, never whole games."""

import numpy as np

from big2.cards import HAND_SIZE
from big2.engine.jit import Bytes
from big2.engine.rulebook import rulebook
from big2.engine.views import Choices, ViewBatch
from big2.errors import Big2Error, unknown
from big2.observations.classic import CLASSIC, encode_classic
from big2.observations.extended import EXTENDED, encode_extension
from big2.observations.full import COMPACT, FULL, encode_compact, encode_full
from big2.observations.general import GENERAL, encode_holders, rule_cells
from big2.observations.history import HISTORY
from big2.observations.layout import Layout
from big2.observations.moves import MOVES, encode_moves
from big2.observations.plans import planning_space
from big2.plumbing.notices import tell_once
from big2.rules import PRESETS, Rules
from big2.rules.penalties import nearest_named, penalties_of

__all__ = [
    "CLASSIC",
    "COMPACT",
    "EXTENDED",
    "FULL",
    "GENERAL",
    "HISTORY",
    "LAYOUTS",
    "MOVES",
    "NESTED_LAYOUTS",
    "Layout",
    "check_playable",
    "encode",
    "get_layout",
    "misfit",
    "move_features",
]

LAYOUTS = {layout.name: layout for layout in (FULL, COMPACT, CLASSIC, EXTENDED, GENERAL)}
# Each of these begins as the one before it, so a network can grow from one into the next.
NESTED_LAYOUTS = (COMPACT, EXTENDED, GENERAL)


def misfit(layout: Layout, rules: Rules) -> str | None:
    """Why `layout` cannot describe `rules`, or None if it can."""
    if layout.name == GENERAL.name:
        return None
    if rules.hand_size > HAND_SIZE:
        return f"it counts only {HAND_SIZE} cards in a hand. Use the general observation."
    if layout.name == CLASSIC.name and rules != PRESETS["classic"]:
        return "its 412 bits stand for the plays of the classic rules. Use the full observation."
    if layout.shows_rules and penalties_of(rules) != penalties_of(nearest_named(rules)):
        return "it has no name for this scoring. Use the general observation."
    return None


def get_layout(name: str, rules: Rules = PRESETS["classic"]) -> Layout:
    """The observation layout of that name, if it is defined under `rules`."""
    if not isinstance(name, str) or name not in LAYOUTS:
        raise Big2Error(unknown("observation", name, LAYOUTS))
    if reason := misfit(LAYOUTS[name], rules):
        raise Big2Error(f"the {name} observation cannot describe the rules '{rules}': {reason}")
    return LAYOUTS[name]


def check_playable(agent: str, layout: Layout, rules: Rules) -> None:
    """An agent that is already trained may play with a layout that shows most of the rules."""
    if misfit(layout, rules) and layout in NESTED_LAYOUTS:
        tell_once(
            f"{agent} reads the {layout.name} observation, which shows only a part of the rules '{rules}', "
            "so it may play them less well"
        )
    else:
        get_layout(layout.name, rules)


def encode(layout: Layout, views: ViewBatch, out: Bytes | None = None) -> Bytes:
    """The observations of `views` (views × layout.size), written to `out` if it is given.

    The nested layouts come as near as they can to rules that they do not fit. The others must fit.
    """
    if out is None:
        out = np.empty((len(views.hands), layout.size), np.int8)
    seen, cells = (views.seats, views.hands, views.tables), layout.named(out)
    if layout.name == CLASSIC.name:
        encode_classic(*seen, cells)
    elif not layout.shows_rules:
        out.fill(0)
        (encode_full if layout.name == FULL.name else encode_compact)(*seen, cells)
    else:
        assert views.history is not None
        out[:] = rule_cells(views.rules)[: layout.size]
        encode_compact(*seen, cells)
        encode_extension(*seen, *views.history, rulebook(views.rules), cells)
        if layout.name == GENERAL.name:
            encode_holders(views.seats, views.tables, cells)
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
