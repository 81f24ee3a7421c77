"""Making training data. This is in the package because a cluster's workers run it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gyges_engine import kernel
from gyges_engine.engine.constants import TUNED
from gyges_engine.engine.network import Weights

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
        self._search = kernel.load("search")
        self._selfplay = kernel.load("selfplay")

    def play(self, order: Order) -> tuple[tuple[int, ...], NDArray[np.void]]:
        """The order's seed, by which results can be put back in order, and its samples."""
        memory, weights = self._search.Memory(_HASH_MB, TUNED), order.weights
        memory.use_network(weights.hidden, weights.output, weights.bias)
        memory.begin(order.rules, False, frozenset())
        plan = self._selfplay.Plan(
            random_state=int(np.random.default_rng(order.seed).integers(1, 1 << 62)),
            depth=round(order.depth * self._search.PLY),
            exploration=order.exploration,
            decay=order.decay,
            odd_starts=order.odd_starts,
        )
        columns = {name: np.empty(order.samples, SAMPLE[name]) for name in ("lo", "hi", "label")}
        self._selfplay.play_games(self._search.Worker(), memory.shared, plan, *columns.values())
        samples = np.empty(order.samples, SAMPLE)
        for name, column in {**columns, "rules": order.rules}.items():
            samples[name] = column
        return order.seed, samples

    def close(self) -> None:
        """It holds nothing but memory."""
