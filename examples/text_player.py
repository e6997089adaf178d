"""A player that reads the game as text. Put a call to your language model in place of `model`.

From this folder, this keeps up to 16 calls under way at once:

    big2 eval "process:big2 bot python:text_player:Player --threads 16,timeout=120" --against greedy --deals 8
"""

import re
from collections.abc import Callable

import big2

QUESTION = "Think if you like, and then end with a line such as 'Move: 5D 5H' or 'Move: pass'."
TRIES = 3


def model(prompt: str) -> str:
    """A stand-in that needs no network: it names the first legal move in the prompt."""
    return "Move: " + prompt.partition("Your legal moves")[2].splitlines()[1]


class Player:
    def __init__(self, model: Callable[[str], str] = model) -> None:
        self.model = model

    def choose(self, view: big2.View) -> big2.Move:
        if len(moves := view.legal_moves()) == 1:
            return moves[0]  # not worth a call
        prompt = f"{view.describe()}\n\n{QUESTION}"
        for _ in range(TRIES):
            reply = self.model(prompt)
            named = re.findall(r"move:\s*(.+)", re.sub("[*`]", "", reply), re.IGNORECASE)
            try:
                return view.move(named[-1] if named else reply)
            except big2.Big2Error as error:  # it says which rule the move breaks
                prompt += f"\n\nYou answered: {reply}\nThat cannot be played: {error}\n{QUESTION}"
        raise ValueError(f"the model named no legal move in {TRIES} tries")
