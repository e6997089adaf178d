"""Put a trained agent among the shipped networks, in float16, which halves its size."""

import argparse
from pathlib import Path

from big2.agents.names import agent_file
from big2.agents.networks.agent_file import read_agent, save_weights

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("agent", type=Path, help="a run folder or an agent file")
parser.add_argument("output", type=Path, help="such as checkpoints/classic.safetensors")
options = parser.parse_args()
weights, description = read_agent(agent_file(options.agent))
save_weights(options.output, {name: weight.half() for name, weight in weights.items()}, description)
