"""`big2 watch`: agents with open hands, and the controls of a video player."""

from functools import partial

from big2.language import phrase, phrase_in

from ..model.controls import Control
from ..model.preferences import SPEEDS
from .live import Live

_MOVES_BETWEEN_GAMES = 4


class Watching(Live):
    paused = False
    _stepping = False  # a step forward waits for an agent's answer

    def update(self, now: float) -> bool:
        changed = super().update(now)
        if self.paused or not self.due():
            return changed
        if self.position is not self.game.latest:
            self.go_to(self.index + 1)
        elif self.game.latest.over and self.due(_MOVES_BETWEEN_GAMES):
            self.deal()
        else:
            return changed
        return True

    def ready_for_agent(self) -> bool:
        return self.position is self.game.latest and (self._stepping or (not self.paused and self.due()))

    def go_to(self, index: int) -> None:
        super().go_to(index)
        self._stepping = False

    def controls(self) -> list[Control]:
        slower, faster = partial(self.change_speed, -1), partial(self.change_speed, 1)
        pause = phrase("Resume") if self.paused else phrase("Pause")
        return [
            Control(
                phrase_in("one move back", "Back"),
                "left",
                self._back,
                "bottom",
                self.index > 0,
                help=phrase("one move back"),
            ),
            Control(
                pause, "space", self._switch_pause, "bottom", lit=self.paused, help=phrase("pause or resume")
            ),
            Control(phrase("Forward"), "right", self._forward, "bottom", help=phrase("one move forward")),
            Control(phrase("Slower"), "-", slower, "bottom", self.speed > SPEEDS[0], help=phrase("slower")),
            Control(
                phrase("Speed {speed:g}×", speed=self.speed),
                "backspace",
                self._normal_speed,
                "bottom",
                help=phrase("normal speed"),
            ),
            Control(phrase("Faster"), "+", faster, "bottom", self.speed < SPEEDS[-1], help=phrase("faster")),
            Control(phrase("Review"), "r", self.review, "bottom", help=phrase("review the game so far")),
            *super().controls(),
        ]

    def _switch_pause(self) -> None:
        self.paused = not self.paused

    def _normal_speed(self) -> None:
        self.speed = 1

    def _back(self) -> None:
        self.paused = True
        self.go_to(self.index - 1)

    def _forward(self) -> None:
        self.paused = True
        if self.position is not self.game.latest:
            self.go_to(self.index + 1)
        elif self.game.ended:
            self.deal()
        else:
            self._stepping = True
