"""`big2 play`: a person's hand, and all that they can do with it."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from big2.analysis.advice import Advice
from big2.cards import RANKS, SUITS
from big2.errors import Big2Error
from big2.game import Game, View
from big2.moves import Move

from ..model import prompts
from ..model.controls import Control, shortcut
from ..model.hand import Hand
from ..model.scene import Hint, Scene, Status
from ..model.series import HINT, INSPECTOR, RETRY, REVEALED, UNDO, Series
from ..model.words import for_the_table
from ..processes import coaching
from ..processes.requests import Requests
from .bookkeeper import Bookkeeper
from .live import Live
from .session import Session


class Playing(Live):
    mouse_tips = (
        "With the mouse: click cards or sweep across them to select them, and double-click to play. "
        "Click the felt to clear the selection. Drag a selected card to move it along your hand."
    )

    def __init__(
        self,
        session: Session,
        series: Series,
        game: Game,
        marks: Collection[str] = (),
        books: Bookkeeper | None = None,
    ) -> None:
        self._hints: Requests[Advice] = Requests(session.coach.process, coaching.hint)
        self._retried = game if RETRY in marks else None
        super().__init__(session, series, game, marks, books)
        self.speed = session.preferences.speed
        session.coach.process.submit(coaching.warm_up, game.rules)

    def _begin(self, game: Game, marks: Collection[str]) -> None:
        super()._begin(game, marks)
        self.revealed = self._wants_hint = self._stepped = self._owes_result = False
        self.hand = Hand(game.deal[self.bottom].split(), self.rules.suits)
        self.hand.sort(self.session.preferences.by_suit)
        self.hand.hold(self.view.hand)
        self._hint: Hint | None = None
        self._hints.forget()
        self._keep()

    @property
    def view(self) -> View:
        return self.position.views[self.bottom]

    @property
    def on_turn(self) -> bool:
        return self.position.to_move == self.bottom and not self.session.waiting

    @property
    def shown(self) -> Collection[int]:
        return super().shown if self.revealed or self.position.over else (self.bottom,)

    def scene(self) -> Scene:
        scene = super().scene()
        own, *others = scene.seats
        return replace(
            scene,
            seats=(replace(own, cards=self.hand.cards), *others),
            status=self._status(scene.status),
            selected=self.hand.selected,
            cursor=self.hand.cursor,
            hint=self._hint if self._hint and self.hand.selected == set(self._hint.move.cards) else None,
        )

    def unseen(self) -> set[str]:
        """The cards that are neither in the person's hand nor played."""
        played = (card for play in self.position.plays for card in play.move.cards)
        return {rank + suit for rank in RANKS for suit in SUITS}.difference(self.view.hand, played)

    def selected_move(self) -> Move | None:
        try:
            return (
                self.view.move(" ".join(self.hand.selected)) if self.hand.selected and self.on_turn else None
            )
        except Big2Error:
            return None

    def update(self, now: float) -> bool:
        changed = super().update(now) | self._hints.collect()
        if self.inspector.open:
            self._mark(INSPECTOR)
        if self._owes_result and self.due(2 * self.speed):  # once the last play has been seen
            self._owes_result, changed = False, True
            self.show_scores()
        if self._wants_hint:
            changed |= self._give_hint()
        if self.session.preferences.auto_pass and self.on_turn and self.due() and not self._plays():
            self.make(self.view.move("pass"))
            return True
        return changed

    def disappear(self) -> None:
        super().disappear()
        self._hints.cancel()

    def close(self) -> None:
        """A retry, or a game that the person has not begun, is not worth coming back to."""
        if self._has_moved() and not self.ended and not self._retried:
            self.books.save(self.record(), self.bottom, self.marks)
            self._keep()
        elif not self._has_moved() and not self.series.rows:
            self.books.drop_progress()

    def change_speed(self, step: int) -> None:
        super().change_speed(step)
        self.session.preferences.speed = self.speed

    def go_to(self, index: int) -> None:
        super().go_to(index)
        self.hand.hold(self.view.hand)
        self._hint, self._wants_hint = None, False
        self._hints.forget()

    def make(self, move: Move) -> None:
        super().make(move)
        if self.ended:
            self.hand.clear()
        self._owes_result = self.ended and self.series.over and self.series.rows[-1].counts
        self._keep()

    def deal_again(self) -> None:
        if self._retried:
            self.books.turn_page()
            self._begin(self._retried, (RETRY,))
        else:
            super().deal_again()

    def press_card(self, card: str) -> None:
        if self.ended:
            return
        self._changed_selection()
        if self.hand.press(card, self._now):
            self._play()

    def drag_card(self, place: int, lifted: bool) -> None:
        self.hand.drag(place, lifted)

    def release_card(self) -> None:
        self.hand.release()

    def clear_selection(self) -> None:
        self.hand.clear()
        self._hint = None
        self._changed_selection()

    def controls(self) -> list[Control]:
        preferences = self.session.preferences
        return [
            *(self._controls_after_game() if self.ended else self._controls_in_game()),
            Control(
                "Cards out",
                "c",
                partial(self._switch, "tracker"),
                "top",
                lit=preferences.tracker,
                help="list the cards that are still out",
            ),
            Control(
                "Reveal",
                "v",
                self._switch_reveal,
                "top",
                lit=self.revealed,
                help="show the other hands (marks the game)",
            ),
            shortcut("+", partial(self.change_speed, 1), "faster opponents; − slower"),
            shortcut("-", partial(self.change_speed, -1)),
            *super().controls(),
        ]

    def way_out(self) -> Control:
        """Leaving a retry, or a second go at a match's deal, must not cost the review or the match."""
        if self._retried:
            return Control("To review", "n", self.session.back, "top", help="back to the review")
        if self.series.match and not (self.ended or self.series.would_count(self.latest.game)):
            return Control("Skip deal", "n", self.deal, "top", help="go on with the match")
        return super().way_out()

    def _controls_in_game(self) -> list[Control]:
        preferences, hand = self.session.preferences, self.hand
        can_play, legal = self.on_turn and bool(self._plays()), self.selected_move() is not None
        can_pass = self.on_turn and self.view.to_beat is not None
        sort = "Sort: suit" if preferences.by_suit else "Sort: rank"
        auto_pass = partial(self._switch, "auto_pass")
        return [
            Control(sort, "s", self._switch_sort, "bottom", help="sort by rank or by suit"),
            Control(
                "Auto-pass",
                "a",
                auto_pass,
                "bottom",
                lit=preferences.auto_pass,
                help="pass for me when I cannot play",
            ),
            Control("Undo", "u", self._undo, "bottom", self._has_moved(), help="take back my last move"),
            Control(
                "Hint", "h", self._ask_for_hint, "bottom", self.on_turn, help="the coach's move, and why"
            ),
            Control(
                "Next play",
                "tab",
                partial(self._step, 1),
                "bottom",
                can_play,
                help="next legal play; with Shift, back",
            ),
            Control("Pass", "p", self._pass, "bottom", can_pass, can_pass and not can_play, help="pass"),
            Control("Play", "return", self._play, "bottom", legal, legal, help="play the selected cards"),
            shortcut("shift+tab", partial(self._step, -1), enabled=can_play),
            shortcut("left", partial(hand.move_cursor, -1)),
            shortcut("right", partial(hand.move_cursor, 1), "point at the next card; ← goes back"),
            shortcut("space", self._toggle_cursor, "select that card, or put it back"),
            shortcut("shift+left", partial(hand.shift_cursor_card, -1)),
            shortcut("shift+right", partial(hand.shift_cursor_card, 1), "move that card along the hand"),
            shortcut("escape", self._escape, "clear the selection"),
        ]

    def _controls_after_game(self) -> list[Control]:
        review = Control("Review", "r", self.review, "bottom", help="see what each of your moves cost")
        if self._retried:
            return [
                review,
                Control(
                    "Try again", "d", self.deal_again, "bottom", help="play from the same position again"
                ),
                Control("Done", "return", self.session.back, "bottom", lit=True, help="back to the review"),
            ]
        onward = "New match" if self.series.over else "Next deal" if self.series.match else "Next game"
        return [
            review,
            Control("Same deal", "d", self.deal_again, "bottom", help="play these cards again, for no score"),
            Control(onward, "return", self.deal, "bottom", lit=True, help="deal again"),
        ]

    def _status(self, status: Status) -> Status:
        if self.position.over:
            job = self.books.job
            if self.series.over:
                status = prompts.match_result(self.series.totals, self.names)
            return status._replace(detail=prompts.coach_summary(job.review) if job and job.done else "")
        if self._wants_hint:
            error = self._hints.error
            status = Status(f"No hint: {error}", "bad") if error else Status("The coach is thinking…")
        elif self.on_turn:
            status = prompts.for_turn(self.view, self.hand.selected, self.names, self._stepped)
        return status._replace(detail=prompts.last_card_warning(self.view, self.names))

    def _plays(self) -> list[Move]:
        return [move for move in self.view.legal_moves() if move.cards]

    def _own_turns(self) -> list[int]:
        return [
            index for index, position in enumerate(self.positions[:-1]) if position.to_move == self.bottom
        ]

    def _has_moved(self) -> bool:
        return bool(self._own_turns())

    def _keep(self) -> None:
        if self._retried or (self.latest.over and (self.series.over or not self.series.match)):
            self.books.drop_progress()
        else:
            self.books.keep_progress(self.series, self.latest.game, self.marks)

    def _give_up(self) -> None:
        super()._give_up()
        if self._has_moved() and not self.failed:
            self.books.save(self.record(), self.bottom, self.marks)

    def _mark(self, mark: str) -> None:
        if mark not in self.marks and not self.ended:
            self.marks.add(mark)
            self._keep()

    def _changed_selection(self) -> None:
        self._wants_hint = self._stepped = False
        self._hints.cancel()
        self.inspector.unpick()

    def _toggle_cursor(self) -> None:
        self._changed_selection()
        self.hand.toggle_cursor()

    def _escape(self) -> None:
        self.clear_selection()
        self.session.dismiss_notice()

    def _play(self) -> None:
        if move := self.selected_move():
            self.clear_selection()
            self.make(move)

    def _pass(self) -> None:
        self.clear_selection()
        self.make(self.view.move("pass"))

    def _undo(self) -> None:
        self._mark(UNDO)
        del self.positions[self._own_turns()[-1] + 1 :]
        self.session.opponents.forget()
        self.go_to(len(self.positions) - 1)
        self.clear_selection()
        self._keep()
        # Auto-pass would at once make a forced pass again, so undo goes on to the last real choice.
        if self.session.preferences.auto_pass and self._has_moved() and not self._plays():
            self._undo()

    def _step(self, step: int) -> None:
        plays, move = self._plays(), self.selected_move()
        place = plays.index(move) + step if move else min(step, 0)
        self._changed_selection()
        self.hand.select(plays[place % len(plays)].cards)
        self._stepped = True

    def _ask_for_hint(self) -> None:
        if self._hints.error:
            self._hints.forget()
        self._wants_hint, self._hint = True, None

    def _give_hint(self) -> bool:
        advice = self._hints.get(self.position, self.view)
        if advice:
            self._mark(HINT)
            self._changed_selection()
            self.hand.select(advice.move.cards)
            self._hint = Hint(
                advice.move, advice.points, for_the_table(advice.reason or "", self.names), advice.plan
            )
        return advice is not None

    def _switch(self, preference: str) -> None:
        setattr(self.session.preferences, preference, not getattr(self.session.preferences, preference))

    def _switch_sort(self) -> None:
        self._switch("by_suit")
        self.hand.sort(self.session.preferences.by_suit)

    def _switch_reveal(self) -> None:
        self.revealed = not self.revealed
        self._mark(REVEALED)
