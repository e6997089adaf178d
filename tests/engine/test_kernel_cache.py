"""Kernels compile once, with a word to the user, and an edit never leaves stale code running."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import big2

CALLEE = "from big2.engine.jit import subroutine\n@subroutine\ndef inner():\n    return {}\n"
CALLER = (
    "from big2.engine.callee import inner\nfrom big2.engine.jit import kernel\n"
    "@kernel\ndef outer():\n    return inner()\n@kernel\ndef other():\n    return 0\n"
)
SCRIPT = "from big2.engine.caller import other, outer; print(outer() + other(), len(outer.stats.cache_hits))"


def test_an_edit_to_a_callee_in_another_file_compiles_again(tmp_path):
    package = tmp_path / "big2"
    shutil.copytree(Path(big2.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "engine/caller.py").write_text(CALLER, encoding="utf-8")

    def run_with(answer):
        (package / "engine/callee.py").write_text(CALLEE.format(answer), encoding="utf-8")
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-B", "-c", SCRIPT]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )
        value, cache_hits = map(int, done.stdout.split())
        return {"value": value, "cached": bool(cache_hits), "notices": done.stderr.count("compiling kernels")}

    assert run_with(1) == {"value": 1, "cached": False, "notices": 1}
    assert run_with(1) == {"value": 1, "cached": True, "notices": 0}
    assert run_with(2) == {"value": 2, "cached": False, "notices": 1}
