"""The built-in network, trained with a critic that sees every hand. The policy still sees only its own."""

import torch
from torch import Tensor, nn

import big2
from big2.observations import MOVES, get_layout

WIDTH = 96


class WithCritic(big2.Network):
    def __init__(self, architecture) -> None:
        super().__init__(architecture)  # the policy, shaped by settings such as state_width
        layout = get_layout(self.observation)
        # The inputs are small integers. Dividing by each cell's largest value brings them between 0 and 1.
        self.register_buffer("state_high", torch.tensor(layout.high).float())
        self.register_buffer("move_high", torch.tensor(MOVES.high).float())
        self.table = nn.Sequential(nn.Linear(layout.size + 3 * 52, 192), nn.SiLU(), nn.Linear(192, WIDTH))
        self.move = nn.Linear(MOVES.size, WIDTH)
        self.value = nn.Sequential(nn.SiLU(), nn.Linear(WIDTH, WIDTH), nn.SiLU(), nn.Linear(WIDTH, 1))
        nn.init.normal_(self.value[-1].weight, std=0.005)  # the values start near 0, like the built-in ones

    def values_with_hands(self, inputs: big2.Inputs, hands: Tensor) -> Tensor:
        """A value for each legal move. The trainer makes its advantages from these, and play never calls it.

        `hands` is decisions × 3 × 52: the cards that each opponent holds, in turn order.
        """
        table = self.table(torch.cat([inputs.states / self.state_high, hands.flatten(1)], dim=1))
        return self.value(self.move(inputs.moves / self.move_high) + table.index_select(0, inputs.owners))


if __name__ == "__main__":
    run = big2.train("runs/critic", network=WithCritic, games=50_000, seed=1)
    print("against heuristic:", big2.evaluate(run.agent, "heuristic"))
