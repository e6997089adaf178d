"""The menus work while the kernels are compiled, and no part of the table needs torch."""

import subprocess
import sys
from pathlib import Path

from big2.gui.processes.warming import Warming

from support.gui_driver import InlineProcess

TESTS = Path(__file__).parents[1]
WITHOUT_TORCH = """
import sys
import pytest
from support import gui_driver

sys.modules["torch"] = None  # importing it now raises
launch = next(gui_driver.launch.__wrapped__(pytest.MonkeyPatch()))
gui_driver.app.Warming(gui_driver.InlineProcess(), gui_driver.InlineProcess())
launch("watch champion level:1 --inspector").press("right", "right")
for command in ("play --against level:3 --seed 7", "replay formats/record-1.txt --agent champion"):
    user = launch(command)
    user.press("h")
    user.let_the_coach_work()
user.press("m", "r", "2", "a")
assert user.mode.shows_prices
"""


def test_a_deal_waits_for_the_engine_and_the_bar_moves_only_with_the_work(launch, monkeypatch):
    monkeypatch.setattr(InlineProcess, "hold_until", lambda *_: None)
    user, players, coach = launch("play"), InlineProcess(held=True), InlineProcess(held=True)
    user.session._warming = Warming(players, coach)
    user.click("Play", "Deal")
    user.wait(30)
    assert (user.mode.title, user.session.waiting, user.session.readiness) == (
        "Play",
        "Setting the table…",
        0,
    )
    players.release()
    user.wait_until(lambda: hasattr(user.mode, "handling"))
    assert 0 < user.session.readiness < 1
    coach.release()
    user.wait(0)
    assert user.session.readiness == 1


def test_playing_watching_and_replaying_import_no_torch():
    subprocess.run([sys.executable, "-c", WITHOUT_TORCH], cwd=TESTS, check=True)
