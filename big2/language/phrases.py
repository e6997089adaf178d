"""A sentence as its key and values. It passes for its English, so Python's values and JSON stay English."""

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from big2.language.catalog import translations


class Source(NamedTuple):
    """What a catalog knows a sentence by."""

    english: str
    plural: str = ""
    context: str = ""


class Phrase(str):
    """English text that remembers what it was made from. Any operation of `str` gives plain English."""

    entry: Source
    values: dict[str, Any]

    def __new__(cls, entry: Source, values: dict[str, Any]) -> Self:
        english = entry.plural if entry.plural and values["count"] != 1 else entry.english
        self = super().__new__(cls, english.format_map(values) if values else english)
        self.entry, self.values = entry, values
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Phrase, (self.entry, self.values)

    def __str__(self) -> str:
        return self  # so that `str(error)` can still be translated

    def fill(self, **values: Any) -> "Phrase":
        """For a phrase that was written without its values, as in a table of sentences."""
        return Phrase(self.entry, self.values | values)

    def to_json(self) -> dict[str, Any]:
        return self.entry._asdict() | {"values": {name: _to_json(v) for name, v in self.values.items()}}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        values = {
            name: cls.from_json(v) if isinstance(v, dict) else v for name, v in stored["values"].items()
        }
        return cls(Source(*(stored[field] for field in Source._fields)), values)


def _to_json(value: object) -> object:
    if isinstance(value, Phrase):
        return value.to_json()
    return value if isinstance(value, int | float) else str(value)


def phrase(english: str, /, **values: Any) -> Phrase:
    """`english` is a literal with named placeholders. A value that is a phrase is translated too."""
    return Phrase(Source(english), values)


def phrase_in(context: str, english: str, /, **values: Any) -> Phrase:
    """For English that has two meanings, or is too short to translate without a hint."""
    return Phrase(Source(english, context=context), values)


def counted(one: str, many: str, count: int, /, **values: Any) -> Phrase:
    """The form that suits `count`, which is also the placeholder `{count}`."""
    return Phrase(Source(one, many), values | {"count": int(count)})


def sentences(*parts: str | None) -> str:
    """Whole sentences as a paragraph, without the empty ones. Chinese puts no space between them."""
    return _chain(phrase_in("one sentence after another", "{first} {second}"), parts)


def listed(items: Iterable[str], last: Phrase | None = None) -> str:
    """Items between commas. `last` adds the final one, as `phrase("{first} and {second}")` does."""
    items, comma = list(items), phrase_in("items of a list", "{first}, {second}")
    return _chain(last, [_chain(comma, items[:-1]), *items[-1:]]) if last else _chain(comma, items)


def _chain(link: Phrase, parts: Iterable[str | None]) -> str:
    present = [part for part in parts if part] or [""]
    return functools.reduce(lambda first, second: link.fill(first=first, second=second), present)


def cause(error: object) -> Phrase:
    """An error's message. One for programmers, as from a bot, is in no catalog and is marked as English."""
    if isinstance(text := str(error), Phrase):
        return text
    # Translators: say that these details are in English.
    return phrase_in("untranslated error", "{details}", details=text)


def translate(text: str) -> str:
    """A phrase in the language in use. Other text, such as a name or a card, stays as it is."""
    if not isinstance(text, Phrase):
        return text
    (english, plural, context), catalog = text.entry, translations()
    if plural:
        form = catalog.ngettext(english, plural, text.values["count"])
    else:
        form = catalog.pgettext(context, english) if context else catalog.gettext(english)
    values = {name: translate(v) if isinstance(v, Phrase) else v for name, v in text.values.items()}
    return form.format_map(values) if values else form
