"""`champion`: the shipped agent for whichever rules are in force."""

import importlib.resources
import sys
from pathlib import Path

from big2.agents.base import BatchAgent, Inspection
from big2.agents.networks.agent import NetworkAgent
from big2.engine.jit import Ints
from big2.engine.views import ViewBatch
from big2.rules import PRESETS, Rules, differences, nearest_preset, source_of, switch_text, to_table
from big2.shell import command_line
from big2.view import View

_SUGGESTED_FILE = "house-rules.toml"


def champion_file(rules: Rules) -> Path:
    """The agent of the preset with the fewest switches that differ from `rules`."""
    return Path(str(importlib.resources.files("big2.checkpoints") / f"{nearest_preset(rules)}.safetensors"))


def house_rules_notice(rules: Rules) -> str | None:
    """What a player should know if no champion was trained for exactly these rules."""
    preset = nearest_preset(rules)
    differing = differences(rules, PRESETS[preset])
    if not differing:
        return None
    source, how = source_of(rules), "To train one"
    if source is None:
        lines = [f"`{name} = {switch_text(value)}`" for name, value in to_table(rules).items()]
        how += f", save the lines {', '.join(lines)} as {_SUGGESTED_FILE}, then run"
    command = command_line("big2", "train", "--rules", source or _SUGGESTED_FILE, "--init", "champion")
    return (
        f"No champion was trained for these rules, so the one for {preset} plays, whose rules differ in "
        f"{', '.join(differing)}. {how}: {command}"
    )


class Champion(BatchAgent):
    name = "champion"

    def __init__(self, *, sample: bool = False, seed: int | None = None) -> None:
        self._sample, self._seed = sample, seed
        self._agents: dict[Rules, NetworkAgent] = {}

    def under(self, rules: Rules) -> NetworkAgent:
        if rules not in self._agents:
            if notice := house_rules_notice(rules):
                print(f"big2: {notice}", file=sys.stderr)
            path = champion_file(rules)
            self._agents[rules] = NetworkAgent.from_file(
                self.name, path, sample=self._sample, seed=self._seed
            )
        return self._agents[rules]

    def check_rules(self, rules: Rules) -> None:
        self.under(rules)

    def choose_batch(self, views: ViewBatch) -> Ints:
        return self.under(views.rules).choose_batch(views)

    def inspect(self, view: View) -> Inspection:
        return self.under(view.rules).inspect(view)
