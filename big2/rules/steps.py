"""The value of the `multipliers` switch: steps such as `8:2 10:3 13:4`."""

import re
from collections.abc import Mapping

from big2.cards import LARGEST_HAND
from big2.errors import Big2Error

NO_STEPS = "none"
MAX_MULTIPLE = 100
STEP = r"\b\d{1,9} *[:x×]+ *\d{1,9}\b"


def read_steps(value: object) -> dict[int, int]:
    """The multiple from each number of cards left, in rising order. `value` is text, a dict or a list."""
    text = _as_text(value).strip().lower()
    if text in (NO_STEPS, ""):
        return {}
    if len(text) > 1_000 or re.sub(STEP, "", text).strip(" \t,;、"):
        raise Big2Error(
            f"multipliers must be none, or steps of CARDS:MULTIPLE such as 8:2 10:3 13:4, not {value!r:.200}"
        )
    numbers, steps = [int(number) for number in re.findall(r"\d+", text)], dict[int, int]()
    for cards, multiple in sorted(zip(numbers[::2], numbers[1::2], strict=True)):
        if cards in steps:
            raise Big2Error(f"multipliers has two steps for {cards} cards")
        if not (1 <= cards <= LARGEST_HAND and 1 <= multiple <= MAX_MULTIPLE):
            raise Big2Error(
                f"a step of multipliers has 1 to {LARGEST_HAND} cards and a multiple of 1 to {MAX_MULTIPLE}, "
                f"not {cards}:{multiple}"
            )
        steps[cards] = multiple
    return steps


def steps_text(steps: Mapping[int, int]) -> str:
    return " ".join(f"{cards}:{multiple}" for cards, multiple in steps.items()) or NO_STEPS


def _as_text(value: object) -> str:
    if isinstance(value, Mapping | list | tuple):
        steps = value.items() if isinstance(value, Mapping) else value
        return " ".join(":".join(map(str, s)) if isinstance(s, list | tuple) else str(s) for s in steps)
    return str(value)
