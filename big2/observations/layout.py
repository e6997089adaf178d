"""How an array of network inputs is declared. Encoders, the inspector and the docs all read this."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from big2.cards import HAND_SIZE, RANKS
from big2.engine.jit import Bytes, Structs
from big2.errors import Big2Error, unknown

# A suit's place depends on the rules, so labels hold "{0}" to "{3}" until `Field.labels_under` fills them in.
SUIT_LABELS = ("{0}", "{1}", "{2}", "{3}")
CARD_LABELS = tuple(rank + suit for rank in RANKS for suit in SUIT_LABELS)
COUNT_LABELS = tuple(str(number) for number in range(1, HAND_SIZE + 1))
OPPONENTS = ("next seat", "seat across", "previous seat")


@dataclass(frozen=True)
class Field:
    """One cell for each label, or a single cell if there are none. Values run from 0 to `high`."""

    name: str
    meaning: str
    labels: tuple[str, ...] = ()
    high: int = 1

    @property
    def size(self) -> int:
        return len(self.labels) or 1

    def labels_under(self, suits: str) -> tuple[str, ...]:
        return tuple(label.format(*suits) for label in self.labels)


@dataclass(frozen=True)
class Group:
    """Fields that belong together, repeated for each of `members` if there are any."""

    name: str
    fields: tuple[Field, ...]
    members: tuple[str, ...] = ()

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(
            [(field.name, np.int8, (field.size,) if field.labels else ()) for field in self.fields]
        )


class Span(NamedTuple):
    """Where one field of one member of a group lies in the flat array."""

    group: Group
    member: str
    field: Field
    start: int

    @property
    def stop(self) -> int:
        return self.start + self.field.size


@dataclass(frozen=True)
class Layout:
    """A flat int8 array with a name for every cell. A released layout never changes."""

    name: str
    groups: tuple[Group, ...]
    shows_rules: bool = False  # so one network can learn many, with its values on the scale of each

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(
            [
                (group.name, group.dtype, (len(group.members),) if group.members else ())
                for group in self.groups
            ]
        )

    @property
    def size(self) -> int:
        return self.dtype.itemsize

    @property
    def high(self) -> Bytes:
        """The largest value of each cell."""
        return np.array([span.field.high for span in self.spans() for _ in range(span.field.size)], np.int8)

    def spans(self) -> Iterator[Span]:
        start = 0
        for group in self.groups:
            for member in group.members or ("",):
                for field in group.fields:
                    yield Span(group, member, field, start)
                    start += field.size

    def columns(self, name: str, member: str | None = None) -> slice:
        """Where a field such as "rest.cards_left" lies, to index a tensor: `moves[:, MOVES.columns(name)]`.

        In a repeated group, `member` says which repeat is meant, such as "next seat".
        """
        spans = [(f"{span.group.name}.{span.field.name}", span) for span in self.spans()]
        by_member = {span.member or None: span for field, span in spans if field == name}
        if not by_member:
            raise Big2Error(unknown(f"field of the layout {self.name}", name, dict(spans), listed=False))
        if member not in by_member:
            raise Big2Error(
                f"the member of {name} must be {' or '.join(map(repr, by_member))}, not {member!r}"
            )
        return slice(by_member[member].start, by_member[member].stop)

    def named(self, array: Bytes) -> Structs:
        """The same memory as `array` (… × size), indexed by name: `named(x)["table"]["lead"]`."""
        return array.view(self.dtype)[..., 0]
