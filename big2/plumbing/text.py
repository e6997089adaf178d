"""Typed text, without what keyboards, word processors and web pages add to it."""

import unicodedata

# The soft hyphen, marks of no width or of direction, and the selectors that follow an emoji.
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0e\ufe0f"
_PLAIN = str.maketrans("“”„‘’‐‒–—−", '"""\'\'-----', INVISIBLE)


def plain_text(text: str) -> str:
    """In Unicode's compatible form, with straight quotes, one kind of dash, and nothing invisible."""
    return unicodedata.normalize("NFKC", text).translate(_PLAIN)
