"""What only Windows has: `big2.exe`, its consoles, its Ctrl-C and its windows."""

import ctypes
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest

import big2

from support.training_runs import (
    PATIENCE,
    flags,
    is_gone,
    metrics_of,
    running,
    wait_for_update,
    wait_until,
)

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "win32", reason="this is not Windows")]
EXE = Path(sysconfig.get_path("scripts"), "big2.exe")
OWN_CONSOLE = {"creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0)}
# Ctrl-C goes to every process of a console, so another process joins that console to press it.
PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""
WM_CLOSE, WM_KEYDOWN, WM_KEYUP = 0x10, 0x100, 0x101


def test_the_readmes_commands_work_in_a_console_and_into_a_file(tmp_path):
    train = [EXE, "train", "--run-dir", "我的 run", "--minutes", "0.02", "--eval-deals", "10"]
    subprocess.run(train, cwd=tmp_path, check=True, **OWN_CONSOLE)
    evaluate = [EXE, "eval", "我的 run", "--against", "champion", "--deals", "10"]
    said = subprocess.run(evaluate, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout.decode("utf-8")
    assert " ± " in said and "of 40 games" in said


def test_two_workers_resume_after_a_kill_and_save_on_ctrl_c(tmp_path):
    for stop in ("kill", "Ctrl-C"):
        reached = len(metrics_of(tmp_path))
        with running([EXE, *flags(tmp_path, workers=2, games=10**9)], **OWN_CONSOLE) as trainer:
            wait_for_update(trainer, tmp_path, reached + 3)
            family = trainer.children(recursive=True)
            if stop == "kill":
                trainer.kill()
            else:
                subprocess.run([sys.executable, "-c", PRESS_CTRL_C, str(trainer.pid)], check=True)
            said, errors = trainer.communicate(timeout=PATIENCE)
        wait_until(lambda family=family: all(map(is_gone, family)))
        assert "Traceback" not in errors
    updates = [line["update"] for line in metrics_of(tmp_path)]
    assert "Resuming" in said + errors and f"saved after update {len(updates)}" in errors
    assert trainer.returncode == 130
    assert updates == list(range(1, len(updates) + 1))


def window_of(process):
    """Its handle, or None. The user may have another table open."""
    user, window, owner = ctypes.windll.user32, None, ctypes.c_ulong()
    while window := user.FindWindowExW(None, window, None, "Big 2"):
        user.GetWindowThreadProcessId(window, ctypes.byref(owner))
        if owner.value in [child.pid for child in process.children(recursive=True)]:
            return window
    return None


def press(window, key):
    user = ctypes.windll.user32
    for message in WM_KEYDOWN, WM_KEYUP:
        user.PostMessageW(window, message, ord(key), user.MapVirtualKeyW(ord(key), 0) << 16)


def test_a_game_is_played_to_its_end_in_a_real_window(home, monkeypatch):
    monkeypatch.delenv("SDL_VIDEODRIVER", raising=False)
    # Under Wine, whoever first asks for the desktop starts it, and it would keep the table's pipes open.
    ctypes.windll.user32.GetDesktopWindow()
    with running([EXE, "play", "--players", "2", "--seed", "1"]) as table:

        def play_a_turn():
            """The weakest play, or else a pass."""
            assert table.poll() is None, table.communicate()
            for key in "\t\rP":
                press(window, key)
            time.sleep(0.5)
            return any(home.glob("games/*.txt"))

        wait_until(lambda: table.poll() is not None or window_of(table))
        window = window_of(table)
        wait_until(play_a_turn)
        ctypes.windll.user32.PostMessageW(window, WM_CLOSE, 0, 0)
        errors = table.communicate(timeout=PATIENCE)[1]
    assert table.returncode == 0 and "Traceback" not in errors
    assert big2.Record.load(min(home.glob("games/*.txt"))).game().over
