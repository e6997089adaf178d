"""What the user sees of a run: live progress and the closing summary."""

import sys
import time
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from big2.agents.names import RUN_AGENT, name_of_path
from big2.arena.duplicates import MatchResult
from big2.plumbing.shell import command_line
from big2.rules import PRESETS, nearest_preset

from ..settings import Settings
from ..storage.checkpoint import Progress
from ..storage.paths import RULES
from ..storage.user_code import code_flags, is_importable, program_flags
from .console import console, tell

_SECONDS_BETWEEN_LINES = 10  # when stderr is a file
_FIGURES = {
    "policy_loss": "policy loss {:+.4f}",
    "value_loss": "value loss {:.3f}",
    "entropy": "entropy {:.3f}",
    "kl": "KL {:.4f}",
}


class Reporter:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        self._settings = settings
        self._start = progress.games, progress.seconds
        self._figures: dict[str, Any] = {}
        self._last_line = -float("inf")
        # Rich moves what is printed meanwhile to above the display, which is wrong if stdout is a file.
        on_screen = sys.stdout is not None and sys.stdout.isatty()
        self._live = Live(console=console, auto_refresh=False, redirect_stdout=on_screen)
        if console.is_terminal:
            self._live.start()

    def show(self, metrics: dict[str, Any]) -> None:
        self._figures |= metrics
        share = min(1, self._settings.share_used(metrics["games"], metrics["seconds"]))
        lines = self._lines(share)
        if console.is_terminal:
            bar = ProgressBar(1, share, width=70)  # it does not end its own line
            self._live.update(Group(bar, *map(Text, ["", *lines])), refresh=True)
        elif time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES or share == 1:
            self._last_line = time.monotonic()
            tell(" | ".join(lines))

    def close(self) -> None:
        self._live.stop()

    def _lines(self, share: float) -> list[str]:
        settings, now = self._settings, self._figures
        speed = (now["games"] - self._start[0]) / max(now["seconds"] - self._start[1], 1e-9)
        left = (1 - share) * (settings.games / speed if settings.games else 60 * (settings.minutes or 0))
        lines = [
            f"{share:.0%}  update {now['update']:,}  {now['games']:,} games  {speed:,.0f} games/s  "
            f"{timedelta(seconds=round(min(left, 1e12)))} left"
        ]
        if figures := [text.format(now[name]) for name, text in _FIGURES.items() if name in now]:
            lines.append("  ".join(figures))
        if "score" in now:
            lines.append(f"against {settings.eval_opponent}: {now['score']:+.2f} ± {now['score_ci95']:.2f}")
        return lines


def budget_of(settings: Settings) -> str:
    return f"{settings.games:,} games" if settings.games else f"{settings.minutes:g} minutes"


def announce(run: Path, settings: Settings, progress: Progress, precision: torch.dtype) -> None:
    budget = budget_of(settings)
    if settings.share_used(progress.games, progress.seconds) >= 1:
        tell(f"{run} has used its budget of {budget}. A larger --minutes or --games extends it.")
        return
    action = f"Resuming {run} after update {progress.update:,}" if progress.update else f"Training in {run}"
    workers = f"{settings.workers} {settings.device} worker{'s' * (settings.workers != 1)}"
    number_format = str(precision).removeprefix("torch.")
    tell(f"{action}: {budget}, {settings.game_rules} rules, {workers}, {number_format}, seed {settings.seed}")


def print_summary(run: Path, settings: Settings, progress: Progress, result: MatchResult) -> None:
    preset = nearest_preset(settings.game_rules)
    house = settings.game_rules != PRESETS[preset]
    rules = ["--rules", name_of_path(run / RULES)] if house else ["--rules", preset] * (preset != "classic")
    undone = f", {progress.undone} of them rolled back" if progress.undone else ""
    minutes = progress.seconds / 60
    print(
        f"Trained on {progress.games:,} games in {minutes:.1f} minutes: {progress.update:,} updates{undone}."
    )
    print(f"Agent: {run / RUN_AGENT}")
    print(f"Score against {settings.eval_opponent}: {result}")
    print("Next:")
    network = settings.network
    if is_importable(network):
        agent = name_of_path(run, network or "")
        print(" ", command_line("big2", "eval", agent, "--against", "champion", *rules))
        print(" ", command_line("big2", "play", "--against", agent, *rules))
    else:
        print(f"  big2.load_agent({name_of_path(run)!r}, network={str(network).rpartition(':')[2]})")
    print(" ", command_line("big2", "plot", name_of_path(run)))


def print_stopped(run: Path, settings: Settings, saved_update: int) -> None:
    code, programs = code_flags(settings.model_dump()), program_flags(settings.model_dump())
    command = command_line("big2", "train", "--run-dir", name_of_path(run), *code, *programs)
    how = command if all(map(is_importable, code)) else "call big2.train again with the same arguments"
    tell(f"Stopped and saved after update {saved_update:,}. To go on: {how}")
