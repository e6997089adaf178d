"""A seeded sample of the crash points; benchmarks/crash_points.py tries them all."""

import os
import random

import pytest
from big2.trainer.storage.metrics import MetricsLog

from big2.plumbing import files

from support.crash_points import CRASHES, FULL_DISKS, CrashPoints

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the simulated disk follows POSIX's rules")


@pytest.fixture(scope="module")
def points(tmp_path_factory):
    return CrashPoints(tmp_path_factory.mktemp("crashes"), late_writer=True)


def shuffled(points, fault):
    cases = [case for case in points.cases if case.fault == fault]
    return random.Random(fault).sample(cases, len(cases))


@pytest.mark.parametrize("fault", [*CRASHES, *FULL_DISKS])
def test_a_run_resumes_as_if_nothing_had_happened(points, fault):
    for case in shuffled(points, fault)[:8]:
        points.check(case)


def write_in_place(target):
    with target.open("wb") as file:
        yield file
        file.flush()
        files.sync_file(file)
    files.sync_folder(target.parent)


@pytest.mark.parametrize(
    ("owner", "name", "replacement", "fault"),
    [
        (files, "sync_file", lambda file: None, "power cut, names kept"),
        (files, "sync_folder", lambda folder: None, "power cut"),
        (MetricsLog, "sync", lambda log: None, "power cut"),
        (files, "_write_beside", write_in_place, "kill"),
    ],
    ids=["a file's sync", "a folder's sync", "the metrics' sync", "the rename"],
)
def test_the_check_fails_without(tmp_path, monkeypatch, owner, name, replacement, fault):
    monkeypatch.setattr(owner, name, replacement)
    points = CrashPoints(tmp_path, late_writer=True)
    with pytest.raises(AssertionError, match=f"^{fault} before call") as failure:
        for case in shuffled(points, fault):
            points.check(case)
    print(failure.value)
