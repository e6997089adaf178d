"""Write the tables of layouts and settings from their declarations: `python docs/make_tables.py`."""

import re
from pathlib import Path

from big2.trainer.defaults import BY_BUDGET
from big2.trainer.settings import BATCH, SUITED, Settings

from big2.cards import SUITS
from big2.observations import HISTORY, LAYOUTS, MOVES, NESTED_LAYOUTS
from big2.observations.layout import Field, Layout

PAGE = Path(__file__).with_name("observations.md")
TRAINING_PAGE = PAGE.with_name("training.md")
ALL_LAYOUTS = {**LAYOUTS, MOVES.name: MOVES, HISTORY.name: HISTORY}
_DEFAULTS = re.compile(r"(<!-- defaults -->\n).*?(<!-- end -->)", re.DOTALL)
_SETTINGS = re.compile(r"(<!-- settings -->\n).*?(<!-- end -->)", re.DOTALL)
_SIGNS = {"exclusiveMinimum": ">", "minimum": "≥", "exclusiveMaximum": "<", "maximum": "≤"}
_TABLE = re.compile(r"(<!-- layout (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_MOST_LABELS = 11


def cells(field: Field) -> str:
    labels = field.labels_under(SUITS)
    if len(labels) > _MOST_LABELS:
        return f"{field.size}: {labels[0]}, {labels[1]} … {labels[-1]}"
    return f"{field.size}: {', '.join(labels)}" if labels else "1"


def table(layout: Layout) -> str:
    lines = [
        f"{layout.size:,} cells.",
        "",
        "| Index | Field | Cells | Largest | Meaning |",
        "| --- " * 5 + "|",
    ]
    parts = [part for part in NESTED_LAYOUTS if {*part.groups} < {*layout.groups}]
    shared = parts[-1].groups if parts else ()
    for span in layout.spans():
        group, field = span.group, span.field
        if group in shared:
            if group == shared[0] and field == group.fields[0]:
                name, size = parts[-1].name, parts[-1].size
                index = f"{span.start}–{span.start + size - 1}"
                names = ", ".join(f"**`{each.name}`**" for each in shared)
                lines.append(f"| {index} | {names} | {size} | | as in [`{name}`](#{name}) |")
            continue
        if group.members and span.member != group.members[0]:
            continue
        if group.members and field == group.fields[0]:
            size, times = group.dtype.itemsize, len(group.members)
            members = ", ".join(group.members) if times <= 4 else f"{group.members[0]} … {group.members[-1]}"
            lines.append(
                f"| {span.start}–{span.start + size * times - 1} | **`{group.name}`** | {times} × {size} | | "
                f"repeated for: {members} |"
            )
        index = f"{span.start}–{span.stop - 1}" if field.size > 1 else span.start
        lines.append(
            f"| {index} | `{group.name}.{field.name}` | {cells(field)} | {field.high} | {field.meaning} |"
        )
    return "\n".join(lines) + "\n"


def settings_table() -> str:
    lines = ["| Setting | Default | Values | Meaning |", "| --- " * 4 + "|"]
    schemas = Settings.model_json_schema()["properties"]
    for name in Settings.names():
        schema = schemas[name] | schemas[name].get("anyOf", [{}])[0]
        limits = [f"{sign} {schema[key]:,}" for key, sign in _SIGNS.items() if key in schema]
        default = Settings.default_in_words(name)
        lines.append(
            f"| `{name}` | {default} | {', '.join(schema.get('enum', limits))} | {schema['description']} |"
        )
    return "\n".join(lines) + "\n"


def defaults_table() -> str:
    lines = ["| Budget in core-minutes | " + " | ".join(f"from {least // 60}" for least in BY_BUDGET) + " |"]
    lines.append("| --- " * (len(BY_BUDGET) + 1) + "|")
    columns = [suited + batch for suited, batch in BY_BUDGET.values()]
    for name, *values in zip(SUITED + BATCH, *columns, strict=True):
        lines.append(f"| `{name}` | " + " | ".join(f"{value:,}" for value in values) + " |")
    return "\n".join(lines) + "\n"


def with_current_tables(page: str) -> str:
    page = _DEFAULTS.sub(lambda match: match[1] + defaults_table() + match[2], page)
    page = _SETTINGS.sub(lambda match: match[1] + settings_table() + match[2], page)
    return _TABLE.sub(lambda match: match[1] + table(ALL_LAYOUTS[match[2]]) + match[3], page)


if __name__ == "__main__":
    for path in (PAGE, TRAINING_PAGE):
        path.write_text(with_current_tables(path.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
