"""Collect the source's sentences into big2.pot, and bring each language's catalog into line with it."""

from pathlib import Path

from babel.messages import Catalog, extract, pofile
from big2.gui.model.cell_words import declared_phrases

from big2.language.catalog import SHARED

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


def write(path: Path, catalog: Catalog) -> None:
    with path.open("wb") as file:
        pofile.write_po(file, catalog, width=110, include_lineno=False, ignore_obsolete=True)


def main() -> None:
    template = collect()
    write(CATALOGS / "big2.pot", template)
    for path in CATALOGS.glob("*.po"):
        with path.open("rb") as file:
            catalog = pofile.read_po(file)
        catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
        if path.stem in SHARED:  # it holds only what differs from the shared catalog
            for message in [message for message in catalog if not any(message.string or "")]:
                catalog.delete(message.id, message.context)
        write(path, catalog)


if __name__ == "__main__":
    main()
