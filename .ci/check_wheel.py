"""Use an installed big2 from outside the checkout, where a file that the wheel lacks would show."""

import subprocess
import sys
from pathlib import Path

import big2
from big2.__main__ import COMMANDS
from big2.rules import PRESETS

ROOT = Path(__file__).resolve().parents[1]
INSTALLED = Path(big2.__file__).parent


def run(command: str) -> None:
    subprocess.run([sys.executable, "-m", "big2", *command.split()], check=True, stdout=subprocess.DEVNULL)


def check_files() -> None:
    assert not INSTALLED.is_relative_to(ROOT), "this is the checkout, not the wheel"
    missing = [
        path
        for folder, place in [("big2", ""), *((name, name) for name in ("checkpoints", "gui", "trainer"))]
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
        if not (INSTALLED / place / path.relative_to(ROOT / folder)).exists()
    ]
    assert not missing, f"the wheel lacks {missing}"


def check_commands() -> None:
    for command in COMMANDS:
        run(f"{command} --help")
    run("train --run-dir run --games 2000 --eval-deals 50")
    run("plot run")
    run("eval run --against champion --deals 10 --save-games games")
    run("export --out data games")
    run("eval search:champion,worlds=4 --against level:1 --deals 2")  # search reads the belief weights


def check_presets() -> None:
    for preset in PRESETS:
        print(preset, big2.evaluate("champion", "heuristic", deals=10, rules=preset))
        env = big2.env(rules=preset, render_mode="rgb_array")
        env.reset()
        assert env.render().any()


if __name__ == "__main__":
    check_files()
    check_commands()
    check_presets()
