"""How functions are compiled. A *kernel* is called from Python, and a *subroutine* from a kernel."""

import gc
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable
from numpy.typing import NDArray

from big2.engine.compiler import FlatKernelCompiler, KernelCompiler, SubroutineCompiler
from big2.engine.kernel_cache import KernelCache
from big2.plumbing.notices import tell_once

Function = TypeVar("Function", bound=Callable[..., Any])
Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
Bytes: TypeAlias = NDArray[np.int8]
Struct: TypeAlias = Any  # one element of a structured array; kernels read its fields as attributes
Structs: TypeAlias = NDArray[Any]

int64: Any = np.int64  # in a kernel, `int` would leave a narrow integer narrow

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function, compiler: type[KernelCompiler] = KernelCompiler) -> Function:
    """Compile a function that Python calls, and keep the result on disk."""
    compiled = numba.njit(nogil=True, pipeline_class=compiler, **_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def flat_kernel(function: Function) -> Function:
    """A kernel with all its subroutines inlined: faster if they are short, and slower to compile."""
    return kernel(function, FlatKernelCompiler)


def subroutine(function: Function) -> Function:
    """Compile a function into the kernels that call it."""
    # A subroutine allocates nothing, so it need not count references to its arrays (`_nrt`), which is slow.
    register = register_jitable(_nrt=False, pipeline_class=SubroutineCompiler, **_OPTIONS)
    return cast(Function, register(function))


class _WhileCompiling(event.Listener):  # type: ignore[misc]
    """Tells the user why nothing seems to happen, and holds off the garbage collector, which is slow here."""

    def __init__(self) -> None:
        self._was_collecting: list[bool] = []

    def on_start(self, compilation: Any) -> None:
        if isinstance(compilation.data["dispatcher"]._cache, KernelCache):
            tell_once("compiling kernels; they are kept for later runs.")
            self._was_collecting.append(gc.isenabled())
            gc.disable()

    def on_end(self, compilation: Any) -> None:
        if isinstance(compilation.data["dispatcher"]._cache, KernelCache) and self._was_collecting.pop():
            gc.enable()


event.register("numba:compile", _WhileCompiling())
