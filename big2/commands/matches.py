"""The work of `big2 eval`: its matches, their progress bar, their saved games and their table."""

import functools
import itertools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeAlias

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from big2.agents.loading import load_agent
from big2.agents.names import parse_name
from big2.arena import MatchResult, check_deals, evaluate
from big2.cards import SEATS
from big2.commands.agent_names import trained_rules
from big2.engine.deals import check_seed
from big2.errors import Big2Error
from big2.files import user_path
from big2.game import Game
from big2.record import Record
from big2.rules import Rules, load_rules

_UNLIMITED_WIDTH = 100_000


class Side(NamedTuple):
    """An agent as the command line names it."""

    name: str
    sample: bool

    @classmethod
    def named(cls, name: str, sample: bool) -> "Side":
        return cls(name, sample and parse_name(name).can_sample)

    def __str__(self) -> str:
        return f"{self.name} (sampling)" if self.sample else self.name


Pair: TypeAlias = tuple[Side, Side]


def play_matches(
    pairs: Sequence[Pair], rules_name: str | None, deals: int, seed: int, save_to: str | None
) -> dict[Pair, MatchResult]:
    """Each match on the same deals, with the result that it would have alone."""
    check_deals(deals)
    rules, seed = Rules() if rules_name is None else load_rules(rules_name), check_seed(seed)
    folder = None if save_to is None else _check_folder(save_to)
    # All are loaded first, so that a mistake in the last name does not wait for the other matches.
    load_once = functools.cache(lambda name: load_agent(name, rules=rules))
    loaded = [
        [
            load_once(side.name)  # it has no state that one match could carry into the next
            if parse_name(side.name).can_sample and not side.sample
            else load_agent(side.name, rules=rules, sample=side.sample, seed=seed + offset)
            for offset, side in enumerate(pair)
        ]
        for pair in pairs
    ]
    if rules_name is None:
        _point_out_other_rules(pairs)
    results = {}
    with _progress_bar(len(pairs) * deals) as show:
        for number, (pair, (agent, against)) in enumerate(zip(pairs, loaded, strict=True)):

            def progress(done: int, pair: Pair = pair, before: int = number * deals) -> None:
                show(f"{pair[0]} against {pair[1]}", before + done)

            progress(0)
            saver = None
            if folder is not None:
                subfolder = f"match-{_padded(number + 1, len(pairs))}" if len(pairs) > 1 else ""
                saver = _game_saver(folder / subfolder, pair, deals, progress)
            results[pair] = evaluate(
                agent, against, deals=deals, seed=seed, rules=rules, progress=progress, on_game=saver
            )
    return results


def print_table(agents: Sequence[Side], against: Sequence[Side], results: Mapping[Pair, MatchResult]) -> None:
    table = Table(box=None, pad_edge=False, padding=(0, 2))
    table.add_column("", overflow="fold")
    for other in against:
        table.add_column(Text(str(other)), justify="right", overflow="fold")
    for agent in agents:
        table.add_row(Text(str(agent)), *(_cell(results.get((agent, other))) for other in against))
    games = next(iter(results.values())).games
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _UNLIMITED_WIDTH
    console.print("Points per game of each row against three of each column, ± the 95% interval,")
    console.print(f"and the share of games won, over {games:,} games a match.\n")
    console.print(table)


def _point_out_other_rules(pairs: Sequence[Pair]) -> None:
    """A network plays any rules, so a forgotten --rules would otherwise pass for a weak agent."""
    for name in dict.fromkeys(side.name for pair in pairs for side in pair):
        if (rules := trained_rules(name)) != Rules():
            print(
                f"big2: {name} was trained for the rules '{rules}', but plays classic here; "
                "--rules picks others",
                file=sys.stderr,
            )


def _cell(result: MatchResult | None) -> str:
    return "-" if result is None else f"{result.score:+.2f} ± {result.ci95:.2f} {result.win_rate:4.0%}"


@contextmanager
def _progress_bar(deals: int) -> Iterator[Callable[[str, int], None]]:
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), "deals"
    with Progress(
        *columns, TimeRemainingColumn(), console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=deals)
        yield lambda title, done: bar.update(task, description=title, completed=done)


def _check_folder(name: str) -> Path:
    folder = user_path(name)
    if folder.exists() and not folder.is_dir():
        raise Big2Error(f"--save-games needs a folder, not {name!r}")
    if any(folder.glob("deal-*-seat-*")) or any(folder.glob("match-*/deal-*-seat-*")):
        raise Big2Error(
            f"{folder} already holds saved games, which could be overwritten: name another folder"
        )
    return folder


def _game_saver(
    folder: Path, pair: Pair, deals: int, progress: Callable[[int], None]
) -> Callable[[Game, int], None]:
    folder.mkdir(parents=True, exist_ok=True)
    games = itertools.count()

    def save(game: Game, seat: int) -> None:
        done = next(games) // SEATS
        players = [str(pair[0] if other == seat else pair[1]) for other in range(SEATS)]
        path = folder / f"deal-{_padded(done + 1, deals)}-seat-{seat}.txt"
        Record.from_game(game, players=players).save(path)
        progress(done)  # writing takes far longer than playing

    return save


def _padded(number: int, largest: int) -> str:
    return str(number).zfill(len(str(largest)))
