"""Games that are played now, one after another: dealing, the agents' turns, the score sheet and saving."""

import sys
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from big2.gui.model.archive import save_game
from big2.gui.model.controls import Control
from big2.gui.model.dialogs import Message, NewGame, ScoreRow, ScoreSheet
from big2.gui.model.position import Position
from big2.gui.model.scene import Scene, Status
from big2.gui.model.words import PERSON, sentence
from big2.gui.modes.reviewing import Review
from big2.gui.modes.session import Session
from big2.gui.processes import thinking
from big2.gui.processes.process import AgentProcess, result_of
from big2.gui.processes.readings import Readings

from big2.cards import SEATS
from big2.errors import Big2Error
from big2.game import Game
from big2.record import Record
from big2.rules import Rules, source_of
from big2.view import Move

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)
_SECONDS_PER_MOVE = 0.9
_SLOW_SECONDS = 2  # after which an agent is said to be thinking, and a new game no longer waits for it


class _Question(NamedTuple):
    position: Position
    answer: Future[Move]
    asked: float


class Live(Session):
    """Waits for the agents to load when it is made; after that it never waits."""

    def __init__(
        self, process: AgentProcess, players: tuple[str, ...], rules: Rules, seed: int | None, folder: Path
    ) -> None:
        game = Game(seed, rules)
        bottom = players.index(PERSON) if PERSON in players else 0
        super().__init__([], players, bottom, Readings(process, players))
        self.sheet: list[ScoreRow] = []
        self.speed: float = 1
        self._process, self._folder, self._first_rules = process, folder, rules
        self._now = 0.0
        self._next_game: tuple[Game, Future[list[str]]] | None = None
        self._question: _Question | None = None
        self._moved_at: float | None = None  # None until the clock has first been read
        self.failed = self._slow = False
        self._begin(game, result_of(self._prepare(game)))

    @property
    def latest(self) -> Position:
        return self.positions[-1]

    @property
    def ended(self) -> bool:
        return self.latest.over or self.failed

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(sum(row.scores[seat] for row in self.sheet) for seat in range(SEATS))

    def scene(self) -> Scene:
        scene = replace(super().scene(), totals=self.totals, games=len(self.sheet))
        if self._next_game:
            return replace(scene, status=Status("Shuffling…"))
        if self.position is self.latest and self.latest.to_move is not None:
            name = scene.names[self.latest.to_move]
            if self.failed:
                return replace(
                    scene, status=Status(f"{name}'s agent failed, so this game has stopped", "bad")
                )
            if self._slow:
                return replace(scene, status=Status(f"{name} is thinking…"))
        return scene

    def controls(self) -> list[Control]:
        return [
            Control("New game", "n", self._offer_new_game, "top", help="new game: pick the rules or a seed"),
            Control("Scores", "t", lambda: self.show(ScoreSheet(rows=self.sheet)), "top", help="score sheet"),
            *super().controls(),
            Control("", "=", partial(self.change_speed, 1)),
        ]

    def change_speed(self, step: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + step, 0), len(SPEEDS) - 1)]

    def deal(self, rules: Rules | None = None, seed: int | None = None) -> None:
        """Start another game as soon as the agents are ready for it."""
        self.dialog = None
        game = Game(seed, rules or self.rules)
        self._next_game = game, self._prepare(game)

    def review(self) -> None:
        self.successor = Review(list(self.positions), self.players, self.bottom, self.readings, back=self)

    def update(self, now: float) -> bool:
        self._now = now
        changed = super().update(now)
        if self._next_game:
            return self._take_up_next_game(*self._next_game) or changed
        if self._moved_at is None:
            self._moved_at = now
        return self._hear_agent() or changed

    def close(self) -> None:
        """An unfinished game is worth keeping if a person has played in it."""
        movers = {position.game.seat for position in self.positions[:-1]}
        if not self.ended and any(self.players[seat] == PERSON for seat in movers):
            self._save()

    def due(self, moves: float = 1) -> bool:
        """Whether the table has rested for the time of so many moves. A dialog holds the game up."""
        rested = 0 if self._moved_at is None else self._now - self._moved_at
        return (
            self.dialog is None and not self._next_game and rested >= moves * _SECONDS_PER_MOVE / self.speed
        )

    def go_to(self, index: int) -> None:
        super().go_to(index)
        self._moved_at = self._now

    def make(self, move: Move) -> None:
        self.positions.append(self.latest.after(move))
        self.go_to(len(self.positions) - 1)
        if self.latest.over:
            self.sheet.append(ScoreRow(self.latest.game.seed, self.rules, self.latest.scores))
            self._save()

    def ready_for_agent(self) -> bool:
        """Whether an agent's move, once it has come, is made now."""
        return self.due()

    def _prepare(self, game: Game) -> Future[list[str]]:
        new_rules = not self.positions or game.rules != self.rules
        return self._process.submit(
            thinking.prepare, self.players, game.rules, game.seed, source_of(game.rules), new_rules
        )

    def _begin(self, game: Game, notices: list[str]) -> None:
        self.positions, self.index = [Position(game)], 0
        self.readings = Readings(self._process, self.players)
        self.notice = " ".join(filter(None, notices))
        self.failed = self._slow = False
        self._question = self._moved_at = None

    def _offer_new_game(self) -> None:
        self.show(NewGame(self._first_rules, self.rules, self.latest.game.seed, self.deal))

    def _take_up_next_game(self, game: Game, prepared: Future[list[str]]) -> bool:
        if not prepared.done():
            if self._overdue():  # a bot that hangs would hold up every later game
                self._process.stop()
                self._question = None
                self.deal(game.rules, game.seed)
            return False
        self._next_game = None
        try:
            notices = result_of(prepared)
        except Big2Error as error:
            self.show(Message(title="That game cannot be dealt", text=sentence(str(error))))
        else:
            self.notice = ""
            self.close()  # which leaves a notice if the old game cannot be saved
            self._begin(game, [self.notice, *notices])
        return True

    def _hear_agent(self) -> bool:
        position, seat = self.latest, self.latest.to_move
        if seat is None or self.failed or self.players[seat] == PERSON:
            return False
        if self._question is None or self._question.position is not position:
            answer = self._process.submit(thinking.choose, self.players[seat], position.views[seat])
            self._question = _Question(position, answer, self._now)
        was_slow, self._slow = self._slow, self._overdue()
        if not self._question.answer.done() or not self.ready_for_agent():
            return self._slow != was_slow
        try:
            move = result_of(self._question.answer)
        except Big2Error as error:
            self._fail(seat, error)
        else:
            self.make(move)
        return True

    def _overdue(self) -> bool:
        question = self._question
        return bool(question and not question.answer.done() and self._now - question.asked > _SLOW_SECONDS)

    def _fail(self, seat: int, error: Big2Error) -> None:
        """The game stops for good: the error names the agent's cards."""
        self.failed = True
        print(f"big2: seat {seat} failed: {error}", file=sys.stderr)
        saved = self._save()
        text = f"{error}\n\n" + (f"The game so far is saved as {saved}" if saved else self.notice)
        self.notice = ""
        self.show(Message(title=f"{self.scene().names[seat]}'s agent failed", text=text))

    def _save(self) -> Path | None:
        record = Record.from_game(self.latest.game, self.players)
        try:
            path = save_game(record, self._folder)
        except OSError as error:
            self.notice = (
                f"Cannot save in {self._folder}: {error.strerror}. The game is printed in the terminal."
            )
            print(f"big2: {self.notice}\n{record}", file=sys.stderr)
            return None
        print(f"big2: saved {path}", file=sys.stderr)
        return path
