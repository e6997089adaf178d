"""Writing a file replaces that file and touches nothing else; suggested commands are quoted."""

import errno
import os
import stat
import sys

import pytest

from big2.plumbing.files import replacing, write_atomically
from big2.plumbing.shell import quote_for_windows

posix_only = pytest.mark.skipif(os.name != "posix", reason="links, pipes and permissions as POSIX has them")


@posix_only
@pytest.mark.parametrize("dangling", [False, True])
def test_a_symbolic_link_stays_and_its_target_is_written(tmp_path, dangling):
    link, target = tmp_path / "link", tmp_path / "elsewhere" / "target"
    target.parent.mkdir()
    link.symlink_to("elsewhere/target")
    if not dangling:
        target.write_text("old")
    write_atomically(link, b"new")
    assert link.is_symlink() and target.read_text() == "new"


@posix_only
def test_a_private_file_stays_private_and_a_pipe_stays_a_pipe(tmp_path):
    (tmp_path / "private").touch(0o600)
    write_atomically(tmp_path / "private", b"new")
    assert stat.S_IMODE((tmp_path / "private").stat().st_mode) == 0o600

    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(tmp_path / "pipe", b"new")
        assert reader.read() == b"new"


def test_two_writers_and_a_users_partial_file_do_not_meet(tmp_path):
    (tmp_path / "game.partial").write_text("mine")
    with replacing(tmp_path / "game") as slower:
        slower.write(b"slower")
        write_atomically(tmp_path / "game", b"quicker")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "game": "slower",
        "game.partial": "mine",
    }


def test_a_failed_write_leaves_the_old_file_and_names_it(tmp_path):
    write_atomically(tmp_path / "game", b"old")
    with pytest.raises(ZeroDivisionError), replacing(tmp_path / "game") as file:
        file.write(bytes(1 // 0))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    with pytest.raises(FileNotFoundError) as caught:
        write_atomically(tmp_path / "nowhere" / "game", b"")
    assert caught.value.filename == str(tmp_path / "nowhere" / "game")


@posix_only
def test_on_macos_the_drive_is_told_to_write_the_file_and_its_name_even_if_it_refuses(tmp_path, monkeypatch):
    import fcntl

    asked = []

    def refuse(descriptor, request):
        asked.append((request, stat.S_ISDIR(os.fstat(descriptor).st_mode), (tmp_path / "game").exists()))
        raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", refuse)
    write_atomically(tmp_path / "game", b"new")
    assert asked == [(51, False, False), (51, True, True)]


@pytest.mark.parametrize(
    ("word", "quoted"),
    [(r"C:\runs\陳", r"C:\runs\陳"), ("R&D", '"R&D"'), ("my runs\\", '"my runs\\\\"'), ("", '""')],
)
def test_quoting_for_windows(word, quoted):
    assert quote_for_windows(word) == quoted
