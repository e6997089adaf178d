"""Sentences for people: each is one entry of a gettext catalog, and is translated only when it is shown."""

from big2.language.catalog import current_language, language_names, nearest_language, use_language
from big2.language.lines import wrap
from big2.language.phrases import Phrase, cause, counted, listed, phrase, phrase_in, sentences, translate

__all__ = [
    "Phrase",
    "cause",
    "counted",
    "current_language",
    "language_names",
    "listed",
    "nearest_language",
    "phrase",
    "phrase_in",
    "sentences",
    "translate",
    "use_language",
    "wrap",
]
