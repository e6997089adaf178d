"""`big2 train`, with a fault put into every second update of rank 1, and a log of each rank's state.

Each worker is made to import this file first, so the patches below reach all of them.
"""

import hashlib
import os
import sys
from pathlib import Path

import torch
from big2.trainer import loop
from big2.trainer.learning import learner, ppo
from big2.trainer.ranks import supervisor

from big2.__main__ import main

VALUES = [float("nan"), float("inf"), 1e30]
# Where the fault goes, and the stage at which it must be caught.
PLACES = {
    "rewards": "batch",
    "advantages": "batch",
    "log_probabilities": "batch",
    "loss": "loss",
    "gradient": "gradients",
    "weights/context.weight": "weights",
    "optimizer/context.weight/momentum": "optimizer",
    "optimizer/head.weight/exp_avg_sq": "optimizer",
}
FAULTS = [(place, value, stage) for place, stage in PLACES.items() for value in VALUES]
FAULTS += [("states", -128, "batch"), ("destructive", 300.0, "policy")]
FAULT_OF_UPDATE = {2 * (index + 1): fault for index, fault in enumerate(FAULTS)}


def install():
    trainers = []

    def due(*places):
        trainer = trainers[0]
        place, value, _ = FAULT_OF_UPDATE.get(trainer.checkpoint.progress.update + 1, (None, None, None))
        return (place, value) if trainer.ranks.rank == 1 and place in places else (None, None)

    def after(owner, name):
        def patch(hook):
            original = getattr(owner, name)

            def patched(*arguments):
                result = original(*arguments)
                hook(result, *arguments)
                return result

            setattr(owner, name, patched)

        return patch

    @after(loop.Trainer, "__init__")
    def remember(_, trainer, *__):
        trainers.append(trainer)

    @after(loop, "play_games")
    def spoil_batch(batch, *_):
        place, value = due("rewards", "advantages", "log_probabilities", "states")
        if place:
            getattr(batch, place).view(-1)[3] = value

    @after(ppo, "terms_of")
    def spoil_loss(terms, _, step):
        place, value = due("loss", "gradient")
        if place == "loss":
            terms["loss"] = terms["loss"] + value
        if place == "gradient":
            step.outputs.move_values.register_hook(lambda gradient: gradient + value)

    @after(learner.Learner, "step")
    def spoil_state(_, self, *__):
        place, value = due(*self.tensors, "destructive")
        if place == "destructive":
            self.tensors["weights/head.weight"][0] = torch.linspace(-value, value, 16)
        elif place:
            self.tensors[place][0, 0] = value

    @after(loop.Trainer, "_advance")
    def log_state(_, trainer, *__):
        state = b"".join(tensor.numpy().tobytes() for tensor in trainer.learner.tensors.values())
        with Path(os.environ["STATE_LOGS"], f"rank-{trainer.ranks.rank}").open("a") as log:
            print(hashlib.sha256(state).hexdigest(), file=log)


if __name__ == "__main__":
    find_this_file = f"import sys; sys.path.append({str(Path(__file__).parent)!r})"
    supervisor._WORKER = f"{find_this_file}; __import__('inject_faults').install(); {supervisor._WORKER}"
    sys.exit(main())
