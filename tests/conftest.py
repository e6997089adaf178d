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


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """The table keeps its settings and games here, so that no test touches the user's own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("BIG2_HOME", str(folder))
    return folder
