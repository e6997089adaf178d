"""Fingerprints of what a release must never change: presets, seeded deals, layouts and the baselines' play.

`python -m support.pins`, in the folder `tests`, prints them.
"""

import contextlib
import dataclasses
import hashlib
import random
import sys
from functools import partial

import numpy as np

import big2
import big2.observations
from big2.agents.search.tells import TELLS, encode_tells
from big2.game import batch_of_views
from big2.observations import HISTORY
from big2.rules import PRESETS

from support import seeded_pins

SEEDS = [*range(19), 2**63 - 1]
BASELINES = ("random", "greedy", "heuristic")


class Hashes(dict):
    def add(self, name, *values):
        digest = self.setdefault(name, hashlib.sha256())
        for value in values:
            digest.update(value.tobytes() if isinstance(value, np.ndarray) else str(value).encode())

    def texts(self):
        return {name: digest.hexdigest()[:16] for name, digest in self.items()}


def pins_of_layouts():
    """The name and the largest value of every cell."""
    hashes = Hashes()
    for layout in (*big2.LAYOUTS.values(), big2.observations.MOVES, HISTORY, big2.env().state_layout):
        for span in layout.spans():
            hashes.add(layout.name, span.group.name, span.field.name, span.start, span.stop, span.field.high)
    return hashes.texts()


def pins_of_preset(preset):
    hashes = Hashes()
    for seed in SEEDS:
        _add_game(hashes, preset, seed)
    for name in BASELINES:
        _add_baseline(hashes, preset, name)
    _add_environments(hashes, preset)
    switches = dataclasses.asdict(big2.load_rules(preset))
    return {f"switch {name}": str(value) for name, value in switches.items()} | hashes.texts()


def _add_game(hashes, preset, seed):
    """Python's own generator picks the moves: it gives the same numbers in every version."""
    game, draws = big2.Game(seed, preset), random.Random(seed)
    hashes.add("deals", game.deal)
    while True:
        for view in map(game.view, range(len(game.hands))):
            hashes.add("layout moves", view.move_features())
            for name in big2.LAYOUTS:
                with contextlib.suppress(big2.Big2Error):  # not defined under these rules
                    hashes.add(f"layout {name}", view.observe(name))
        if game.over:
            return hashes.add("scores", game.scores)
        moves = game.legal_moves()
        hashes.add("legal moves", [(str(move), move.kind, move.action) for move in moves])
        game.play(moves[int(draws.random() * len(moves))])


def _add_baseline(hashes, preset, name):
    agent = big2.load_agent(name, seed=1)
    for seed in SEEDS[:5]:
        game = big2.Game(seed, preset)
        while not game.over:
            game.play(agent.choose(game.view()))
        hashes.add(f"{name} plays", [str(play.move) for play in game.plays])
    other = "heuristic" if name == "greedy" else "greedy"
    match = big2.evaluate(name, other, deals=600, seed=1, rules=preset)
    hashes.add(
        f"{name} in a match", f"{match.score:.6f} {seeded_pins.spread(match):.6f} {match.win_rate:.6f}"
    )


def _add_environments(hashes, preset):
    """Several deals in a row from one seed."""
    games = big2.VectorEnv(16, seed=1, rules=preset)
    games.reset()
    for _ in range(200):
        turn = games.step(games.sample_actions())
        hashes.add("VectorEnv", turn.observation, turn.action_mask, turn.seat, turn.rewards, turn.done)

    env, solo = big2.env(rules=preset), big2.SoloEnv(rules=preset, opponents="random")
    for seed in (1, None, None):
        env.reset(seed=seed)
        while not env.game.over:
            env.step(env.last()[0]["action_mask"].argmax())
            hashes.add("layout state", env.state())
        solo.reset(seed=seed)
        while not solo.game.over:
            hashes.add("SoloEnv", *solo.step(solo.action_masks().argmax())[:2])

    solos = big2.SoloVectorEnv(4, rules=preset, opponents="random")
    solos.reset(seed=1)
    for _ in range(60):
        hashes.add("SoloVectorEnv", *solos.step(solos.action_masks().argmax(axis=1))[:3])


def pins_of_own_table(rules):
    hashes = Hashes()
    for seed in SEEDS[-4:]:
        _add_game(hashes, rules, seed)
    return hashes.texts()


def pins_of_tells():
    """The input of every belief file: its cells, and their values in games under each preset."""
    hashes = Hashes()
    for span in TELLS.spans():
        hashes.add("cells", span.group.name, span.field.name, span.start, span.stop, span.field.high)
    for preset in PRESETS:
        for players in (4, 3, 2):
            for game in big2.play_games("random", 2, seed=1, rules=_at(preset, players)):
                views = big2.Record.from_game(game).views(1)
                hashes.add(preset, encode_tells(batch_of_views(list(views))))
    return hashes.texts()


def _seeded(add, *arguments):
    hashes = Hashes()
    add(hashes, *arguments)
    return hashes.texts()


def _at(preset, players):
    return dataclasses.replace(big2.load_rules(preset), players=players)


SECTIONS = {
    "layouts": pins_of_layouts,
    **{preset: partial(pins_of_preset, preset) for preset in PRESETS},
    **{
        f"{preset}-for-{players}": partial(_seeded, seeded_pins.add_table, _at(preset, players))
        for preset in PRESETS
        for players in (4, 3, 2)
    },
    **{
        f"seating-{players}": partial(_seeded, seeded_pins.add_seating, _at(preset, players))
        for preset, players in (("classic", 4), ("taiwan", 3), ("hong-kong", 2))
    },
    "three-of-17": partial(pins_of_own_table, "hong-kong, players=3, hand_size=17, multipliers=11:2 15:3"),
    "two-of-17": partial(pins_of_own_table, "pusoy-dos, players=2, hand_size=17, scoring=win, double_twos"),
    "tells": pins_of_tells,
    "many-games": partial(_seeded, seeded_pins.add_many_games),
}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        print(
            f"\n[{section}]", *(f'"{name}" = "{pin}"' for name, pin in SECTIONS[section]().items()), sep="\n"
        )
