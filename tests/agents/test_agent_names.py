"""Taking agents' names apart, and names that could also be folders."""

import shutil
from pathlib import Path

import pytest

import big2
from big2.agents.names import (
    _PREFIXES,
    AGENT_HELP,
    AgentName,
    Kind,
    absolute_name,
    file_of,
    name_of_path,
    parse_name,
)

RUN = Path(__file__).parents[1] / "formats" / "release-1" / "run"


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("greedy", AgentName(Kind.BASELINE, argument="greedy")),
        ("champion", AgentName(Kind.CHAMPION)),
        ("champion:release-1", AgentName(Kind.CHAMPION, argument="release-1")),
        ("./champion", AgentName(Kind.FILE, path="./champion")),
        ("search", AgentName(Kind.FILE, path="search")),
        (r"C:\runs\a@b", AgentName(Kind.FILE, path=r"C:\runs\a@b")),
        (r"2018:C:\weights", AgentName(Kind.NETWORK_2018, path=r"C:\weights")),
        ("python:a.b:Bot", AgentName(Kind.BOT, code="python:a.b:Bot")),
        (r"python:a:Net@C:\me@work", AgentName(Kind.OWN_NETWORK, path=r"C:\me@work", code="python:a:Net")),
        ("search:python:a:Net@run", AgentName(Kind.SEARCH, argument="python:a:Net@run")),
        ("search:a,lr=1,worlds=8", AgentName(Kind.SEARCH, argument="a,lr=1", options=(("worlds", "8"),))),
        ("level:3", AgentName(Kind.LEVEL, argument="3")),
        ("sample:runs/a", AgentName(Kind.FILE, path="runs/a", sample=True)),
    ],
)
def test_each_kind_of_name(name, parts):
    assert parse_name(name) == parts


@pytest.mark.parametrize(
    "name", ["2018:", "search:", "level:", "python:", "python:a:Net@", "python:a@run", "python:a:b:c"]
)
def test_an_incomplete_name_is_shown_its_form(name):
    with pytest.raises(big2.AgentError, match="should read"):
        parse_name(name)


@pytest.mark.parametrize("name", ["sample:", "sample:greedy", "sample:search:champion", "sample:sample:a"])
def test_only_a_network_can_sample(name):
    with pytest.raises(big2.AgentError, match="should read sample:AGENT, where AGENT is a network"):
        parse_name(name)


def test_a_sampling_name_plays_as_the_option_does():
    agents = big2.load_agent(f"sample:{RUN}", seed=1), big2.load_agent(RUN, sample=True, seed=1), RUN
    named, by_option, likeliest = (big2.evaluate(agent, "greedy", deals=20) for agent in agents)
    assert named == by_option != likeliest


@pytest.mark.parametrize(
    "prefix", ["", "2018:", "search:", "sample:", "python:a:Net@", "search:python:a:Net@"]
)
def test_a_stored_name_has_an_absolute_path(prefix, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored = absolute_name(f"{prefix}./champion")
    assert stored == f"{prefix}{tmp_path / 'champion'}" == absolute_name(stored)


def test_a_stored_search_keeps_its_options(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored = absolute_name("search:run,beliefs=b,worlds=8")
    assert stored == f"search:{tmp_path / 'run'},beliefs={tmp_path / 'b'},worlds=8"


@pytest.mark.parametrize("name", ["random", "champion", "search:champion", "level:1", "python:a:Bot"])
def test_a_name_without_a_path(name):
    assert absolute_name(name) == name and file_of(name) is None


def test_the_file_behind_a_name():
    for prefix in ("", "search:", "python:a:Net@"):
        assert file_of(f"{prefix}{RUN}") == RUN / "agent.safetensors"


@pytest.mark.parametrize("folder", ["champion", "random", "level:1", "-run", "~", "runs/champion"])
def test_the_name_of_a_path_can_only_mean_that_path(folder):
    name = name_of_path(Path(folder))
    assert parse_name(name).kind is Kind.FILE and Path(name) == Path(folder) and name[0] not in "-~"


def test_a_run_called_as_a_built_in_agent_gets_a_notice(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "greedy").mkdir()
    big2.load_agent("greedy")
    assert "built-in" not in capsys.readouterr().err  # that folder is no run
    shutil.copy(RUN / "agent.safetensors", tmp_path / "greedy")
    assert not hasattr(big2.load_agent("greedy"), "inspect")
    assert "for the run folder of that name, write ./greedy" in capsys.readouterr().err
    assert hasattr(big2.load_agent("./greedy"), "inspect") and hasattr(
        big2.load_agent(Path("greedy")), "inspect"
    )
    assert "built-in" not in capsys.readouterr().err


@pytest.mark.parametrize("prefix", _PREFIXES)
def test_the_help_and_the_manual_have_every_prefix(prefix):
    manual = (Path(__file__).parents[2] / "docs" / "agents.md").read_text(encoding="utf-8")
    assert prefix in AGENT_HELP and f"| `{prefix}:" in manual
