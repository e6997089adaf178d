"""Games that are played now: dealing, and the agents' turns at a pace that one can follow."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from big2.errors import Big2Error
from big2.game import Game
from big2.moves import Move
from big2.record import Record
from big2.rules import Rules

from ..model.controls import Control, shortcut
from ..model.dialogs import Message, NewGame, ScoreSheet
from ..model.house_rules import for_players, rules_on_offer, title_of
from ..model.position import Position, positions_of
from ..model.preferences import SPEEDS
from ..model.scene import Scene, Status
from ..model.series import REPLAYED, RETRY, Series
from ..model.words import PERSON, rules_title, sentence
from .bookkeeper import Bookkeeper, report
from .reviewing import Reviewing
from .session import Session
from .table import Table

_SECONDS_PER_MOVE = 0.9


def first_marks(session: Session, series: Series, game: Game) -> tuple[str, ...]:
    """A person who has played or watched a deal before may remember its cards."""
    seen = series.setup.person is not None and session.library.has_seen(game.seed)
    return (REPLAYED,) if seen or not series.would_count(game) else ()


class Live(Table):
    """The agents must have been prepared for `game`, which may be under way."""

    def __init__(
        self,
        session: Session,
        series: Series,
        game: Game,
        marks: Collection[str] = (),
        books: Bookkeeper | None = None,
    ) -> None:
        super().__init__(session, [Position.of(game)], series.setup.players, series.setup.person or 0)
        self.series, self.books = series, books or Bookkeeper(session)
        self.inspector.open = session.inspect
        self.speed: float = 1
        self._first_rules = game.rules
        self._now = 0.0
        self._moved_at: float | None = None  # None until the clock has next been read
        self._slow = False
        self._begin(game, marks)

    @property
    def latest(self) -> Position:
        return self.positions[-1]

    @property
    def ended(self) -> bool:
        return self.latest.over or self.failed

    def scene(self) -> Scene:
        scene = super().scene()
        if self.position is self.latest and not self.latest.over:
            name = self.names[self.latest.seat]
            if self.failed:
                return replace(
                    scene, status=Status(f"{name}'s agent failed, so this game has stopped", "bad")
                )
            if self._slow:
                return replace(scene, status=Status(f"{name} is thinking…"))
        return scene

    def controls(self) -> list[Control]:
        return [
            self.way_out(),
            Control("Scores", "t", self.show_scores, "top", help="the score sheet"),
            *super().controls(),
            shortcut("=", partial(self.change_speed, 1)),
        ]

    def way_out(self) -> Control:
        return Control(
            "New game", "n", self._offer_new_game, "top", help="new game: pick the rules or a seed"
        )

    def change_speed(self, step: int) -> None:
        others = [speed for speed in SPEEDS[::step] if (speed - self.speed) * step > 0]
        self.speed = others[0] if others else self.speed

    def show_scores(self) -> None:
        self.show(ScoreSheet(self.series, self.names))

    def deal(self, rules: Rules | None = None, seed: int | None = None) -> None:
        """Start another game as soon as the agents are ready for it. With `rules`, a match starts afresh."""
        series, setup = self.series, replace(self.series.setup, rules=rules or self.rules)
        try:
            if setup != series.setup or series.over or (rules and series.match):
                series = Series(setup, seed)
            self._deal(series, series.next_game(seed))
        except Big2Error as error:
            self.show(Message("That game cannot be dealt", sentence(str(error))))

    def deal_again(self) -> None:
        self._deal(self.series, self.positions[0].game.copy())

    def review(self) -> None:
        self.session.open(Reviewing(self.session, self.record(), self.series.setup.person, self.players))

    def record(self) -> Record:
        name = self.session.preferences.name.strip() or PERSON
        return Record.from_game(
            self.latest.game, [name if player == PERSON else player for player in self.players]
        )

    def update(self, now: float) -> bool:
        self._now = now
        if self._moved_at is None:
            self._moved_at = now
        return super().update(now) | (not self.session.waiting and self._hear_agent())

    def appear(self) -> None:
        self._moved_at = None

    def disappear(self) -> None:
        super().disappear()
        self.session.opponents.forget()

    def due(self, moves: float = 1) -> bool:
        """Whether the table has rested for the time of so many moves. A dialog holds the game up."""
        rested = 0 if self._moved_at is None else self._now - self._moved_at
        return (
            not self.dialog and not self.session.waiting and rested >= moves * _SECONDS_PER_MOVE / self.speed
        )

    def go_to(self, index: int) -> None:
        super().go_to(index)
        self._moved_at = self._now

    def make(self, move: Move) -> None:
        self.positions.append(self.latest.after(move))
        self.go_to(len(self.positions) - 1)
        if self.latest.over:
            self.series.enter(self.latest.game, self.marks)
            self.books.save(self.record(), self.series.setup.person, self.marks)
            self._update_titles()

    def ready_for_agent(self) -> bool:
        """Whether an agent's move, once it has come, is made now."""
        return self.due()

    def _deal(self, series: Series, game: Game) -> None:
        self.dialog = None
        self.session.wait_for(
            self.session.opponents.prepare(self.players, game.rules, game.seed),
            partial(self._take_up, series, game),
            "Shuffling…",
            "That game cannot be dealt",
        )

    def _take_up(self, series: Series, game: Game, notices: list[str]) -> None:
        self.session.dismiss_notice()
        if not self.latest.over:
            self._give_up()
        self.session.tell(*notices)
        self.series = series
        self.books.turn_page()
        self._begin(game, first_marks(self.session, series, game))

    def _give_up(self) -> None:
        self.series.enter(self.latest.game, self.marks)

    def _begin(self, game: Game, marks: Collection[str]) -> None:
        self.positions = positions_of(Record.from_game(game))
        self.index = len(self.positions) - 1
        self.marks, self.failed = set(marks), False
        self._moved_at = None
        self.forget_readings()
        self._update_titles()

    def _update_titles(self) -> None:
        seed, game = self.latest.game.seed, self.latest.game
        progress = self.series.progress(between_deals=game.over or not self.series.would_count(game))
        self.title = "  ·  ".join(
            filter(None, ("Retry" * (RETRY in self.marks), rules_title(self.rules), progress))
        )
        self.detail = "" if seed is None else f"seed {seed}"

    def _offer_new_game(self) -> None:
        offer = {
            for_players(rules, self.rules.players): title_of(name)
            for name, rules in rules_on_offer(self.session.home.rules).items()
        }
        for rules in (self._first_rules, self.rules):
            offer.setdefault(rules, "House rules")
        at_stake = "match" if self.series.match and not self.series.over else "" if self.ended else "deal"
        warning = f"This gives up the {at_stake} that you are playing." * bool(
            at_stake and PERSON in self.players
        )
        seed = self.series.match.seed if self.series.match else self.latest.game.seed
        self.show(NewGame(offer, self.rules, seed, warning, self.deal))

    def _hear_agent(self) -> bool:
        if self.ended or self.players[seat := self.latest.seat] == PERSON:
            self._slow = False
            return False
        answer = self.session.opponents.ask(self.players[seat], self.latest)
        was_slow, self._slow = self._slow, self.session.opponents.slow
        if not answer.done() or not self.ready_for_agent():
            return self._slow != was_slow
        try:
            move = answer.result()
        except Big2Error as error:
            self._fail(seat, error)
        else:
            self.make(move)
        return True

    def _fail(self, seat: int, error: Big2Error) -> None:
        """The game stops, since the error names the agent's cards."""
        self.failed = True
        report(f"seat {seat} failed: {error}")
        saved = self.books.save(self.record(), self.series.setup.person, self.marks)
        text = f"{error}\n\nThe game so far is saved as {saved}" if saved else str(error)
        self.show(Message(f"{self.names[seat]}'s agent failed", text))
