"""What the installed torch says that Apple's GPU lacks. Every build of torch ships both of these lists."""

import ast
import functools
import re
from pathlib import Path

import torch
import torchgen

_KERNELS = Path(torchgen.__file__).parent / "packaged/ATen/native/native_functions.yaml"
_FAILURES = Path(torch.__file__).parent / "testing/_internal/common_mps.py"
_FAILURE_LISTS = ("UNIMPLEMENTED_XFAILLIST", "ON_MPS_XFAILLIST", "XFAILLIST_GRAD")


def lacking(operations):
    """The names of those `operations` that MPS lacks. Each maps to the types of its tensors."""
    declared, failing = _declarations(_KERNELS), _expected_failures(_FAILURES)

    def has_kernel(name):
        delegate = re.search(r"structured_delegate: (\S+)", declared[name])
        if re.search(r"\b(MPS\b|Composite)", declared[name]):
            return True
        return has_kernel(delegate[1]) if delegate else "dispatch:" not in declared[name]

    def fails(name, types):
        listed = failing.get(name.partition(".")[0].removesuffix("_"), set())
        return listed is None or types & (listed | {torch.float64})

    names = {operation.name().removeprefix("aten::"): types for operation, types in operations.items()}
    return {name for name, types in names.items() if not has_kernel(name) or fails(name, types)}


@functools.cache
def _declarations(path):
    text = re.sub(r"#.*", "", path.read_text(encoding="utf-8"))
    return {entry.partition("(")[0]: entry for entry in text.split("\n- func: ")[1:]}


@functools.cache
def _expected_failures(path):
    """The types at which each operation fails in torch's own tests, or None for all."""
    failing = {}
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case ast.Assign([ast.Name(title)], ast.Dict(keys, values)) | ast.AnnAssign(
                ast.Name(title), _, ast.Dict(keys, values)
            ) if title in _FAILURE_LISTS:
                for key, types in zip(keys, values, strict=True):
                    name = key.value.removeprefix("nn.functional.").replace(".", "_")
                    listed = isinstance(types, ast.List)
                    failing[name] = {getattr(torch, one.attr) for one in types.elts} if listed else None
    return failing
