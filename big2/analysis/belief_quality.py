"""How well a belief model foresees the hidden cards: its gain over a uniform deal, and its calibration."""

from typing import NamedTuple

import numpy as np
import torch

from big2.agents.search.dealing import Doubles, card_chances, holding_chances
from big2.analysis.belief_examples import Examples
from big2.analysis.belief_network import BeliefNetwork
from big2.cards import DECK_SIZE
from big2.engine.jit import Ints

_BINS = 10


class Quality(NamedTuple):
    uniform: float  # the surprise of the true deal, in nats a position, if all possible deals were as likely
    gain: float  # by how many nats the model was less surprised
    ci95: float  # of the gain, with each game as one sample
    named: Doubles  # the mean chance that it gave a card of being in a hand, for each tenth of the range
    found: Doubles  # how often those cards were there
    cases: Ints

    def __str__(self) -> str:
        miss = np.average(abs(self.named - self.found), weights=self.cases)
        return (
            f"{self.gain:.2f} ± {self.ci95:.2f} nats a position better than a uniform deal "
            f"({self.uniform:.1f}); its chances are off by {miss:.1%} on average"
        )


def assess(network: BeliefNetwork, examples: Examples) -> Quality:
    with torch.inference_mode():
        logits = network(torch.from_numpy(examples.tells), torch.from_numpy(examples.opponents)).numpy()
    chances, totals = holding_chances(np.exp(logits), examples.allowed, examples.sizes)
    _, deals = holding_chances(np.ones_like(logits), examples.allowed, examples.sizes)
    gains = np.take_along_axis(logits, examples.holdings, -1).sum(axis=(1, 2, 3)) - np.log(totals / deals)

    cards = np.arange(DECK_SIZE)
    in_hand = np.arange(examples.allowed.shape[1]) < examples.opponents[:, None]
    open_cases = (examples.allowed[..., None] >> cards & 1).astype(bool) & in_hand[..., None]
    named, found = card_chances(chances)[open_cases], (examples.truth[..., None] >> cards & 1)[open_cases]
    bins = np.minimum(named * _BINS, _BINS - 1).astype(np.int64)
    cases = np.bincount(bins, minlength=_BINS)
    named, found = (np.bincount(bins, each, _BINS) / np.maximum(cases, 1) for each in (named, found))
    ci95 = 1.96 * np.linalg.norm(np.bincount(examples.games, gains - gains.mean())) / len(gains)
    return Quality(float(np.log(deals).mean()), float(gains.mean()), float(ci95), named, found, cases)
