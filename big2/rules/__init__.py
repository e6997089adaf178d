"""The rule switches, the presets, house-rules files, and the rules in plain words."""

from big2.rules.loading import MAX_FILE_BYTES, RULES_FILE, RulesLike, load_rules, rules_from_line, source_of
from big2.rules.presets import PRESETS, in_first_release, nearest_preset, rules_line, to_table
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
    "in_first_release",
    "load_rules",
    "nearest_preset",
    "rules_from_line",
    "rules_line",
    "source_of",
    "switch_text",
    "to_table",
]
