"""Train every shipped champion on one GPU, and write the files for checkpoints/.

The runs share the GPU, since each alone is held back by the host. Run it again to resume.
"""

import argparse
import contextlib
import os
from pathlib import Path

from runs import finish, start

from big2.agents.networks.agent_file import read_agent, save_weights
from big2.rules import PRESETS

COMMON = "--device cuda --checkpoint-every 50 --eval-every 100 --entropy-end 0.02"
NEW = "--observation extended --state-width 384 --state-layers 3 --move-width 192 --activation silu"
NEW += " --learning-rate 0.01 --entropy-start 0.15"
ADAPTED = "--init general --learning-rate 0.004 --entropy-start 0.07"
GENERAL_SHARE = 0.6  # of the time; in the rest, the other presets' champions are adapted from it


def ship(run: Path) -> None:
    """Half precision halves the file, and changes a move only at a near tie."""
    weights, description = read_agent(run / "agent.safetensors")
    halved = {name: tensor.half() for name, tensor in weights.items()}
    save_weights(run.with_suffix(".safetensors"), halved, description)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the runs and the files")
    parser.add_argument("--minutes", type=float, default=15, help="in all (default: %(default)s)")
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    cores, others = os.cpu_count() or 1, [name for name in PRESETS if name != "classic"]

    def train(name: str, share: float, threads: int, flags: str):
        seed = ["general", *PRESETS].index(name)
        budget = f"--minutes {options.minutes * share:g} --threads {max(1, threads)} --seed {seed}"
        return start(Path(name), f"{COMMON} {budget} {flags}")

    with contextlib.chdir(options.folder):
        runs = [train("classic", 1, cores // 2, NEW)]
        finish(train("general", GENERAL_SHARE, cores // 2, f"{NEW} --random-rules 1"))
        runs += [train(name, 1 - GENERAL_SHARE, cores // 4, f"{ADAPTED} --rules {name}") for name in others]
        for run in runs:
            finish(run)
        for name in ("general", *PRESETS):
            ship(Path(name))


if __name__ == "__main__":
    main()
