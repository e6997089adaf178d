"""Networks' readings of positions, asked for on demand and kept for the length of a game."""

from concurrent.futures import Future

from big2.gui.model.position import Position
from big2.gui.processes import thinking
from big2.gui.processes.process import AgentProcess, result_of
from big2.gui.processes.thinking import Reading

from big2.errors import Big2Error


class Readings:
    def __init__(self, process: AgentProcess, players: tuple[str, ...], adviser: str = "champion") -> None:
        self.adviser = adviser
        self.error: str | None = None
        self._process, self._players = process, players
        self._waiting: dict[tuple[Position, int], Future[Reading]] = {}
        self._readings: dict[tuple[Position, int], Reading | None] = {}

    def reading(self, position: Position, seat: int) -> Reading | None:
        """None until the answer has come, and for good if there is an `error`."""
        key = (position, seat)
        if key not in self._readings:
            self._readings[key] = None
            self._waiting[key] = self._process.submit(
                thinking.read, self._players[seat], self.adviser, position.views[seat]
            )
        return self._readings[key]

    def collect(self) -> bool:
        """Take in the answers that have come, and say whether there were any."""
        answered = [key for key, future in self._waiting.items() if future.done()]
        for key in answered:
            try:
                self._readings[key] = result_of(self._waiting.pop(key))
            except Big2Error as error:
                self.error = str(error)
        return bool(answered)
