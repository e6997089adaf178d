"""The docs show the layouts and the settings as they are declared."""

import runpy
from pathlib import Path

from big2.observations import HISTORY, LAYOUTS, MOVES

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "make_tables.py"))


def test_the_page_is_current():
    page = SCRIPT["PAGE"].read_text(encoding="utf-8")
    for layout in (*LAYOUTS.values(), MOVES, HISTORY):
        assert SCRIPT["table"](layout) in page, f"{layout.name} changed: run python docs/make_tables.py"


def test_the_settings_table_is_current():
    assert SCRIPT["settings_table"]() in SCRIPT["TRAINING_PAGE"].read_text(encoding="utf-8")


def test_the_classic_table_has_the_bit_numbers_of_the_2018_program():
    table = SCRIPT["table"](LAYOUTS["classic"])
    for row in (
        "| 286–366 | **`opponents`** | 3 × 27 |",
        "| 400 | `table.lead` |",
        "| 409–411 | `table.passes` |",
    ):
        assert row in table
