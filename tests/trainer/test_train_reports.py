"""Metrics, TensorBoard's events and plots."""

import errno
import json
import struct
from pathlib import Path

import numpy as np
import pytest
from big2.trainer.reporting import plot
from big2.trainer.reporting.events import Events
from big2.trainer.storage.metrics import MetricsLog, each_update
from matplotlib.image import imsave
from tensorboardX.proto.event_pb2 import Event

from big2.__main__ import main


def line(update, **figures):
    return {"update": update, "games": 10 * update, "seconds": 2.0 * update, **figures}


def fake_run(folder, scores, config):
    folder.mkdir()
    lines = (line(update, score=score, score_ci95=0.5) for update, score in enumerate(scores, start=1))
    (folder / "metrics.jsonl").write_text("".join(json.dumps(metrics) + "\n" for metrics in lines))
    (folder / "config.toml").write_text(config)
    return folder


def test_a_line_that_could_not_be_written_is_written_with_the_next(tmp_path, monkeypatch, capsys):
    path, open_path = tmp_path / "metrics.jsonl", Path.open
    log = MetricsLog(path)
    log.append(line(1))

    def on_a_nearly_full_disk(*arguments):
        file = open_path(*arguments)
        write = file.write

        def write_half(data):
            write(data[: len(data) // 2])
            raise OSError(errno.ENOSPC, "No space left on device")

        file.write = write_half
        return file

    with monkeypatch.context() as patches:
        patches.setattr(Path, "open", on_a_nearly_full_disk)
        log.append(line(2))
        log.append(line(3, kl=float("nan")))
    log.append(line(4))
    assert list(each_update(tmp_path)) == [line(1), line(2), line(3, kl=None), line(4)]
    assert capsys.readouterr().err.count("warning") == 1


def test_the_event_file_has_its_version_a_restart_and_the_figures(tmp_path):
    events = Events(tmp_path, games=20)
    events.add(line(3, time_play=0.5, note="text"))
    events.close()
    (file,) = tmp_path.glob("events.out.tfevents.*")
    data, records = file.read_bytes(), []
    while data:  # a length, its CRC, the record and its CRC
        (size,) = struct.unpack("<Q", data[:8])
        records.append(Event.FromString(data[12 : 12 + size]))
        data = data[16 + size :]
    version, restart, figures = records
    assert version.file_version == "brain.Event:2"
    assert (restart.step, restart.session_log.status) == (21, restart.session_log.START)
    assert figures.step == 30
    values = {value.tag: value.simple_value for value in figures.summary.value}
    assert values == line(3) | {"time/play": 0.5}


def test_plot_draws_what_is_left_of_damaged_metrics(tmp_path, capsys):
    assert main(["plot", str(tmp_path)]) == 1
    run = fake_run(tmp_path / "run", range(10), "")
    data = (run / "metrics.jsonl").read_bytes()
    (run / "metrics.jsonl").write_bytes(data[:100] + bytes(100) + data[200:] + b'{"upd')
    assert main(["plot", str(run)]) == 0
    assert "is damaged: left out line 2\n" in capsys.readouterr().err
    assert (run / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert plot.read_run(run, "games").curves["score"][1].tolist() == [0, *range(3, 10)]


def test_a_plot_replaces_an_earlier_plot_but_not_a_picture_of_the_users(tmp_path, capsys):
    run = fake_run(tmp_path / "run", range(3), "")
    assert main(["plot", str(run)]) == main(["plot", str(run), "--by", "minutes"]) == 0
    imsave(run / "curves.png", np.eye(2))
    mine = (run / "curves.png").read_bytes()
    assert main(["plot", str(run)]) == 1
    assert "--output" in capsys.readouterr().err
    assert (run / "curves.png").read_bytes() == mine


def test_runs_that_differ_only_in_seed_share_a_band(tmp_path):
    folders = [
        fake_run(tmp_path / "_a$1", [1, 2, 3], "seed = 1"),
        fake_run(tmp_path / "other$^^$", [9, 9], "seed = 1\nlearning_rate = 0.1"),
        fake_run(tmp_path / "a2", [3, 6], "seed = 2"),
        fake_run(tmp_path / "same-seed", [0, 0], "seed = 2"),
    ]
    figure = plot.draw([plot.read_run(folder, "minutes") for folder in folders], "minutes")
    mean, other, same_seed = figure.axes[0].lines
    assert mean.get_xdata() == pytest.approx(np.array([2, 4, 6]) / 60)
    assert [curve.get_ydata().tolist() for curve in (mean, other, same_seed)] == [[2, 4, 3], [9, 9], [0, 0]]
    edges = sorted(set(figure.axes[0].collections[0].get_paths()[0].vertices[:, 1]))
    assert edges == pytest.approx([4 - 2 * 12.706, 2 - 12.706, 2 + 12.706, 4 + 2 * 12.706], abs=0.01)
    labels = [" ".join(text.get_text().split()) for text in figure.legends[0].get_texts()]
    assert [label.split()[0] for label in labels] == [
        "learning_rate=none:",
        "learning_rate=0.1",
        "learning_rate=none:",
    ]
    assert labels[0].endswith("and 1 more (mean of 2 seeds, 95% interval)")
    assert main(["plot", *map(str, folders)]) == 0
    assert (folders[0] / "comparison.png").exists()


def test_plot_draws_one_chosen_metric(tmp_path, capsys):
    run = fake_run(tmp_path / "run", [], "seed = 1")
    lines = [line(update, against={"greedy": {"score": -update, "games": 9}}) for update in (1, 2)]
    (run / "metrics.jsonl").write_text("".join(json.dumps(metrics) + "\n" for metrics in lines))
    (panel,) = plot.draw([plot.read_run(run, "games", "against/greedy")], "games", "against/greedy").axes
    assert panel.lines[0].get_ydata().tolist() == [-1, -2]
    assert main(["plot", str(run), "--metric", "against/greedy"]) == 0
    assert (run / "curves-against-greedy.png").exists()
    assert main(["plot", str(run), "--metric", "against/gredy"]) == 1
    assert "Did you mean 'against/greedy'?" in capsys.readouterr().err
