"""The page of preferences. Each takes effect at once."""

import os
from collections.abc import Mapping
from functools import partial
from typing import Any

from big2.language import current_language, language_names, phrase, phrase_in
from big2.language.catalog import LANGUAGE_VARIABLE
from big2.rules import Rules

from ..model.controls import Control
from ..model.forms import Choice, Field, Focus
from ..model.preferences import SPEEDS, apply_language
from ..model.scrolling import Scrolling
from .session import Mode, Session
from .setting_up import chosen_rules


class Preferring(Mode):
    title = phrase("Preferences")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.focus, self.scrolling = Focus(), Scrolling()

    @property
    def rules(self) -> Rules:
        return chosen_rules(self.session)

    def fields(self) -> list[Field]:
        """All but the language, which is a list of its own."""
        preferences = self.session.preferences

        def choice(label: str, name: str, options: Mapping[Any, str]) -> Choice:
            return Choice(label, getattr(preferences, name), partial(setattr, preferences, name), options)

        directions = {True: phrase("Anticlockwise"), False: phrase("Clockwise")}
        colours = {False: phrase("Red and black"), True: phrase("Four colours")}
        speeds = {speed: f"{speed:g}×" for speed in sorted({*SPEEDS, preferences.speed})}
        return [
            choice(phrase("Direction of play"), "anticlockwise", directions),
            choice(phrase("Cards"), "four_colours", colours),
            choice(phrase("Sound"), "sound", {True: phrase("On"), False: phrase("Off")}),
            choice(phrase("Opponents’ speed"), "speed", speeds),
        ]

    def language_field(self) -> Choice:
        names, in_use = language_names(), current_language()  # which may be a translator's file
        shown = in_use if in_use in names else self.session.preferences.language
        return Choice(phrase("Language"), shown, self._choose, names)

    def language_notes(self) -> dict[str, str]:
        notes = {code: phrase("Translated by a language model") for code in language_names() if "zh" in code}
        return dict.fromkeys(language_names(), "") | notes

    def controls(self) -> list[Control]:
        return [
            Control(phrase_in("leave this screen", "Back"), "escape", self.session.back, "bottom", lit=True),
            *self.focus.controls([*self.fields(), self.language_field()]),
            *super().controls(),
        ]

    def _choose(self, language: str) -> None:
        self.session.preferences.language = language
        apply_language(self.session.preferences)
        self.session.dismiss_notice()
        if os.environ.get(LANGUAGE_VARIABLE):
            self.session.tell(phrase("BIG2_LANGUAGE is set, and overrides this choice."))
