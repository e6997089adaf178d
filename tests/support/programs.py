"""Names for `plain_bot.py`, and what it leaves behind."""

import json
import sys
import time
from pathlib import Path

import psutil
import pytest

from big2.plumbing.shell import command_line


class PlainBot:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *habit, **options):
        script = Path(__file__).with_name("plain_bot.py")
        command = command_line(sys.executable, "-S", script, self.folder, *habit)
        return ",".join([f"process:{command}", *(f"{key}={value}" for key, value in options.items())])

    def started(self):
        return [int(log.stem) for log in self.folder.glob("*.log")]

    def requests(self):
        lines = [line for log in self.folder.glob("*.log") for line in log.read_text().splitlines()]
        return [json.loads(line) for line in lines]

    def running(self):
        def runs(pid):
            try:
                return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return False

        return list(filter(runs, self.started()))

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)


@pytest.fixture
def bot(tmp_path):
    (folder := tmp_path / "a bot's folder").mkdir()
    return PlainBot(folder)
