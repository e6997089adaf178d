"""The examples, run briefly, and RLlib's wrapper. Those marked `examples` need the optional libraries."""

import importlib
import re
import runpy
import sys
from importlib.util import find_spec

import numpy as np
import pytest
import torch
from big2.trainer.storage.checkpoint import Checkpoint
from test_docs import ROOT, run_page

import big2
from big2.agents.networks.agent_file import read_agent

needs_libraries = pytest.mark.examples
needs_agilerl = pytest.mark.skipif(not find_spec("agilerl"), reason="AgileRL needs an environment of its own")
# A short run of each, and a score against `greedy` that it passes and an untrained network does not.
RUNS = [
    pytest.param("hand_written_bot", None, 2),
    pytest.param("vector_self_play", 80_000, 2),
    pytest.param("sb3_maskable_ppo", 25_000, 2, marks=needs_libraries),
    pytest.param("torchrl_ppo", 60_000, 2, marks=needs_libraries),
    pytest.param("tianshou_dqn", 20_000, 2, marks=needs_libraries),
    pytest.param("tianshou_trpo", 20_000, 2, marks=needs_libraries),
    pytest.param("agilerl_ppo", 80_000, 2, marks=[needs_libraries, needs_agilerl]),
]
# Those that save an agent: the flags of a short run, and the agent that it leaves.
OWN_ALGORITHMS = {
    "deep_monte_carlo": ("--steps 100000", "dmc.safetensors"),
    "mappo": ("--steps 50000", "mappo.safetensors"),
    "clone_and_fine_tune": ("--games 300 --tuning-games 1", "runs/clone/tuned/agent.safetensors"),
}
# Those that use our trainer, and a weight that only their own idea can change.
ON_OUR_TRAINER = {
    "history_transformer": "turn.weight",
    "all_hands_critic": "table.0.weight",
    "penalty_loss": "head.weight",
    "prioritised_self_play": "head.weight",
}


@pytest.fixture
def example(monkeypatch):
    """Imports an example, and afterwards undoes what it set for the whole process."""
    monkeypatch.syspath_prepend(ROOT / "examples")
    monkeypatch.setattr(torch.distributions.Distribution, "_validate_args", True)
    threads = torch.get_num_threads()
    yield importlib.import_module
    torch.set_num_threads(threads)


def test_every_example_is_run():
    scripts = {path.stem for path in ROOT.glob("examples/*.py") if "__main__" in path.read_text("utf-8")}
    assert scripts == {run.values[0] for run in RUNS} | ON_OUR_TRAINER.keys() | OWN_ALGORITHMS.keys()


@pytest.mark.parametrize(("name", "weight"), ON_OUR_TRAINER.items())
def test_an_example_trains_its_own_idea(
    name, weight, short_runs, short_matches, tmp_path, monkeypatch, capsys
):
    script = ROOT / "examples" / f"{name}.py"
    assert len(script.read_text("utf-8").splitlines()) < 60
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(script), run_name="__main__")
    (run,) = short_runs
    assert [metrics["rolled_back"] for metrics in run.metrics] == [False, False]
    first, last = (
        Checkpoint.read(file).tensors[f"weights/{weight}"]
        for file in sorted(run.path.glob("checkpoints/*"))[::2]
    )
    assert not torch.allclose(first, last, rtol=1e-3)  # more than its decay
    assert "against heuristic: " in capsys.readouterr().out


def test_nothing_shows_an_environment_that_deals_the_cards_of_the_default_match():
    seed_zero = re.compile(r"(Env|reset|set_seed|\.seed)\((\s*0\s*\)|[^()]*\bseed=0\b)")
    assert seed_zero.search("big2.VectorEnv(\n    1024, seed=0)") and seed_zero.search("env.set_seed(0)")
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.py")]:
        assert not seed_zero.search(path.read_text("utf-8")), path.name


