"""Seeded results of the public functions and environments, with agents that draw at random.

Which game gets which draw depends on how agents are seated, seeded and asked, so these hold all three still.
Nothing here depends on a network's rounding: `level:1` never asks the champion.
"""

import random
import tempfile
from pathlib import Path

import numpy as np

import big2


class SteadyBot:
    """A user's bot whose move depends on the view alone."""

    def choose(self, view):
        moves = view.legal_moves()
        return moves[len(view.plays) % len(moves)]


class DrawingBot:
    """A user's bot with a generator of its own, so its play shows when it is asked, forced moves included."""

    def __init__(self):
        self.draws = random.Random(5)

    def choose(self, view):
        moves = view.legal_moves()
        return moves[int(self.draws.random() * len(moves))]


def lineups(seats):
    """Every way to name the agents of so many seats. Each is made afresh, since agents keep their draws."""
    shared = big2.load_agent("random", seed=9)
    lists = {
        "random repeated": ["random"] * 4,
        "mixed": ["greedy", "random", "heuristic", "random"],
        "mixed repeats": ["random", "greedy", "random", "greedy"],
        "no draws": ["heuristic", "greedy", "heuristic", "greedy"],
        "objects": [shared, "random", shared, big2.load_agent("random", seed=10)],
        "steady bot": [SteadyBot(), "random", "greedy", "random"],
        "named bots": [f"python:{__name__}:DrawingBot"] * 2 + ["random", "heuristic"],
    }
    return {"random": "random", "drawing bot": DrawingBot()} | {
        name: agents[:seats] for name, agents in lists.items()
    }


def told(game):
    return game.deal, game.leader, [str(play.move) for play in game.plays], game.scores


def flat(*values):
    for value in values:
        if isinstance(value, dict):
            yield from flat(*(part for item in sorted(value.items()) for part in item))
        else:
            yield value


def begun(rules, seed, moves):
    game, bot = big2.Game(seed, rules), SteadyBot()
    while len(game.plays) < moves and not game.over:
        game.play(bot.choose(game.view()))
    return game


def add_table(hashes, rules):
    """What differs between any two sets of rules."""
    for seed in (0, 1, 2**63 - 1):
        hashes.add("games", told(begun(rules, seed, 1000)))
    for ending in ({"deals": 3}, {"deals": 4, "until": 10}):
        match, agent = big2.Match(rules, seed=3, **ending), big2.load_agent("random", seed=4)
        while not match.over:
            match.play(agent.choose(match.game.view()))
        hashes.add("Match", [(game.seed, told(game)) for game in match.games], match.totals, match.winners)
    for moves in (0, 3, 12):
        for seat in (0, 1):
            worlds = begun(rules, 6, moves).view(seat).sample_games(4, seed=7)
            hashes.add("sample_games", [(game.hands, told(game)) for game in worlds])
            hashes.add("sample_games played out", big2.play_out(worlds, "random", seed=8))
    for forced, observation in ((False, "compact"), (True, "extended")):
        with tempfile.TemporaryDirectory() as folder:
            games = big2.play_games("random", 3, seed=2, rules=rules)
            big2.export_games(games, folder, observation=observation, include_forced=forced)
            for file in sorted(Path(folder).glob("*.npy")):
                array = np.load(file)
                hashes.add("export_games", file.name, array.dtype, array.shape, array)
    for actions in ("ids", "moves"):
        for skip_forced in (False, True):
            add_vector(hashes, rules, actions=actions, skip_forced=skip_forced)
    add_lineup(hashes, rules, "mixed")


def add_vector(hashes, rules, **options):
    games = big2.VectorEnv(4, seed=1, rules=rules, **options)
    games.reset()
    for _ in range(70):
        hashes.add(f"VectorEnv {options['actions']}", *games.step(games.sample_actions()))
    hashes.add(f"VectorEnv {options['actions']}", games.moves().actions, games.moves().cards, *games.reset())


def spread(result):
    """1.96 standard errors, which is what releases 1 and 2 gave as `ci95`."""
    return 1.96 * result.deal_scores.std(ddof=1) / len(result.deal_scores) ** 0.5


def add_lineup(hashes, rules, name):
    def agents(seats=rules.players):
        return level_one(seats) if name == "level:1" else lineups(seats)[name]

    def on_game(game, seat):
        hashes.add(f"evaluate, {name}", told(game), seat)

    for agent in ("random", "greedy"):
        result = big2.evaluate(
            agent, agents(rules.players - 1), deals=2, seed=1, rules=rules, on_game=on_game
        )
        hashes.add(f"evaluate, {name}", f"{result.score:.6f} {spread(result):.6f} {result.win_rate:.6f}")
    hashes.add(f"play_games, {name}", *map(told, big2.play_games(agents(), 4, seed=1, rules=rules)))
    games = [begun(rules, seed, moves) for seed, moves in enumerate((0, 1, 9, 1000, 20))]
    hashes.add(f"play_out, {name}", big2.play_out(games, agents(), seed=1))
    for options in ({}, {"skip_forced": True}):
        label = ", ".join([name, *options])
        add_solo(hashes, f"SoloEnv, {label}", big2.SoloEnv(agents(rules.players - 1), rules=rules, **options))
        solos = big2.SoloVectorEnv(3, agents(rules.players - 1), rules=rules, **options)
        add_solos(hashes, f"SoloVectorEnv, {label}", solos)


def level_one(seats):
    return ["level:1", "random", "level:1", "greedy"][:seats]


def add_solo(hashes, name, env):
    for seed in (1, None, 2):
        hashes.add(name, *flat(*env.reset(seed=seed)))
        while not env.game.over:
            hashes.add(name, *flat(*env.step(env.action_masks().argmax())))


def add_solos(hashes, name, envs):
    for seed, steps in ((1, 25), (None, 2), (2, 2)):
        hashes.add(name, *flat(*envs.reset(seed=seed)))
        for _ in range(steps):
            hashes.add(name, *flat(*envs.step(envs.action_masks().argmax(axis=1))[:4]))


def add_seating(hashes, rules):
    """Every kind of line-up, and the environments' other modes."""
    for name in [*lineups(1), "level:1"]:
        add_lineup(hashes, rules, name)
    for name in ("level:1", f"python:{__name__}:DrawingBot"):
        result = big2.evaluate(name, name, deals=3, seed=1, rules=rules)
        hashes.add(f"{name.split(':')[-1]} against itself", np.asarray(result.deal_scores).tolist())
    add_solo(hashes, "SoloEnv moves", big2.SoloEnv("random", rules=rules, actions="moves", max_moves=8))
    for name, options in {
        "moves": {"actions": "moves", "max_moves": 8},
        "same step": {"autoreset_mode": "SameStep"},
        "truncated": {"max_episode_steps": 4},
    }.items():
        add_solos(hashes, f"SoloVectorEnv {name}", big2.SoloVectorEnv(3, "random", rules=rules, **options))


def add_many_games(hashes):
    """More games than are played at once, since the order of the batches decides the draws too."""
    mixed = lineups(4)["mixed repeats"]
    hashes.add(
        "evaluate", np.asarray(big2.evaluate("random", mixed[:3], deals=1100, seed=1).deal_scores).tolist()
    )
    hashes.add("play_games", big2.play_games(mixed, 2500, seed=1).scores)
    hashes.add("play_games, level:1", big2.play_games(level_one(4), 2100, seed=1).scores)
    worlds = begun("classic", 6, 30).view().sample_games(17_000, seed=7)
    hashes.add("play_out", big2.play_out(worlds, mixed, seed=1))
