"""Released presets, seeded deals, layouts and baselines never change, since people measure against them."""

import tomllib
from pathlib import Path

import pytest

from support.pins import SECTIONS

PINNED = tomllib.loads(Path(__file__).with_name("pins.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("section", dict.fromkeys([*PINNED, *SECTIONS]))
def test_what_was_released_is_unchanged(section):
    today, pinned = SECTIONS[section](), PINNED.get(section, {})
    assert {name: today.get(name) for name in pinned} == pinned
    assert not today.keys() - pinned.keys(), "pin what is new: python -m support.pins, in tests/, prints it"
