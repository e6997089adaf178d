"""One seat's decisions in many games, with the coach's evidence on each, which is kept on disk if asked."""

import hashlib
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from many_games import SEED, Columns, load

import big2
from big2.agents.lineup import Lineup
from big2.agents.playing import play_on
from big2.agents.search.beliefs import load_beliefs
from big2.agents.search.trials import Dealer
from big2.analysis.advice import Analysis
from big2.analysis.prices import DEFAULT_WORLDS, Evidence, Prices, gather_evidence, price_moves
from big2.engine.batch import GameBatch
from big2.engine.deals import seeded_deals
from big2.engine.views import ViewBatch
from big2.game import batch_of_games, view_at
from big2.moves import Move


class Priced(NamedTuple):
    """A row for each decision."""

    games: np.ndarray  # the number of its game
    positions: GameBatch  # with the true hands
    cards: np.ndarray  # the move that was made
    evidence: Evidence
    name: str  # for what else is kept about these decisions

    @property
    def views(self) -> ViewBatch:
        return self.positions.views(np.arange(len(self.cards)))

    def prices(self) -> tuple[Prices, np.ndarray, np.ndarray]:
        """With the indexes there of the moves that were made, and of the best ones."""
        prices = price_moves(self.views, self.evidence)
        choices = prices.choices
        made = np.flatnonzero(choices.cards == self.cards[choices.owners])
        return prices, made, prices.order[choices.starts[:-1]]

    def analyses(self) -> Iterator[tuple[Analysis, Move]]:
        """Each decision as the coach would explain it, and the move that was made."""
        views, (prices, made, _) = self.views, self.prices()
        for row, (first, end) in enumerate(itertools.pairwise(prices.choices.starts)):
            view, evidence = view_at(views, row), Evidence(*(each[first:end] for each in self.evidence))
            analysis = Analysis(view, prices=price_moves(views.take(np.array([row])), evidence))
            yield analysis, view.legal_moves()[made[row] - first]


def kept(folder: Path | None, name: str, work: Callable[[], Columns]) -> Columns:
    """The result of `work`, which is done only once if there is a folder."""
    if folder is None:
        return work()
    path = folder / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.npz"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(path, **work())
    with np.load(path) as stored:
        return dict(stored)


def priced_play(
    player: str, against: str, rules: big2.Rules, deals: range, folder: Path | None, *, only_odd: bool = False
) -> Priced:
    """`only_odd` leaves out the moves that the champion makes too, of which the coach faults very few."""
    seats = np.array(deals) % rules.players

    def play() -> GameBatch:
        games = GameBatch(rules, seeded_deals(SEED, deals.start, len(deals)))
        # A search must not try its moves in the very worlds of the coach, whose seed is 0.
        agents = [
            big2.load_agent(name, seed=1 + deals.start + side) for side, name in enumerate((player, against))
        ]
        play_on(games, Lineup.facing(*agents, seats, rules.players))
        return games

    priced = _priced(f"{player} {against} {rules} {deals} {only_odd}", rules, play, seats, folder, only_odd)
    return priced._replace(games=priced.games + deals.start)


def priced_records(paths: list[Path], folder: Path | None) -> Priced:
    """The seats without a name, in whole records under one set of rules. Each seat counts as a game."""
    records = [big2.load_record(path) for path in paths]
    found = [(record, seat) for record in records for seat in record.seats if not record.players[seat]]
    games, seats = batch_of_games(record.game() for record, _ in found), np.array([seat for _, seat in found])
    return _priced(" ".join(map(str, paths)), games.rules, lambda: games, seats, folder, False)


def _priced(
    name: str,
    rules: big2.Rules,
    play: Callable[[], GameBatch],
    seats: np.ndarray,
    folder: Path | None,
    only_odd: bool,
) -> Priced:
    def work() -> Columns:
        games, champion = play(), load("champion", rules, "cpu")
        views, rows = games.turns_so_far()
        own = np.flatnonzero((views.seats == seats[rows]) & (views.choices().counts > 1))
        if only_odd:
            cards = games.logs["cards"][rows[own], views.tables["turns"][own]]
            own = own[cards != champion.choose_batch(views.take(own))]
        evidence = gather_evidence(champion, Dealer(load_beliefs(), views.take(own), 0), DEFAULT_WORLDS)
        start = {"deals": games.deals[rows[own]], "leaders": games.tables["leader"][rows[own]]}
        course = {"moves": games.logs["cards"][rows[own]], "turns": views.tables["turns"][own]}
        return {"games": rows[own], **start, **course, **evidence._asdict()}

    found = kept(folder, name, work)
    positions, moves, turns = (
        GameBatch(rules, found["deals"], found["leaders"]),
        found["moves"],
        found["turns"],
    )
    while len(rows := np.flatnonzero(positions.tables["turns"] < turns)):
        positions.play(rows, moves[rows, positions.tables["turns"][rows]])
    evidence = Evidence(*(found[field] for field in Evidence._fields))
    return Priced(found["games"], positions, moves[np.arange(len(turns)), turns], evidence, name)
