"""Kernels compile once, with a word to the user, and a stale or broken cache never stops or misleads them."""

import compileall
import errno
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import numba
import pytest

import big2
from big2.agents.search.beliefs import shipped_file
from big2.engine import kernel_cache
from big2.engine.deals import seeded_deals
from big2.plumbing.notices import tell_once

NO_BYTECODE = shutil.ignore_patterns("__pycache__")
CALLEE = "from big2.engine.jit import subroutine\n@subroutine\ndef inner():\n    return {}\n"
CALLER = (
    "from big2.engine.callee import inner\nfrom big2.engine.jit import kernel\n"
    "@kernel\ndef outer():\n    return inner()\n@kernel\ndef other():\n    return 0\n"
)
TINY = "from big2.engine.jit import kernel\n@kernel\ndef answer():\n    return 42\n"
SCRIPT = "from big2.engine.caller import other, outer; print(outer() + other(), len(outer.stats.cache_hits))"


def test_an_edit_to_a_callee_in_another_file_compiles_again(tmp_path):
    package = tmp_path / "big2"
    shutil.copytree(Path(big2.__file__).parent, package, ignore=NO_BYTECODE)
    (package / "engine/caller.py").write_text(CALLER, encoding="utf-8")

    def run_with(answer):
        (package / "engine/callee.py").write_text(CALLEE.format(answer), encoding="utf-8")
        environment = {**os.environ, "PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path)}
        command = [sys.executable, "-B", "-c", SCRIPT]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )
        value, cache_hits = map(int, done.stdout.split())
        return {"value": value, "cached": bool(cache_hits), "notices": done.stderr.count("compiling kernels")}

    assert run_with(1) == {"value": 1, "cached": False, "notices": 1}
    assert run_with(1) == {"value": 1, "cached": True, "notices": 0}
    assert run_with(2) == {"value": 2, "cached": False, "notices": 1}


@pytest.fixture
def start(tmp_path, monkeypatch, capsys):
    """Load a module afresh and call its kernel. Returns whether the cache served it, and any warnings."""
    (tmp_path / "tiny.py").write_text(TINY, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def start():
        tell_once.cache_clear()
        answer = importlib.import_module("tiny").answer
        assert answer() == 42
        del sys.modules["tiny"]
        warnings = [line for line in capsys.readouterr().err.splitlines() if "compiling" not in line]
        return bool(answer.stats.cache_hits), warnings

    return start


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-200] + bytes(100) + data[-100:]])
def test_a_damaged_cache_is_replaced_with_one_line_of_warning(start, tmp_path, damage):
    assert start() == (False, [])
    (path,) = (tmp_path / "kernels").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert start() == (False, ["big2: the saved kernels are damaged, and will be replaced."])
    assert start() == (True, [])


def test_the_code_of_another_key_is_never_run(start, tmp_path):
    start()
    (first,) = (tmp_path / "kernels").iterdir()
    (tmp_path / "tiny.py").write_text(TINY.replace("42", "6 * 7"), encoding="utf-8")
    for cached in (kernel_cache._digest_of, kernel_cache._source_of):
        cached.cache_clear()
    start()
    (second,) = set((tmp_path / "kernels").iterdir()) - {first}
    second.write_bytes(first.read_bytes())
    assert start() == (False, ["big2: the saved kernels are damaged, and will be replaced."])


@pytest.mark.parametrize("form", ["zip", "bytecode"])
def test_big2_runs_without_its_source_files(tmp_path, form):
    package = shutil.copytree(Path(big2.__file__).parent, tmp_path / "in/big2", ignore=NO_BYTECODE)
    shutil.copytree(shipped_file().parent, package / "checkpoints", ignore=NO_BYTECODE, dirs_exist_ok=True)
    if form == "zip":
        path = shutil.make_archive(tmp_path / "big2", "zip", package.parent)
    else:
        compileall.compile_dir(path := package.parent, legacy=True, quiet=1)
        for source in package.rglob("*.py"):
            source.unlink()
    script = "import big2.engine.deals as d; print(d.seeded_deals(7, 0, 1).tolist(), d.__file__)"
    script += "; import big2, sys; big2.load_agent('champion', rules='classic'); big2.load_beliefs()"
    script += (
        "; from big2.agents.programs.running import Program; Program([sys.executable, '-V'], '.').close()"
    )
    environment = {**os.environ, "PYTHONPATH": str(path), "PYTHONIOENCODING": "utf-8"}
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, cwd=tmp_path, env=environment, encoding="utf-8", capture_output=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(f"{seeded_deals(7, 0, 1).tolist()} {path}") and "keeper" not in done.stderr


def test_kernels_run_with_no_place_for_a_cache(start, tmp_path):
    (tmp_path / "kernels").touch()  # a file in a folder's place stops even the superuser
    _, (warning,) = start()
    assert "set NUMBA_CACHE_DIR" in warning


def test_kernels_run_when_the_disk_is_full(start, monkeypatch):
    monkeypatch.setattr(os, "replace", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    _, (warning,) = start()
    assert "cannot be saved" in warning
