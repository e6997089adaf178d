"""Forms as data: the fields, and which of them the keyboard is on."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from big2.language import phrase

from .controls import Control, shortcut


class TextField(NamedTuple):
    label: str
    value: str
    change: Callable[[str], object]
    placeholder: str = ""
    longest: int = 30
    digits_only: bool = False


class Choice(NamedTuple):
    label: str
    value: Any
    change: Callable[[Any], object]
    options: Mapping[Any, str]  # each value with its title
    note: str = ""  # about the option that is chosen

    def step(self, step: int) -> None:
        values = list(self.options)
        self.change(values[(values.index(self.value) + step) % len(values)])


Field: TypeAlias = TextField | Choice


class Focus:
    """The label of the field that takes the keys, if any."""

    def __init__(self, label: str | None = None) -> None:
        self.label = label

    def move_to(self, label: str | None) -> None:
        self.label = label

    def controls(self, fields: Sequence[Field]) -> list[Control]:
        labels = [field.label for field in fields]
        place = labels.index(self.label) if self.label in labels else None
        later = partial(self.move_to, labels[0 if place is None else (place + 1) % len(labels)])
        earlier = partial(self.move_to, labels[(place or 0) - 1])
        controls = [
            shortcut("down", later, phrase("next field; ↑ goes back")),
            shortcut("tab", later),
            shortcut("up", earlier),
            shortcut("shift+tab", earlier),
        ]
        field = None if place is None else fields[place]
        if isinstance(field, Choice):
            controls += [
                shortcut("right", partial(field.step, 1), phrase("next option; ← goes back")),
                shortcut("left", partial(field.step, -1)),
            ]
        return controls
