"""Reading the small files that people type, and writing files that survive a crash."""

import atexit
import contextlib
import errno
import functools
import importlib.resources
import io
import itertools
import os
import re
import secrets
import stat
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from big2.errors import Big2Error
from big2.language import cause, phrase
from big2.plumbing.notices import tell_once

MAX_TEXT_BYTES = 1_000_000
_PARTIAL = re.compile(r"\.big2-[0-9a-f]{16}\.partial")
_OS_REASONS = {
    errno.ENOENT: phrase("No such file or directory"),
    errno.EACCES: phrase("Permission denied"),
    errno.EEXIST: phrase("File exists"),
    errno.EISDIR: phrase("Is a directory"),
    errno.ENOTDIR: phrase("Not a directory"),
    errno.ENOSPC: phrase("No space left on device"),
    errno.EROFS: phrase("Read-only file system"),
}


def os_reason(error: OSError) -> str:
    """Python gives the system's reasons in English, whatever the system's language is."""
    return _OS_REASONS.get(error.errno or 0) or cause(error.strerror)


def user_path(text: str | os.PathLike[str]) -> Path:
    """A path as typed, with `~` expanded. An empty one, as from an unset shell variable, is refused."""
    if not os.fspath(text):
        raise Big2Error("a path cannot be empty")
    if "\0" in str(text):
        raise Big2Error(f"a path cannot hold a NUL character, as {str(text)!r:.200} does")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises for an unknown user)


@functools.cache
def package_file(package: str, name: str) -> Path:
    """A file that we ship. If big2 was imported from a zip, it is a copy that lasts until the exit."""
    copies = contextlib.ExitStack()
    atexit.register(copies.close)
    return copies.enter_context(importlib.resources.as_file(importlib.resources.files(package) / name))


def read_bytes(path: Path, what: str, limit: int) -> bytes:
    """The contents of a file of at most `limit` bytes. `what` names it in errors."""
    try:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            size = status.st_size if stat.S_ISREG(status.st_mode) else 0  # a pipe may yet get more
            data = b"" if size > limit else file.read((size or limit) + 1)
    except OSError as error:
        raise Big2Error(
            phrase("cannot read the {file} {path}: {reason}", file=what, path=path, reason=os_reason(error))
        ) from None
    if max(size, len(data)) > limit:
        raise too_large(path, what, limit)
    return data


def too_large(path: Path, what: str, limit: int) -> Big2Error:
    return Big2Error(
        phrase(
            "the {file} {path} is larger than the limit of {limit:,} bytes", file=what, path=path, limit=limit
        )
    )


def read_text(path: Path, what: str, limit: int = MAX_TEXT_BYTES) -> str:
    """UTF-8 text, without any byte-order mark and with every line end as a newline."""
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, what, limit)), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise Big2Error(
            phrase("the {file} {path} is not UTF-8 text; save it as UTF-8", file=what, path=path)
        ) from None


def read_toml(path: Path, what: str) -> dict[str, Any]:
    return parse_toml(read_text(path, what), path, what)


def parse_toml(text: str, path: Path, what: str) -> dict[str, Any]:
    try:
        table = tomllib.loads(text)
        repr(table)  # a number too long or a table too deep for Python to print would break a later message
        return table
    except (ValueError, RecursionError) as error:
        # Escaped, the line shows what an editor hides: a no-break space, a curly quote.
        number = re.search(r"at line (\d+)", str(error))
        line = ": " + ascii(text.split("\n")[int(number[1]) - 1][:120]) if number else ""
        raise Big2Error(f"the {what} {path} is not valid TOML: {error}{line}") from None


def write_atomically(path: Path, data: bytes) -> None:
    """After a crash or a power cut, `path` holds either its old contents or all of `data`."""
    with replacing(path) as file:
        file.write(data)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is whole and on the disk.

    A symbolic link stays, and its target is replaced. A pipe or a device is written directly.
    """
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as file:
                yield file
        else:
            yield from _write_beside(Path(os.path.realpath(path)))
    except OSError as error:
        if _PARTIAL.fullmatch(Path(str(error.filename)).name) or (error.errno and error.filename is None):
            raise OSError(error.errno, error.strerror, str(path)) from None  # the name that the user knows
        raise


def _write_beside(target: Path) -> Iterator[BinaryIO]:
    partial = target.with_name(f".big2-{secrets.token_hex(8)}.partial")  # no other writer's, and no user's
    try:
        with partial.open("xb") as file:
            with contextlib.suppress(OSError):  # a new file, or a file system without permissions
                partial.chmod(stat.S_IMODE(target.stat().st_mode) | stat.S_IWUSR)
            yield file
            file.flush()
            sync_file(file)
        _replace(partial, target)
    except BaseException:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise
    sync_folder(target.parent)


@contextlib.contextmanager
def workshop(path: Path) -> Iterator[Path]:
    """A hidden folder beside `path`, in which to make a file for `publish`. It is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix=".big2-", suffix=".partial", dir=path.parent) as folder:
        yield Path(folder)


def publish(whole: Path, path: Path) -> Path:
    """Move a finished file to `path`, or to a name like it if that has been taken. Returns the name."""
    with whole.open("r+b") as file:
        sync_file(file)
    for number in itertools.count(1):
        name = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
        with contextlib.suppress(FileExistsError):
            name.touch(exist_ok=False)  # no other writer can now choose it
            break
    try:
        _replace(whole, name)
    except OSError:
        name.unlink()
        raise
    sync_folder(name.parent)
    if name != path:
        tell_once(f"{path} has appeared meanwhile and is left alone; the new file is {name}")
    return name


def remove_partial_files(folder: Path) -> None:
    """Delete what a killed writer left. Only for a folder in which no other process is writing."""
    for path in folder.glob(".*.partial"):
        if _PARTIAL.fullmatch(path.name):
            with contextlib.suppress(OSError):
                path.unlink()


def sync_file(file: BinaryIO) -> None:
    """Wait until the file is on the disk. A file system that has no such call is no error."""
    try:
        _sync(file.fileno())
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP):
            raise


def sync_folder(folder: Path) -> None:
    """Make the names in a folder survive a power cut, where that can be asked for.

    Windows cannot open a folder, and some network and container file systems refuse to sync one.
    """
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # there, `fsync` leaves the data in the drive's own cache
        import fcntl

        with contextlib.suppress(OSError):  # not every file system has it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses while any process is reading `path`, as `big2 watch` does for a moment."""
    for _ in range(40):
        try:
            partial.replace(path)
            return
        except PermissionError:
            time.sleep(0.05)
    partial.replace(path)
