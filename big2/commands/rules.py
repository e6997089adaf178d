"""`big2 rules`: list the presets, or explain one set of rules."""

import shutil
import textwrap
from collections.abc import Sequence

from big2.commands.parser import RULES_HELP, Parser
from big2.rules import PRESETS, SWITCHES, Rules, load_rules, switch_text
from big2.rules.wording import PRESET_SUMMARIES, explain

_MAX_WIDTH = 100


def main(arguments: Sequence[str]) -> None:
    parser = Parser("rules", "List the rule presets, or explain one set of rules in plain words.")
    parser.add_argument("rules", nargs="?", metavar="NAME or FILE", help=RULES_HELP)
    options = parser.parse(arguments)
    if options.rules is None:
        _list_presets()
    else:
        _print_explanation(load_rules(options.rules))


def _list_presets() -> None:
    for name in PRESETS:
        print(f"{name:<15}{PRESET_SUMMARIES[name]}")
    rows = [["switch", *PRESETS]]
    rows += [[name, *(switch_text(getattr(rules, name)) for rules in PRESETS.values())] for name in SWITCHES]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print()
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print("\nbig2 rules NAME explains a preset. For house rules, name what differs from one:\n")
    print('  big2 rules "hong-kong with players=3, bombs=true"\n\nor write it in a TOML file:\n')
    print('  base = "hong-kong"\n  players = 3\n  bombs = true')


def _print_explanation(rules: Rules) -> None:
    width = min(shutil.get_terminal_size().columns, _MAX_WIDTH)
    print(f"Big 2 rules: {rules}")
    for heading, paragraph in explain(rules):
        print(f"\n{heading}")
        print(
            textwrap.fill(
                paragraph, width, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
            )
        )