@pytest.mark.parametrize(("name", "steps", "least"), RUNS)
def test_an_example_learns_and_reports_its_scores(name, steps, least, example, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name, "--deals", "100", *(["--steps", str(steps)] if steps else [])])
    example(name).main()
    scores = dict(re.findall(r"^against (\w+): (\S+) ± ", capsys.readouterr().out, re.MULTILINE))
    assert list(scores) == ["random", "greedy", "heuristic"]
    assert float(scores["greedy"]) > least


@pytest.mark.parametrize("name", OWN_ALGORITHMS)
def test_an_algorithm_learns_and_saves_an_agent_for_search(
    name, example, short_runs, tmp_path, monkeypatch, capsys
):
    (flags, saved), source = OWN_ALGORITHMS[name], (ROOT / "examples" / f"{name}.py").read_text("utf-8")
    assert len(source.splitlines()) < 100
    assert set(re.findall(r"big2\.(\w+)", source)) <= set(dir(big2))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [name, "--deals", "100", *flags.split()])
    example(name).main()
    assert float(re.search(r"^against greedy: (\S+) ± ", capsys.readouterr().out, re.MULTILINE)[1]) > 2
    view = big2.Game(1).view()
    assert big2.load_agent(f"search:{saved},worlds=2").choose(view) in view.legal_moves()
    assert read_agent(tmp_path / saved)[1].history[0].note


def fill(buffer, *, forced, reward):
    """Add three games of one move to each part of a Tianshou buffer, from positions of real games."""
    from tianshou.data import Batch
    from tianshou_env import MAX_MOVES, OBSERVATION, for_tianshou

    games = big2.VectorEnv(512, seed=1, observation=OBSERVATION, actions="moves", max_moves=MAX_MOVES)
    size = buffer.buffer_num
    games.reset()
    for _ in range(8):
        turn = games.step(games.sample_actions())
    moves = games.moves().padded(MAX_MOVES)
    everything = {"observation": turn.observation, "moves": moves, "action_mask": turn.action_mask}
    rows = np.flatnonzero((turn.action_mask.sum(axis=1) == 1) == forced)
    for part in rows[: 3 * size].reshape(3, size):
        seen = Batch(for_tianshou({name: array[part] for name, array in everything.items()}))
        actions, rewards, ended = seen.mask.argmax(axis=1), np.full(size, reward), np.ones(size, np.bool_)
        buffer.add(
            Batch(obs=seen, obs_next=seen, act=actions, rew=rewards, terminated=ended, truncated=~ended)
        )
    return buffer


def zero(module):
    for parameter in module.parameters():
        torch.nn.init.zeros_(parameter)


def finite(module):
    return all(parameter.isfinite().all() for parameter in module.parameters())


DEGENERATE = pytest.mark.parametrize(
    ("forced", "reward"), [(False, 0.0), (True, 1.0), (True, 0.0)], ids=["zero error", "forced", "both"]
)


@needs_libraries
@DEGENERATE
def test_dqn_stays_finite_and_samples_only_filled_slots(forced, reward, example):
    from tianshou.utils.torch_utils import policy_within_training_step

    script = example("tianshou_dqn")
    dqn, buffer = script.make_algorithm(100), fill(script.make_buffer(4096), forced=forced, reward=reward)
    if not reward:
        zero(dqn)
    filled = buffer.sample_indices(0)
    with policy_within_training_step(dqn.policy):
        losses = [dqn.update(buffer, sample_size=128).loss for _ in range(20)]
    assert np.isfinite(losses).all() and any(losses) == bool(reward)
    assert finite(dqn)
    priorities = buffer.weight[filled]
    assert priorities.min() > 0 and (reward or priorities.max() < 0.01)  # epsilon to the power alpha
    batch, drawn = buffer.sample(5000)
    assert set(drawn) <= set(filled) and np.isfinite(batch.weight).all()


