"""Games that are played now: dealing, and the agents' turns at a pace that one can follow."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from big2.errors import Big2Error
from big2.game import Game
from big2.language import cause, phrase
from big2.moves import Move
from big2.record import AnyRecord
from big2.rules import Rules

from ..model.controls import Control, shortcut
from ..model.dialogs import Message, NewGame, ScoreSheet
from ..model.house_rules import title_of
from ..model.preferences import SPEEDS
from ..model.scene import Scene, Status
from ..model.series import Series
from ..model.words import PERSON, at_table, dotted, lines, sentence
from .bookkeeper import report
from .in_progress import GameInProgress
from .match_review import MatchReview
from .session import Session
from .table import Table

_SECONDS_PER_MOVE = 0.9
# Makes the review of a record, given the person's seat and the agents. A review can open a table in turn.
Reviewer = Callable[[Session, AnyRecord, int | None, tuple[str, ...]], Table]


class Live(Table):
    """The agents must have been prepared for `game`."""

    def __init__(self, session: Session, game: GameInProgress, reviewer: Reviewer) -> None:
        super().__init__(session, game.positions, game.series.setup.players, game.person or 0)
        self.game, self.index, self.inspector.open = game, len(game.positions) - 1, session.inspect
        self.speed: float = 1
        self._reviewer, self._first_rules = reviewer, self.rules
        self._moved_at: float | None = None  # None until the clock has next been read
        self._slow = False
        self._update_titles()
        session.sound("deal")

    def scene(self) -> Scene:
        scene, name = super().scene(), self.names[self.position.seat]
        if self.position is self.game.latest and self.game.failed:
            return replace(
                scene,
                status=Status(phrase("{name}'s agent failed, so this game has stopped", name=name), "bad"),
            )
        if self.position is self.game.latest and self._slow and not self.position.over:
            return replace(scene, status=Status(phrase("{name} is thinking…", name=name)))
        return scene

    def controls(self) -> list[Control]:
        return [
            self.way_out(),
            Control(phrase("Scores"), "t", self.show_scores, "top", help=phrase("the score sheet")),
            *super().controls(),
            shortcut("=", partial(self.change_speed, 1)),
        ]

    def way_out(self) -> Control:
        return Control(
            phrase("New game"), "n", self._new_game, "top", help=phrase("new game: pick the rules or a seed")
        )

    def change_speed(self, step: int) -> None:
        others = [speed for speed in SPEEDS[::step] if (speed - self.speed) * step > 0]
        self.speed = others[0] if others else self.speed

    def show_scores(self) -> None:
        series = self.game.series
        reviewable = series.match and series.played and self.game.person is not None
        self.show(ScoreSheet(series, self.names, self._open_row, self._review_match if reviewable else None))

    def deal(self, rules: Rules | None = None, seed: int | None = None) -> None:
        """Start another game as soon as the agents are ready for it. With `rules`, a match starts afresh."""
        series, setup = self.game.series, replace(self.game.series.setup, rules=rules or self.rules)
        try:
            if setup != series.setup or series.over or (rules and series.match):
                series = Series(setup, seed)
            self._deal(series, series.next_game(seed))
        except Big2Error as error:
            self.show(Message(phrase("That game cannot be dealt"), sentence(cause(error))))

    def deal_again(self) -> None:
        if self.game.is_retry:
            self.take_up(self.game.followed_by(self.game.series, self.game.start))
        else:
            self._deal(self.game.series, self.game.start)

    def take_up(self, game: GameInProgress) -> None:
        self.game, self.positions = game, game.positions
        self.forget_readings()
        self.session.sound("deal")
        self.go_to(len(game.positions) - 1)

    def review(self) -> None:
        self.session.open(self._review_of(self.game.record()))

    def update(self, now: float) -> bool:
        if self._moved_at is None:
            self._moved_at = now
        return super().update(now) | (not self.session.waiting and self._hear_agent())

    def appear(self) -> None:
        self._moved_at = None

    def disappear(self) -> None:
        super().disappear()
        self.session.opponents.forget()

    def close(self) -> None:
        self.game.leave()

    def due(self, moves: float = 1) -> bool:
        """Whether the table has rested for the time of so many moves. A dialog holds the game up."""
        rested = 0 if self._moved_at is None else self.session.now - self._moved_at
        return not (self.dialog or self.session.waiting) and rested >= moves * _SECONDS_PER_MOVE / self.speed

    def go_to(self, index: int) -> None:
        super().go_to(index)
        self._moved_at = self.session.now
        self._update_titles()

    def make(self, move: Move) -> None:
        seat, person = self.game.latest.seat, self.game.person
        self.game.make(move)
        self.go_to(len(self.positions) - 1)
        left = self.position.public.cards_left[seat]
        cues = {
            "play": move.cards,
            "last card": move.cards and left == 1,
            "win": not left and person in (seat, None),
            "turn": left and self.position.to_move == person,
        }
        for cue in filter(cues.get, cues):
            self.session.sound(cue)

    def ready_for_agent(self) -> bool:
        """Whether an agent's move, once it has come, is made now."""
        return self.due()

    def _review_of(self, record: AnyRecord) -> Table:
        return self._reviewer(self.session, record, self.game.person, self.players)

    def _open_row(self, place: int) -> None:
        if game := self.game.series.game_at(place):
            self.session.open(self._review_of(self.game.record(game)))
        else:
            self.show(Message(phrase("That game cannot be opened"), phrase("Look for it in My games.")))

    def _review_match(self) -> None:
        series = self.game.series
        games = series.match.games[: series.played] if series.match else ()
        deals = {number: self.game.record(game) for number, game in enumerate(games, 1)}
        self.session.open(MatchReview(self.session, deals, self.bottom, self._review_of))

    def _deal(self, series: Series, game: Game) -> None:
        def begin(notices: list[str]) -> None:
            self.session.dismiss_notice()
            self.take_up(self.game.followed_by(series, game))
            self.session.tell(*notices)

        self.dialog, loading = None, self.session.opponents.prepare(self.players, game.rules, game.seed)
        self.session.wait_for(loading, begin, phrase("Shuffling…"), phrase("That game cannot be dealt"))

    def _update_titles(self) -> None:
        series, game = self.game.series, self.game.latest.game
        progress = series.progress(between_deals=game.over or not series.would_count(game))
        self.title = dotted(
            phrase("Retry") if self.game.is_retry else "", self.session.rules_title(self.rules), progress
        )
        self.detail = "" if game.seed is None else phrase("seed {seed}", seed=game.seed)

    def _new_game(self) -> None:
        offer: dict[Rules, str] = {}
        for name, rules in (*self.session.read_rules().items(), *self.session.given_rules.items()):
            offer.setdefault(at_table(rules, self.rules.players, self.rules.hand_size), title_of(name))
        for rules in (self._first_rules, self.rules):
            offer.setdefault(rules, phrase("House rules"))
        match = self.game.series.match
        warning = "" if self.game.ended else phrase("This gives up the deal that you are playing.")
        if match and not self.game.series.over:
            warning = phrase("This gives up the match that you are playing.")
        seed = match.seed if match else self.game.latest.game.seed
        self.show(NewGame(offer, self.rules, seed, warning if PERSON in self.players else "", self.deal))

    def _hear_agent(self) -> bool:
        if self.game.ended or self.players[seat := self.game.latest.seat] == PERSON:
            self._slow = False
            return False
        answer = self.session.opponents.ask(self.players[seat], self.game.latest)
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
        self.game.failed = True
        report(f"seat {seat} failed: {error}")
        saved = self.game.save()
        text = (
            lines(cause(error), "", phrase("The game so far is saved as {path}", path=saved))
            if saved
            else cause(error)
        )
        self.show(Message(phrase("{name}'s agent failed", name=self.names[seat]), text))
