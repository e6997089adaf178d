"""The editor of house rules."""

from dataclasses import replace
from functools import partial

from big2.cards import HAND_SIZE
from big2.errors import Big2Error
from big2.language import cause, phrase, translate
from big2.rules import Rules
from big2.rules.steps import NO_STEPS

from ..model.controls import Control
from ..model.dialogs import Message
from ..model.forms import Choice, Field, Focus, TextField
from ..model.house_rules import SWITCH_WORDS, save_house_rules, title_of
from ..model.scrolling import Scrolling
from ..model.words import at_table, sentence
from .session import Mode, Session

_LONGEST_STEPS = 150  # letters; enough for a step at every number of cards


class EditingRules(Mode):
    """`file` is the name of the rules file that is being edited, or None to start from a preset."""

    title = phrase("House rules")

    def __init__(self, session: Session, rules: Rules, file: str | None) -> None:
        super().__init__(session)
        self.focus, self.scrolling = Focus(), Scrolling()
        self._original, self._replacing = rules, {file: rules} if file else {}
        self._rules = session.preferences.at_table(rules)
        self._name = title_of(file) if file else translate(phrase("Our rules"))
        self._steps = "" if rules.multipliers == NO_STEPS else rules.multipliers  # as they are typed
        self.problem = ""  # with those steps

    @property
    def rules(self) -> Rules:
        return self._rules

    def fields(self) -> list[Field]:
        example = phrase("cards:multiple, as in 8:2 10:3 13:4")
        switches = [
            Choice(label, getattr(self._rules, switch), partial(self._set, switch), options)
            if options
            else TextField(label, self._steps, self._type_steps, example, _LONGEST_STEPS)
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
        """Where two switches cannot go together, the one that was just set wins."""
        changes = {switch: value}
        if switch == "hand_size" and value != HAND_SIZE:
            changes |= {"players": min(self._rules.players, 3), "dragon": False}
        elif switch == "hand_size" or (switch == "dragon" and value):
            changes |= {"players": self.session.preferences.players, "hand_size": HAND_SIZE}
        self._rules = replace(self._rules, **changes)  # type: ignore[arg-type]

    def _type_steps(self, text: str) -> None:
        self._steps, self.problem = text, ""
        try:
            self._set("multipliers", text)
        except Big2Error:
            self.problem = phrase(
                "Write the multipliers as steps, such as 8:2 10:3 13:4, which doubles from 8 cards left. "
                "Each step has its own number of cards, from 1 to 18, and a multiple from 1 to 100."
            )

    def _save(self) -> None:
        session, rules = self.session, self._rules
        if rules.hand_size == HAND_SIZE:  # so the rules suit any number of players
            rules = at_table(rules, self._original.players if self._original.hand_size == HAND_SIZE else 4)
        try:
            if self.problem:
                raise Big2Error(self.problem)
            with session.home.locked():
                path = save_house_rules(session.home.rules, self._name, rules, self._replacing)
        except Big2Error as error:
            self.show(Message(phrase("These rules are not saved yet"), sentence(cause(error))))
            return
        session.preferences.rules = path.name
        session.preferences.choose_table(self._rules.players, self._rules.hand_size)
        session.tell(phrase("Saved as {path}, which any big2 command takes as its --rules.", path=path))
        session.back()
