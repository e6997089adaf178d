"""Your own network on our trainer: a transformer that reads the latest turns, in order."""

import torch
from torch import Tensor, nn

import big2
from big2.observations import COMPACT, HISTORY, MOVES

WIDTH = 64


class Transformer(nn.Module):
    history_length = 12  # asks the trainer for inputs.history, with so many turns

    def __init__(self) -> None:
        super().__init__()
        # The inputs are small integers. Dividing by each cell's largest value brings them between 0 and 1.
        self.register_buffer("state_high", torch.tensor(COMPACT.high).float())
        self.register_buffer("move_high", torch.tensor(MOVES.high).float())
        self.state = nn.Sequential(nn.Linear(COMPACT.size, 128), nn.SiLU(), nn.Linear(128, WIDTH))
        self.turn = nn.Linear(HISTORY.size, WIDTH)
        self.position = nn.Embedding(self.history_length, WIDTH)
        self.encoder = nn.TransformerEncoderLayer(WIDTH, 4, 2 * WIDTH, 0.0, nn.SiLU(), batch_first=True)
        self.move = nn.Linear(MOVES.size, WIDTH)
        self.score = nn.Sequential(nn.SiLU(), nn.Linear(WIDTH, WIDTH), nn.SiLU(), nn.Linear(WIDTH, 2))

    def forward(self, inputs: big2.Inputs) -> tuple[Tensor, Tensor]:
        # The first token is the state, and each of the others is a turn.
        state = self.state(inputs.states / self.state_high)
        turns = self.turn(inputs.history.float()) + self.position.weight
        tokens = torch.cat([state[:, None], turns], dim=1)
        # Early in a game, the history begins with rows of zeros.
        padding = nn.functional.pad(inputs.history.amax(dim=2) == 0, (1, 0))
        summary = self.encoder(tokens, src_key_padding_mask=padding)[:, 0]
        # Each legal move is scored beside the summary of its own decision.
        moves = self.move(inputs.moves / self.move_high) + summary.index_select(0, inputs.owners)
        logits, values = self.score(moves).unbind(dim=1)
        return logits, values


if __name__ == "__main__":
    run = big2.train("runs/transformer", network=Transformer, games=50_000, seed=1)
    print("against heuristic:", big2.evaluate(run.agent, "heuristic"))
