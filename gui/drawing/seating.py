"""Where everything lies on a felt of a given size."""

import math
from typing import NamedTuple

from big2.gui.drawing.card_art import ASPECT
from big2.gui.drawing.cards import card_area
from big2.gui.drawing.motion import Pose
from pygame import FRect

from big2.cards import HAND_SIZE

_PLATE = (172, 42)


class Place(NamedTuple):
    """Where a seat sits. `hand` is the middle of its first row of cards; a chosen card rises by `lift`."""

    plate: FRect
    hand: Pose
    step: float
    lift: float
    longest_row: int = HAND_SIZE

    def pose(self, index: int, count: int) -> Pose:
        per_row = count if count <= self.longest_row else math.ceil(count / 2)
        row, column = divmod(index, per_row)
        x = self.hand.x + (column - (per_row - 1) / 2) * self.step
        return Pose(x, self.hand.y + row * self.hand.width * 0.9, self.hand.width)


class Seating(NamedTuple):
    places: list[Place]  # clockwise from the bottom
    pile: Pose
    status: FRect
    recent_plays: int  # how many there is room for


def arrange(area: FRect) -> Seating:
    """A narrow felt folds the side hands into two rows. A low one puts the status beside the own plate."""
    wide, tall = area.width >= 1000, area.height >= 560
    large = 72 if not tall else 92 if wide else 84
    small = 54 if wide else 44
    step, longest_row = small * 0.42, HAND_SIZE if wide else 7

    def plate(x: float, top: float) -> FRect:
        return FRect(x - _PLATE[0] / 2, top, *_PLATE)

    def opponent(x: float, top: float, longest_row: int) -> Place:
        return Place(
            plate(x, top), Pose(x, top + _PLATE[1] + 9 + small * ASPECT / 2, small), step, 6, longest_row
        )

    own = plate(area.centerx, area.bottom - _PLATE[1] - 8)
    hand = Pose(area.centerx, own.top - 14 - large * ASPECT / 2, large)
    bottom = Place(own, hand, min(large * 0.64, (area.width - 60 - large) / (HAND_SIZE - 1)), 18)
    free = card_area(hand).top - bottom.lift
    status = FRect(0, 0, min(area.width - 24, 860), _PLATE[1] + 6)
    if tall:
        status.midbottom = (area.centerx, free)
        free = status.top
    else:
        own.left = area.centerx - status.width / 2
        status = FRect(own.right + 8, own.top, status.width - own.width - 8, own.height)
    top = opponent(area.centerx, area.top + 10, HAND_SIZE)
    middle = (card_area(top.hand).bottom + free - 20) / 2
    inset = (small + step * (longest_row - 1)) / 2 + (44 if wide else 22)
    side = max(middle - 66, area.top + (152 if tall else 120))
    left, right = (opponent(x, side, longest_row) for x in (area.left + inset, area.right - inset))
    return Seating(
        [bottom, left, top, right], Pose(area.centerx, middle, min(large, 84)), status, 6 if tall else 4
    )
