"""`big2 play`: a table with a person at it."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from big2.language import phrase
from big2.moves import Move

from ..model import prompts
from ..model.controls import Control, shortcut
from ..model.scene import Scene, Status
from ..model.series import INSPECTOR, REVEALED
from .handling import Handling
from .in_progress import GameInProgress
from .live import Live, Reviewer
from .session import Session


class Playing(Live):
    mouse_tips = phrase(
        "With the mouse: click cards or sweep across them to select them, and double-click to play. "
        "Click the felt to clear the selection. Drag a selected card to move it along your hand."
    )

    def __init__(self, session: Session, game: GameInProgress, reviewer: Reviewer) -> None:
        super().__init__(session, game, reviewer)
        self.handling, self.speed = Handling(self), session.preferences.speed
        self.revealed = self._owes_result = False

    @property
    def shown(self) -> Collection[int]:
        return super().shown if self.revealed or self.position.over else (self.bottom,)

    def scene(self) -> Scene:
        scene, hand, hint = super().scene(), self.handling.hand, self.handling.hint
        (own, *others), held = scene.seats, self.handling.tutor.held
        return replace(
            scene,
            seats=(replace(own, cards=hand.cards), *others),
            status=self._status(scene.status),
            selected=frozenset(held.cards) if held else hand.selected,
            cursor=hand.cursor,
            hint=hint if hint and hand.selected == set(hint.move.cards) else None,
        )

    def unseen(self) -> set[str]:
        return self.position.unseen_by(self.bottom)

    def selected_move(self) -> Move | None:
        return self.handling.selected_move()

    def update(self, now: float) -> bool:
        changed = super().update(now) | self.handling.update()
        if self.inspector.open:
            self.game.mark(INSPECTOR)
        if self._owes_result and self.due(2 * self.speed):  # once the last play has been seen
            self._owes_result, changed = False, True
            self.show_scores()
        if self._passes_by_itself() and self.due():
            self.make(self.handling.view.move("pass"))
            return True
        return changed

    def disappear(self) -> None:
        super().disappear()
        self.handling.hints.cancel()
        self.handling.tutor.put_aside()

    def change_speed(self, step: int) -> None:
        super().change_speed(step)
        self.session.preferences.speed = self.speed

    def take_up(self, game: GameInProgress) -> None:
        super().take_up(game)
        self.handling, self.revealed = Handling(self), False

    def go_to(self, index: int) -> None:
        super().go_to(index)
        self.handling.follow()
        self._owes_result = self.game.ended and self.game.series.over and self.game.series.rows[-1].counts

    def controls(self) -> list[Control]:
        tracker, reveal, lit = self.session.preferences.tracker, self._switch_reveal, self.revealed
        track = partial(setattr, self.session.preferences, "tracker", not tracker)
        return [
            *(self._controls_after_game() if self.game.ended else self._controls_in_game()),
            Control(
                phrase("Cards out"),
                "c",
                track,
                "top",
                lit=tracker,
                help=phrase("list the cards that are still out"),
            ),
            Control(
                phrase("Reveal"),
                "v",
                reveal,
                "top",
                lit=lit,
                help=phrase("show the other hands (marks the game)"),
            ),
            self.handling.tutor.side_control(),
            shortcut("+", partial(self.change_speed, 1), phrase("faster opponents; − slower")),
            shortcut("-", partial(self.change_speed, -1)),
            *super().controls(),
        ]

    def way_out(self) -> Control:
        """Leaving a retry, or a second go at a match's deal, must not cost the review or the match."""
        game = self.game
        if game.is_retry:
            return Control(
                phrase("To review"), "n", self.session.back, "top", help=phrase("back to the review")
            )
        if game.series.match and not (game.ended or game.series.would_count(game.latest.game)):
            return Control(phrase("Skip deal"), "n", self.deal, "top", help=phrase("go on with the match"))
        return super().way_out()

    def _controls_in_game(self) -> list[Control]:
        handling, preferences, has_moved = (
            self.handling,
            self.session.preferences,
            bool(self.game.own_turns()),
        )
        if handling.tutor.objection:
            return [*handling.tutor.controls(), *handling.card_controls()]
        auto = preferences.auto_pass
        switch_auto = partial(setattr, preferences, "auto_pass", not auto)
        return [
            handling.sort_control(),
            Control(
                phrase("Auto-pass"),
                "a",
                switch_auto,
                "bottom",
                lit=auto,
                help=phrase("pass for me when I cannot play"),
            ),
            Control(
                phrase("Undo"), "u", self._undo, "bottom", has_moved, help=phrase("take back my last move")
            ),
            *handling.controls(),
            *handling.card_controls(),
        ]

    def _controls_after_game(self) -> list[Control]:
        review = Control(
            phrase("Review"), "r", self.review, "bottom", help=phrase("see what each of your moves cost")
        )
        series, again = self.game.series, self.deal_again
        if self.game.is_retry:
            return [
                review,
                Control(
                    phrase("Try again"),
                    "d",
                    again,
                    "bottom",
                    help=phrase("play from the same position again"),
                ),
                Control(
                    phrase("Done"),
                    "return",
                    self.session.back,
                    "bottom",
                    lit=True,
                    help=phrase("back to the review"),
                ),
            ]
        onward = (
            phrase("New match")
            if series.over
            else phrase("Next deal")
            if series.match
            else phrase("Next game")
        )
        return [
            review,
            Control(
                phrase("Same deal"),
                "d",
                again,
                "bottom",
                not self.position.is_dragon,
                help=phrase("play these cards again, for no score"),
            ),
            Control(onward, "return", self.deal, "bottom", lit=True, help=phrase("deal again")),
        ]

    def _status(self, status: Status) -> Status:
        if self.position.over:
            job, series = self.game.books.job, self.game.series
            status = (
                prompts.match_result(series.match, self.names) if series.match and series.over else status
            )
            return status._replace(
                detail=prompts.coach_summary(job.review) if job and job.done and job.turns else ""
            )
        warning = prompts.last_card_warning(self.handling.view, self.names)
        return (self.handling.status() or status)._replace(detail=warning)

    def _passes_by_itself(self) -> bool:
        return self.session.preferences.auto_pass and self.handling.on_turn and not self.handling.plays

    def _undo(self) -> None:
        self.game.undo()
        self.session.opponents.forget()
        self.go_to(len(self.positions) - 1)
        self.handling.clear_selection()
        if self._passes_by_itself() and self.game.own_turns():  # so go on to the last real choice
            self._undo()

    def _switch_reveal(self) -> None:
        self.revealed = not self.revealed
        self.game.mark(REVEALED)
