"""Games that the search plays against itself, and the samples that they give."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gyges_engine.kernel import api
from gyges_engine.kernel.api.parameters import PLY, new_parameters
from gyges_engine.kernel.api.selfplay import Plan, play_games
from gyges_engine.network import Weights
from gyges_engine.training.samples import SAMPLE, Harvest, Samples, distinct

EXPLORATION, DECAY, ODD_STARTS, BRANCHES = 0.15, 0.7, 0.04, 0.7
RANDOM_PLIES, DECISIVE, RESIGNATION = 3, 500, 0.4
"""From bare set-ups the search soon reaches games that the network knows by heart, and a game
that is decided has little more to teach."""

_HASH_MB = 2
_ROOTS_AT_ONCE = 1024
_MOST_INNER = 1 << 20


@dataclass(frozen=True, kw_only=True)
class Order:
    """A batch of games. The same order gives the same games on any machine."""

    seed: tuple[int, ...]
    weights: Weights
    rules: int
    depth: float
    roots: int
    inner: int
    """The games go on until there are so many of each."""


class SelfPlayer:
    """A worker's state between orders."""

    def __init__(self) -> None:
        api.load("search", "selfplay")
        self._inner = np.empty((2, _MOST_INNER), np.int64)

    def play(self, order: Order) -> tuple[tuple[int, ...], Harvest]:
        """The order's seed, by which results can be put back in order, and its samples."""
        memory = api.search.Memory(_HASH_MB, new_parameters(), *order.weights.for_kernel)
        memory.begin(order.rules, False, frozenset())
        random = np.random.default_rng(order.seed)
        parts, roots, inner = [], order.roots, order.inner
        while roots > 0 or inner > 0:
            count = min(max(roots, inner), _ROOTS_AT_ONCE)
            parts.append(more := self._games(memory, order, count, random))
            roots, inner = roots - len(more.roots), inner - len(more.inner)
        whole = Harvest(*map(np.concatenate, zip(*parts, strict=True)))
        kept = whole.inner.take(random.choice(len(whole.inner), order.inner, replace=False))
        return order.seed, Harvest(whole.roots[: order.roots], distinct(kept))

    def _games(
        self, memory: api.search.Memory, order: Order, count: int, random: np.random.Generator
    ) -> Harvest:
        plan = Plan(
            random_state=int(random.integers(1, 1 << 62)),
            depth=round(order.depth * PLY),
            exploration=EXPLORATION,
            decay=DECAY,
            odd_starts=ODD_STARTS,
            branches=BRANCHES,
            random_plies=RANDOM_PLIES,
            decisive=DECISIVE,
            resignation=RESIGNATION,
        )
        lo, hi, labels = (np.empty(count, SAMPLE[name]) for name in ("lo", "hi", "label"))
        inner_lo, inner_hi = self._inner
        _, recorded = play_games(memory, plan, lo, hi, labels, inner_lo, inner_hi)
        kept = random.choice(recorded, min(recorded, order.inner), replace=False)
        return Harvest(
            _samples(lo=lo, hi=hi, label=labels, rules=order.rules),
            _samples(lo=inner_lo[kept], hi=inner_hi[kept], rules=order.rules),
        )

    def close(self) -> None:
        """It holds nothing but memory."""


def _samples(**columns: np.typing.ArrayLike) -> Samples:
    samples = np.zeros(np.shape(columns["lo"]), SAMPLE)
    for name, column in columns.items():
        samples[name] = column
    return samples
