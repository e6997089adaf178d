"""Imports point one way, and heavy libraries load only where they are needed."""

import ast
import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

import big2

PLAY = """
import big2
game, agent = big2.Game(seed=0), big2.load_agent("heuristic")
while not game.over:
    game.play(agent.choose(game.view()))
big2.VectorEnv(2).reset()
big2.evaluate("random", "greedy", deals=2)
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


def imports_of(package):
    """The full name of everything that an import statement anywhere in the package names."""
    root, names = Path(importlib.util.find_spec(package).origin).parent, set()
    for path in root.rglob("*.py"):
        parts = path.relative_to(root).parent.parts
        if package == "big2" and parts[:1] in (("gui",), ("trainer",)):  # where a wheel installs them
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                module = "." * node.level + (node.module or "")
                module = importlib.util.resolve_name(module, ".".join([package, *parts]))
                names |= {f"{module}.{alias.name}" for alias in node.names}
    return names


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [("big2.gui", {"trainer"}), ("big2.trainer", {"gui", "pygame"}), ("big2", {"gui", "trainer", "pygame"})],
)
def test_imports_point_one_way(package, forbidden):
    imported = {name.removeprefix("big2.").split(".")[0] for name in imports_of(package)}
    assert "errors" in imported and not imported & forbidden


@pytest.mark.parametrize("plain", ["plain_rules.py", "plain_encoders.py"])
def test_the_plain_implementation_shares_no_code_with_the_engine(plain):
    tree = ast.parse((Path(__file__).parents[1] / "support" / plain).read_bytes())
    imports = [ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert imports and not any("big2" in line for line in imports)


def test_every_public_name_can_be_imported():
    assert all(getattr(big2, name) is not None for name in big2.__all__)
