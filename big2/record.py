"""`Record`: a game as a small text file that a person could also type. docs/records.md has the format."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, Self

from big2.cards import HAND_SIZE, SEATS, parse_cards
from big2.errors import Big2Error, unknown
from big2.files import read_text, user_path, write_atomically
from big2.game import Game
from big2.rules import Rules, load_rules, to_table

VERSION = 1
MAX_BYTES = 100_000  # the longest game takes about 3,000
MAX_NAME = 1_000
_NO_NAMES = ("",) * SEATS
_HANDS = tuple(f"hand {seat}" for seat in range(SEATS))
_PLAYERS = tuple(f"player {seat}" for seat in range(SEATS))
_KEYS = ("rules", "seed", "scores", *_HANDS, *_PLAYERS)


@dataclass(frozen=True)
class Record:
    """A game, finished or not. `moves` are text, with the passes and a first card that the deal played."""

    rules: Rules
    deal: tuple[str, ...]
    moves: tuple[str, ...]
    players: tuple[str, ...] = _NO_NAMES
    seed: int | None = None

    @classmethod
    def from_game(cls, game: Game, players: Sequence[str] | None = None) -> Self:
        """The game so far. `players` are the four seats' names; each is kept on one line."""
        if players is None:
            players = _NO_NAMES
        if isinstance(players, str) or len(players) != SEATS:
            raise Big2Error(f"players must be {SEATS} names, not {players!r:.200}")
        names = tuple(_one_line(str(name)) for name in players)
        return cls(game.rules, game.deal, tuple(str(play.move) for play in game.plays), names, game.seed)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a record. An impossible one is refused with its line and the reason."""
        path = user_path(path)
        text = read_text(path, "record", MAX_BYTES)
        try:
            return cls.from_game(*_parse(text))
        except Big2Error as error:
            raise Big2Error(f"{path}: {error}") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(user_path(path), str(self).encode())

    def game(self, moves: int | None = None) -> Game:
        """The game replayed to its end, or through its first `moves` moves."""
        game = Game.from_deal(self.deal, self.rules)
        game.seed = self.seed
        for move in self.moves[len(game.plays) : moves]:
            game.play(move)
        return game

    def __str__(self) -> str:
        game, switches = self.game(), to_table(self.rules)
        rules = [switches.pop("base")]
        rules += [f"{name} = {_switch_text(value)}" for name, value in switches.items()]
        head = [f"big2 record {VERSION}", f"rules: {', '.join(rules)}"]
        head += [f"seed: {self.seed}"] if self.seed is not None else []
        blocks = [
            head,
            [f"{key}: {name}" for key, name in zip(_PLAYERS, self.players, strict=True) if name],
            [f"{key}: {hand}" for key, hand in zip(_HANDS, self.deal, strict=True)],
            [f"{play.seat}: {play.move}" for play in game.plays],
            [f"scores: {_scores_text(game)}"] if game.over else [],
        ]
        return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _one_line(name: str) -> str:
    printable = "".join(" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in name)
    return " ".join(printable.split())[:MAX_NAME].rstrip()


def _switch_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _scores_text(game: Game) -> str:
    return " ".join(f"{score:+}" for score in game.scores)


class _Line(NamedTuple):
    number: int
    key: str  # for a move, its seat or nothing
    value: str


@contextmanager
def _blame(line: _Line) -> Iterator[None]:
    try:
        yield
    except Big2Error as error:
        raise Big2Error(f"line {line.number}: {error}") from None


def _lines(text: str) -> Iterator[_Line]:
    for number, raw in enumerate(text.split("\n"), 1):
        line = unicodedata.normalize("NFKC", raw).partition("#")[0].strip().lower()
        if not line:
            continue
        key, value = line.split(":", 1) if ":" in line else ("", line)
        key = " ".join(re.findall(r"\d+|[^\d\s]+", key)).removeprefix("seat ")
        if key in _PLAYERS:  # a name keeps its case, and may hold a "#"
            value = re.split("[:：]", raw, maxsplit=1)[-1]
        yield _Line(number, key, value.strip())


def _parse(text: str) -> tuple[Game, list[str]]:
    lines = _lines(text)
    _check_version(next(lines, _Line(1, "", "")))
    facts: dict[str, _Line] = {}
    moves = []
    for line in lines:
        with _blame(line):
            if line.key in ("", *map(str, range(SEATS))):
                moves.append(line)
            elif line.key.isdecimal():
                raise Big2Error(f"a seat is 0, 1, 2 or 3, not {line.key:.20}")
            elif line.key not in _KEYS:
                raise Big2Error(unknown("heading", line.key, _KEYS))
            elif line.key in facts:
                raise Big2Error(f"{line.key} is already given on line {facts[line.key].number}")
            else:
                facts[line.key] = line
    game = _deal(facts, _read_rules(facts.get("rules")))
    _play(game, moves)
    if "scores" in facts:
        _check_scores(game, facts["scores"])
    return game, [facts[key].value if key in facts else "" for key in _PLAYERS]


def _check_version(line: _Line) -> None:
    with _blame(line):
        match = re.fullmatch(r"big2record(\d{1,9})", "".join(f"{line.key}{line.value}".split()))
        if not match:
            raise Big2Error(f"a record starts with the line 'big2 record {VERSION}'")
        if int(match[1]) != VERSION:
            raise Big2Error(f"this big2 reads records of version {VERSION}, not {match[1]}")


def _read_rules(line: _Line | None) -> Rules:
    if line is None:
        return Rules()
    with _blame(line):
        table: dict[str, str] = {}
        for part in filter(str.strip, line.value.split(",")):
            name, value = map(str.strip, part.split("=", 1) if "=" in part else ("base", part))
            if name in table:
                raise Big2Error(f"{name} is set twice; write as in 'rules: standard, bombs = true'")
            table[name] = value.strip("\"'")  # as a rules file has them
        return load_rules(table)


def _deal(facts: dict[str, _Line], rules: Rules) -> Game:
    hands = _read_hands(facts)
    if "seed" not in facts:
        if missing := [key for key in _HANDS if key not in hands]:
            raise Big2Error(f"there is no line for {missing[0]}; a record needs four hands, or a seed")
        return Game.from_deal([hands[key] for key in _HANDS], rules)
    with _blame(seed := facts["seed"]):
        if not re.fullmatch(r"\d{1,30}", seed.value):
            raise Big2Error(f"a seed is a whole number, not {seed.value!r:.200}")
        game = Game(int(seed.value), rules)
    for key, dealt in zip(_HANDS, game.deal, strict=True):
        if key in hands and set(hands[key]) != set(dealt.split()):
            with _blame(facts[key]):
                raise Big2Error(f"seed {game.seed} deals {dealt} here; to use other hands, remove the seed")
    return game


def _read_hands(facts: dict[str, _Line]) -> dict[str, tuple[str, ...]]:
    hands: dict[str, tuple[str, ...]] = {}
    for key in filter(facts.__contains__, _HANDS):
        with _blame(facts[key]):
            cards = parse_cards(facts[key].value)
            if len(cards) != HAND_SIZE:
                raise Big2Error(f"{key} has {len(cards)} cards, not {HAND_SIZE}")
            for other, held in hands.items():
                if twice := [card for card in cards if card in held]:
                    raise Big2Error(f"{twice[0]} is also in {other}")
            hands[key] = cards
    return hands


def _play(game: Game, moves: list[_Line]) -> None:
    opening = game.plays  # a card that the deal played, which the record may name or leave out
    for index, line in enumerate(moves):
        with _blame(line):
            is_opening = (
                index == 0
                and bool(opening)
                and line.value != "pass"
                and parse_cards(line.value) == opening[0].move.cards
            )
            seat = opening[0].seat if is_opening else game.seat
            if line.key and int(line.key) != seat and not game.over:
                forced = f", as seat {opening[0].seat} opens with {opening[0].move} alone" if opening else ""
                raise Big2Error(
                    f"it is the turn of seat {seat}, not of seat {line.key}{forced if index == 0 else ''}"
                )
            if not is_opening:
                game.play(line.value)


def _check_scores(game: Game, line: _Line) -> None:
    with _blame(line):
        if not game.over:
            raise Big2Error("there are scores, but the moves do not finish the game")
        typed = re.findall(r"[-+]?\d+", re.sub(r"[-−–]\s*", "-", line.value))
        if [score.lstrip("+") for score in typed] != list(map(str, game.scores)):
            raise Big2Error(f"the moves give the scores {_scores_text(game)}")
