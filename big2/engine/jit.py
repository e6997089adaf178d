"""How kernels are compiled and cached."""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
Bytes: TypeAlias = NDArray[np.int8]
Struct: TypeAlias = Any  # one element of a structured array; kernels read its fields as attributes
Structs: TypeAlias = NDArray[Any]


def _digest_sources(package: Path) -> str:
    """A digest of every file from which a kernel in another file may take a function or a constant."""
    files = [package / "cards.py", package / "rules" / "__init__.py"]
    files += [*sorted(package.glob("engine/*.py")), *sorted(package.glob("observations/*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


_DIGEST = _digest_sources(Path(__file__).parent.parent)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result on disk."""
    # Numba checks only the function's own file before it trusts its cache. It names cache files after
    # the function, so with the digest in the name an edit to a callee elsewhere is a miss too.
    function.__qualname__ += f"_{_DIGEST}"
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def subroutine(function: Function) -> Function:
    """Compile a function into the kernels that call it."""
    # A subroutine allocates nothing, so it need not count references to its arrays (`_nrt`), which is slow.
    return cast(Function, register_jitable(error_model="numpy", forceinline=True, _nrt=False)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Tells the user, once, why nothing seems to happen."""

    told = False

    def on_start(self, compilation: Any) -> None:
        if not self.told and compilation.data["dispatcher"].py_func.__qualname__.endswith(_DIGEST):
            self.told = True
            print("big2: compiling kernels; they are kept for later runs.", file=sys.stderr, flush=True)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
