"""Games that the search plays against itself, and the samples that they give."""

from dataclasses import dataclass

import numpy as np

from gyges_engine.kernel import api
from gyges_engine.kernel.api.parameters import PLY, new_parameters
from gyges_engine.kernel.api.selfplay import Plan, inner_nodes, play_games
from gyges_engine.network import Weights
from gyges_engine.training.samples import SAMPLE, Samples, SelfPlayBatch, distinct

EXPLORATION, DECAY, BRANCHES = 0.15, 0.7, 0.7
ODD_STARTS, TWO_ROW_STARTS = 0.04, 0.25
RANDOM_PLIES, DECISIVE, RESIGNATION = 3, 500, 0.4
"""See `Plan`. Most games branch, because games from bare set-ups soon repeat and are overfitted."""

NARROW = {"pv_margin": 70, "pv_share": 100, "parent_share": 20}
"""A label need not be exact, but it must not be biased. With these parameters, depth 4 takes the
nodes of a plain depth 3, and its systematic error against depth 6.5 has half the variance."""

_ROOTS_AT_ONCE = 1024
_HASH_MB = 2
"""The table holds those roots' inner nodes. If they do not fit, it keeps the deeper ones."""
_CACHED_LISTS = 1 << 10
"""Few suffice, because each search is small and shares most of its nodes with the last one."""
_MOST_INNER = (_HASH_MB << 20) // 16

Seed = tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Task:
    """A worker's share of a generation. The same task gives the same games on any machine."""

    seed: Seed
    weights: Weights
    rules: int
    depth: float
    roots: int
    inner: int
    """The games go on until there are so many of each."""


class SelfPlayer:
    """A worker of the pool."""

    def __init__(self) -> None:
        api.load("search", "selfplay")

    def play(self, task: Task) -> tuple[Seed, SelfPlayBatch]:
        """The task's seed, by which results can be put back in order, and its samples."""
        memory = api.search.Memory(
            _HASH_MB, new_parameters(**NARROW), *task.weights.for_kernel, _CACHED_LISTS
        )
        random = np.random.default_rng(task.seed)
        parts, roots, inner = [], task.roots, task.inner
        while roots > 0 or inner > 0:
            count = min(max(roots, inner), _ROOTS_AT_ONCE)
            parts.append(more := self._games(memory, task, count, random))
            roots, inner = roots - len(more.roots), inner - len(more.inner)
        whole = SelfPlayBatch(*map(np.concatenate, zip(*parts, strict=True)))
        kept = whole.inner.take(random.choice(len(whole.inner), task.inner, replace=False))
        return task.seed, SelfPlayBatch(whole.roots[: task.roots], distinct(kept))

    def _games(
        self, memory: api.search.Memory, task: Task, count: int, random: np.random.Generator
    ) -> SelfPlayBatch:
        plan = Plan(
            random_state=int(random.integers(1, 1 << 62)),
            depth=round(task.depth * PLY),
            exploration=EXPLORATION,
            decay=DECAY,
            odd_starts=ODD_STARTS,
            two_row_starts=TWO_ROW_STARTS,
            branches=BRANCHES,
            random_plies=RANDOM_PLIES,
            decisive=DECISIVE,
            resignation=RESIGNATION,
        )
        lo, hi, labels = (np.empty(count, SAMPLE[name]) for name in ("lo", "hi", "label"))
        memory.clear()
        memory.begin(task.rules, False, frozenset())
        play_games(memory, plan, lo, hi, labels)
        inner_lo, inner_hi = np.empty((2, _MOST_INNER), np.int64)
        found = inner_nodes(memory.shared, plan, inner_lo, inner_hi)
        kept = random.choice(found, min(found, task.inner), replace=False)
        return SelfPlayBatch(
            _samples(lo=lo, hi=hi, label=labels, rules=task.rules),
            _samples(lo=inner_lo[kept], hi=inner_hi[kept], rules=task.rules),
        )


def _samples(**columns: np.typing.ArrayLike) -> Samples:
    samples = np.zeros(np.shape(columns["lo"]), SAMPLE)
    for name, column in columns.items():
        samples[name] = column
    return samples
