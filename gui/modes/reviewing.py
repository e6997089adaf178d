"""`big2 replay`, and the review after a game: every move beside what a network makes of it."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from big2.gui.model.controls import Control
from big2.gui.model.position import Position
from big2.gui.model.scene import Scene, Status
from big2.gui.model.words import PERSON, does, percent, with_signs
from big2.gui.modes.session import Session
from big2.gui.processes import thinking
from big2.gui.processes.process import AgentProcess, result_of
from big2.gui.processes.readings import Readings

from big2.cards import SEATS
from big2.record import Record
from big2.view import Move


@dataclass(frozen=True)
class Estimate:
    index: int
    value: float
    disagreed: bool  # the network would have played otherwise


class Review(Session):
    def __init__(
        self,
        positions: list[Position],
        players: tuple[str, ...],
        bottom: int,
        readings: Readings,
        back: Session | None = None,
    ) -> None:
        super().__init__(positions, players, bottom, readings)
        self._back = back
        self.inspector.open = True

    @classmethod
    def of_record(cls, process: AgentProcess, record: Record, agent: str) -> Self:
        """Waits for `agent` to load. The record's names are only labels: a file never picks code to run."""
        positions = [Position(record.game(0))]
        for move in record.moves[len(positions[0].plays) :]:
            positions.append(positions[-1].after(move))
        nobody = (PERSON,) * SEATS
        notices = result_of(process.submit(thinking.prepare, (agent,), record.rules, 0))
        result_of(process.submit(thinking.read, PERSON, agent, positions[0].game.view()))
        players = tuple(PERSON if name.lower() == PERSON else name for name in record.players)
        bottom = players.index(PERSON) if PERSON in players else 0
        review = cls(positions, players, bottom, Readings(process, nobody, agent))
        review.notice = " ".join(notices)
        return review

    def close(self) -> None:
        if self._back:
            self._back.close()

    def curve(self, seat: int) -> list[Estimate]:
        """The seat's value at each of its turns, as far as the answers have come, then its score."""
        points = []
        for index, position in enumerate(self.positions):
            if position.over:
                points.append(Estimate(index, position.scores[seat], False))
            elif position.to_move == seat and (reading := self.readings.reading(position, seat)):
                disagreed = self._played(index) not in (None, reading.best)
                points.append(Estimate(index, reading.inspection.value or 0, disagreed))
        return points

    def marks(self) -> list[int]:
        """The disagreements of the seat that the inspector is fixed on, or else of all seats."""
        seats = range(SEATS) if self.inspector.seat is None else [self.inspector.seat]
        return sorted(point.index for seat in seats for point in self.curve(seat) if point.disagreed)

    def scene(self) -> Scene:
        scene, seat, played = super().scene(), self.position.to_move, self._played(self.index)
        if seat is None:
            return scene
        if played is None:
            return replace(scene, status=Status(f"{scene.status.text}; the record ends here"))
        name = scene.names[seat]
        text = f"{does(name, 'play')} {with_signs(played)}" if played.cards else does(name, "pass")
        status, reading = Status(text), self.readings.reading(self.position, seat)
        if reading and reading.best != played:
            chances = reading.inspection.probabilities
            own = percent(chances[reading.inspection.moves.index(played)])
            other = f"play {with_signs(reading.best)}" if reading.best.cards else "pass"
            network = "The champion" if reading.network == "champion" else "The network"
            status = Status(f"{text} ({own})\n{network} would {other} ({percent(chances.max())})", "prompt")
        return replace(scene, status=status, selected=frozenset(played.cards))

    def controls(self) -> list[Control]:
        index, last = self.index, len(self.positions) - 1
        marks = self.marks()
        earlier = max((mark for mark in marks if mark < index), default=index)
        later = min((mark for mark in marks if mark > index), default=index)
        jumps = [
            ("Start", "home", 0, "go to the deal"),
            ("◂ Mark", "[", earlier, "previous move played otherwise"),
            ("Back", "left", max(index - 1, 0), "one move back"),
            ("Forward", "right", min(index + 1, last), "one move forward"),
            ("Mark ▸", "]", later, "next move played otherwise"),
            ("End", "end", last, "go to the end"),
        ]
        controls = [
            Control(label, key, partial(self.go_to, target), "bottom", target != index, help=text)
            for label, key, target, text in jumps
        ]
        if self._back:
            controls.append(
                Control("Done", "escape", self._leave, "bottom", lit=True, help="back to the table")
            )
        return [*controls, *super().controls()]

    def _played(self, index: int) -> Move | None:
        return self.positions[index + 1].plays[-1].move if index + 1 < len(self.positions) else None

    def _leave(self) -> None:
        self.successor = self._back
