"""Keeping compiled kernels on disk. The cache is never stale, and never stops a game when it fails."""

import ast
import contextlib
import functools
import hashlib
import importlib.util
import pickle
import sys
import zlib
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

_CANNOT_WRITE = (
    "the compiled kernels cannot be saved, so every start compiles them again. "
    "To keep them, set NUMBA_CACHE_DIR to a folder that can be written."
)


def keep_on_disk(compiled: Any) -> bool:
    """Give a kernel its cache. Returns False if there is no place for one."""
    # Numba checks only the function's own file before it trusts its cache. It names cache files after
    # the function, so with the digest in the name an edit to a callee elsewhere is a miss too.
    compiled.py_func.__qualname__ += f"_{digest_of(compiled.py_func.__module__)}"
    try:
        cache = FunctionCache(compiled.py_func)
    except (RuntimeError, OSError):  # how Numba says that none of its places can be written
        tell_once(_CANNOT_WRITE)
        return False
    # Numba has no public way to survive a failed read or write.
    cache._cache_file = _ForgivingFiles(cache._cache_file)
    compiled._cache = cache
    return True


@functools.cache
def digest_of(module: str) -> str:
    """A digest of all that a module's kernels can draw on: its source, and whatever of big2 it imports."""
    reached, waiting = set(), {module}
    while waiting:
        reached.add(name := waiting.pop())
        waiting |= _imports_of(name) - reached
    return hashlib.sha256(b"".join(map(_source_of, sorted(reached)))).hexdigest()[:12]


@functools.cache
def tell_once(message: str) -> None:
    with contextlib.suppress(OSError, ValueError):  # stderr may be closed
        print(f"big2: {message}", file=sys.stderr, flush=True)


@functools.cache
def _source_of(module: str) -> bytes:
    return Path(str(sys.modules[module].__file__)).read_bytes()


@functools.cache
def _imports_of(module: str) -> frozenset[str]:
    """The modules of big2 that a module imports at its top level, which is where a kernel finds its names."""
    names = set()
    for statement in ast.parse(_source_of(module)).body:
        if isinstance(statement, ast.Import):
            names |= {alias.name for alias in statement.names}
        elif isinstance(statement, ast.ImportFrom):
            relative = "." * statement.level + (statement.module or "")
            origin = importlib.util.resolve_name(relative, sys.modules[module].__package__)
            submodules = [f"{origin}.{alias.name}" for alias in statement.names]
            names |= {name if name in sys.modules else origin for name in submodules}
    return frozenset(name for name in names if name.partition(".")[0] == "big2" and name in sys.modules)


class _ForgivingFiles:
    """Numba's cache files for one kernel, where damage counts as a miss and a failed write as a warning."""

    def __init__(self, files: Any) -> None:
        self._files = files

    def load(self, key: Any) -> Any:
        try:
            packed = self._files.load(key)
            # zlib's checksum keeps damaged machine code from being run.
            return None if packed is None else pickle.loads(zlib.decompress(packed))
        except Exception:  # a damaged pickle can raise anything
            tell_once("the saved kernels are damaged, and will be replaced.")
            self.flush()
            return None

    def save(self, key: Any, data: Any) -> None:
        try:
            self._files.save(key, zlib.compress(dumps(data), level=1))
        except Exception:  # it first reads the index, which may be damaged and read-only
            tell_once(_CANNOT_WRITE)

    def flush(self) -> None:
        with contextlib.suppress(OSError):
            self._files.flush()
