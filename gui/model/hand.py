"""The person's cards: their order, the selection, and what the mouse does to them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

_DOUBLE_CLICK_SECONDS = 0.35


@dataclass
class _Grip:
    """A mouse button that went down on a card and is still held."""

    card: str
    before: frozenset[str]  # the selection at that moment
    carrying: bool = False
    moved: bool = False


class DoubleClicks:
    def __init__(self) -> None:
        self._last: tuple[str, float] | None = None

    def completed_by(self, card: str, now: float) -> bool:
        last, self._last = self._last, (card, now)
        return last is not None and last[0] == card and now - last[1] < _DOUBLE_CLICK_SECONDS


class Hand:
    """Dragging from a card that lies flat selects all that it passes. Dragging a raised card moves it."""

    def __init__(self, dealt: Sequence[str], suits: str) -> None:
        self.selected: frozenset[str] = frozenset()
        self.cursor: str | None = None
        self.order = list(dealt)  # played cards keep their places, in case a move is taken back
        self._by_rank, self._suits = tuple(dealt), suits
        self._held = frozenset(dealt)
        self._grip: _Grip | None = None
        self._clicks = DoubleClicks()

    @property
    def cards(self) -> tuple[str, ...]:
        return tuple(card for card in self.order if card in self._held)

    def hold(self, cards: Collection[str]) -> None:
        """These are the cards that have not been played."""
        if frozenset(cards) != self._held:
            self._held, self._grip = frozenset(cards), None
            self.select(self.selected)

    def sort(self, by_suit: bool) -> None:
        self.order = sorted(self._by_rank, key=lambda card: by_suit and self._suits.index(card[-1]))

    def select(self, cards: Collection[str]) -> None:
        self.selected = self._held.intersection(cards)

    def clear(self) -> None:
        self.selected, self.cursor = frozenset(), None

    def toggle_cursor(self) -> None:
        self.select(self.selected ^ {self.cursor or ""})

    def move_cursor(self, step: int) -> None:
        cards = self.cards
        place = cards.index(self.cursor) + step if self.cursor in cards else min(step, 0)
        self.cursor = cards[place % len(cards)]

    def shift_cursor_card(self, step: int) -> None:
        if self.cursor in self._held:
            self._put([self.cursor], self.cards.index(self.cursor) + step)

    def press(self, card: str, now: float) -> bool:
        """Returns whether this was the second press of a double click. Either way the card is selected."""
        double = self._clicks.completed_by(card, now)
        self._grip = None if double else _Grip(card, self.selected, carrying=card in self.selected)
        self.select(self.selected | {card})
        return double

    def drag(self, place: int, lifted: bool) -> None:
        """The mouse is over the card at `place`, or `lifted` above the hand there."""
        grip, cards = self._grip, self.cards
        if grip is None:
            return
        start = cards.index(grip.card)
        grip.carrying |= lifted and not grip.moved
        if place == start and not grip.moved:
            return
        grip.moved, self._clicks = True, DoubleClicks()
        if grip.carrying:
            moving = grip.before if grip.card in grip.before else {grip.card}
            block = [card for card in cards if card in moving]
            self._put(block, place - block.index(grip.card))
        else:
            self.select(grip.before.union(cards[min(start, place) : max(start, place) + 1]))

    def release(self) -> None:
        grip, self._grip = self._grip, None
        if grip and not grip.moved:
            self.select(grip.before ^ {grip.card})
        elif grip and grip.carrying:
            self.select(grip.before)

    def _put(self, block: list[str], place: int) -> None:
        """Lay the cards of `block` side by side, the first of them at `place`."""
        rest, place = [card for card in self.cards if card not in block], max(place, 0)
        rearranged = iter([*rest[:place], *block, *rest[place:]])
        self.order = [next(rearranged) if card in self._held else card for card in self.order]
