"""`SeatRecord`: a game of which only one hand is known, such as one played on a site or at a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any, ClassVar, Self

from big2.cards import SEATS, from_bits, to_bits
from big2.engine.dragons import is_dragon
from big2.engine.turns import NO_LEADER
from big2.errors import Big2Error
from big2.game import Game, View, batch_of_views
from big2.language import phrase
from big2.moves import Move, check_seat
from big2.notation import one_card, parse_cards
from big2.plumbing.notices import tell_once
from big2.record.base import NO_NAMES, BaseRecord, clean_names, fact_lines, move_lines, name_lines
from big2.record.lines import as_text, points_text
from big2.record.readings import RECORD
from big2.record.seat_game import Outset, SeatGame, certain_scores, known_opening
from big2.record.sheet import HANDS, Sheet, dealt_hand
from big2.rules import Rules, has_spare, load_rules, rules_line
from big2.rules.switches import deals_every_card

_NUMBER_THE_SEATS = "; to leave out passes, start every move with the number of its seat"


@dataclass(frozen=True)
class SeatRecord(BaseRecord):
    """A game as one seat saw it: the `hand` that it was dealt, and everybody's moves.

    It is not a `Record`: it has no `deal` and no `game()`. A move that no deal would allow is refused.
    `opener` is the seat that moves first, and may be left out if there is a `leader` or if `hand` has the
    deck's lowest card. `scores` are filled in if the hidden cards cannot change them.

    Three hands of 17 need the `spare` card, and its `spare_seat` if another seat took it and there is a
    `leader`. `dragon` is the seat that won with one.
    """

    rules: Rules
    seat: int
    hand: str
    moves: tuple[str, ...] = ()
    players: tuple[str, ...] = NO_NAMES
    opener: int | None = field(default=None, kw_only=True)
    leader: int | None = field(default=None, kw_only=True)
    scores: tuple[int, ...] | None = field(default=None, kw_only=True)
    spare: str | None = field(default=None, kw_only=True)
    spare_seat: int | None = field(default=None, kw_only=True)
    dragon: int | None = field(default=None, kw_only=True)
    seed: ClassVar[None] = None  # a seed would give every hand

    def __post_init__(self) -> None:
        rules = load_rules(self.rules)
        leader = None if self.leader is None else check_seat(self.leader, rules, "the leader")
        start = _start(
            rules, self.seat, self.hand, self.opener, leader, self.spare, self.spare_seat, self.dragon
        )
        if isinstance(self.moves, str):
            raise Big2Error(f"moves must be a list, with a text for each turn, not {self.moves!r:.200}")
        moves = [str(move) for move in self.moves]
        if not moves and _opens_by_itself(start):
            moves = [known_opening(rules, start.hand, start.opener == start.seat)]
        game = SeatGame(start)
        for move in moves:
            game.play(move)
        view = game.view()
        vars(self).update(  # the class is frozen
            rules=rules,
            seat=start.seat,
            hand=" ".join(start.hand),
            moves=tuple(str(play.move) for play in view.plays),
            players=clean_names(self.players, rules),
            opener=start.opener,
            leader=leader,
            scores=_checked_scores(view, self.scores),
            spare=start.spare,
            spare_seat=start.spare_seat,
            dragon=start.dragon,
        )

    @classmethod
    def from_view(
        cls, view: View, players: Sequence[str] | None = None, *, scores: Sequence[int] | None = None
    ) -> Self:
        """All that the view's seat has seen so far."""
        played = [card for play in view.plays if play.seat == view.seat for card in play.move.cards]
        table = batch_of_views(view).tables[0]
        leader = None if table["leader"] == NO_LEADER else int(table["leader"])
        return cls(
            view.rules,
            view.seat,
            " ".join([*view.hand, *played]),
            tuple(str(play.move) for play in view.plays),
            clean_names(players, view.rules),
            opener=view.plays[0].seat if view.plays else view.to_move,
            leader=leader,
            scores=None if scores is None else tuple(scores),
            spare=view.spare,
            spare_seat=view.spare_seat,
            dragon=int(table["seat"]) if table["over"] and not view.plays else None,
        )

    @property
    def seats(self) -> tuple[int, ...]:
        return (self.seat,)

    def score_of(self, seat: int) -> int | None:
        seat, view = check_seat(seat, self.rules), self.view(self.seat)
        return (self.scores or certain_scores(view))[seat] if view.to_move is None else None

    def after(self, move: Move | str) -> Self:
        """The record with one more move, by the seat whose turn it is."""
        return replace(self, moves=(*self.moves, str(move)))

    def __str__(self) -> str:
        opener = self.opener if not self.moves and self.leader is None and self.dragon is None else None
        head = fact_lines(rules=rules_line(self.rules), leader=self.leader, opener=opener)
        return as_text(
            [f"big2 record {RECORD.version}", *head],
            name_lines(self.players),
            ["# Only one hand is known.", f"{HANDS[self.seat]}: {self.hand}"],
            fact_lines(spare=self.spare, spare_seat=self.spare_seat, dragon=self.dragon),
            move_lines(self.view(self.seat).plays),
            fact_lines(scores=self.scores),
        )

    def _positions(self, moves: int | None = None) -> Iterator[Game]:
        assert self.opener is not None
        hand, leads = tuple(self.hand.split()), self.leader is not None
        start = Outset(
            self.rules, self.seat, hand, self.opener, leads, self.spare, self.spare_seat, self.dragon
        )
        game = SeatGame(start)
        automatic = int(_opens_by_itself(start))  # as in a `Game`, which starts after it
        if automatic:
            game.play(self.moves[0])
        yield game.game
        for move in self.moves[automatic:moves]:
            game.play(move)
            yield game.game


