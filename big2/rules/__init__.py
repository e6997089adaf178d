"""The rule switches, the presets, house-rules files, and the rules in plain words."""

from big2.rules.loading import RulesLike, load_rules, rules_from_line
from big2.rules.switches import (
    CHOICES,
    PRESETS,
    SWITCHES,
    Rules,
    differences,
    has_spare,
    in_first_release,
    nearest_preset,
    rules_line,
    switch_text,
    to_table,
)

__all__ = [
    "CHOICES",
    "PRESETS",
    "SWITCHES",
    "Rules",
    "RulesLike",
    "differences",
    "has_spare",
    "in_first_release",
    "load_rules",
    "nearest_preset",
    "rules_from_line",
    "rules_line",
    "switch_text",
    "to_table",
]
