"""Games that the search plays against itself, and the samples that they give."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gyges_engine.engine.network import Weights
from gyges_engine.kernel import api
from gyges_engine.kernel.api.network_shape import POINTS_PER_LOGIT
from gyges_engine.kernel.api.parameters import PLY, new_parameters
from gyges_engine.kernel.api.scores import PROVEN
from gyges_engine.kernel.api.selfplay import EXACT, LOWER, RECORD_WORDS, UPPER, Plan, play_games
from gyges_engine.training.samples import SAMPLE, Samples, distinct

EXPLORATION, DECAY, ODD_STARTS = 0.15, 0.7, 0.04
INNER_PER_ROOT = 1
"""How many inner nodes of each whole depth are left by thinning, for each root."""

_HASH_MB = 2
_ROOTS_AT_ONCE = 256
_MOST_INNER = 1 << 20
_RECORDED_DEPTHS = 3 * PLY
"""Nodes further below the root than this are too many, and say too little."""


@dataclass(frozen=True, kw_only=True)
class Order:
    """A batch of samples. The same order gives the same samples on any machine."""

    seed: tuple[int, ...]
    weights: Weights
    rules: int
    samples: int
    depth: float
    thin: bool
    """Whether the labels matter, so that shallow nodes must not swamp the deep ones."""


class SelfPlayer:
    """A worker's state between orders."""

    def __init__(self) -> None:
        api.load("search", "selfplay")
        self._records = np.empty((_MOST_INNER, RECORD_WORDS), np.int64)

    def play(self, order: Order) -> tuple[tuple[int, ...], Samples]:
        """The order's seed, by which results can be put back in order, and its samples."""
        memory = api.search.Memory(_HASH_MB, new_parameters(), *order.weights.for_kernel)
        memory.begin(order.rules, False, frozenset())
        random, found = np.random.default_rng(order.seed), []
        missing = order.samples
        while missing:
            roots, inner = self._games(memory, order, min(missing, _ROOTS_AT_ONCE), random)
            if order.thin:
                inner = thinned(inner, INNER_PER_ROOT * len(roots), random)
            samples = distinct(np.concatenate([inner, roots]))
            found.append(samples[random.permutation(len(samples))[:missing]])
            missing -= len(found[-1])
        samples = np.concatenate(found)
        samples["rules"] = order.rules
        return order.seed, samples

    def _games(
        self, memory: api.search.Memory, order: Order, count: int, random: np.random.Generator
    ) -> tuple[Samples, Samples]:
        """So many roots, and the inner nodes of their searches."""
        depth = round(order.depth * PLY)
        plan = Plan(
            random_state=int(random.integers(1, 1 << 62)),
            depth=depth,
            exploration=EXPLORATION,
            decay=DECAY,
            odd_starts=ODD_STARTS,
        )
        lo, hi, labels = (np.empty(count, SAMPLE[name]) for name in ("lo", "hi", "label"))
        least_depth = max(1, depth - _RECORDED_DEPTHS)
        _, recorded = play_games(memory, plan, lo, hi, labels, self._records.ravel(), least_depth)
        roots = _samples(lo=lo, hi=hi, label=labels, depth=depth, bound=EXACT)
        return roots, inner_samples(self._records[:recorded])

    def close(self) -> None:
        """It holds nothing but memory."""


def _samples(**columns: np.typing.ArrayLike) -> Samples:
    samples = np.zeros(np.shape(columns["lo"]), SAMPLE)
    for name, column in columns.items():
        samples[name] = column
    return samples


def inner_samples(records: NDArray[np.int64]) -> Samples:
    """A proven result is exact. A bound such as "no win as quick as that" says nothing."""
    lo, hi, score, bound, depth = records.T
    won, lost = (score >= PROVEN) & (bound != UPPER), (score <= -PROVEN) & (bound != LOWER)
    label = np.select([won, lost], [1, 0], 1 / (1 + np.exp(-score / POINTS_PER_LOGIT)))
    bound = np.where(won | lost, EXACT, bound)
    samples = _samples(lo=lo, hi=hi, label=label, depth=depth, bound=bound)
    return distinct(samples[won | lost | (abs(score) < PROVEN)])


def thinned(samples: Samples, most: int, random: np.random.Generator) -> Samples:
    """At most so many of each depth, rounded up to whole plies."""
    samples = samples[random.permutation(len(samples))]
    plies, kept = -(-samples["depth"] // PLY), np.zeros(len(samples), bool)
    for each in np.unique(plies):
        kept[np.flatnonzero(plies == each)[:most]] = True
    return samples[kept]