def update_trpo(trpo, *, forced, reward):
    from tianshou.data import VectorReplayBuffer
    from tianshou.utils.torch_utils import policy_within_training_step

    if not reward:
        zero(trpo.critic)
    buffer = fill(VectorReplayBuffer(4096, 16), forced=forced, reward=reward)
    with policy_within_training_step(trpo.policy):
        return trpo.update(buffer, batch_size=None, repeat=1)


def assert_no_step(trpo, **batch):
    before = torch.nn.utils.parameters_to_vector(trpo.policy.parameters())
    with pytest.warns(UserWarning, match="Line search failed"):
        stats = update_trpo(trpo, **batch)
    assert torch.equal(torch.nn.utils.parameters_to_vector(trpo.policy.parameters()), before)
    assert finite(trpo)
    assert np.isfinite(
        [part.mean for part in (stats.actor_loss, stats.vf_loss, stats.kl, stats.step_size)]
    ).all()


@needs_libraries
@DEGENERATE
def test_trpo_stays_finite(forced, reward, example):
    assert_no_step(example("tianshou_trpo").make_algorithm(), forced=forced, reward=reward)


@needs_libraries
def test_trpo_stays_finite_under_negative_curvature(example):
    trpo = example("tianshou_trpo").make_algorithm()
    trpo._MVP = lambda vector, _: -vector
    assert_no_step(trpo, forced=False, reward=1.0)


@needs_libraries
@DEGENERATE
def test_trpo_needs_the_guard(forced, reward, example):
    """When this fails, Tianshou has fixed it, and the example's subclass can go."""
    script = example("tianshou_trpo")
    trpo = script.make_algorithm(script.TRPO)
    with pytest.raises(ValueError, match="nan"):
        update_trpo(trpo, forced=forced, reward=reward)
    assert not finite(trpo)


@needs_libraries
def test_rllib_wrapper_and_masking_module_play_whole_games(tmp_path, monkeypatch):
    """With the docs' configuration. Ray itself is never started."""
    import ray

    monkeypatch.chdir(tmp_path)
    config = run_page(ROOT / "docs" / "libraries.md")["config"]
    env = config.env(config.env_config)
    module = config.get_multi_rl_module_spec(env=env).build()["shared"]
    for seed in range(5):
        observations, terminated = env.reset(seed=seed)[0], {"__all__": False}
        paid = dict.fromkeys(env.possible_agents, 0.0)
        while not terminated["__all__"]:
            ((agent, seen),) = observations.items()
            assert seen in env.get_observation_space(agent)
            batch = {"obs": {key: torch.tensor(array[None]) for key, array in seen.items()}}
            logits = module.forward_exploration(batch)["action_dist_inputs"][0]
            action = torch.distributions.Categorical(logits=logits).sample().numpy()
            observations, rewards, terminated, _, _ = env.step({agent: action})
            for name, reward in rewards.items():
                paid[name] += reward
        assert env.env.game.over
        assert tuple(paid[f"player_{seat}"] for seat in range(4)) == env.env.game.scores
    assert not ray.is_initialized()


@needs_libraries
@pytest.mark.parametrize(("actions", "idle"), [("ids", big2.PASS_ACTION), ("moves", 0)])
def test_torchrl_plays_whole_games_of_the_parallel_env(actions, idle):
    from torchrl.envs import PettingZooWrapper, check_env_specs

    table = big2.parallel_env(actions=actions, illegal="raise", nonempty_masks=True)
    env = PettingZooWrapper(table, use_mask=True, group_map={"player": table.possible_agents}, seed=1)
    check_env_specs(env)
    steps = env.rollout(1000)
    on_turn = steps["player", "info", "on_turn"].reshape(-1, 4).bool()
    assert table.game.over
    assert on_turn.nonzero()[:, 1].tolist() == [play.seat for play in table.game.plays[1:]]  # 3D opens itself
    assert (steps["player", "action"][~on_turn] == idle).all()
    assert tuple(steps["next", "player", "reward"].sum(0).flatten().tolist()) == table.game.scores
    assert env.rollout(300, break_when_any_done=False)["next", "done"].sum() > 1
