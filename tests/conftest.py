"""Fixtures that several test files share."""

import os
import signal
from pathlib import Path

import pytest


def pytest_configure():
    # A background job starts with Ctrl-C ignored, and the tests of Ctrl-C would then wait for ever.
    signal.signal(signal.SIGINT, signal.default_int_handler)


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


@pytest.fixture
def short_runs(monkeypatch):
    """Cuts every `big2.train` to two small updates, for examples and pages. Returns the runs so far."""
    import big2

    train, runs = big2.train, []
    small = {"minutes": None, "games": 32, "games_per_update": 16, "eval_deals": 2, "workers": 1}

    def short(*arguments, **settings):
        runs.append(train(*arguments, **settings | small))
        return runs[-1]

    monkeypatch.setattr(big2, "train", short)
    return runs


@pytest.fixture
def short_matches(monkeypatch):
    """Cuts every `big2.evaluate` to a few deals."""
    import big2

    evaluate = big2.evaluate
    monkeypatch.setattr(
        big2, "evaluate", lambda *agents, **options: evaluate(*agents, **options | {"deals": 4})
    )
