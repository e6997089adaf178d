"""The choices and preferences that are remembered from one day to the next."""

import contextlib
import os
from typing import Annotated, Any

import pydantic

from big2.errors import Big2Error
from big2.plumbing.formats import Format, NewerFormatError

from .home import Home, load_stored
from .words import PERSON, sentence

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)
MAX_NAME = 30
SETTINGS: Format[dict[str, Any]] = Format("settings file")


def _agent_name(name: str) -> str:
    if name in ("", PERSON):
        raise ValueError("not an agent")
    return name


_Agent = Annotated[str, pydantic.AfterValidator(_agent_name)]
_Positive = Annotated[int, pydantic.Field(ge=1, le=10_000)]


class Preferences(pydantic.BaseModel):
    name: str = pydantic.Field(default="", max_length=MAX_NAME)
    rules: str = "standard"  # a preset, or the name of a file in the folder of house rules
    players: int = pydantic.Field(default=4, ge=2, le=4)
    opponents: list[_Agent] = pydantic.Field(default=["level:2"] * 3, min_length=3, max_length=3)
    watched: list[_Agent] = pydantic.Field(default=["level:5"] * 4, min_length=4, max_length=4)
    deals: _Positive | None = None  # this or `until` makes a match
    until: _Positive | None = None
    by_suit: bool = False
    auto_pass: bool = False
    tracker: bool = False
    speed: float = pydantic.Field(default=1, ge=SPEEDS[0], le=SPEEDS[-1])


class SettingsFile:
    """If the file cannot be used, the defaults apply, and the user is told."""

    def __init__(self, home: Home) -> None:
        self.preferences = Preferences()
        self._home, self._writable = home, True
        try:
            if os.path.exists(home.settings):  # noqa: PTH110 (never raises)
                self.preferences = load_stored(home.settings, SETTINGS, Preferences)
        except NewerFormatError as error:
            self._writable = False
            home.complain(f"{sentence(str(error))}. It is left alone, and the defaults apply.")
        except Big2Error as error:
            with contextlib.suppress(OSError):  # someone may have edited it, and want to try again
                home.settings.replace(home.settings.with_suffix(".damaged"))
            home.complain(f"{sentence(str(error))}. The settings start afresh; your games are not affected.")
        self._stored = self.preferences.model_copy(deep=True)

    def store_changes(self) -> None:
        if self._writable and self.preferences != self._stored:
            self._stored = self.preferences.model_copy(deep=True)
            self._home.store(self._home.settings, SETTINGS, self._stored)
