"""Every Python block of the README and the docs runs: a page's blocks in order, in one namespace."""

import re
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^( *)```(?:python|py)\b.*\n((?s:.*?))^\1```", re.MULTILINE)
NEEDS_RL_LIBRARIES = {"libraries.md"}
LONG_MATCHES = {"research.md", "tutorial.md"}


def blocks_of(page):
    """Compiled so that a traceback gives the line of the page."""
    text = page.read_text(encoding="utf-8")
    return [
        compile("\n" * text.count("\n", 0, block.start(2)) + textwrap.dedent(block[2]), str(page), "exec")
        for block in BLOCK.finditer(text)
    ]


def run_page(page):
    namespace = {"__name__": "__main__"}
    for block in blocks_of(page):
        exec(block, namespace)
    return namespace


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.examples] * (page.name in NEEDS_RL_LIBRARIES))
        for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
        if BLOCK.search(page.read_text(encoding="utf-8"))
    ],
)
def test_the_blocks_of_a_page_run(page, tmp_path, monkeypatch, request, short_runs):
    if page.name in LONG_MATCHES:
        request.getfixturevalue("short_matches")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    run_page(page)


def test_a_broken_block_fails_with_its_line(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```python\nx = 0\n```\n\n```\nnot code\n```\n- a list\n  ```python\n  1 / x\n  ```\n")
    with pytest.raises(ZeroDivisionError) as failure:
        run_page(page)
    assert failure.traceback[-1].lineno + 1 == 10
