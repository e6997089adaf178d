"""`big2 rules`: list the presets, or explain one set of rules."""

import shutil
from collections.abc import Sequence

from big2.commands.parser import RULES_HELP, Parser
from big2.language import phrase, translate, wrap
from big2.rules import PRESETS, SWITCHES, Rules, load_rules, switch_text
from big2.rules.wording import PRESET_SUMMARIES, explain

_MAX_WIDTH = 100


def main(arguments: Sequence[str]) -> None:
    parser = Parser("rules", "List the rule presets, or explain one set of rules in plain words.")
    parser.add_argument("rules", nargs="?", metavar="NAME or FILE", help=RULES_HELP)
    parser.add_language()
    options = parser.parse(arguments)
    if options.rules is None:
        _list_presets()
    else:
        _print_explanation(load_rules(options.rules))


def _list_presets() -> None:
    for name in PRESETS:
        print(f"{name:<15}{translate(PRESET_SUMMARIES[name])}")
    rows = [["switch", *PRESETS]]
    rows += [[name, *(switch_text(getattr(rules, name)) for rules in PRESETS.values())] for name in SWITCHES]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print()
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    inline = phrase("big2 rules NAME explains a preset. For house rules, name what differs from one:")
    print(f'\n{translate(inline)}\n\n  big2 rules "hong-kong with players=3, bombs=true"\n')
    print(translate(phrase("or write it in a TOML file:")))
    print('\n  base = "hong-kong"\n  players = 3\n  bombs = true')


def _print_explanation(rules: Rules) -> None:
    width = min(shutil.get_terminal_size().columns, _MAX_WIDTH)
    print(translate(phrase("Big 2 rules: {rules}", rules=rules)))
    for heading, paragraph in explain(rules).values():
        print(f"\n{translate(heading)}", *wrap(translate(paragraph), width - 2), sep="\n  ")
