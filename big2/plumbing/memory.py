"""Telling a lack of memory from other failures, without importing the libraries that report it."""

# Torch raises a RuntimeError. These are its words on Linux and macOS, on Windows, and on a GPU.
_TORCH_WORDS = ("can't allocate memory", "not enough memory", "out of memory")


def is_out_of_memory(error: BaseException | None) -> bool:
    """Whether `error`, or an error that it was raised from, says that memory ran out."""
    if error is None:
        return False
    if isinstance(error, RuntimeError) and any(words in str(error) for words in _TORCH_WORDS):
        return True
    return isinstance(error, MemoryError) or is_out_of_memory(error.__cause__)
