"""The requests of docs/bots.md: made from views, and turned back into them."""

import dataclasses
import functools
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from big2.cards import from_bits, to_bits
from big2.engine.ranking import KINDS
from big2.engine.turns import NO_LEADER
from big2.engine.unknown_hands import without_hands
from big2.engine.views import Choices, ViewBatch
from big2.errors import Big2Error
from big2.moves import check_seat
from big2.notation import one_card, parse_move
from big2.plumbing.formats import Format
from big2.rules import Rules, has_spare, load_rules

# A new field needs no new version, since a bot ignores the fields that it does not know.
PROTOCOL: Format[dict[str, Any]] = Format("request")
_TEXTS_KEPT = 2**16


@functools.lru_cache(_TEXTS_KEPT)
def move_text(cards: int, suits: str) -> str:
    return " ".join(from_bits(cards, suits)) or "pass"


@functools.lru_cache(_TEXTS_KEPT)
def _cards_of(move: str, suits: str) -> int:
    return to_bits(parse_move(move), suits)


def as_line(message: dict[str, Any]) -> str:
    return json.dumps(message, separators=(",", ":")) + "\n"


def requests_of(views: ViewBatch, choices: Choices, first_id: int, timeout: float) -> list[dict[str, Any]]:
    """A request for each view. Their ids only count up, and so tell nothing of the games."""
    rules, suits = views.rules, views.rules.suits
    shared = {"timeout": timeout, "rules": str(rules), "switches": dataclasses.asdict(rules)}
    legal, starts = choices.cards.tolist(), choices.starts.tolist()
    logs, cards_left, requests = views.logs, views.cards_left.tolist(), []
    for row, table in enumerate(views.tables):
        plays = [
            {"seat": seat, "move": move_text(cards, suits), "kind": KINDS[kind]}
            for cards, seat, kind, _ in logs[row, : table["turns"]].tolist()
        ]
        latest = next((play for play in reversed(plays) if play["move"] != "pass"), None)
        requests.append(
            {
                "protocol": PROTOCOL.version,
                "id": first_id + row,
                "legal_moves": [move_text(cards, suits) for cards in legal[starts[row] : starts[row + 1]]],
                "seat": int(views.seats[row]),
                "hand": from_bits(views.hands[row], suits),
                "to_beat": latest if table["top_cards"] else None,
                "cards_left": cards_left[row][: rules.players],
                "passed": [bool(table["passed"] >> seat & 1) for seat in range(rules.players)],
                "plays": plays,
                "leader": None if table["leader"] == NO_LEADER else int(table["leader"]),
                "spare": move_text(int(table["spare"]), suits) if table["spare"] else None,
                "spare_seat": int(table["spare_seat"]) if table["spare"] else None,
                **shared,
            }
        )
    return requests


def views_of(requests: Sequence[dict[str, Any]]) -> ViewBatch:
    """The views that gave these requests, which must all have the same rules."""
    try:
        for request in requests:
            PROTOCOL.check(request["protocol"])
        rules = load_rules(dict(requests[0]["switches"]))
        views = _replay(requests, rules)
        for request, left in zip(requests, views.cards_left.tolist(), strict=True):
            if (
                request["cards_left"] != left[: rules.players]
                or len(request["hand"]) != left[request["seat"]]
            ):
                raise Big2Error("its hand, its plays and its cards_left do not agree")
    except Big2Error:
        raise
    except KeyError as error:
        raise Big2Error(f"it has no field {error}") from None
    except (TypeError, ValueError, OverflowError):
        raise Big2Error("a field has a value of the wrong type") from None
    return views


def _replay(requests: Sequence[dict[str, Any]], rules: Rules) -> ViewBatch:
    """The engine judges every move. A seat is lent the cards of its move just before it makes it."""
    rows, suits = np.arange(len(requests)), rules.suits
    seats = np.array([check_seat(request["seat"], rules) for request in requests])
    hands = np.array([_cards_of(" ".join(request["hand"]), suits) for request in requests])
    turns = np.array([len(request["plays"]) for request in requests])
    plays = np.zeros((len(requests), turns.max()), np.int64)
    for row, request in enumerate(requests):
        plays[row, : turns[row]] = [_cards_of(play["move"], suits) for play in request["plays"]]
    if (np.bitwise_or.reduce(plays, axis=1) | hands != plays.sum(axis=1) + hands).any():
        raise Big2Error("it has a card twice")
    openers = [check_seat((request["plays"] or [request])[0]["seat"], rules) for request in requests]
    with_spare = requests if has_spare(rules) else ()
    spares = [to_bits([one_card(request["spare"])], suits) for request in with_spare]
    takers = [check_seat(request["spare_seat"], rules) for request in with_spare]
    games = without_hands(
        rules, openers, [request["leader"] is not None for request in requests], spares, takers
    )
    for turn in range(turns.max()):
        moving = rows[turn < turns]
        games.hands[moving, games.seats[moving]] = plays[moving, turn]
        games.play(moving, plays[moving, turn])
    if (games.over | (games.seats != seats)).any():
        raise Big2Error("after its plays, it is not the turn of its seat")
    games.hands[rows, seats] = hands
    return games.views(rows)
