"""A running program, and lines to and from it. Nothing that it does can block us or fill our memory."""

import contextlib
import io
import math
import os
import queue
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from big2.plumbing.files import package_file

MAX_LINE = 1_000_000  # bytes
_LINES_KEPT = 32  # beyond which the program has to wait for us
_TICK = 0.1  # seconds
_EXIT_WAIT = 1.0
_KEEPER = f"keeper{Path(__file__).suffix}"  # .pyc, where big2 is installed as bytecode alone
# Away from the terminal's Ctrl-C, which is for big2 to answer. Each system ignores the other's option.
_OWN_GROUP: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}


class ProgramError(Exception):
    """What the program did wrong, as the rest of a sentence that begins with its name."""


class Program:
    """It ends with `close`, when this object is dropped, or when the process that started it ends."""

    def __init__(self, words: Sequence[str], folder: Path) -> None:
        pipe = subprocess.PIPE
        self._bot = bot = subprocess.Popen(words, 0, stdin=pipe, stdout=pipe, cwd=folder, **_OWN_GROUP)
        self._owner = os.getpid()
        try:
            path = package_file("big2.agents.programs", _KEEPER)
            script = [sys.executable, "-P", str(path), str(self._owner), str(bot.pid)]
            keeper = subprocess.Popen(script, 0, stdin=pipe, stdout=bot.stdin, **_OWN_GROUP)
        except BaseException:
            bot.kill()
            raise
        self._sent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._received: queue.Queue[bytes] = queue.Queue(_LINES_KEPT)
        closed = threading.Event()
        self.close = weakref.finalize(
            self, _end, self._owner, bot, keeper, self._sent, self._received, closed
        )
        threading.Thread(target=_write, args=(bot.stdin, self._sent), daemon=True).start()
        threading.Thread(target=_read, args=(bot.stdout, self._received, closed), daemon=True).start()

    @property
    def usable(self) -> bool:
        """False once it is closed, and in a fork, which must start a program of its own."""
        return self.close.alive and self._owner == os.getpid()

    def send(self, lines: bytes) -> None:
        self._sent.put(lines)

    def receive(self, seconds: float) -> bytes | None:
        """The next line that is not blank, or None if none comes in time."""
        # In ticks, so that Ctrl-C works on Windows, and the time that we are suspended does not count.
        ticks = math.ceil(seconds / _TICK)
        for _ in range(ticks):
            try:
                line = self._received.get(timeout=seconds / ticks)
            except queue.Empty:
                continue
            if len(line) > MAX_LINE:
                raise ProgramError(f"wrote a line of more than {MAX_LINE:,} bytes")
            if not line:
                raise ProgramError(self._how_it_ended())
            return line
        return None

    def _how_it_ended(self) -> str:
        try:
            status = self._bot.wait(_EXIT_WAIT)
        except subprocess.TimeoutExpired:
            return "closed its standard output"
        return f"was ended by signal {-status}" if status < 0 else f"ended with exit status {status}"


def _write(pipe: io.FileIO, sent: "queue.SimpleQueue[bytes]") -> None:
    with contextlib.suppress(OSError), io.BufferedWriter(pipe) as writer:  # `_read` hears if it has ended
        while lines := sent.get():
            writer.write(lines)
            writer.flush()


def _read(pipe: io.FileIO, received: "queue.Queue[bytes]", closed: threading.Event) -> None:
    with io.BufferedReader(pipe) as reader:
        while not closed.is_set():
            line = reader.readline(MAX_LINE + 1)
            if len(line) > MAX_LINE or not line.isspace():
                received.put(line)
            if not line:
                break


def _end(
    owner: int,
    bot: "subprocess.Popen[bytes]",
    keeper: "subprocess.Popen[bytes]",
    sent: "queue.SimpleQueue[bytes]",
    received: "queue.Queue[bytes]",
    closed: threading.Event,
) -> None:
    if owner != os.getpid():
        return
    closed.set()
    sent.put(b"")
    with contextlib.suppress(queue.Empty):
        received.get_nowait()  # makes room for a reader that waits
    keeper.communicate(b"\n")
    bot.kill()  # in case that the keeper itself was killed
    bot.wait()
