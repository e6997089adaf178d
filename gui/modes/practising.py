"""One practice position: the person answers, and sees at once what every move is worth."""

from collections.abc import Callable, Sequence
from functools import partial

from big2.analysis.practice import Puzzle
from big2.analysis.summaries import Habit
from big2.language import phrase, phrase_in, sentences
from big2.moves import Move
from big2.rules import Rules

from ..model.controls import Control, shortcut
from ..model.scene import Status
from ..model.scrolling import Scrolling
from ..model.words import dotted, move_text
from ..processes.consultation import Consultation
from .advising import Advising
from .drills import Drill, Exercise, ThemeDrill
from .session import Mode, Session

_HABITS = 4


class Practising(Advising):
    mouse_tips = phrase(
        "Select cards and play them, as in a game. After your answer, click any move to see its reason."
    )

    def __init__(self, drill: Drill, exercise: Exercise, puzzle: Puzzle) -> None:
        session = drill.session
        super().__init__(session, Consultation(session.coach.process, puzzle.view, puzzle.advice))
        self.title, self.detail = dotted(phrase("Practice"), drill.title), session.rules_title(self.rules)
        self.drill, self.puzzle, self._exercise = drill, puzzle, exercise
        self.history = Scrolling(follows_end=True)
        self._result: Status | None = None

    @property
    def shows_prices(self) -> bool:
        return self._result is not None

    def heading(self) -> Status:
        return self._result or Status(self.drill.title, "prompt", self.drill.task(self._exercise))

    def choose(self, move: Move) -> None:
        if not self._result:
            self._answer(move)
        self._show(move)

    def update(self, now: float) -> bool:
        self.session.stock.prepare(self.drill.orders())
        return super().update(now)

    def _own_controls(self) -> list[Control]:
        if not self._result:
            about = phrase("the best move; it counts as a miss")
            give_up = Control(phrase("Show answer"), "a", self._give_up, "bottom", help=about)
            return [give_up, *self.picking.move_controls()]
        onward = partial(practise, self.drill, self.session.replace)
        return [
            Control(
                phrase_in("position to practise", "Next"),
                "return",
                onward,
                "bottom",
                not self.session.waiting,
                True,
                phrase("the next position"),
            ),
            *super()._own_controls(),
        ]

    def controls(self) -> list[Control]:
        """Before the answer, Esc first clears the selection, as it does in a game."""
        clears = self.picking.hand.selected and not self._result
        return [*[shortcut("escape", self.picking.clear_selection)] * bool(clears), *super().controls()]

    def _give_up(self) -> None:
        self._answer(None)
        self._show(self.puzzle.advice[0].move)

    def _answer(self, move: Move | None) -> None:
        right, mistake = move in self.puzzle.right, self._exercise.mistake
        self.played, note = move, self.drill.note(self._exercise, right)
        self.drill.answers.append(right)
        if mistake:
            note = sentences(_in_the_game(self.puzzle.view.move(mistake.played)), note)
        if right:
            self._result = Status(phrase("Right!"), "good", note)
            self.session.sound("win")
        else:
            self._result = Status(
                phrase("There is a better move") if move else phrase("The answer"),
                "bad" if move else "prompt",
                note,
            )


def _in_the_game(move: Move) -> str:
    if move.cards:
        return phrase("In your game you played {cards}.", cards=move_text(move))
    return phrase("In your game you passed.")


def practise(drill: Drill, show: Callable[[Mode], object] | None = None) -> None:
    """Open the drill's next position as soon as it is ready, or `show` it in place of the last."""
    session, exercise = drill.session, drill.take()
    if exercise is None:  # the menu says when the next is due
        if show:
            session.back()
        return

    def begin(puzzle: Puzzle | None) -> None:
        if puzzle:
            session.dismiss_notice()
            (show or session.open)(Practising(drill, exercise, puzzle))
        elif exercise.mistake:
            session.practice.drop(exercise.mistake)
            practise(drill, show)

    session.wait_for(exercise.puzzle, begin, phrase("Finding a position…"), phrase("There is no position"))


def habit_controls(session: Session, habits: Sequence[Habit], rules: Rules) -> list[tuple[Habit, Control]]:
    """The commonest kinds of mistake, each with the way to its practice."""

    def begin(theme: str) -> None:
        practise(ThemeDrill(session, [theme], rules))

    trainable = [habit for habit in habits if habit.theme][:_HABITS]
    about = phrase("practise against that kind of mistake")
    return [
        (habit, Control(phrase("Practise"), str(key), partial(begin, habit.theme or ""), help=about))
        for key, habit in enumerate(trainable, 1)
    ]
