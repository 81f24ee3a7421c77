"""What a training is asked to do."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

import numpy as np

from gyges_engine.errors import GygesError, quoted
from gyges_engine.kernel.api import architecture

STAGES = ["15:1:0.002", "15:2:0.001", "10:2:0.00005"]

_MOST_GENERATIONS = 1_000_000


class Heads(str, Enum):
    """The heads that learn."""

    BOTH = "both"
    VALUE = "value"
    POLICY = "policy"

    @property
    def has_value(self) -> bool:
        return self is not Heads.POLICY

    @property
    def has_policy(self) -> bool:
        return self is not Heads.VALUE


class Device(str, Enum):
    """Where the learner runs. AUTO is a CUDA GPU if one works, and otherwise the CPU."""

    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What must stay the same when a run is resumed."""

    heads: Heads
    width: int
    policy_width: int
    fixed_player: bool
    """Whether the network that the run starts from plays every game."""
    samples: int
    window: int
    seed: int

    def __post_init__(self) -> None:
        for option, width in ("--width", self.width), ("--policy-width", self.policy_width):
            if width % (step := architecture.WIDTH_STEP):
                raise GygesError(f"{option} must be a multiple of {step}, not {width}")


@dataclass(frozen=True)
class Hyperparameters:
    """One generation's search depth and learning rate."""

    depth: float
    rate: float


def schedule(stages: Iterable[str]) -> Iterator[Hyperparameters]:
    """The learning rate changes geometrically, and reaches each stage's at the stage's end."""
    previous = None
    for stage in stages:
        try:
            count, depth, rate = map(float, stage.split(":"))
            is_count = count.is_integer() and 1 <= count <= _MOST_GENERATIONS
            if not (is_count and 1 <= depth <= 32 and 0 < rate < 1):
                raise ValueError
        except ValueError:
            raise GygesError(
                f"the stage {quoted(stage)} is not like 20:1.5:0.002, with a depth from 1 to 32, "
                f"a rate between 0 and 1, and at most {_MOST_GENERATIONS:,} generations"
            ) from None
        for glide in np.geomspace(previous or rate, rate, int(count) + 1)[1:]:
            yield Hyperparameters(depth, float(f"{glide:.4g}"))
        previous = rate
