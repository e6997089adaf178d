"""Released presets, seeded deals, layouts and baselines never change, since people measure against them."""

import tomllib
from pathlib import Path

import pytest

from support.pins import pins

PINNED = tomllib.loads(Path(__file__).with_name("pins.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("section", PINNED)
def test_what_was_released_is_unchanged(section):
    today = pins(section)
    assert {name: today.get(name) for name in PINNED[section]} == PINNED[section]
