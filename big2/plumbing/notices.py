"""One-line notices on standard error."""

import contextlib
import functools
import sys


@functools.cache
def tell_once(message: str) -> None:
    with contextlib.suppress(OSError, ValueError):  # stderr may be closed
        print(f"big2: {message}", file=sys.stderr, flush=True)
