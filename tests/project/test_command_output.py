"""What every command does when its output has no reader, or memory runs out."""

import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from big2.__main__ import main

BIG2 = [sys.executable, "-m", "big2"]


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["rules taiwan", "--help", "eval --help"])
def test_a_reader_that_leaves_is_met_with_silence(command, unbuffered, closed_pipe):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    result = subprocess.run(
        [*BIG2, *command.split()], stdout=closed_pipe, stderr=subprocess.PIPE, env=environment
    )
    assert result.stderr == b"" and result.returncode in (0, 141)


def test_a_closed_stderr_costs_no_result(closed_pipe, tmp_path):
    (tmp_path / "talker.py").write_text(
        "class Bot:\n    def choose(self, view):\n        print('hm')\n        return view.legal_moves()[0]\n"
    )
    command = [*BIG2, "eval", "python:talker:Bot", "--against", "greedy", "--deals", "2"]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=closed_pipe, cwd=tmp_path)
    assert result.returncode == 0 and b"points per game" in result.stdout


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_result_that_cannot_be_written_is_an_error():
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([*BIG2, "rules"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1 and "No space left" in result.stderr


@pytest.mark.parametrize(("asked_for", "written"), [("", "陳♦".encode()), ("ascii", rb"\u9673\u2666")])
def test_a_file_or_a_pipe_gets_utf_8_unless_the_user_says_otherwise(asked_for, written, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", asked_for)
    for name in "stdout", "stderr":  # as Windows opens them
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), asked_for or "cp1252"))
    fail_in_a_command(monkeypatch, lambda: print("陳♦") or print("陳♦", file=sys.stderr, flush=True))
    assert sys.stdout.buffer.getvalue().strip() == sys.stderr.buffer.getvalue().strip() == written


def fail_in_a_command(monkeypatch, failure):
    monkeypatch.setattr("big2.commands.rules.main", lambda _: failure())
    return main(["rules"])


@pytest.mark.parametrize("library", [np, torch])
def test_out_of_memory_is_one_line(library, monkeypatch, capsys):
    assert fail_in_a_command(monkeypatch, lambda: library.empty(2**57)) == 1
    error = capsys.readouterr().err
    assert error.startswith("big2: error: out of memory") and error.count("\n") == 1


def test_a_lack_of_torch_is_one_line(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert fail_in_a_command(monkeypatch, lambda: __import__("torch")) == 1
    assert capsys.readouterr().err.startswith("big2: error: this needs torch")


def test_other_failures_are_not_hidden(monkeypatch, capsys, closed_pipe):
    assert fail_in_a_command(monkeypatch, lambda: os.write(closed_pipe, b"to a worker")) == 1
    assert "big2: error:" in capsys.readouterr().err
    with pytest.raises(RuntimeError, match="size"):
        fail_in_a_command(monkeypatch, lambda: torch.ones(2) + torch.ones(3))
