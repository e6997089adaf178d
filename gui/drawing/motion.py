"""Cards glide from where they were to where they belong."""

from collections.abc import Hashable
from typing import NamedTuple

SECONDS = 0.28


class Pose(NamedTuple):
    x: float  # of the card's centre
    y: float
    width: float
    opacity: float = 1


class _Flight(NamedTuple):
    start: Pose
    end: Pose
    began: float

    def at(self, now: float) -> Pose:
        left = (1 - min(max((now - self.began) / SECONDS, 0), 1)) ** 3  # slows down as it lands
        return Pose(*(end + (start - end) * left for start, end in zip(self.start, self.end, strict=True)))


class Motion:
    def __init__(self) -> None:
        self.moving = False
        self._flights: dict[Hashable, _Flight] = {}
        self._earlier: dict[Hashable, _Flight] = {}
        self._now = 0.0

    @property
    def dealing(self) -> bool:
        """Whether the table was bare before this frame."""
        return not self._earlier

    def begin_frame(self, now: float) -> None:
        """A card that the last frame did not place is forgotten."""
        self._earlier, self._flights, self._now, self.moving = self._flights, {}, now, False

    def forget(self) -> None:
        self._flights = {}

    def place(self, key: Hashable, home: Pose, origin: Pose, delay: float = 0) -> Pose:
        """Where the card `key` is now, on its way `home`. A new card sets out from `origin` after `delay`."""
        flight = self._earlier.get(key) or _Flight(origin, home, self._now + delay)
        if flight.end != home:
            flight = _Flight(flight.at(self._now), home, self._now)
        self._flights[key] = flight
        self.moving |= flight.start != flight.end and self._now < flight.began + SECONDS
        return flight.at(self._now)
