"""Carrying the user's code to a worker, and its errors back with the user's own lines in them."""

import ast
import io
import marshal
import pickle
import traceback
from contextlib import suppress
from types import CodeType, TracebackType
from typing import Any

import cloudpickle
from tblib import pickling_support


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop the name of its file
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, TracebackType):
            frames = traceback.walk_tb(value)
            return _traceback_of, ([(at.f_code.co_filename, at.f_code.co_name, line) for at, line in frames],)
        return super().reducer_override(value)


def pack(value: object) -> bytes:
    """For `pickle.loads`. A class or a function of a script or a notebook travels whole, with its globals."""
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()


def pack_error(error: BaseException) -> tuple[bytes, str]:
    """The arguments of `unpack_error`. Only for workers: it changes how the process pickles errors."""
    text = "".join(traceback.format_exception(error))
    with suppress(Exception):
        pickling_support.install(error)
        return pack(error), text
    return b"", text


def unpack_error(packed: bytes, text: str) -> BaseException:
    """The worker's own exception, with its traceback and causes; or their text, if it could not travel."""
    with suppress(Exception):
        error: BaseException = pickle.loads(packed)
        return error
    return RuntimeError(f"a worker failed:\n{text}")


def _traceback_of(places: list[tuple[str, str, int | None]]) -> TracebackType | None:
    """A frame cannot be pickled, so each file, function and line gets a stand-in that raises from there.

    Unlike tblib's, these have no columns, from which Python would underline the wrong part of each line.
    """
    rebuilt = None
    for file, function, line in reversed(places):
        tree = ast.parse("raise LookupError")
        for node in ast.walk(tree):
            vars(node).update(lineno=line or 1, end_lineno=line or 1, col_offset=-1, end_col_offset=-1)
        try:
            exec(compile(tree, file, "exec").replace(co_name=function), {})
        except LookupError as error:
            stand_in = error.__traceback__ and error.__traceback__.tb_next
            assert stand_in
            rebuilt = TracebackType(rebuilt, stand_in.tb_frame, stand_in.tb_lasti, stand_in.tb_lineno)
    return rebuilt
