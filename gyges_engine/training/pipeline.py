"""Generations of games that are submitted ahead, and played while the learner is busy."""

from __future__ import annotations

from collections import defaultdict
from queue import Empty, SimpleQueue
from threading import Thread

import numpy as np

from gyges_engine.game import Rules
from gyges_engine.game.rules import NO_REPLACEMENT
from gyges_engine.jobs import Pool
from gyges_engine.network import Weights
from gyges_engine.training.samples import SelfPlayBatch, distinct
from gyges_engine.training.selfplay import Seed, SelfPlayer, Task
from gyges_engine.training.settings import Heads, Settings

TASK_RULES = (
    *[Rules.CLASSIC] * 7,
    *[Rules.MODERN] * 4,
    *[Rules.HELIOS] * 3,
    *(rules.with_options(NO_REPLACEMENT) for rules in (Rules.CLASSIC, Rules.MODERN)),
)
"""The rules of a generation's tasks. `modern` and `helios` look the same to the network.

One network learns them all, since that gave each a lower loss than learning it alone.
"""

_WAKE_SECONDS = 0.5
"""A wait without end would miss Ctrl-C on Windows."""


class Pipeline:
    """A thread feeds the pool, so one generation's last tasks run beside the next one's first."""

    def __init__(self, pool: Pool[SelfPlayer], settings: Settings) -> None:
        self._pool, self._settings = pool, settings
        self._tasks: SimpleQueue[Task] = SimpleQueue()
        self._wanted: SimpleQueue[bool] = SimpleQueue()
        self._results: SimpleQueue[tuple[Seed, SelfPlayBatch] | Exception] = SimpleQueue()
        self._played: defaultdict[int, dict[int, SelfPlayBatch]] = defaultdict(dict)
        Thread(target=self._feed, daemon=True).start()

    def submit(self, generation: int, weights: Weights, depth: float) -> None:
        settings = self._settings
        share = -(-settings.samples // len(TASK_RULES))
        roots = share if settings.heads.has_value else 0
        inner = {Heads.VALUE: 0, Heads.BOTH: share // 2, Heads.POLICY: share}[settings.heads]
        for number, rules in enumerate(TASK_RULES, 1):
            task = Task(
                seed=(settings.seed, generation, number),
                weights=weights,
                rules=rules.flags,
                depth=depth,
                roots=roots,
                inner=inner,
            )
            self._tasks.put(task)
        self._wanted.put(True)

    def collect(self, generation: int) -> SelfPlayBatch:
        """Wait for a generation that has been submitted."""
        while len(self._played[generation]) < len(TASK_RULES):
            try:
                result = self._results.get(timeout=_WAKE_SECONDS)
            except Empty:
                continue
            if isinstance(result, Exception):
                raise result
            (_, its_generation, number), batch = result
            self._played[its_generation][number] = batch
        played = self._played.pop(generation)
        parts = zip(*(played[number] for number in sorted(played)), strict=True)
        return SelfPlayBatch(*(distinct(np.concatenate(part)) for part in parts))

    def close(self) -> None:
        """The thread ends once the pool has returned its last result."""
        self._wanted.put(False)

    def __iter__(self) -> Pipeline:
        return self

    def __next__(self) -> Task:
        """Unlike a generator, this may yield more tasks after it has raised StopIteration."""
        if self._tasks.empty():
            raise StopIteration
        return self._tasks.get()

    def _feed(self) -> None:
        try:
            while self._wanted.get():
                for result in self._pool.map(SelfPlayer.play, self):
                    self._results.put(result)
        except Exception as error:
            self._results.put(error)
