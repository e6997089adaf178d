"""The argument parser of every subcommand: a mistake is one line, with the nearest flag."""

import argparse
import itertools
import os
import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any, NoReturn

from big2.agents.names import AGENT_HELP as AGENT_HELP
from big2.errors import Big2Error, unknown
from big2.language import use_language
from big2.language.catalog import ENGLISH, LANGUAGE_VARIABLE
from big2.rules import PRESETS

RULES_HELP = f"{', '.join(PRESETS)}, a TOML file of house rules, or 'standard with players=3'"


class UsageError(Big2Error):
    """A command line that cannot be understood."""


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str | None, **options: Any) -> None:
        # No abbreviations: a flag added later would break the scripts that use one.
        super().__init__(prog=f"big2 {command}", description=description, allow_abbrev=False, **options)

    def add_language(self) -> None:
        """`parse` then puts the language to use."""
        self.add_argument(
            "--language",
            default=os.environ.get(LANGUAGE_VARIABLE) or ENGLISH,
            help=f"en, zh_HK, zh_TW or zh_CN; Chinese is model-made (default: {LANGUAGE_VARIABLE}, or en)",
        )

    def parse(self, arguments: Sequence[str]) -> argparse.Namespace:
        flags = [flag for flag in self._option_string_actions if flag.startswith("--")]
        words = itertools.takewhile(lambda word: word != "--", arguments)
        given = Counter(word.partition("=")[0] for word in words if word.startswith("--"))
        for flag, times in given.items():
            if flag not in flags:
                self.error(unknown("flag", flag, flags, listed=False))
            if times > 1 and isinstance(self._option_string_actions[flag], argparse._StoreAction):
                print(f"big2: {flag} is given more than once, and only the last counts", file=sys.stderr)
        options = self.parse_args(arguments)
        if "--language" in flags:
            use_language(options.language)
        return options

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")
