"""The flag `--weights`. Weights are not part of the names, which may themselves end in `=0.5`."""

from collections.abc import Sequence

from big2.agents.population import add_up
from big2.commands.parser import Parser, UsageError


def add_weights(parser: Parser, names_flag: str) -> None:
    parser.add_argument(
        "--weights",
        metavar="W",
        nargs="+",
        action="extend",
        type=float,
        help=f"one for each name after {names_flag}: the opponents are drawn in these proportions",
    )


def weighted(names: Sequence[str], weights: Sequence[float], names_flag: str) -> dict[str, float]:
    if len(names) != len(weights):
        raise UsageError(
            f"--weights needs a number for each name after {names_flag}, "
            f"but has {len(weights)} for {len(names)}"
        )
    return add_up(zip(names, weights, strict=True))
