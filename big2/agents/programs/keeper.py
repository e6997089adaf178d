"""A script that runs beside a bot, and ends the bot and its children once big2 is done with it or is gone.

It is a process of its own, because big2 can tidy up nothing when it is killed. Its standard output is the
bot's standard input, so the bot cannot see that close and slip away before its children have been noted.
"""

import contextlib
import os
import signal
import sys
import threading
import time

import psutil

_LOOK_EVERY = 0.5  # seconds, like the next two
_TIME_TO_LEAVE = 1.0
_PAUSE = 0.01


def keep(owner_id: int, bot_id: int) -> None:
    dismissed = threading.Event()

    def listen() -> None:
        os.read(0, 1)
        dismissed.set()

    threading.Thread(target=listen, daemon=True).start()
    family: set[psutil.Process] = set()
    with contextlib.suppress(psutil.Error):
        family.add(bot := psutil.Process(bot_id))
        # The end of our input would not do: a fork of the owner holds that pipe open too.
        owner = psutil.Process(owner_id)
        while _alive(owner) and _alive(bot) and not dismissed.is_set():
            dismissed.wait(_LOOK_EVERY)
            family = _with_children(family)
        os.close(1)
        _wait_for({bot})
    family = _with_children(family)
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # the group also has the children whose parent ended unseen
            os.killpg(bot_id, signal.SIGKILL)
    for process in family:
        with contextlib.suppress(psutil.Error):
            process.kill()
    _wait_for(family)


def _with_children(family: set[psutil.Process]) -> set[psutil.Process]:
    found: set[psutil.Process] = set()
    for process in filter(_alive, family):
        if process not in found:
            with contextlib.suppress(psutil.Error):
                found |= {process, *process.children(recursive=True)}
    return found


def _alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _wait_for(processes: set[psutil.Process]) -> None:
    for _ in range(round(_TIME_TO_LEAVE / _PAUSE)):
        if any(map(_alive, processes)):
            time.sleep(_PAUSE)


if __name__ == "__main__":
    keep(*map(int, sys.argv[1:]))
