"""Keeping compiled kernels on disk. The cache is never stale, and never stops a game when it fails.

Numba's own cache misses an edit to a callee in another file, and two processes can race for one of its file
names. Here a file is named after all that its code depends on, and holds that key too.
"""

import ast
import functools
import hashlib
import importlib.util
import pickle
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from big2.plumbing.files import write_atomically
from big2.plumbing.notices import tell_once

_CANNOT_WRITE = (
    "the compiled kernels cannot be saved, so every start compiles them again. "
    "To keep them, set NUMBA_CACHE_DIR to a folder that can be written."
)


class KernelCache(NullCache):  # type: ignore[misc]
    """Takes the place of one kernel's cache in Numba, which has no public way to supply one."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module, self._name = function.__module__, function.__qualname__
        self._digest = _digest_of(self._module)

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        key, path = self._place(signature, context.codegen())
        try:
            # zlib's checksum keeps damaged machine code from being run.
            stored_key, code = pickle.loads(zlib.decompress(path.read_bytes()))
            if stored_key == key:
                return CompileResult._rebuild(context, *code)
        except OSError:
            return None
        except zlib.error:
            pass
        tell_once("the saved kernels are damaged, and will be replaced.")
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if (
            not self._digest or result.library.has_dynamic_globals
        ):  # their addresses hold in this process only
            return
        key, path = self._place(signature, result.codegen)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, zlib.compress(dumps((key, result._reduce())), level=1))
        except OSError:
            tell_once(_CANNOT_WRITE)

    def _place(self, signature: Any, codegen: Any) -> tuple[str, Path]:
        versions = sys.implementation.cache_tag, numba.__version__, numba.config.BOUNDSCHECK, numba.config.OPT
        key = repr((self._module, self._name, self._digest, signature, codegen.magic_tuple(), versions))
        folder = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("big2", appauthor=False))
        return key, folder / "kernels" / f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}"


@functools.cache
def _digest_of(module: str) -> str | None:
    """Of all that a module's kernels can draw on: its source, and whatever of big2 it imports.

    None where big2 is installed as bytecode alone.
    """
    reached, waiting = set(), {module}
    while waiting:
        reached.add(name := waiting.pop())
        waiting |= _imports_of(name) - reached
    sources = "".join(map(_source_of, sorted(reached)))
    return hashlib.sha256(sources.encode()).hexdigest() if _source_of(module) else None


@functools.cache
def _source_of(module: str) -> str:
    loader: Any = sys.modules[module].__loader__
    return (hasattr(loader, "get_source") and loader.get_source(module)) or ""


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
    # A kernel draws on nothing from these, which serve files and words.
    apart = ("big2.plumbing", "big2.errors", "big2.language", "big2.engine.verdicts", "big2.rules.wording")
    ours = (name for name in names if name.partition(".")[0] == "big2" and name in sys.modules)
    return frozenset(name for name in ours if not name.startswith(apart))
