"""Where everything lies on a felt of a given size."""

import math
from typing import NamedTuple

from pygame import FRect

from big2.cards import HAND_SIZE

from ..model.scene import Scene
from .card_art import ASPECT
from .cards import card_area
from .motion import Pose

_PLATE_HEIGHT = 42
_MARGIN = 10


class Place(NamedTuple):
    """Where a seat sits. `hand` is the middle of its first row of cards; a chosen card rises by `lift`."""

    plate: FRect
    hand: Pose
    step: float
    lift: float
    longest_row: int

    def pose(self, index: int, count: int) -> Pose:
        per_row = count if count <= self.longest_row else math.ceil(count / 2)
        row, column = divmod(index, per_row)
        x = self.hand.x + (column - (per_row - 1) / 2) * self.step
        return Pose(x, self.hand.y + row * self.hand.width * 0.9, self.hand.width)

    def index_at(self, x: float, count: int) -> int:
        """Which card of a single row can be seen at `x`; the first or the last if it lies beyond them."""
        return min(max(math.floor((x - card_area(self.pose(0, count)).left) / self.step), 0), count - 1)


class Seating(NamedTuple):
    places: list[Place]  # in the order of play, from the bottom
    pile: Pose
    status: FRect
    hint: FRect  # the most that a hint may cover
    spare: Pose
    corner: FRect  # for the history, where it has no panel


def arrange(area: FRect, scene: Scene, with_corner: bool) -> Seating:
    """A narrow felt folds the side hands into two rows. A low one puts the status beside the own plate."""
    most = scene.largest_hand
    wide, tall, narrow = area.width >= 980 + 44 * (most - HAND_SIZE), area.height >= 560, area.width < 640
    large = 72 if narrow or not tall else 88
    small = 52 if wide and tall else 44
    step = small * (0.36 if narrow and most > HAND_SIZE else 0.42)
    longest_row = most if wide else math.ceil(most / 2)
    plate_width = 150 if narrow else 176

    def plate(x: float, top: float) -> FRect:
        return FRect(x - plate_width / 2, top, plate_width, _PLATE_HEIGHT)

    def half_width(cards: int) -> float:
        return (small + step * (cards - 1)) / 2

    def opponent(x: float, top: float, longest_row: int) -> Place:
        hand = Pose(x, top + _PLATE_HEIGHT + 14 + small * ASPECT / 2, small)
        return Place(plate(x, top), hand, step, 6, longest_row)

    own = plate(area.centerx, area.bottom - _PLATE_HEIGHT - 8)
    hand = Pose(area.centerx, own.top - 18 - large * ASPECT / 2, large)
    gaps = max(len(scene.seats[0].cards), HAND_SIZE) - 1
    bottom = Place(own, hand, min(large * 0.64, (area.width - 40 - large) / gaps), 18, most)
    free = card_area(hand).top - bottom.lift - 6
    hint = FRect(0, 0, min(area.width - 2 * _MARGIN, 720), 104)
    hint.midbottom = (area.centerx, free)
    status = FRect(0, 0, min(area.width - 2 * _MARGIN, 860), 52)
    if tall:
        status.midbottom = hint.midbottom
        free = hint.top + 44  # a hint may cover the pile's caption
    else:
        own.left = area.centerx - status.width / 2
        status = FRect(own.right + 8, own.top - 6, status.width - own.width - 8, status.height)
    corner = FRect(area.left + _MARGIN, area.top + _MARGIN, 204, 120 if tall else 100)
    beside_corner = corner.right + 12 + half_width(most) if with_corner else 0
    top = opponent(max(area.centerx, beside_corner), area.top + _MARGIN, most)
    spare = Pose(max(area.centerx - 80, corner.right + 40 if with_corner else 0), area.top + 42, 40)
    middle = (card_area(spare if scene.spare else top.hand).bottom + free - 20) / 2
    sides = card_area(spare).bottom + 22 if scene.spare and not with_corner else corner.bottom + 12
    inset = max(half_width(longest_row), plate_width / 2) + (8 if narrow else 22)
    left, right = (opponent(x, sides, longest_row) for x in (area.left + inset, area.right - inset))
    others = {2: [top], 3: [left, right], 4: [left, top, right]}[len(scene.seats)]
    if scene.anticlockwise:
        others.reverse()
    pile = Pose(area.centerx, middle, 60 if narrow else 76)
    return Seating([bottom, *others], pile, status, hint, spare, corner)
