"""Fixtures that several test files share."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference():
    """The folder of recorded games and the 2018 weights, which are not part of this project."""
    folder = os.environ.get("BIG2_REFERENCE")
    if not folder:
        pytest.skip("BIG2_REFERENCE is not set to the folder of reference data")
    return Path(folder)
