"""`big2 play`: a person's hand, and all that they can do with it."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from big2.gui.model.controls import Control
from big2.gui.model.scene import Scene, Status
from big2.gui.model.words import sentence, with_signs
from big2.gui.modes.live import Live

from big2.cards import SEATS
from big2.errors import Big2Error
from big2.game import Game
from big2.view import Move, View


class Playing(Live):
    by_suit = False
    auto_pass = False

    def _begin(self, game: Game, notices: list[str]) -> None:
        super()._begin(game, notices)
        self.revealed = False
        self.selected: frozenset[str] = frozenset()
        self._cursor: str | None = None
        self._remark: Status | None = None  # stands until the selection or the position changes
        self._wants_hint = False
        self._decisions: list[int] = []  # the positions at which the person chose a move

    @property
    def view(self) -> View:
        return self.position.views[self.bottom]

    @property
    def on_turn(self) -> bool:
        return self.position.to_move == self.bottom and not self._next_game

    @property
    def hand(self) -> tuple[str, ...]:
        suits, hand = self.rules.suits, self.view.hand
        return tuple(sorted(hand, key=lambda card: suits.index(card[-1]))) if self.by_suit else hand

    @property
    def shown(self) -> Collection[int]:
        return range(SEATS) if self.revealed or self.position.over else (self.bottom,)

    def scene(self) -> Scene:
        scene = super().scene()
        seats = (replace(scene.seats[0], cards=self.hand), *scene.seats[1:])
        status = self._advice() if self.on_turn else scene.status
        return replace(scene, seats=seats, status=status, selected=self.selected, cursor=self._cursor)

    def selected_move(self) -> Move | None:
        try:
            return self.view.move(" ".join(self.selected)) if self.selected and self.on_turn else None
        except Big2Error:
            return None

    def update(self, now: float) -> bool:
        changed = super().update(now)
        if self._wants_hint:
            changed |= self._give_hint()
        if self.auto_pass and self.on_turn and self.due() and not self._plays():
            self.make(self.view.move("pass"))
            return True
        return changed

    def make(self, move: Move) -> None:
        super().make(move)
        self._select(() if self.ended else self.selected & set(self.view.hand))

    def toggle(self, card: str) -> None:
        if not self.ended and card in self.view.hand:
            self._select(self.selected ^ {card})

    def controls(self) -> list[Control]:
        can_play, legal = self.on_turn and bool(self._plays()), self.selected_move() is not None
        can_pass = self.on_turn and self.view.to_beat is not None
        if self.ended:
            bar = [
                Control("Review", "r", self.review, "bottom", help="review this game"),
                Control(
                    "Same deal",
                    "d",
                    partial(self.deal, seed=self.latest.game.seed),
                    "bottom",
                    help="play these cards again",
                ),
                Control("Next game", "return", self.deal, "bottom", lit=True, help="deal the next game"),
            ]
        else:
            sort = "Sort: suit" if self.by_suit else "Sort: rank"
            bar = [
                Control(sort, "s", self._switch_sort, "bottom", help="sort by rank or by suit"),
                Control(
                    "Auto-pass",
                    "a",
                    self._switch_auto_pass,
                    "bottom",
                    lit=self.auto_pass,
                    help="pass for me when I cannot play",
                ),
                Control(
                    "Undo", "u", self._undo, "bottom", bool(self._decisions), help="take back my last move"
                ),
                Control(
                    "Hint", "h", self._ask_for_hint, "bottom", self.on_turn, help="select the champion's move"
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
                Control("", "shift+tab", partial(self._step, -1), enabled=can_play),
                Control("", "left", partial(self._move_cursor, -1)),
                Control(
                    "", "right", partial(self._move_cursor, 1), help="point at the next card; ← goes back"
                ),
                Control(
                    "",
                    "space",
                    lambda: self.toggle(self._cursor or ""),
                    help="select that card, or put it back",
                ),
                Control("", "escape", self._clear, help="clear the selection"),
            ]
        return [
            *bar,
            Control(
                "Reveal",
                "v",
                self._switch_reveal,
                "top",
                lit=self.revealed,
                help="show or hide the other hands",
            ),
            Control("", "+", partial(self.change_speed, 1), help="faster opponents; − slower"),
            Control("", "-", partial(self.change_speed, -1)),
            *super().controls(),
        ]

    def _plays(self) -> list[Move]:
        return [move for move in self.view.legal_moves() if move.cards]

    def _advice(self) -> Status:
        """What the selection is, or why it cannot be played, or else what there is to do."""
        if self._remark:
            return self._remark
        if self.selected:
            try:
                move = self.view.move(" ".join(self.selected))
            except Big2Error as error:
                return Status(sentence(with_signs(error)), "bad")
            plays = self._plays()
            place = f"play {plays.index(move) + 1} of {len(plays)}"
            return Status(f"{sentence(move.kind)}: {with_signs(move)}  ·  {place}", "good")
        if self.view.to_beat:
            task = "beat it or pass" if self._plays() else "you cannot beat it, so pass"
            return Status(f"Your turn: {task}", "prompt")
        if not self.view.plays:
            return Status(f"You open: make any play with the {with_signs(self.view.hand[0])}", "prompt")
        return Status("Everyone else passed: lead any play", "prompt")

    def _select(self, cards: Collection[str]) -> None:
        self.selected, self._remark, self._wants_hint = frozenset(cards), None, False
        self.inspector.unpick()

    def _clear(self) -> None:
        self._select(())
        self._cursor, self.notice = None, ""

    def _play(self) -> None:
        if move := self.selected_move():
            self._decide(move)

    def _pass(self) -> None:
        self._decide(self.view.move("pass"))

    def _decide(self, move: Move) -> None:
        self._decisions.append(self.index)
        self._select(())
        self._cursor = None
        self.make(move)

    def _undo(self) -> None:
        del self.positions[self._decisions.pop() + 1 :]
        self.go_to(len(self.positions) - 1)
        self._select(())
        # Auto-pass would at once make a forced pass again, so undo goes on to the last real choice.
        if self.auto_pass and self._decisions and not self._plays():
            self._undo()

    def _step(self, step: int) -> None:
        plays, move = self._plays(), self.selected_move()
        place = plays.index(move) + step if move else min(step, 0)
        self._select(plays[place % len(plays)].cards)

    def _move_cursor(self, step: int) -> None:
        hand = self.hand
        place = hand.index(self._cursor) + step if self._cursor in hand else min(step, 0)
        self._cursor = hand[place % len(hand)]

    def _ask_for_hint(self) -> None:
        self._wants_hint, self._remark = True, Status("Asking the champion…")

    def _give_hint(self) -> bool:
        if reading := self.readings.reading(self.position, self.bottom):
            self._select(reading.best.cards)
            advice = f"play the {reading.best.kind} {with_signs(reading.best)}" if self.selected else "pass"
            self._remark = Status(f"The champion would {advice}", "good")
        elif self.readings.error:
            self._wants_hint, self._remark = False, Status(f"No hint: {self.readings.error}", "bad")
        return not self._wants_hint

    def _switch_sort(self) -> None:
        self.by_suit = not self.by_suit

    def _switch_auto_pass(self) -> None:
        self.auto_pass = not self.auto_pass

    def _switch_reveal(self) -> None:
        self.revealed = not self.revealed
