"""The coach's word on every move of one position."""

import uuid
from collections.abc import Sequence

from big2.analysis.advice import Advice
from big2.game import View
from big2.moves import Move

from . import coaching
from .process import AgentProcess
from .requests import Requests


class Consultation:
    """Nothing is worked out until it is asked for, and asking never waits. `known` has every reason."""

    def __init__(self, process: AgentProcess, view: View, known: Sequence[Advice] = ()) -> None:
        self.view, self._known, self._key = view, known, uuid.uuid4().hex
        self._prices = Requests(process, coaching.prices)
        self._reasons = Requests(process, coaching.explain)

    @property
    def error(self) -> str | None:
        return self._prices.error or self._reasons.error

    def candidates(self) -> Sequence[Advice]:
        """Every legal move with its price, the best first; none until they have come."""
        return self._known or self._prices.get(None, self._key, self.view) or ()

    def price_of(self, move: Move) -> Advice | None:
        return next((advice for advice in self.candidates() if advice.move == move), None)

    def explained(self, move: Move) -> Advice | None:
        """The same with its reason, which takes longer."""
        priced = self.price_of(move)
        return priced and (priced if self._known else self._reasons.get(move, self._key, self.view, move))

    def collect(self) -> bool:
        return self._prices.collect() | self._reasons.collect()

    def cancel(self) -> None:
        self._prices.cancel()
        self._reasons.cancel()
