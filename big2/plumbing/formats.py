"""Versions of the files that we write. A reader takes every version up to its own."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from big2.errors import Big2Error
from big2.language import phrase

Contents = TypeVar("Contents")


class NewerFormatError(Big2Error):
    """A file that a later big2 wrote. It is not damaged, so it must not be passed over or replaced."""


class Format(Generic[Contents]):
    """A kind of file. `upgrades[0]` turns the contents of version 1 into those of version 2, and so on."""

    def __init__(self, name: str, upgrades: Sequence[Callable[[Contents], Contents]] = ()) -> None:
        self.name = name
        self.version = len(upgrades) + 1
        self._upgrades = upgrades

    def check(self, version: object) -> int:
        """`version`, if this big2 can read it."""
        if isinstance(version, bool) or not isinstance(version, int) or version < 1:
            raise Big2Error(f"the {self.name}'s version must be a whole number from 1, not {version!r:.80}")
        if version > self.version:
            raise NewerFormatError(
                phrase(
                    "this {file} is of version {version}, which needs a newer big2: "
                    "this one reads up to version {newest}",
                    file=self.name,
                    version=version,
                    newest=self.version,
                )
            )
        return version

    def upgrade(self, contents: Contents, version: object) -> Contents:
        """The contents of a file of that version, as today's version has them."""
        for step in self._upgrades[self.check(version) - 1 :]:
            contents = step(contents)
        return contents