def read_seat_record(sheet: Sheet) -> SeatRecord:
    rules, ((seat, cards),) = sheet.rules, sheet.hands().items()
    leader, opener = sheet.seat("leader"), sheet.seat("opener")
    shown: dict[str, Any] = {
        "spare": sheet.spare(),
        "spare_seat": sheet.seat("spare seat"),
        "dragon": sheet.seat("dragon"),
    }
    moves, lowest = sheet.moves, from_bits(1, rules.suits)[0]
    # Which seats passed is certain only if every line says whose it is.
    doubt = _NUMBER_THE_SEATS if any(len(move.seats) != 1 for move in moves) else ""
    is_known = leader is None and rules.opening == "single" and (deals_every_card(rules) or lowest in cards)
    omits_opening = is_known and bool(moves) and lowest not in moves[0].cards()  # the rules played it
    if omits_opening and opener is None and lowest in cards:
        opener = seat
    elif leader is None and opener is None and moves and len(moves[0].seats) == 1:
        opener = (moves[0].seats[0] - omits_opening) % rules.players
        doubt = f"; to leave out passes, begin with the move {lowest}" if omits_opening else doubt
    with (moves[0] if moves else sheet.facts[HANDS[seat]]).blamed():
        start = _start(rules, seat, cards, opener, leader, **shown)
        game = SeatGame(start)
        if omits_opening:
            game.play(lowest)
    for move in moves:
        move._replace(on_turn=move.on_turn or doubt).make(game.game, game.play)
    if (scores := sheet.points("scores")) is not None:
        with sheet.facts["scores"].blamed():
            scores = _checked_scores(game.view(), scores)
    _point_out_an_empty_seat(sheet, game.view())
    played = tuple(str(play.move) for play in game.view().plays)
    return SeatRecord(
        rules,
        seat,
        " ".join(cards),
        played,
        tuple(sheet.names),
        opener=opener,
        leader=leader,
        scores=scores,
        **shown,
    )


def _point_out_an_empty_seat(sheet: Sheet, view: View) -> None:
    """A log of a smaller table reads as one in which a seat always passes."""
    heard = {view.seat, *(seat for move in sheet.moves for seat in move.seats or range(SEATS))}
    for seat, name in enumerate(sheet.names):
        if seat not in heard and not name and sum(play.seat == seat for play in view.plays) > 2:
            tell_once(
                f"a record has no move by seat {seat}, which is taken to pass throughout. "
                "For a smaller table, add a line such as 'players: 3'."
            )


def _opens_by_itself(start: Outset) -> bool:
    return start.rules.opening == "single" and not start.leads and start.dragon is None


