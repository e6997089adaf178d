"""The editor of house rules."""

from dataclasses import replace
from functools import partial

from big2.errors import Big2Error
from big2.language import phrase, translate
from big2.rules import Rules

from ..model.controls import Control
from ..model.dialogs import Message
from ..model.forms import Choice, Field, Focus, TextField
from ..model.house_rules import SWITCH_WORDS, for_players, save_house_rules, title_of
from ..model.scrolling import Scrolling
from ..model.words import sentence
from .session import Mode, Session


class EditingRules(Mode):
    """`file` is the name of the rules file that is being edited, or None to start from a preset."""

    title = phrase("House rules")

    def __init__(self, session: Session, rules: Rules, file: str | None) -> None:
        super().__init__(session)
        self.focus, self.scrolling = Focus(), Scrolling()
        self._rules, self._replacing = rules, {file: rules} if file else {}
        self._name = title_of(file) if file else translate(phrase("Our rules"))

    @property
    def rules(self) -> Rules:
        return for_players(self._rules, self.session.preferences.players)

    def fields(self) -> list[Field]:
        switches = [
            Choice(label, getattr(self._rules, switch), partial(self._set, switch), options)
            for switch, (label, options) in SWITCH_WORDS.items()
        ]
        return [TextField(phrase("Name"), self._name, partial(setattr, self, "_name")), *switches]

    def controls(self) -> list[Control]:
        return [
            Control(phrase("Cancel"), "escape", self.session.back, "bottom"),
            Control(phrase("Save"), "return", self._save, "bottom", lit=True),
            *self.focus.controls(self.fields()),
            *self.scrolling.page_keys(phrase("scroll the rules; PgDn too")),
            *super().controls(),
        ]

    def _set(self, switch: str, value: object) -> None:
        self._rules = replace(self._rules, **{switch: value})  # type: ignore[arg-type]

    def _save(self) -> None:
        session = self.session
        try:
            with session.home.locked():
                path = save_house_rules(session.home.rules, self._name, self._rules, self._replacing)
        except Big2Error as error:
            self.show(Message(phrase("These rules are not saved yet"), sentence(str(error))))
            return
        session.preferences.rules = path.name
        session.tell(phrase("Saved as {path}, which any big2 command takes as its --rules.", path=path))
        session.back()
