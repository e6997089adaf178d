"""The rule switches, the presets, house-rules files, and the rules in plain words."""

from big2.rules.loading import MAX_FILE_BYTES, RULES_FILE, RulesLike, load_rules, source_of
from big2.rules.presets import PRESETS, nearest_preset, to_table
from big2.rules.switches import CHOICES, SWITCHES, Rules, differences, switch_text

FILE_VERSION = RULES_FILE.version

__all__ = [
    "CHOICES",
    "FILE_VERSION",
    "MAX_FILE_BYTES",
    "PRESETS",
    "SWITCHES",
    "Rules",
    "RulesLike",
    "differences",
    "load_rules",
    "nearest_preset",
    "source_of",
    "switch_text",
    "to_table",
]
