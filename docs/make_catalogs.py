"""Collect the source's sentences into big2.pot, and bring each language's catalog into line with it."""

from collections.abc import Iterable
from pathlib import Path

from babel.messages import Catalog, Message, extract, pofile
from big2.gui.model.cell_words import declared_phrases

from big2.language.catalog import ENGLISH, SHARED, language_names

ROOT = Path(__file__).resolve().parents[1]
CATALOGS = ROOT / "big2" / "language" / "catalogs"
KEYWORDS = {"phrase": (1,), "phrase_in": ((1, "c"), 2), "counted": (1, 2)}


def collect() -> Catalog:
    """A comment that starts with `Translators:`, just above a sentence, goes with it."""
    template = Catalog(project="big2", header_comment="# The sentences of big2.", fuzzy=False)
    for path in sorted(path for folder in ("big2", "gui") for path in (ROOT / folder).rglob("*.py")):
        found = extract.extract_from_file("python", path, KEYWORDS, ["Translators:"], strip_comment_tags=True)
        for line, english, comments, context in found:
            place = path.relative_to(ROOT).as_posix(), line
            template.add(english, locations=[place], auto_comments=comments, context=context)
    for text in declared_phrases():
        template.add(text.entry.english, context=text.entry.context)
    return template


def read(name: str) -> Catalog:
    with (CATALOGS / name).open("rb") as file:
        return pofile.read_po(file)


def write(path: Path, catalog: Catalog) -> None:
    with path.open("wb") as file:
        pofile.write_po(file, catalog, width=110, include_lineno=False, ignore_obsolete=True)


def keys(messages: Iterable[Message]) -> set[tuple[str, str]]:
    """The context and the English of each."""
    return {(m.context or "", m.id[0] if m.pluralizable else m.id) for m in messages if m.id}


def translated(code: str) -> set[tuple[str, str]]:
    """The keys of the entries that are filled in, in that one file."""
    return keys(
        m for m in read(f"{code}.po") if not m.fuzzy and (all(m.string) if m.pluralizable else m.string)
    )


def missing(code: str, template: Catalog) -> list[str]:
    """The English that a player of this language would see."""
    known = translated(code) | (translated(SHARED[code]) if code in SHARED else set())
    return sorted(english for _, english in keys(template) - known)


def main() -> None:
    template = collect()
    template.creation_date = read("big2.pot").creation_date  # so that a run without news changes nothing
    write(CATALOGS / "big2.pot", template)
    for path in CATALOGS.glob("*.po"):
        catalog, own = read(path.name), translated(path.stem)
        catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
        # A region has only what differs, and the shared catalog has no empty entry for that.
        regions = [translated(code) for code, shared in SHARED.items() if shared == path.stem]
        needless = keys(template) if path.stem in SHARED else set.intersection(*regions or [set()])
        for message in [message for message in catalog if keys([message]) & (needless - own)]:
            catalog.delete(message.id, message.context)
        write(path, catalog)
    for code in language_names().keys() - {ENGLISH}:
        for english in missing(code, template):
            print(f"{code} lacks: {english}")


if __name__ == "__main__":
    main()
