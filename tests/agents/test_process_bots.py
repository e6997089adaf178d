"""`process:COMMAND`: time, faults, and the life of the program."""

import copy
import dataclasses
import json
import multiprocessing
import pickle
import signal
import subprocess
import sys
from random import Random

import numpy as np
import pytest

import big2
from big2.__main__ import main
from big2.agents.programs.command import resolve_command, split_for_windows
from big2.game import batch_of_views

from support.programs import bot as bot

FAULTS = {
    "illegal": "made a bad move: ",
    "no-move": "has no move as text",
    "gives-up": "reported 'the service is down'",
    "wrong-id": "lacks the id of a request",
    "garbled": r"wrote '\\x1b\[2J. thinking', which is no JSON object",
    "nested": "no JSON object",
    "dies": "ended with exit status 3",
    "endless": "a line of more than 1,000,000 bytes",
    "blank": "no answer in 1 seconds",
    "hangs": "no answer in 1 seconds",
}


class First:
    def choose(self, view):
        return view.legal_moves()[0]


def open_views(count):
    views = (big2.Game(seed, "standard", leader=0).view() for seed in range(count))
    return batch_of_views(views)


def first_moves(views):
    choices = views.choices()
    return choices.cards[choices.starts[:-1]].tolist()


@pytest.mark.parametrize("rules", ["classic", "taiwan-online with players=3"])
def test_a_program_scores_as_the_same_bot_in_python_and_is_asked_no_forced_move(bot, rules):
    result = big2.evaluate(bot(), "heuristic", deals=20, rules=rules)
    expected = big2.evaluate(First(), "heuristic", deals=20, rules=rules)
    assert result == expected and (result.deal_scores == expected.deal_scores).all()
    assert (result.faults, result.opponent_faults, str(result)) == (0, 0, str(expected))
    requests = bot.requests()
    assert min(len(request["legal_moves"]) for request in requests) == 2
    assert [request["id"] for request in requests] == list(range(1, len(requests) + 1))
    assert len(bot.started()) == 1 and not bot.running()


def test_a_program_meets_the_same_members_of_a_population_as_any_agent(bot):
    ours, theirs = (big2.evaluate(one, {"greedy": 1, "heuristic": 2}, deals=20) for one in (bot(), First()))
    assert ours.deal_scores.tolist() == theirs.deal_scores.tolist()


@pytest.mark.parametrize("habit", [("backwards", 400), ("wordy",)])
def test_more_requests_than_a_pipe_holds_are_under_way_and_answered_in_any_order(bot, habit):
    views = open_views(400)
    assert big2.load_agent(bot(*habit)).choose_batch(views).tolist() == first_moves(views)
    assert not bot.running()  # the agent was dropped


def test_the_wait_in_a_queue_is_not_charged(bot):
    views = open_views(16)  # a tenth of a second each
    assert big2.load_agent(bot("slow", timeout=1)).choose_batch(views).tolist() == first_moves(views)


@pytest.mark.parametrize("habit", FAULTS)
def test_a_fault_stops_the_evaluation_with_its_reason(bot, habit):
    with pytest.raises(big2.AgentError, match=f"{FAULTS[habit]}.*seat . holds") as failure:
        big2.evaluate(bot(habit, timeout=1 if "no answer" in FAULTS[habit] else 60), "greedy", deals=2)
    assert failure.value.so_far is None and not bot.running()


@pytest.mark.parametrize("habit", ["illegal", "garbled", "dies", "hangs"])
def test_a_counted_fault_costs_one_default_move(bot, habit):
    games = (big2.Game(seed) for seed in range(30))
    views = batch_of_views([game.view() for game in games if len(game.legal_moves()) > 1][:6])
    expected = first_moves(views)
    expected[2] = 0  # the pass
    agent = big2.load_agent(bot(habit, timeout=1 if habit == "hangs" else 60, faults="count"))
    assert agent.choose_batch(views).tolist() == expected
    assert len(bot.started()) == (1 if habit == "illegal" else 2) and len(bot.running()) == 1


def test_the_default_move_at_a_lead_is_the_first(bot):
    view = big2.Game(1, leader=0).view()
    assert big2.load_agent(bot("illegal", 1, faults="count")).choose(view) == view.legal_moves()[0]


def test_a_stopped_evaluation_gives_what_it_has_measured(bot, capsys):
    whole = big2.evaluate(bot(), "greedy", deals=16)
    name = bot("dies", len(bot.requests()) + 1)
    with pytest.raises(big2.AgentError) as failure:
        big2.evaluate(name, "greedy", deals=100)
    assert failure.value.so_far == whole and failure.value.__notes__ == [f"So far: {whole}"]
    assert main(["eval", name, "--against", "greedy"]) == 1
    error = capsys.readouterr().err
    assert str(whole) in error and "ended with exit status 3" in error


