"""A class's name says which class it is, and no files import each other in a circle."""

import ast
import graphlib
import importlib.util
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = {"big2": "big2", "gui": "big2.gui", "trainer": "big2.trainer"}


@pytest.fixture(scope="module")
def sources():
    """Each file's tree, by a name such as `big2.rules.loading` or `big2.rules.__init__`."""
    return {
        ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]): ast.parse(
            path.read_bytes()
        )
        for folder, package in PACKAGES.items()
        for path in (ROOT / folder).rglob("*.py")
    }


def imports_of(name, sources):
    """The files that one file imports, in functions and under TYPE_CHECKING too."""

    def file_of(module):
        return next((file for file in (module, f"{module}.__init__") if file in sources), None)

    files = set()
    for node in ast.walk(sources[name]):
        if isinstance(node, ast.Import):
            files |= {file_of(alias.name) for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name(
                "." * node.level + (node.module or ""), name.rpartition(".")[0]
            )
            files |= {file_of(f"{module}.{alias.name}") or file_of(module) for alias in node.names}
    return files - {None}


def circle_in(sources):
    """Some files that import each other, or None. The package's own exports are lazy, and do not count."""
    graph = {name: imports_of(name, sources) for name in sorted(sources) if name != "big2.__init__"}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return None


def test_no_class_name_is_defined_twice(sources):
    classes = [
        node.name for tree in sources.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)
    ]
    assert len(classes) > 100
    assert not {name for name, times in Counter(classes).items() if times > 1}


def test_no_files_import_each_other_in_a_circle(sources):
    assert circle_in(sources) is None


@pytest.mark.parametrize(
    "back",
    [
        "import big2.a",
        "from big2 import a",
        "def late():\n    from big2.a import name",
        "if TYPE_CHECKING:\n    from ..a import Name",
    ],
)
def test_a_circle_is_found_however_it_is_written(back):
    files = {"big2.a": "from big2.b import name", "big2.b.__init__": "from . import c", "big2.b.c": back}
    assert set(circle_in({name: ast.parse(text) for name, text in files.items()})) == files.keys()
