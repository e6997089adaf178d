"""The choices and preferences that are remembered from one day to the next."""

import contextlib
import os
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any, Literal

import pydantic

from big2.errors import Big2Error
from big2.language import cause, current_language, nearest_language, phrase, phrase_in, use_language
from big2.language.catalog import ENGLISH, LANGUAGE_VARIABLE
from big2.plumbing.formats import Format, NewerFormatError
from big2.rules import Rules

from .home import Home, load_stored, store
from .words import PERSON, at_table, printable

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)
MAX_NAME = 30
_REGIONAL_RULES = {"zh_HK": "hong-kong", "zh_TW": "taiwan"}
_AS_BEFORE = {"anticlockwise": False, "four_colours": True}  # the only table that version 1 knew
SETTINGS: Format[dict[str, Any]] = Format(
    phrase_in("kind of file", "settings file"), [lambda old: old | _AS_BEFORE]
)


def _agent_name(name: str) -> str:
    if name in ("", PERSON):
        raise ValueError("not an agent")
    return name


def _one_line(name: object) -> object:
    return " ".join(printable(name).splitlines()) if isinstance(name, str) else name


_Agent = Annotated[str, pydantic.AfterValidator(_agent_name)]
_Name = Annotated[str, pydantic.BeforeValidator(_one_line)]
_Positive = Annotated[int, pydantic.Field(ge=1, le=10_000)]


class Preferences(pydantic.BaseModel):
    name: _Name = pydantic.Field(default="", max_length=MAX_NAME)
    rules: str = "standard"  # a preset, or the name of a file in the folder of house rules
    players: int = pydantic.Field(default=4, ge=2, le=4)
    cards_for_two: Literal[13, 17] = 13
    cards_for_three: Literal[13, 17] = 17
    opponents: list[_Agent] = pydantic.Field(default=["level:2"] * 3, min_length=3, max_length=3)
    watched: list[_Agent] = pydantic.Field(default=["level:5"] * 4, min_length=4, max_length=4)
    deals: _Positive | None = None  # this or `until` makes a match
    until: _Positive | None = None
    by_suit: bool = False
    auto_pass: bool = False
    tracker: bool = False
    tutor: bool = False
    speed: float = pydantic.Field(default=1, ge=SPEEDS[0], le=SPEEDS[-1])
    language: str = ""  # until the system's has been looked up
    anticlockwise: bool = True
    four_colours: bool = False
    sound: bool = True
    window: tuple[_Positive, _Positive] | None = None

    def at_table(self, rules: Rules) -> Rules:
        """`rules` for the chosen number of players, with the cards that were chosen for so many."""
        return at_table(
            rules, self.players, self.cards_for_two if self.players == 2 else self.cards_for_three
        )

    def choose_table(self, players: int, hand_size: int) -> None:
        self.players = players
        if players < 4:
            setattr(self, "cards_for_two" if players == 2 else "cards_for_three", hand_size)


def apply_language(preferences: Preferences, system: Iterable[str] = ()) -> None:
    """The setting starts as the first of the `system`'s locales that we have. BIG2_LANGUAGE overrides it.

    A new player also starts with the rules of that region.
    """
    is_new = not preferences.model_fields_set
    preferences.language = nearest_language([preferences.language, *system]) or ENGLISH
    use_language(os.environ.get(LANGUAGE_VARIABLE) or preferences.language)
    if is_new:
        preferences.rules = _REGIONAL_RULES.get(current_language(), preferences.rules)


class SettingsFile:
    """If the file cannot be used, the defaults apply, and the user is told.

    A window stores only the choices that were changed in it, so it never undoes those of another.
    """

    def __init__(self, home: Home) -> None:
        # Version 1 wrote no file for a player who changed nothing. Today a first start stores the language.
        has_played = os.path.exists(home.results)  # noqa: PTH110 (never raises)
        self._home, self.preferences = home, Preferences.model_validate(_AS_BEFORE if has_played else {})
        with contextlib.suppress(NewerFormatError):
            self.preferences = self._read() or self.preferences
        self._handed_in = self._written = self.preferences.model_copy(deep=True)

    def store_changes(self) -> None:
        if self.preferences != self._handed_in:
            self._handed_in = self.preferences.model_copy(deep=True)
            self._home.write(self, partial(self._write, self._handed_in))

    def _read(self) -> Preferences | None:
        home = self._home
        try:
            if os.path.exists(home.settings):  # noqa: PTH110 (never raises)
                return load_stored(home.settings, SETTINGS, Preferences.model_validate)
        except NewerFormatError as error:
            home.complain(
                phrase(
                    "Your choices are not remembered, and the file is left alone: {error}.",
                    error=cause(error),
                )
            )
            raise
        except Big2Error as error:
            with contextlib.suppress(OSError):  # someone may have edited it, and want to try again
                home.settings.replace(home.settings.with_suffix(".damaged"))
            home.complain(
                phrase(
                    "The settings start afresh, since {error}. Your games are not affected.",
                    error=cause(error),
                )
            )
        return None

    def _write(self, ours: Preferences) -> None:
        with contextlib.suppress(NewerFormatError):
            before, theirs = self._written, self._read() or ours
            merged = {name: _merge(vars(before)[name], value, vars(theirs)[name]) for name, value in ours}
            if (ours.deals, ours.until) != (before.deals, before.until):  # the two are one choice
                merged |= {"deals": ours.deals, "until": ours.until}
            store(self._home.settings, SETTINGS, ours.model_copy(update=merged))
            self._written = ours


def _merge(before: Any, ours: Any, theirs: Any) -> Any:
    if isinstance(ours, list):  # each seat is a choice of its own
        return list(map(_merge, before, ours, theirs))
    return theirs if ours == before else ours
