"""The commands with a window and the agents' own process, and the environments' renderer."""

import os
import signal
import subprocess
import sys
import time

import pygame
import pytest
from big2.gui import app, render
from big2.gui.model.home import Home
from big2.gui.model.unfinished import games_in_progress
from big2.gui.modes.in_progress import GameInProgress
from big2.gui.processes.process import AgentProcess
from big2.gui.render import Renderer

from big2 import Big2Error, Game
from big2.__main__ import main
from big2.record import Record

from support.gui_driver import InlineProcess

BOTS = """
import os, time

class Unreliable:
    def choose(self, view):
        if view.plays[-1].move.cards:
            os._exit(1)
        time.sleep(600)
"""


@pytest.fixture
def unseen_display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setenv("BIG2_LANGUAGE", "en")
    yield
    pygame.quit()


def test_play_seats_the_agents_takes_events_and_saves_on_closing(tmp_path, unseen_display, monkeypatch):
    run_screen = app._run_screen
    keys = [(pygame.K_TAB, "\t"), (pygame.K_RETURN, "\r")]
    script = [[pygame.Event(pygame.KEYDOWN, key=key, mod=0, unicode=text)] for key, text in keys]

    def run_with_script(*arguments):
        monkeypatch.setattr(pygame.event, "get", iter([*script, [pygame.Event(pygame.QUIT)]]).__next__)
        run_screen(*arguments)

    monkeypatch.setattr(app, "_run_screen", run_with_script)
    arguments = [
        "--against",
        "random",
        "greedy",
        "greedy",
        "--seat",
        "3",
        "--rules",
        "standard",
        "--seed",
        "7",
    ]
    assert main(["play", *arguments, "--save-games", str(tmp_path)]) == 0
    (saved,) = tmp_path.iterdir()
    game = Game(7, "standard")
    game.play("3D")
    assert Record.load(saved) == Record.from_game(game, ["random", "greedy", "greedy", "you"])


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 0)])
def test_a_signal_in_the_middle_of_a_move_closes_the_window_with_that_move_kept(
    home, unseen_display, monkeypatch, number, status
):
    run_screen, make, handler = app._run_screen, GameInProgress.make, signal.getsignal(number)

    def interrupted(game, move):
        if game.latest.to_move == game.person:
            signal.raise_signal(number)
            make(game, move)

    def pass_at_once(*arguments):
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_p, mod=0, unicode="p"))
        run_screen(*arguments)

    monkeypatch.setattr(app, "AgentProcess", InlineProcess)
    monkeypatch.setattr(app, "_run_screen", pass_at_once)
    monkeypatch.setattr(GameInProgress, "make", interrupted)
    assert main(["play", "--against", "greedy", "--seed", "7"]) == status
    (saved,), (offer,) = (home / "games").iterdir(), games_in_progress(Home(home))
    assert Record.load(saved).moves == offer.state.record.moves == ("3D", "pass")
    assert signal.getsignal(number) == handler


def test_an_unknown_agent_is_one_line(unseen_display, capsys):
    assert main(["watch", "champoin"]) == 1
    assert capsys.readouterr().err.startswith(
        "big2: error: unknown agent 'champoin'. Did you mean 'champion'?"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("play --against greedy greedy", "one agent or three"),
        ("watch greedy greedy greedy", "one agent, two or four"),
        ("play --players 3 --seat 3", "a table of 3 has no seat 3: its seats are 0 to 2"),
        ("play --players 2 --against greedy greedy", "one agent at a table of 2, not 2"),
        ("play --deals 0", "a whole number from 1"),
        ("replay game.txt --agent=", "cannot be empty"),
        ("watch you", "'you' is not an agent"),
        ("play --save-games=", "a path cannot be empty"),
        ("play --rules tiawan", "Did you mean 'taiwan'?"),
    ],
)
def test_a_bad_command_line_is_refused_before_a_window_opens(arguments, message, capsys):
    assert main(arguments.split()) != 0
    assert message in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_no_display_is_one_line():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run(
        [sys.executable, "-m", "big2", "play"], env=environment, capture_output=True, text=True, timeout=100
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("big2: error: there is no display")
    assert done.stderr.count("\n") == 1


def test_a_bot_that_hangs_or_crashes_does_not_take_the_table_with_it(launch, home, tmp_path, monkeypatch):
    (tmp_path / "gui_unreliable.py").write_text(BOTS)
    monkeypatch.chdir(tmp_path)
    process = AgentProcess()

    def wait_until(condition):
        deadline = time.monotonic() + 100
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)
            user.wait(0.2)

    try:
        user = launch("play --seed 7 --against python:gui_unreliable:Unreliable", players=process)
        user.press("p")
        wait_until(lambda: user.status == "Kit is thinking…")
        user.press("n", "s", "enter")
        wait_until(lambda: user.mode.handling.on_turn)
        user.press("tab", "enter")
        wait_until(lambda: user.mode.dialog)
        assert "has ended without a word" in user.mode.dialog.text
        assert {Record.load(path).moves[1] for path in (home / "games").iterdir()} == {"pass", "3S"}
    finally:
        process.close()


def test_arrays_are_rendered_without_a_display():
    game, renderer = Game(7), Renderer("rgb_array")
    first = renderer.render(game)
    assert (first.shape, first.dtype) == ((render.SIZE[1], render.SIZE[0], 3), "uint8")
    pygame.quit()  # as another environment's close() may do
    game.play("2C")
    assert (renderer.render(game) != first).any()
    assert (renderer.render(Game(7)) == first).all()
    with pytest.raises(Big2Error, match="unknown render mode"):
        Renderer("ansi")


def test_a_window_shows_the_same_table_until_the_user_closes_it(unseen_display, monkeypatch):
    monkeypatch.setattr(render, "FRAMES_PER_SECOND", 0)
    renderer = Renderer("human")
    assert renderer.render(Game(7)) is None
    shown = pygame.surfarray.array3d(renderer._window.get_surface()).swapaxes(0, 1)
    assert (shown == Renderer("rgb_array").render(Game(7))).all()
    pygame.event.post(pygame.Event(pygame.QUIT))
    renderer.render(Game(7))
    renderer.render(Game(7))
    assert renderer._window is None


@pytest.mark.parametrize("quits", [[pygame.quit], [pygame.display.quit], [pygame.display.quit, pygame.quit]])
@pytest.mark.parametrize("restarted", [False, True])
def test_a_window_reopens_after_another_environment_quits_pygame(
    unseen_display, monkeypatch, quits, restarted
):
    monkeypatch.setattr(render, "FRAMES_PER_SECOND", 0)
    renderer = Renderer("human")
    renderer.render(Game(7))
    for quit_ in quits:
        quit_()
    if restarted:
        pygame.display.init()
    renderer.render(Game(8))
    shown = pygame.surfarray.array3d(renderer._window.get_surface()).swapaxes(0, 1)
    assert (shown == Renderer("rgb_array").render(Game(8))).all()
    pygame.quit()
    renderer.close()
