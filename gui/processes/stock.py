"""Practice positions that the coach prepares ahead, while the person thinks about another."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future
from typing import TypeAlias

from big2.analysis.practice import Puzzle

from .process import AgentProcess

Order: TypeAlias = tuple[Callable[..., Puzzle | None], tuple[Hashable, ...]]  # a function and its arguments


class Stock:
    """Only one is in the making at a time, so that the coach is soon free for other work."""

    def __init__(self, process: AgentProcess) -> None:
        self._process = process
        self._shelves: dict[Order, list[Future[Puzzle | None]]] = defaultdict(list)
        self._latest: Future[Puzzle | None] | None = None

    def prepare(self, orders: Iterable[Order]) -> None:
        """Begin the first that is lacking. An order that is repeated is wanted so many times."""
        if self._latest and not self._latest.done():
            return
        wanted: Counter[Order] = Counter()
        for order in orders:
            wanted[order] += 1
            if len(self._shelves[order]) < wanted[order] and not self.has_failed(order):
                self._shelves[order].append(self._begin(order))
                return

    def has_begun(self, order: Order) -> bool:
        return bool(self._shelves[order])

    def is_ready(self, order: Order) -> bool:
        return any(future.done() for future in self._shelves[order])

    def has_failed(self, order: Order) -> bool:
        return any(future.done() and future.exception() for future in self._shelves[order])

    def take(self, order: Order) -> Future[Puzzle | None]:
        return self._shelves[order].pop(0) if self._shelves[order] else self._begin(order)

    def _begin(self, order: Order) -> Future[Puzzle | None]:
        self._latest = self._process.submit(order[0], *order[1])
        return self._latest
