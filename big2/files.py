"""Reading the small files that people type, and writing files that survive a crash."""

import io
import os
import time
import tomllib
from pathlib import Path
from typing import Any

from big2.errors import Big2Error

MAX_TEXT_BYTES = 1_000_000


def user_path(text: str | os.PathLike[str]) -> Path:
    """A path as typed, with `~` expanded. An empty one, as from an unset shell variable, is refused."""
    if not os.fspath(text):
        raise Big2Error("a path cannot be empty")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises for an unknown user)


def read_bytes(path: Path, what: str, limit: int) -> bytes:
    """The contents of a file of at most `limit` bytes. `what` names it in errors."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # pipes and devices report none
            data = b"" if size > limit else file.read((size or limit) + 1)
    except OSError as error:
        raise Big2Error(f"cannot read the {what} {path}: {error.strerror}") from None
    if max(size, len(data)) > limit:
        raise Big2Error(f"the {what} {path} is larger than the limit of {limit:,} bytes")
    return data


def read_text(path: Path, what: str, limit: int = MAX_TEXT_BYTES) -> str:
    """UTF-8 text, without any byte-order mark and with every line end as a newline."""
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, what, limit)), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise Big2Error(f"the {what} {path} is not UTF-8 text; save it as UTF-8") from None


def read_toml(path: Path, what: str) -> dict[str, Any]:
    return parse_toml(read_text(path, what), path, what)


def parse_toml(text: str, path: Path, what: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Big2Error(f"the {what} {path} is not valid TOML: {error}") from None


def write_atomically(path: Path, data: bytes) -> None:
    """After a crash or a power cut, `path` holds either its old contents or all of `data`."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(partial, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # not the temporary name
    finally:
        partial.unlink(missing_ok=True)
    if os.name == "posix":  # Windows cannot open a folder, and journals the rename itself
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses while any process is reading `path`, as `big2 watch` does for a moment."""
    for _ in range(40):
        try:
            partial.replace(path)
            return
        except PermissionError:
            time.sleep(0.05)
    partial.replace(path)