def test_the_result_counts_each_sides_faults_beside_its_four_fields(bot, capsys):
    name = bot("illegal", faults="count")
    result = big2.evaluate(name, "greedy", deals=2)
    assert (result.faults, result.opponent_faults) == (1, 0) and "1 by the agent" in str(result)
    assert list(dataclasses.asdict(result)) == list(vars(result)) == ["score", "ci95", "win_rate", "games"]
    assert pickle.loads(pickle.dumps(result)).faults == 1 and big2.MatchResult(0, 1, 0, 4).faults == 0
    assert "The default move is played" in capsys.readouterr().err
    assert main(["eval", "greedy", "--against", name, "--deals", "2", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["faults"], report["opponent_faults"]) == (0, 1)
    assert main(["eval", name, "random", "--against", "greedy", "--deals", "2"]) == 0
    assert "faults: 1 by the agent, 0 by its opponents" in capsys.readouterr().out


def test_a_program_that_never_answers_stops_even_a_counting_evaluation(bot):
    with pytest.raises(big2.AgentError, match="started 10 times without an answer"):
        big2.evaluate(f"{bot().split(' -S')[0]} -S -c pass,faults=count", "greedy", deals=2)


def test_a_silent_start_is_asked_about_flushing(bot):
    with pytest.raises(big2.AgentError, match=r"no answer in 0.3 seconds. Does it flush"):
        big2.evaluate(bot("hangs", 1, timeout=0.1, startup=0.2), "greedy", deals=2)


def test_children_end_with_the_evaluation_even_if_they_will_not_leave(bot):
    agent = big2.load_agent(bot("family", 0))
    big2.evaluate(agent, "greedy", deals=2)
    assert len(bot.started()) >= 2 and not bot.running()


@pytest.mark.parametrize("how", ["interrupt", "kill"])
def test_no_process_outlives_a_command_that_is_stopped(bot, how):
    if how == "interrupt" and sys.platform == "win32":
        pytest.skip("Windows cannot send Ctrl-C to one process")
    command = [sys.executable, "-m", "big2", "eval", bot("family", timeout=600), "--against", "greedy"]
    with subprocess.Popen(command) as process:
        try:
            bot.wait_until((bot.folder / "hanging").exists)
            assert len(bot.running()) >= 2
            if how == "interrupt":
                process.send_signal(signal.SIGINT)
                assert process.wait(120) == 130 and not bot.running()
        finally:
            process.kill()
    bot.wait_until(lambda: not bot.running())


def test_a_copy_and_a_fork_start_programs_of_their_own(bot):
    agent, view = big2.load_agent(bot()), big2.Game(1, leader=0).view()
    copies = [agent, copy.deepcopy(agent), pickle.loads(pickle.dumps(agent))]
    assert {one.choose(view) for one in copies} == {view.legal_moves()[0]} and len(bot.running()) == 3
    if sys.platform == "linux":
        fork = multiprocessing.get_context("fork").Process(target=agent.choose, args=(view,))
        fork.start()
        fork.join(120)
        assert fork.exitcode == 0 and len(bot.started()) == 4
        bot.wait_until(lambda: len(bot.running()) == 3)
        assert agent.choose(view) == view.legal_moves()[0] and len(bot.started()) == 4


def test_environments_and_playouts_seat_a_program_and_end_it(bot):
    single, many = big2.SoloEnv(bot()), big2.SoloVectorEnv(4, bot())
    for env, expected in ((single, big2.SoloEnv(First())), (many, big2.SoloVectorEnv(4, First()))):
        ours, theirs = env.reset(seed=5), expected.reset(seed=5)
        for _ in range(3):
            action = ours[-1]["action_mask"].argmax(-1)
            ours, theirs = env.step(action), expected.step(action)
            assert np.array_equal(ours[0], theirs[0])
        assert len(bot.running()) == 1
        env.close()
        assert not bot.running()
    agent = big2.load_agent(bot())
    assert (big2.play_games(agent, 3, seed=1).scores == big2.play_games(First(), 3, seed=1).scores).all()
    assert not bot.running()


def test_the_command_is_never_given_to_a_shell(bot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    big2.evaluate(f"{bot('plain', 0)} > out ; touch out && $HOME", "greedy", deals=2)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("process:", "should read process:COMMAND"),
        ("process: ,timeout=1", "names no program"),
        ("process:no-such-program", "there is no program 'no-such-program'"),
        ("process:notes.txt", "is a file, but not a program"),
        ('process:python "bot.py', "quote that is not closed"),
        ("process:python,timeout=0", "timeout must be seconds above 0"),
        ("process:python,startup=nan", "startup must be seconds above 0"),
        ("process:python,faults=ignore", "faults must be stop or count"),
        ("process:python,timeout=1,timeout=2", "sets an option twice"),
        ("search:process:python", "search"),
        ("sample:process:python", "AGENT is a network"),
    ],
)
def test_a_bad_name_is_refused_when_it_is_loaded(name, reason, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(big2.AgentError, match=reason):
        big2.load_agent(name)


def test_windows_commands_are_split_as_windows_joins_them(tmp_path):
    assert split_for_windows(r'"C:\Program Files\bot.exe"  \\host\O' + "'Brien x\\") == [
        r"C:\Program Files\bot.exe",
        r"\\host\O'Brien",
        "x\\",
    ]
    random = Random(0)
    for _ in range(2000):
        words = ["".join(random.choices("a \t\\\"'", k=random.randrange(6))) for _ in range(3)]
        assert split_for_windows(subprocess.list2cmdline(words)) == words
    (script := tmp_path / "bot.CMD").touch(0o755)
    with pytest.raises(big2.AgentError, match="to a shell"):
        resolve_command(f'"{script}"', windows=True)
