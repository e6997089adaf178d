"""Training against a `process:` bot, which only the user may name."""

import pytest

import big2

from support.programs import bot as bot
from support.training_runs import TINY


@pytest.mark.parametrize("setting", ["opponents", "eval_opponent"])
def test_a_run_starts_its_program_only_when_it_is_named_again(bot, tmp_path, setting):
    named, run = {setting: [bot(), "greedy"] if setting == "opponents" else bot()}, tmp_path / "run"
    games = TINY["games_per_update"]
    big2.train(run, **TINY | named | {"games": games})
    assert bot.requests() and not bot.running()

    started = len(bot.started())
    refusal = f"only a file names. If you trust it, add --{setting.replace('_', '-')} "
    with pytest.raises(big2.Big2Error, match=refusal):
        big2.train(run, workers=1, games=2 * games)
    with pytest.raises(big2.Big2Error, match=refusal):
        big2.train(tmp_path / "copy", workers=1, config=run / "config.toml")
    config = (run / "config.toml").rename(tmp_path / "config.toml")
    with pytest.raises(big2.Big2Error, match=refusal):
        big2.train(run, workers=1, games=2 * games)  # the checkpoint names it too
    (tmp_path / "new").mkdir()
    config.rename(tmp_path / "new" / "config.toml")
    with pytest.raises(big2.Big2Error, match=refusal):
        big2.train(tmp_path / "new", workers=1)
    assert len(bot.started()) == started

    assert len(big2.train(run, workers=1, games=2 * games, **named).metrics) == 2
    assert len(bot.started()) > started and not bot.running()
