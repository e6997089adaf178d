"""`heuristic`: a club player, as a sum of habits over the move features, which follow the rules in force.

A play's risk runs from 0, when nothing unseen can beat it, to 1 for the lowest single of a fresh deal.
The weights are rounded from a short fit by self-play under the four presets.
"""

import numpy as np

from big2.agents.base import ScoringAgent
from big2.cards import DECK_SIZE, SEATS
from big2.engine.counts import count_cards
from big2.engine.jit import Floats, Ints, Structs
from big2.engine.views import Choices, ViewBatch
from big2.observations import MOVES, move_features
from big2.observations.plans import STRONGEST
from big2.observations.threats import MAX_RISK

# Keeping combinations and control cards
FAIR_RISK = 0.3  # a play that is safer than this is an asset to the hand, and a riskier one a burden
WEAK_PLAY = 1.2  # for the risk of the weakest plays left, bar the one that can be kept for last
EXTRA_PLAY = 0.15  # for each play that breaking a combination adds
TOP_SINGLE = 0.3  # for still holding a single that can win the lead
# Shedding
CARD_SHED = 0.17
RISK_SHED = 0.2
CLEAR_RUN = 1.0  # for taking the lead when the rest of the hand can follow
SURE_WIN = 100.0
# Blocking
NEARLY_OUT = 4  # cards
ANY_BLOCK = 1.8  # for playing at all while a seat is nearly out
CARD_SAVED = 0.33  # for each card that is then no longer a penalty
HIGH_BLOCK = 1.1  # for playing high while a seat has one card
OPEN_DOOR = 2.5  # for a weak play that the next seat could go out on
PAYING_FOR_ALL = 30.0  # under `last_card = pays`, for a move that the next seat's last card could follow

_RISK_PER_TOTAL = 5  # `total_risk` is stored divided by this


class HeuristicAgent(ScoringAgent):
    """Keeps its combinations, saves its control cards, and blocks a seat that is nearly out."""

    def __init__(self) -> None:
        super().__init__("heuristic")

    def score(self, views: ViewBatch, choices: Choices) -> Floats:
        features = MOVES.named(move_features(views, choices))
        move, plan = features["move"], features["plans"][:, STRONGEST]
        size = count_cards(choices.cards)
        risk = move["risk"] / MAX_RISK
        safety = np.where(size > 0, 1 - risk, 0)
        shortest_hand = _shortest_opposing_hand(views)[choices.owners]

        scores = _worth_of_rest(plan) - EXTRA_PLAY * move["extra_plays"].sum(axis=1)
        scores += CARD_SHED * size + RISK_SHED * risk
        scores += CLEAR_RUN * safety * (1 - plan["riskiest"][:, 1] / MAX_RISK)
        scores += SURE_WIN * move["sure_win"]
        scores += (shortest_hand <= NEARLY_OUT) * (ANY_BLOCK * (size > 0) + CARD_SAVED * size)
        scores += (shortest_hand == 1) * HIGH_BLOCK * safety
        scores -= OPEN_DOOR * move["could_finish"][:, 0] * risk
        if views.rules.last_card == "pays":
            scores -= PAYING_FOR_ALL * _exposure_to_last_card(views, choices, size, risk)
        return np.asarray(scores, np.float32)


def _worth_of_rest(plan: Structs) -> Floats:
    """How good the hand is that a move leaves, when it is split into plays by `plan`."""
    burden = plan["total_risk"] / MAX_RISK * _RISK_PER_TOTAL - FAIR_RISK * plan["plays"].sum(axis=1)
    weak_plays = plan["riskiest"][:, 1:3].sum(axis=1) / MAX_RISK
    worth: Floats = TOP_SINGLE * plan["control"][:, 0] / MAX_RISK - WEAK_PLAY * weak_plays - burden
    return worth


def _shortest_opposing_hand(views: ViewBatch) -> Ints:
    seats = np.arange(SEATS)
    is_opponent = (seats != views.seats[:, None]) & (seats < views.rules.players)
    shortest: Ints = views.cards_left.min(axis=1, where=is_opponent, initial=DECK_SIZE)
    return shortest


def _exposure_to_last_card(views: ViewBatch, choices: Choices, size: Ints, risk: Floats) -> Floats:
    """From 0 to 1: how easily each move lets the next seat go out, if that seat is down to one card."""
    tables, next_seats = views.tables, (views.seats + 1) % views.rules.players
    has_one = views.cards_left[np.arange(len(tables)), next_seats] == 1
    # After a pass it can play that card on a single, or lead it if its own play stands.
    follows_pass = (count_cards(tables["top_cards"]) == 1) | (tables["top_seat"] == next_seats)
    exposure: Floats = np.where(size == 0, follows_pass[choices.owners], (size == 1) * risk)
    exposure *= has_one[choices.owners]
    return exposure
