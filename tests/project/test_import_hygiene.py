"""Imports point one way, and heavy libraries load only where they are needed."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import big2

ROOT = Path(__file__).parents[2]
PLAY = """
import big2
game, agent = big2.Game(seed=0), big2.load_agent("heuristic")
while not game.over:
    game.play(agent.choose(game.view()))
big2.VectorEnv(2).reset()
big2.evaluate("level:3", "champion", deals=2)
big2.review(game, worlds=2)
big2.load_agent("search:champion,worlds=2").choose(big2.Game(0).view())
big2.load_agent("champion").inspect(big2.Game(0).view())
"""
EXPLAIN = "from big2.__main__ import main; main(['--help']); main(['rules']); main(['rules', 'taiwan'])"


@pytest.mark.parametrize(
    ("script", "unwanted"),
    [(PLAY, {"torch", "pygame"}), (EXPLAIN, {"torch", "pygame", "numba", "numpy"})],
    ids=["playing", "explaining"],
)
def test_what_is_not_needed_is_not_imported(script, unwanted):
    command = [sys.executable, "-c", f"{script}\nimport sys; print(); print(*sys.modules)"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    modules = set(output.splitlines()[-1].split())
    assert "big2.rules" in modules and not modules & unwanted


@pytest.fixture
def package(tmp_path):
    """The source as a wheel lays it out. In the repository import-linter would not see gui/ and trainer/."""
    for folder, place in [("big2", "big2"), ("gui", "big2/gui"), ("trainer", "big2/trainer")]:
        shutil.copytree(ROOT / folder, tmp_path / place, ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path / "big2"


def lint_imports(package):
    """Check the contracts of pyproject.toml."""
    script = "from importlinter.cli import lint_imports_command; lint_imports_command()"
    command = [sys.executable, "-c", script, "--no-cache", ROOT / "pyproject.toml"]
    options = {"env": os.environ | {"PYTHONUTF8": "1"}, "encoding": "utf-8"}
    return subprocess.run(command, cwd=package.parent, capture_output=True, **options)


def test_imports_point_one_way(package):
    result = lint_imports(package)
    assert result.returncode == 0, result.stdout + result.stderr


def test_an_import_the_wrong_way_is_caught(package):
    (package / "gui" / "wrong.py").write_text("from big2.trainer import settings")
    (package / "engine" / "wrong.py").write_text("from ..observations import LAYOUTS")
    result = lint_imports(package)
    assert result.returncode == 1
    assert "big2.gui.wrong ->" in result.stdout and "big2.engine.wrong ->" in result.stdout


def test_no_module_imports_a_private_name():
    """Ruff's rule for this lets through every import from within the same package."""
    private = [
        f"{path.relative_to(ROOT)}: {alias.name}"
        for folder in ("big2", "gui", "trainer", "benchmarks", "examples", "docs")
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.name.startswith("_")
    ]
    assert not private


@pytest.mark.parametrize("plain", ["plain_rules.py", "plain_encoders.py"])
def test_the_plain_implementation_shares_no_code_with_the_engine(plain):
    tree = ast.parse((ROOT / "tests" / "support" / plain).read_bytes())
    imports = [ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert imports and not any("big2" in line for line in imports)


def test_a_bare_import_reaches_every_module():
    script = "import big2; print(big2.observations.MOVES.name, big2.envs.__name__, hasattr(big2, 'nothing'))"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.split() == ["moves", "big2.envs", "False"]


def test_type_checkers_see_every_public_name():
    tree = ast.parse((ROOT / "big2" / "__init__.py").read_bytes())
    assert {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias)} == {None, *dir(big2)}
