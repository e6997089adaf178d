"""What `big2 eval` prints: the scores, the paired differences and the ratings, as text or as JSON."""

import dataclasses
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from rich.console import Console
from rich.table import Table
from rich.text import Text

from big2.arena.comparisons import Estimate, paired_difference, ratings
from big2.arena.duplicates import MatchResult, deals_of
from big2.commands.matches import Pair, Side
from big2.commands.seed_results import Seeds, experiments_among

Results: TypeAlias = Mapping[Pair, MatchResult]
Columns: TypeAlias = dict[Side | None, dict[Side, float]]
_UNLIMITED_WIDTH = 100_000
_LONGEST_TITLE = 30
_OPPONENTS = {2: "", 3: "two of ", 4: "three of "}  # by the number of players


def match_json(result: MatchResult, deal_scores: bool) -> dict[str, Any]:
    faults = {"faults": result.faults, "opponent_faults": result.opponent_faults}
    report = dataclasses.asdict(result) | (faults if any(faults.values()) else {})
    return report | ({"deal_scores": result.deal_scores.tolist()} if deal_scores else {})


def print_json(results: Results, rated: bool, deal_scores: bool) -> None:
    report = {
        "matches": [
            {"agent": _named(agent), "against": _named(against), **match_json(result, deal_scores)}
            for (agent, against), result in results.items()
        ],
        "differences": [
            {"agent": _named(agent), "minus": _named(minus), "against": _named(against)}
            | dataclasses.asdict(gap)
            for agent, minus, against, gap in _differences(results)
        ],
    }
    if rated:
        report["ratings"] = [
            {"agent": str(agent), **dataclasses.asdict(rating)} for agent, rating in _ratings(results).items()
        ]
    if groups := experiments_among(dict.fromkeys(pair.agent for pair in results)):
        report |= _groups_json(groups, _scores_by_column(results, rated))
    print(json.dumps(report))


def print_tables(rows: Sequence[Side], columns: Sequence[Side], results: Results, rated: bool) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = _UNLIMITED_WIDTH
    if rated:
        console.print("Ratings in points per game, ± the 95% interval. They average zero.\n")
        console.print(_table(None, ([agent, rating] for agent, rating in _ratings(results).items())), "")
    elif len(rows) > 1:
        console.print(f"Paired differences: each row's score less that of {rows[0]}, ± the 95% interval.\n")
        gaps = {(agent, other): gap for agent, minus, other, gap in _differences(results) if minus == rows[0]}
        console.print(
            _table(columns, ([row, *(gaps[row, other] for other in columns)] for row in rows[1:])), ""
        )
    first = next(iter(results.values()))
    copies = (
        ""
        if any(column.names[1:] or column.weights for column in columns)
        else _OPPONENTS[deals_of(first).rules.players]
    )
    console.print(f"Points per game of each row against {copies}each column, ± the 95% interval,")
    console.print(f"and the share of games won, over {first.games:,} games each.\n")
    console.print(_scores_table(rows, columns, results))
    if groups := experiments_among(rows):
        _print_groups(console, groups, _scores_by_column(results, rated))
    for (agent, against), result in results.items():
        if result.faults or result.opponent_faults:
            console.print(f"\n{agent} against {against}: {result}")


def _scores_table(rows: Sequence[Side], columns: Sequence[Side], results: Results) -> Table:
    """Where the columns repeat the rows, numbers stand for long names, such as those of snapshots."""
    cells = [[_cell(results.get(Pair(row, other))) for other in columns] for row in rows]
    labels, titles = list(map(str, rows)), list(map(str, columns))
    if labels == titles and len(rows) > 1 and max(map(len, labels)) > _LONGEST_TITLE:
        titles = [f"({number})" for number in range(1, len(rows) + 1)]
        labels = [f"{title} {label}" for title, label in zip(titles, labels, strict=True)]
    return _table(titles, ([label, *row] for label, row in zip(labels, cells, strict=True)))


def _scores_by_column(results: Results, rated: bool) -> Columns:
    """Each agent's score against each opponent; in a cross table its rating, under None."""
    if rated:
        return {None: {agent: rating.score for agent, rating in _ratings(results).items()}}
    columns: Columns = {}
    for (agent, against), result in results.items():
        columns.setdefault(against, {})[agent] = result.score
    return columns


def _groups_json(groups: Sequence[Seeds], columns: Columns) -> dict[str, Any]:
    means, differences = [], []
    for side, scores in columns.items():
        against = {"against": side and _named(side)}
        for group in groups:
            (score, ci95), agents = group.mean(scores), list(map(_named, group.agents.values()))
            means.append({"group": group.label, "agents": agents, **against, "score": score, "ci95": ci95})
        for earlier, later in itertools.combinations(groups, 2):
            if gap := later.minus(earlier, scores):
                named = {"group": later.label, "minus": earlier.label}
                differences.append(named | against | dataclasses.asdict(gap))
    return {"groups": means, "group_differences": differences}


def _print_groups(console: Console, groups: Sequence[Seeds], columns: Columns) -> None:
    def mean(score: float, ci95: float | None) -> object:
        return f"{score:+.2f}" if ci95 is None else Estimate(score, ci95)

    titles = [side or "rating" for side in columns]
    console.print("\nRuns that differ only in their seed: the mean, ± the 95% interval over the seeds.\n")
    rows = (
        [one.label, len(one.agents), *(mean(*one.mean(scores)) for scores in columns.values())]
        for one in groups
    )
    console.print(_table(["seeds", *titles], rows))
    gaps = {one.label: [one.minus(groups[0], scores) for scores in columns.values()] for one in groups[1:]}
    if known := [[label, *row] for label, row in gaps.items() if all(row)]:
        console.print(f"\nEach less {groups[0].label}, ± the 95% interval over the seeds.\n")
        console.print(_table(titles, known))


def _differences(results: Results) -> Iterator[tuple[Side, Side, Side, Estimate]]:
    """For each two agents that met the same opponents: the later, the earlier, those, and the difference."""
    for earlier, later in itertools.combinations(results, 2):
        if earlier.against == later.against:
            yield (
                later.agent,
                earlier.agent,
                later.against,
                paired_difference(results[later], results[earlier]),
            )


def _ratings(results: Results) -> dict[Side, Estimate]:
    return ratings({(agent, against): result for (agent, against), result in results.items()})


def _named(side: Side) -> str | list[str] | dict[str, float]:
    if len(side.weights) > 1:
        return side.population
    return side.names[0] if len(side.names) == 1 else list(side.names)


def _table(columns: Sequence[object] | None, rows: Iterable[Sequence[object]]) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, 2), show_header=columns is not None)
    table.add_column("", overflow="fold")
    for title in [""] if columns is None else map(str, columns):
        table.add_column(Text(title), justify="right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    return table


def _cell(result: MatchResult | None) -> str:
    return "-" if result is None else f"{result.score:+.2f} ± {result.ci95:.2f} {result.win_rate:4.0%}"
