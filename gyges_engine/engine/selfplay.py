"""Making training data. This is in the package because a cluster's workers run it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gyges_engine.engine.network import Weights
from gyges_engine.kernel import api
from gyges_engine.kernel.api.parameters import PLY, new_parameters

SAMPLE = np.dtype([("lo", "<i8"), ("hi", "<i8"), ("label", "<f4"), ("rules", "u1")])
"""A board as the kernel holds it, and its mover's winning chance."""

_HASH_MB = 2


@dataclass(frozen=True, kw_only=True)
class Order:
    """A batch of samples. The same order gives the same samples on any machine."""

    seed: tuple[int, ...]
    weights: Weights
    rules: int
    samples: int
    depth: float
    exploration: float
    decay: float
    odd_starts: float


class SelfPlayer:
    """A worker's state between orders."""

    def __init__(self) -> None:
        api.load("search", "selfplay")

    def play(self, order: Order) -> tuple[tuple[int, ...], NDArray[np.void]]:
        """The order's seed, by which results can be put back in order, and its samples."""
        memory = api.search.Memory(_HASH_MB, new_parameters(), *order.weights.for_kernel)
        memory.begin(order.rules, False, frozenset())
        plan = api.selfplay.Plan(
            random_state=int(np.random.default_rng(order.seed).integers(1, 1 << 62)),
            depth=round(order.depth * PLY),
            exploration=order.exploration,
            decay=order.decay,
            odd_starts=order.odd_starts,
        )
        columns = {name: np.empty(order.samples, SAMPLE[name]) for name in ("lo", "hi", "label")}
        api.selfplay.play_games(
            memory, plan, columns["lo"], columns["hi"], columns["label"], np.empty(0, np.int64), 0
        )
        samples = np.empty(order.samples, SAMPLE)
        for name, column in {**columns, "rules": order.rules}.items():
            samples[name] = column
        return order.seed, samples

    def close(self) -> None:
        """It holds nothing but memory."""
