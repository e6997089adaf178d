"""How functions are compiled. A *kernel* is called from Python, and a *subroutine* from a kernel."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable
from numpy.typing import NDArray

from big2.engine.kernel_cache import KernelCache
from big2.plumbing.notices import tell_once

Function = TypeVar("Function", bound=Callable[..., Any])
Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
Bytes: TypeAlias = NDArray[np.int8]
Struct: TypeAlias = Any  # one element of a structured array; kernels read its fields as attributes
Structs: TypeAlias = NDArray[Any]


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result on disk."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """Compile a function into the kernels that call it."""
    # A subroutine allocates nothing, so it need not count references to its arrays (`_nrt`), which is slow.
    return cast(Function, register_jitable(error_model="numpy", forceinline=True, _nrt=False)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Tells the user why nothing seems to happen."""

    def on_start(self, compilation: Any) -> None:
        if isinstance(compilation.data["dispatcher"]._cache, KernelCache):
            tell_once("compiling kernels; they are kept for later runs.")

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
