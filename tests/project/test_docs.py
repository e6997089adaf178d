"""Every Python block of the README and the docs runs: a page's blocks in order, in one namespace."""

import re
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^( *)```(?:python|py)\b.*\n((?s:.*?))^\1```", re.MULTILINE)
FENCE = re.compile(r"^ *```(?s:.*?)^ *```", re.MULTILINE)
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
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
        for page in PAGES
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


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """The file and the anchor of each link within the project."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCE.sub("", page.read_text(encoding="utf-8")))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in links]


def test_every_link_leads_somewhere():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert not broken


def test_the_readme_links_every_page():
    assert set(PAGES) - {target for target, _ in links_of(ROOT / "README.md")} <= {ROOT / "README.md"}


def test_the_chinese_page_installs_as_the_readme_does():
    def commands(page):
        return re.findall(
            r"```(?:powershell|sh)\n.*?```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL
        )

    assert commands("docs/chinese.md") == commands("README.md") != []


def test_no_example_trains_on_the_default_deals_of_an_evaluation():
    seed_0 = re.compile(r"(Env|reset|play_games)\([^()]*seed=0\b")
    sources = [*PAGES, *ROOT.glob("examples/*.py")]
    assert not [path.name for path in sources if seed_0.search(path.read_text(encoding="utf-8"))]


def test_a_broken_block_fails_with_its_line(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```python\nx = 0\n```\n\n```\nnot code\n```\n- a list\n  ```python\n  1 / x\n  ```\n")
    with pytest.raises(ZeroDivisionError) as failure:
        run_page(page)
    assert failure.traceback[-1].lineno + 1 == 10