def _start(
    rules: Rules,
    seat: int,
    hand: str | Sequence[str],
    opener: int | None,
    leader: int | None,
    spare: str | None,
    spare_seat: int | None,
    dragon: int | None,
) -> Outset:
    """What is given is checked, and what follows from it is filled in."""
    seat = check_seat(seat, rules)
    if not has_spare(rules) and (spare, spare_seat) != (None, None):
        raise Big2Error("there is a spare card only where three players are dealt 17 cards")
    if has_spare(rules) and spare is None:
        raise Big2Error("the spare card was shown to all, so give it too, as in 'spare: 5H'")
    if dragon is not None and not rules.dragon:
        raise Big2Error("a dragon wins only under the rule dragon = true")
    spare = None if spare is None else one_card(str(spare))
    cards = parse_cards(" ".join(map(str, hand)) if isinstance(hand, list | tuple) else str(hand))
    dealt = to_bits(dealt_hand(cards, spare, rules, "the hand", seat), rules.suits)
    if spare:
        named = opener if leader is None and spare_seat is None else spare_seat
        spare_seat = _find_spare_seat(rules, seat, dealt, spare, named)
        opener = spare_seat if leader is None and opener is None else opener
    if dragon is not None or (rules.dragon and is_dragon(dealt)):
        dragon = seat if dragon is None else check_seat(dragon, rules, "the seat with the dragon")
        opener = dragon if leader is None else leader  # nobody moves
    opener = _find_opener(rules, seat, dealt, opener, leader)
    if spare and leader is None and opener != spare_seat:
        raise Big2Error(
            phrase(
                "seat {seat} took the spare card, so it opens, and not seat {opener}",
                seat=spare_seat,
                opener=opener,
            )
        )
    return Outset(
        rules, seat, from_bits(dealt, rules.suits), opener, leader is not None, spare, spare_seat, dragon
    )


def _find_spare_seat(rules: Rules, seat: int, dealt: int, spare: str, named: int | None) -> int:
    lowest = next(card for card in from_bits(0b11, rules.suits) if card != spare)
    if dealt & to_bits([lowest], rules.suits):
        if named not in (None, seat):
            raise Big2Error(
                phrase(
                    "seat {seat} holds {card}, so it takes the spare card, and not seat {other}",
                    seat=seat,
                    card=lowest,
                    other=named,
                )
            )
        return seat
    if named is None:
        raise Big2Error("one hand does not show who took the spare card: give it as in 'spare seat: 2'")
    if named == seat:
        raise Big2Error(
            phrase(
                "seat {seat} does not hold {card}, so it does not take the spare card", seat=seat, card=lowest
            )
        )
    return check_seat(named, rules, "the spare seat")


def _find_opener(rules: Rules, seat: int, dealt: int, opener: int | None, leader: int | None) -> int:
    if leader is not None and opener not in (None, leader):
        raise Big2Error(f"seat {leader} is the leader, so seat {opener} cannot open")
    if leader is not None or opener is not None:
        return check_seat(opener if leader is None else leader, rules, "the opener")
    if not dealt & 1:
        raise Big2Error("one hand does not show who opens: give the opener, or the seat of the first move")
    return seat


def _checked_scores(view: View, scores: Sequence[int] | None) -> tuple[int, ...] | None:
    """The scores that were given, if they agree with all that the seat saw; or else those that it knows."""
    if view.to_move is not None:
        if scores is not None:
            raise Big2Error(phrase("there are scores, but the moves do not finish the game"))
        return None
    certain = certain_scores(view)
    known = tuple(score for score in certain if score is not None)
    if scores is None:
        return known if len(known) == len(certain) else None
    if len(known) == len(certain) and tuple(scores) != known:
        raise Big2Error(phrase("the moves give the scores {scores}", scores=points_text(known)))
    are_whole = all(isinstance(score, Integral) for score in scores)
    if len(scores) != len(certain) or not are_whole or sum(scores) != 0:
        raise Big2Error(f"the scores must be {len(certain)} whole numbers that add up to 0")
    if certain[view.seat] not in (None, scores[view.seat]):
        raise Big2Error(f"the moves give seat {view.seat} the score {certain[view.seat]:+}")
    if scores[winner := int(batch_of_views(view).tables["seat"][0])] <= 0 or scores[winner] < max(scores):
        raise Big2Error(f"seat {winner} went out, so no score is higher than its own")
    return tuple(map(int, scores))
