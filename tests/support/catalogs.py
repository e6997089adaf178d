"""The source's sentences, and a pseudo-language in which no Latin letter is left."""

import functools
import runpy
import string
from pathlib import Path

from babel.messages import Catalog

TOOL = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "make_catalogs.py"))
template = functools.cache(TOOL["collect"])


def forms(text):
    return [text] if isinstance(text, str) else list(text or ())


def disguised(english):
    """A Chinese character for every three letters, about as Chinese is long."""
    pieces = []
    for text, name, spec, _ in string.Formatter().parse(english):
        pieces.append("".join("大老二鋤地"[ord(letter) % 5] for letter in text[::3]))
        pieces.append(f"{{{name}:{spec}}}" if name else "")
    return "".join(pieces)


def write_pseudo_language(path):
    catalog = Catalog("zh_TW", fuzzy=False)
    for message in template():
        if message.id:
            text = disguised(forms(message.id)[-1])
            catalog.add(message.id, (text,) if message.pluralizable else text, context=message.context)
    TOOL["write"](path, catalog)
    return path
