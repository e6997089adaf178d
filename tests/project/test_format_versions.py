"""The manual has the newest version of every format."""

import importlib
import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
ROWS = dict(re.findall(r"^\| ([^|]+) \| (\d+) \|", PAGE, re.MULTILINE))


@pytest.mark.parametrize(
    ("row", "module", "name"),
    [
        ("agent file", "agents.networks.agent_file", "FORMAT"),
        ("checkpoint", "trainer.storage.checkpoint", "FORMAT"),
        ("incident report", "trainer.storage.incidents", "FORMAT"),
        ("config file", "trainer.storage.config_file", "FORMAT"),
        ("house-rules file", "rules.loading", "RULES_FILE"),
        ("game record", "record.readings", "RECORD"),
        ("match file", "match", "MATCH"),
        ("belief file", "agents.search.belief_model", "FORMAT"),
        ("table's settings", "gui.model.preferences", "SETTINGS"),
        ("results", "gui.model.library", "RESULTS"),
        ("games in progress", "gui.model.unfinished", "UNFINISHED"),
        ("lists for practice", "gui.model.practice_book", "PRACTICE"),
        ("dataset", "arena.datasets", "FORMAT"),
    ],
)
def test_the_table_of_versions_is_current(row, module, name):
    (listed,) = (int(version) for title, version in ROWS.items() if row in title)
    assert listed == getattr(importlib.import_module(f"big2.{module}"), name).version
