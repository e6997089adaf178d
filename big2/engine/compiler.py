"""Numba's compiler, cut down to what kernels need, since a first start waits for it.

Numba optimises every function and turns it into machine code, and then does both again inside each caller.
Here that happens once, in the kernel.
"""

from typing import Any

import llvmlite
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder

# For `with`, closures, literals and other things that no kernel has.
_NEEDLESS_PASSES = {
    "WithLifting",
    "MakeFunctionToJitFunction",
    "InlineInlinables",
    "FindLiterallyCalls",
    "LiteralUnroll",
    "LiteralPropagationSubPipelinePass",
    "InlineOverloads",
    "RewriteDynamicRaises",
    "DeadBranchPrune",
    "RewriteSemanticConstants",
}
_OURS = "_ZN4big2"  # how the compiled names of this package's functions begin
# Older releases put a function's attribute on its result, which LLVM refuses.
_CAN_FORCE_INLINING = tuple(map(int, llvmlite.__version__.split(".")[:2])) >= (0, 48)


class _OptimisedOnce(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _LinkedOnly(_OptimisedOnce):
    """Code that is never run by itself."""

    @property
    def codegen(self) -> Any:
        return self  # so that Numba calls this `set_env`: with no machine code, there is nowhere to put one

    def set_env(self, name: str, environment: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Flattened(_OptimisedOnce):
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.name.startswith(_OURS) and not function.is_declaration:
                function.add_function_attribute("alwaysinline")
        super()._optimize_final_module()


class KernelCompiler(CompilerBase):  # type: ignore[misc]
    library_class = _OptimisedOnce

    def define_pipelines(self) -> list[Any]:
        self.state.library = self.library_class(
            self.state.targetctx.codegen(), self.state.func_id.func_qualname
        )
        self.state.library.enable_object_caching()
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [step for step in pipeline.passes if step[0].__name__ not in _NEEDLESS_PASSES]
        pipeline.finalize()
        return [pipeline]


class FlatKernelCompiler(KernelCompiler):
    library_class = _Flattened if _CAN_FORCE_INLINING else _OptimisedOnce


class SubroutineCompiler(KernelCompiler):
    library_class = _LinkedOnly
