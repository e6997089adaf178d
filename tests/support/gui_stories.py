"""What a player has done before a test of the coach at the table begins."""

import json
import re

from big2 import Game

# Seat 2 has three 2s and two aces, so passing throughout is full of mistakes.
STRONG_HAND_SEED = next(seed for seed in range(999) if re.search(r"A. A. 2. 2. 2.$", Game(seed).deal[2]))


def pass_to_the_end(user):
    user.wait_for_turn()
    while not user.mode.game.ended:
        user.press("p")
        user.wait_for_turn()
    user.let_the_coach_work()


def write_results(home, costs, **more):
    """A game for each cost, which is that of all its ten decisions. The records are never opened."""
    (home / "games").mkdir(exist_ok=True)
    for cost in costs:
        name = f"2020-01-01-{len(list((home / 'games').iterdir())):06}"
        (home / "games" / f"{name}.txt").touch()
        digest = [[cost] * 10, [["spending a high card early", 3]]]
        line = {"version": 2, "file": f"{name}.txt", "when": name, "rules": "classic", "seat": 0}
        with (home / "results.jsonl").open("a") as file:
            print(json.dumps(line | {"finished": True, "lost": 3, "digest": digest} | more), file=file)
