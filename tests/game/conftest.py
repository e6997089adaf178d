"""Fixtures for the tests of records."""

import pytest

from big2 import load_record


@pytest.fixture
def load(tmp_path):
    """Read a text as the record `game.txt`."""

    def load(text):
        (tmp_path / "game.txt").write_bytes(text.encode())
        return load_record(tmp_path / "game.txt")

    return load
