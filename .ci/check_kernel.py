"""Print games of the shipped networks, for .ci/arm to compare between two kinds of CPU."""

import importlib.util

import big2
from big2.agents.networks.kernel.forward import forward
from big2.rules import PRESETS

assert not importlib.util.find_spec("torch"), "with torch here, the moves might not be the kernel's"
for rules in [*PRESETS, "hong-kong with players=3"]:
    for game in big2.play_games("champion", 20, seed=1, rules=rules):  # whole games in compiled code
        print(*(play.move for play in game.plays), sep=", ")
    game, champion = big2.Game(1, rules), big2.load_agent("champion")
    while not game.over:  # one move at a time, as at the table
        game.play(champion.choose(game.view()))
    print(*(play.move for play in game.plays), sep=", ")
assert forward.signatures, "the kernel was never called"
