"""Commands that we suggest to the user, quoted so that they can be pasted."""

import os
import re
import shlex


def command_line(*words: object) -> str:
    texts = [str(word) for word in words]
    return " ".join(map(quote_for_windows, texts)) if os.name == "nt" else shlex.join(texts)


def quote_for_windows(word: str) -> str:
    """Double quotes protect `&`, `(`, `;` and the like from both cmd and PowerShell, as well as spaces."""
    if re.fullmatch(r"[\w\-.:/\\=+]+", word):
        return word
    # A run of backslashes is doubled only where a quote follows it.
    escaped = re.sub(r'(\\*)("|\Z)', lambda found: found[1] * 2 + ('\\"' if found[2] else ""), word)
    return f'"{escaped}"'
