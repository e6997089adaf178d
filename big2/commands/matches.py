"""The evaluations of `big2 eval`, and their saved games."""

import contextlib
import itertools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from big2.agents.base import Agent, is_deterministic
from big2.agents.lineup import Pool
from big2.agents.loading import load_lineup, load_pool
from big2.agents.names import parse_name
from big2.agents.population import is_self, members_of
from big2.arena.duplicates import MatchResult, Tally, check_deals, evaluate_into
from big2.commands.agent_names import point_out_other_rules
from big2.commands.progress import progress_bar
from big2.engine.deals import check_seed
from big2.errors import Big2Error
from big2.game import Game
from big2.plumbing.files import user_path
from big2.plumbing.stopping import uninterrupted
from big2.record import Record
from big2.rules import Rules, load_rules


class Side(NamedTuple):
    """A row or a column of the table: one agent, a different opponent for each seat, or a population."""

    names: tuple[str, ...]
    sample: bool
    weights: tuple[float, ...] = ()  # of a population
    by_table: bool = False

    @classmethod
    def named(cls, names: Sequence[str], sample: bool) -> "Side":
        return cls(tuple(names), sample and any(parse_name(name).can_sample for name in names))

    @classmethod
    def drawn_from(cls, weights: Mapping[str, float], sample: bool, by_table: bool) -> "Side":
        return cls.named(list(weights), sample)._replace(weights=tuple(weights.values()), by_table=by_table)

    @property
    def population(self) -> dict[str, float]:
        return dict(zip(self.names, self.weights, strict=False))

    @property
    def labels(self) -> list[str]:
        return [
            f"{name} (sampling)" if self.sample and parse_name(name).can_sample else name
            for name in self.names
        ]

    def __str__(self) -> str:
        if len(self.weights) > 1:
            return " + ".join(
                f"{weight:g} {name}" for name, weight in zip(self.labels, self.weights, strict=True)
            )
        return ", ".join(self.labels)


class Pair(NamedTuple):
    agent: Side
    against: Side


def play_matches(
    pairs: Sequence[Pair], rules_name: str | None, deals: int, seed: int, save_to: str | None
) -> dict[Pair, MatchResult]:
    """Each evaluation on the same deals, with the result that it would have alone."""
    check_deals(deals)
    rules, seed = Rules() if rules_name is None else load_rules(rules_name), check_seed(seed)
    if save_to and any(pair.against.weights for pair in pairs):
        raise Big2Error("--save-games names each seat's player, so it does not go with a population")
    folders = _folders(save_to, len(pairs))
    # All are loaded first, so that a mistake in the last name does not wait for the other evaluations.
    shared: dict[tuple[str, bool], Agent] = {}
    tables: list[tuple[Agent, list[Agent] | Pool]] = []
    pools: dict[Side, Pool] = {}
    for player, others in pairs:
        (agent,) = _load(player, 1, rules, seed, shared)
        if not others.weights:
            tables.append((agent, _load(others, rules.players - 1, rules, seed + 1, shared)))
            continue
        if others not in pools or not all(map(is_deterministic, pools[others].members.agents)):
            pools[others] = load_pool(
                others.population, rules, seed + 1, sample=others.sample, by_table=others.by_table
            )
        tables.append((agent, pools[others]))
    if rules_name is None:
        point_out_other_rules(
            name for side in dict.fromkeys(itertools.chain(*pairs)) for name in _some_of(side)
        )
    results, tallies = {}, {pair: Tally() for pair in pairs}
    with _telling_if_cut_short(tallies), progress_bar(len(pairs) * deals, "deals") as show:
        for number, (pair, (agent, against), folder) in enumerate(zip(pairs, tables, folders, strict=True)):

            def progress(done: int, pair: Pair = pair, before: int = number * deals) -> None:
                show(f"{pair.agent} against {pair.against}", before + done)

            progress(0)
            saver = None if folder is None else _game_saver(folder, pair, deals, progress)
            results[pair] = evaluate_into(tallies[pair], agent, against, deals, seed, rules, progress, saver)
    return results


def _some_of(side: Side) -> Sequence[str]:
    """The names of its agents. In a population, a folder's first agent stands for all."""
    drawn = [name for name, weight in side.population.items() if weight and not is_self(name)]
    return [next(iter(members_of({name: 1}))) for name in drawn] if side.weights else side.names


@contextlib.contextmanager
def _telling_if_cut_short(tallies: dict[Pair, Tally]) -> Iterator[None]:
    try:
        yield
    except BaseException:
        for pair, tally in tallies.items():
            if tally.deals > 1:
                print(f"So far, {pair.agent} against {pair.against}: {tally.result()}", file=sys.stderr)
        raise


def _load(
    side: Side, seats: int, rules: Rules, seed: int, shared: dict[tuple[str, bool], Agent]
) -> list[Agent]:
    """An agent for each seat. Those with no state to carry from one evaluation into the next are `shared`."""
    if len(side.names) not in (1, seats):
        raise Big2Error(
            f"--opponents names {len(side.names)} agents, but at a table of {rules.players} it takes {seats}"
        )
    given = [shared.get((name, side.sample), name) for name in side.names] * (seats // len(side.names))
    lineup = load_lineup(given, seats, rules, seed, sample=side.sample)
    for name, agent in zip(lineup.names, lineup.agents, strict=True):
        if name and is_deterministic(agent):
            shared[name, side.sample] = agent
    return [lineup.agents[index] for index in lineup.seats]


def _folders(name: str | None, matches: int) -> Sequence[Path | None]:
    """Where each evaluation saves its games, if they are saved."""
    if name is None:
        return [None] * matches
    top = user_path(name)
    if any(top.glob("deal-*-seat-*")) or any(top.glob("match-*/deal-*-seat-*")):
        raise Big2Error(f"{top} already holds saved games, which could be overwritten: name another folder")
    folders = [top / f"match-{_padded(n + 1, matches)}" for n in range(matches)] if matches > 1 else [top]
    for folder in (top, *folders):
        if folder.exists() and not folder.is_dir():
            raise Big2Error(f"--save-games needs a folder, but {folder} is a file")
    return folders


def _game_saver(
    folder: Path, pair: Pair, deals: int, progress: Callable[[int], None]
) -> Callable[[Game, int], None]:
    folder.mkdir(parents=True, exist_ok=True)
    games = itertools.count()
    saved: set[Record] = set()  # of this deal: an agent that plays itself can give one game in every seat

    def save(game: Game, seat: int) -> None:
        players = game.rules.players
        done = next(games) // players
        if seat == 0:
            saved.clear()
        in_turn_order = [
            str(pair.agent),
            *itertools.islice(itertools.cycle(pair.against.labels), players - 1),
        ]
        record = Record.from_game(game, [in_turn_order[(other - seat) % players] for other in range(players)])
        if record not in saved:
            saved.add(record)
            with uninterrupted():
                _write_new(folder / f"deal-{_padded(done + 1, deals)}-seat-{seat}.txt", str(record).encode())
        progress(done)  # writing takes far longer than playing

    return save


def _write_new(path: Path, data: bytes) -> None:
    path.touch(exist_ok=False)  # another command may have begun to save here after the folder was checked
    try:
        path.write_bytes(data)
    except OSError:
        path.unlink()  # a part of a record would pass for an unfinished game
        raise


def _padded(number: int, largest: int) -> str:
    return str(number).zfill(len(str(largest)))
