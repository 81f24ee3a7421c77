"""Generations of games that are ordered ahead, and played while the learner is busy."""

from __future__ import annotations

from collections import defaultdict
from queue import Empty, SimpleQueue
from threading import Thread

import numpy as np

from gyges_engine.game import Rules
from gyges_engine.game.rules import NO_REPLACEMENT
from gyges_engine.jobs import Pool
from gyges_engine.network import Weights
from gyges_engine.training.samples import Harvest, distinct
from gyges_engine.training.selfplay import Order, SelfPlayer
from gyges_engine.training.settings import Heads, Settings

ORDERS = (
    *[Rules.CLASSIC] * 7,
    *[Rules.MODERN, Rules.HELIOS] * 4,
    Rules.CLASSIC.with_options(NO_REPLACEMENT),
)
"""A generation's tasks. The two rule sets about edges share their inputs, and so their half."""

_WAKE_SECONDS = 0.5
"""A wait without end would miss Ctrl-C on Windows."""


class Pipeline:
    """A thread feeds the pool, so one generation's last tasks run beside the next one's first."""

    def __init__(self, pool: Pool[SelfPlayer], settings: Settings) -> None:
        self._pool, self._settings = pool, settings
        self._orders: SimpleQueue[Order] = SimpleQueue()
        self._wanted: SimpleQueue[bool] = SimpleQueue()
        self._results: SimpleQueue[tuple[tuple[int, ...], Harvest] | Exception] = SimpleQueue()
        self._played: defaultdict[int, dict[int, Harvest]] = defaultdict(dict)
        Thread(target=self._feed, daemon=True).start()

    def order(self, generation: int, weights: Weights, depth: float) -> None:
        settings = self._settings
        share = -(-settings.samples // len(ORDERS))
        roots = share if settings.heads.has_value else 0
        inner = {Heads.VALUE: 0, Heads.BOTH: share // 2, Heads.POLICY: share}[settings.heads]
        for task, rules in enumerate(ORDERS, 1):
            order = Order(
                seed=(settings.seed, generation, task),
                weights=weights,
                rules=rules.flags,
                depth=depth,
                roots=roots,
                inner=inner,
            )
            self._orders.put(order)
        self._wanted.put(True)

    def harvest(self, generation: int) -> Harvest:
        """Wait for a generation that has been ordered."""
        while len(self._played[generation]) < len(ORDERS):
            try:
                result = self._results.get(timeout=_WAKE_SECONDS)
            except Empty:
                continue
            if isinstance(result, Exception):
                raise result
            (_, its_generation, task), harvest = result
            self._played[its_generation][task] = harvest
        played = self._played.pop(generation)
        parts = zip(*(played[task] for task in sorted(played)), strict=True)
        return Harvest(*(distinct(np.concatenate(part)) for part in parts))

    def close(self) -> None:
        """The thread ends once the pool has nothing more to give it."""
        self._wanted.put(False)

    def __iter__(self) -> Pipeline:
        return self

    def __next__(self) -> Order:
        """Unlike a generator, this may have more to give after it has run dry."""
        if self._orders.empty():
            raise StopIteration
        return self._orders.get()

    def _feed(self) -> None:
        try:
            while self._wanted.get():
                for result in self._pool.map(SelfPlayer.play, self):
                    self._results.put(result)
        except Exception as error:
            self._results.put(error)
