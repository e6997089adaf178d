"""Running a user's code in a forked child, where the thread pool of torch would hang."""

import multiprocessing
import os
import sys
from contextlib import AbstractContextManager, nullcontext

_FIRST_PROCESS = os.getpid()


def safe_in_a_fork() -> AbstractContextManager[None]:
    """In a child process, hold torch to one thread. Elsewhere the user's code keeps its threads."""
    if "torch" in sys.modules and (os.getpid() != _FIRST_PROCESS or multiprocessing.parent_process()):
        from big2.agents.networks.hardware import one_thread

        return one_thread()
    return nullcontext()
