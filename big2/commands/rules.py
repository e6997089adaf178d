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
    print()
    for row in rows:
        print("".join(f"{cell:<15}" for cell in row).rstrip())
    print("\nbig2 rules NAME explains one. House rules are a TOML file with a base and what differs:\n")
    print('  base = "standard"\n  bombs = true')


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
