"""The choice of what to practise."""

from functools import partial
from typing import NamedTuple

from big2.analysis.themes import THEMES
from big2.language import phrase, phrase_in
from big2.rules import Rules

from ..model.controls import Control, shortcut
from .drills import Drill, OwnDrill, ThemeDrill
from .practising import practise
from .session import Mode, Session
from .setting_up import SettingUp, chosen_rules


class Offering(NamedTuple):
    control: Control
    summary: str
    answers: list[bool]  # the latest


class PracticeMenu(Mode):
    """The coach already prepares a position of each kind, beginning at the cursor."""

    title = phrase("Practice")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cursor, self._outlook = 0, ""

    @property
    def rules(self) -> Rules:
        return self._rules

    def appear(self) -> None:
        session, rules = self.session, chosen_rules(self.session)
        session.practice.catch_up()
        self._rules, self.detail = rules, session.rules_title(rules)
        themed = [ThemeDrill(session, themes, rules) for themes in (list(THEMES), *([one] for one in THEMES))]
        self._drills: list[Drill] = [OwnDrill(session), *themed]
        self.cursor = self.cursor or int(not session.practice.due())

    def offerings(self) -> list[Offering]:
        book = self.session.practice
        own, mixed, *themed = (
            Control(drill.title, key, partial(self._begin, place))
            for place, (drill, key) in enumerate(zip(self._drills, "me123456789", strict=False))
        )
        return [
            Offering(own._replace(enabled=bool(book.due())), book.outlook(), []),
            Offering(mixed, phrase("New positions on all the themes below."), []),
            *(
                Offering(control, theme.summary, book.recent_answers(name))
                for control, (name, theme) in zip(themed, THEMES.items(), strict=True)
            ),
        ]

    def update(self, now: float) -> bool:
        drills = self._drills
        firsts = [order for drill in (drills[self.cursor], *drills) for order in drill.orders()[:1]]
        self.session.stock.prepare([*dict.fromkeys(firsts)])
        before, self._outlook = self._outlook, self.session.practice.outlook()
        return before != self._outlook

    def controls(self) -> list[Control]:
        controls = [offering.control for offering in self.offerings()]
        chosen, session = controls[self.cursor], self.session
        return [
            Control(phrase_in("leave this screen", "Back"), "escape", session.back, "bottom"),
            Control(
                phrase("Rules"),
                "f2",
                lambda: session.open(SettingUp(session, "practise")),
                "bottom",
                help=phrase("choose the rules of new positions"),
            ),
            Control(phrase("Practise"), "return", chosen.run, "bottom", chosen.enabled, lit=True),
            *controls,
            shortcut("down", partial(self._move_cursor, 1), phrase("next item; ↑ goes back")),
            shortcut("up", partial(self._move_cursor, -1)),
            *super().controls(),
        ]

    def _begin(self, place: int) -> None:
        self.cursor = place
        practise(self._drills[place])

    def _move_cursor(self, step: int) -> None:
        self.cursor = (self.cursor + step) % len(self._drills)
