"""The shape of a network, which both a run's settings and an agent file declare."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

Activation = Literal["relu", "tanh", "silu", "gelu", "hardswish"]
ACTIVATIONS: tuple[str, ...] = get_args(Activation)


class Architecture(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    observation: Literal["compact", "extended", "general", "full", "classic"] = Field(
        default="compact",
        description="the state's layout; extended adds the rules and past turns, and general fits all rules",
    )
    state_width: int = Field(
        default=192, ge=1, le=2048, description="width of the layers that read the state"
    )
    state_layers: int = Field(default=2, ge=1, le=8, description="number of those layers")
    move_width: int = Field(default=96, ge=1, le=1024, description="width of the layers that score a move")
    move_layers: int = Field(default=3, ge=1, le=8, description="number of those layers")
    activation: Activation = Field(default="hardswish", description="activation function")


def first_problem(error: ValidationError) -> str:
    """One line that names the first field that failed validation."""
    problem = error.errors()[0]
    message = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if not problem["loc"] or problem["type"] == "value_error":
        return message
    name = ".".join(map(str, problem["loc"]))
    return (
        f"{name} is missing"
        if problem["type"] == "missing"
        else f"{name} is {problem['input']!r:.80}: {message}"
    )
