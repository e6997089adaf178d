"""A control is declared once, and is then a button, a key and a line of the help."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from big2.language import phrase_in

_KEY_LABELS = {
    "return": "Enter",
    "space": phrase_in("key", "Space"),
    "escape": "Esc",
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "-": "−",
    "shift+tab": "Shift+Tab",
    "shift+right": "Shift+→",
    "page up": "PgUp",
}


class Control(NamedTuple):
    label: str
    key: str  # as pygame names it
    run: Callable[[], object]
    place: Literal["top", "bottom", "keys only"] = "keys only"
    enabled: bool = True
    lit: bool = False  # a switch that is on, or the obvious thing to do next
    help: str = ""

    @property
    def key_label(self) -> str:
        return _KEY_LABELS.get(self.key, self.key.capitalize())


def shortcut(key: str, run: Callable[[], object], help: str = "", enabled: bool = True) -> Control:
    """A control that has a key but no button."""
    return Control("", key, run, enabled=enabled, help=help)
