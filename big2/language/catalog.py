"""The language in use, and its catalogs. They are read as translators save them, with no compiled copy."""

import functools
import gettext
import io
import string
from collections.abc import Iterable
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

from big2.errors import Big2Error, unknown

ENGLISH = "en"
LANGUAGE_VARIABLE = "BIG2_LANGUAGE"
# What a language's own catalog lacks is looked up in the one that it shares with its neighbour.
SHARED = {"zh_HK": "zh_Hant", "zh_TW": "zh_Hant"}
_NAMES = {ENGLISH: "English", "zh_HK": "繁體中文（香港）", "zh_TW": "繁體中文（台灣）", "zh_CN": "简体中文"}
_NEAREST = {"zh_MO": "zh_HK", "yue": "zh_HK", "zh_Hant": "zh_TW", "zh_Hans": "zh_CN", "zh": "zh_CN"}

_in_use = ENGLISH, gettext.NullTranslations()


def use_language(language: str) -> None:
    """`language` is a code such as `zh_HK`, or the path of a translator's .po file."""
    global _in_use
    if language.lower().endswith(".po"):
        _in_use = language, _read(Path(language).expanduser())
    elif code := nearest_language([language]):
        _in_use = code, _shipped(code)
    else:
        raise Big2Error(unknown("language", language, language_names()))


def current_language() -> str:
    return _in_use[0]


def translations() -> gettext.NullTranslations:
    return _in_use[1]


@functools.cache
def language_names() -> dict[str, str]:
    """What each language calls itself, by its code."""
    codes = {file.name.removesuffix(".po") for file in _folder().iterdir() if file.name.endswith(".po")}
    added = sorted(codes - {*_NAMES, *SHARED.values()})
    if not added:
        return _NAMES
    from babel import Locale

    return _NAMES | {code: Locale.parse(code).display_name or code for code in added}


def nearest_language(wanted: Iterable[str]) -> str | None:
    """Ours for the first that we have of some locales, such as `zh-Hant-HK` or `en_GB.UTF-8`."""
    known = {name.lower(): code for name, code in ({c: c for c in language_names()} | _NEAREST).items()}
    for locale in wanted:
        language, *rest = locale.partition(".")[0].lower().replace("-", "_").split("_")
        details = ["hans"] if "hans" in rest else reversed(rest)  # else the region says more than the script
        for name in (*(f"{language}_{detail}" for detail in details), language):
            if name in known:
                return known[name]
    return None


def placeholders(form: str) -> set[str]:
    return {name for _, name, _, _ in string.Formatter().parse(form) if name is not None}


def _folder() -> Traversable:
    return resources.files("big2.language") / "catalogs"


@functools.cache
def _shipped(code: str) -> gettext.NullTranslations:
    if code == ENGLISH:
        return gettext.NullTranslations()
    own = _read(_folder() / f"{code}.po")
    if code in SHARED:
        own.add_fallback(_shipped(SHARED[code]))
    return own


def _read(file: Traversable) -> gettext.NullTranslations:
    from babel.messages import mofile, pofile  # English needs no Babel

    try:
        catalog = pofile.read_po(io.StringIO(file.read_text("utf-8-sig")), abort_invalid=True)
        for message in list(catalog):
            english, forms = ([x] if isinstance(x, str) else x or [] for x in (message.id, message.string))
            if not all(forms):
                catalog.delete(message.id, message.context)  # or its English would hide a shared entry
            elif strange := placeholders("".join(forms)) - placeholders("".join(english)):
                raise ValueError(f"{{{min(strange)}}} is not a placeholder of {english[0]!r}")
    except (OSError, ValueError, pofile.PoFileError) as error:
        raise Big2Error(f"cannot use the catalog {file}: {error}") from None
    mofile.write_mo(compiled := io.BytesIO(), catalog)
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
