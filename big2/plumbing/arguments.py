"""Checks on the numbers that callers give."""

from numbers import Integral

from big2.errors import Big2Error


def check_count(count: object, what: str, most: int, least: int = 1) -> int:
    if isinstance(count, bool) or not isinstance(count, Integral) or not least <= int(count) <= most:
        raise Big2Error(f"{what} must be a whole number from {least} to {most:,}, not {count!r:.200}")
    return int(count)
