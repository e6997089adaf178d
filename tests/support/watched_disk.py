"""A folder whose file-system calls are all seen, and which knows what a power cut would leave of it.

The model is the least that POSIX promises. A file's bytes are safe once the file has been synced, and its
name once the folder that holds it has been synced.
"""

import builtins
import io
import os
import stat
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

_open, _os_open = io.open, os.open


class Call(NamedTuple):
    name: str
    path: str
    needs_space: bool

    def __str__(self):
        return f"{self.name} {self.path}"


def read_image(root):
    """An image is all that a folder holds: for each relative path, a file's bytes, or None for a folder."""
    return {path.relative_to(root): _bytes_of(path) for path in sorted(root.rglob("*"))}


def write_image(root, image):
    root.mkdir()
    for path, data in sorted(image.items()):
        (root / path).mkdir() if data is None else (root / path).write_bytes(data)


def _bytes_of(path):
    if path.is_dir():
        return None
    with _open(path, "rb") as file:
        return file.read()


class WatchedDisk:
    """While in use, `before(call)` runs ahead of every call on a path under `root`, and may make it fail.

    The `after_` methods need `for_crashes`, which reads the whole folder around every call.
    """

    def __init__(self, root, before, *, for_crashes=True):
        self.root, self._before = root, before
        self._read = (lambda: read_image(root)) if for_crashes else dict
        self._paths = {}  # by file descriptor
        self._held = {}  # by inode, an open descriptor, so that its number is not given to a new file
        self._safe = {}  # by inode: a file's synced bytes, or a folder's synced {name: inode}
        self._patches = ExitStack()
        for path in (root, *root.rglob("*")):
            self._sync(self._hold(path), path)
        self._image = self._read()

    def __enter__(self):
        replacements = [(io, "open", self._open), (builtins, "open", self._open)]
        replacements += [(os, "open", self._os_open), (os, "fsync", self._fsync)]
        for name in ("mkdir", "replace", "rename", "unlink", "chmod"):
            replacements.append((os, name, self._watched(name, needs_space=name not in ("unlink", "chmod"))))
        for owner, name, replacement in replacements:
            self._patches.enter_context(mock.patch.object(owner, name, replacement))
        return self

    def __exit__(self, *_):
        self._patches.close()
        for descriptor in self._held.values():
            os.close(descriptor)

    def after_kill(self):
        """The system keeps what it was given. What Python still had in its buffers is lost."""
        return self._image

    def after_power_cut(self):
        """Every name and every byte that was not synced is lost."""
        return dict(self._safe_entries(self.root.stat().st_ino, Path()))

    def after_power_cut_with_names_kept(self):
        """The journal has the new names, but the bytes that were not synced are lost."""
        return {
            path: None if data is None else self._safe.get((self.root / path).stat().st_ino, b"")
            for path, data in self._image.items()
        }

    @contextmanager
    def call(self, name, path, *, needs_space):
        assert self._read() == self._image, f"a call that is not watched came before {name} {path}"
        self._before(Call(name, os.path.relpath(path, self.root), needs_space))
        try:
            yield
        finally:
            self._image = self._read()

    def _safe_entries(self, folder, path):
        for name, inode in self._safe.get(folder, {}).items():
            if stat.S_ISDIR(os.fstat(self._held[inode]).st_mode):
                yield path / name, None
                yield from self._safe_entries(inode, path / name)
            else:
                yield path / name, self._safe.get(inode, b"")

    def _hold(self, path):
        inode = path.stat().st_ino
        if inode not in self._held:
            self._held[inode] = _os_open(path, os.O_RDONLY)
        return inode

    def _sync(self, inode, path):
        is_folder = path.is_dir()
        self._safe[inode] = {p.name: self._hold(p) for p in path.iterdir()} if is_folder else _bytes_of(path)

    def _is_watched(self, path):
        return isinstance(path, str | Path) and Path(path).absolute().is_relative_to(self.root)

    def _watched(self, name, needs_space):
        original = getattr(os, name)

        def watched(path, *arguments, **options):
            if not self._is_watched(path):
                return original(path, *arguments, **options)
            exists_already = name == "mkdir" and Path(path).exists()
            target = arguments[0] if name in ("replace", "rename") else path
            with self.call(name, target, needs_space=needs_space and not exists_already):
                return original(path, *arguments, **options)

        return watched

    def _os_open(self, path, flags, *arguments, **options):
        if not self._is_watched(path):
            return _os_open(path, flags, *arguments, **options)
        with self.call("open", path, needs_space=bool(flags & os.O_CREAT) and not Path(path).exists()):
            descriptor = _os_open(path, flags, *arguments, **options)
        self._paths[descriptor] = Path(path)
        return descriptor

    def _open(self, path, mode="r", *arguments, **options):
        if not self._is_watched(path):
            return _open(path, mode, *arguments, **options)
        with self.call("open", path, needs_space="r" not in mode and not Path(path).exists()):
            if "r" in mode and "+" not in mode:
                return _open(path, mode, *arguments, **options)
            assert "b" in mode, "text files are not watched"
            raw = _WatchedFile(path, mode.replace("b", ""), self)
        self._paths[raw.fileno()] = Path(path)
        return io.BufferedRandom(raw) if "+" in mode else io.BufferedWriter(raw)

    def _fsync(self, descriptor):
        path = self._paths.get(descriptor)
        if path and path.exists() and os.path.samestat(path.stat(), os.fstat(descriptor)):
            # A network disk may say only now that it is full.
            with self.call("fsync", path, needs_space=True):
                self._sync(self._hold(path), path)


class _WatchedFile(io.FileIO):
    def __init__(self, path, mode, disk):
        super().__init__(path, mode)
        self._disk, self._torn = disk, False

    def write(self, data):
        """Each write is torn in two: Python's buffer sends the second half in a call of its own."""
        self._torn = not self._torn and len(data) > 1
        with self._disk.call("write", self.name, needs_space=True):
            return super().write(data[: len(data) // 2] if self._torn else data)

    def truncate(self, size=None):
        with self._disk.call("truncate", self.name, needs_space=False):
            return super().truncate(size)
