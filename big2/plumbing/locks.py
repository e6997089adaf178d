"""Locks on files, which the system frees when their holder dies."""

import errno
from pathlib import Path

import filelock

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)


def take_lock(path: Path, seconds: float) -> filelock.BaseFileLock | None:
    """The lock, held, or None if the file system has no locks. Raises `TimeoutError` if another holds it."""
    # A soft lock is a mere file. After a crash it would keep every other machine out for good.
    lock = filelock.FileLock(path, timeout=seconds, fallback_to_soft=False)
    try:
        lock.acquire()
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        return None
    return lock
