"""Iterative deepening, on one thread or several."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gyges_engine.engine.analysis import Analysis, Line, score_from_kernel
from gyges_engine.engine.limit import Limit
from gyges_engine.engine.root import PlayRoot, Root, Variation, seen_twice
from gyges_engine.engine.setups import setup_root
from gyges_engine.engine.time_manager import TimeManager
from gyges_engine.game import Game, Move, Side
from gyges_engine.kernel.api.scores import PROVEN, WIN
from gyges_engine.limits import MAX_DEPTH

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Memory, Searcher

DEPTH_PER_PLY_OF_A_WIN = 4
"""Once a result is proven, a shorter one is looked for until the depth is this many times its
length. By then reductions hide next to nothing in so short a tree."""


@dataclass(frozen=True, kw_only=True)
class Task:
    game: Game
    limit: Limit
    multipv: int
    root_moves: Sequence[Move] | None
    on_depth: Callable[[Analysis], object] | None
    seed: int = 0
    """For the choice among set-ups on two rows."""


class Deepening:
    """One search. The first searcher decides; any others only fill the table (lazy SMP)."""

    def __init__(
        self, task: Task, memory: Memory, searchers: Sequence[Searcher], clock: TimeManager
    ) -> None:
        self._task, self._memory, self._searchers, self._clock = task, memory, searchers, clock
        position, self._drawn = task.game.position, seen_twice(task.game)
        memory.begin(position.rules.flags, position.turn is Side.NORTH, self._drawn)
        nodes = task.limit.nodes
        for searcher in searchers:
            searcher.begin(nodes and -(-nodes // len(searchers)))

    def _new_root(self) -> Root:
        task, position = self._task, self._task.game.position
        if position.in_setup:
            return setup_root(position, self._memory, task.multipv, task.root_moves, task.seed)
        return PlayRoot(position, self._drawn, task.multipv, task.root_moves)

    def run(self) -> Analysis:
        limit, root = self._task.limit, self._new_root()
        best: list[Variation] = []
        bounds: list[Variation] = []
        reached = stable = 0
        last = min(limit.depth or MAX_DEPTH, limit.mate or MAX_DEPTH)
        with self._helpers() as release_helpers:
            for depth in range(1, last + 1):
                previous = best
                best, finished = root.iterate(self._searchers[0], depth, previous)
                if not finished or not best:
                    # A proof holds whether or not its depth was finished.
                    bounds = [v for v in best if v not in previous and abs(v.value) < PROVEN]
                    break
                reached = depth
                stable = stable + 1 if previous and previous[0].moves[0] == best[0].moves[0] else 0
                if self._task.on_depth is not None:
                    self._task.on_depth(self._analysis(best, depth))
                if self._is_enough(root, best, depth) or not self._clock.allows_next_depth(stable):
                    break
                if depth < last:
                    release_helpers()
                if depth == limit.mate and isinstance(root, PlayRoot):
                    best = self._with_overlooked_win(root, best, depth)
        return self._analysis(best, reached, bounds)

    def _with_overlooked_win(
        self, root: PlayRoot, best: list[Variation], plies: int
    ) -> list[Variation]:
        """The selective search found no such win. Only a full one can show that there is none."""
        self._memory.set_exhaustive(True)
        try:
            win = root.win_within(self._searchers[0], plies)
        finally:
            self._memory.set_exhaustive(False)
        if win is None:
            return best
        return [win, *(other for other in best if other.moves[0] != win.moves[0])][: len(best)]

    def _is_enough(self, root: Root, best: list[Variation], depth: int) -> bool:
        mate = self._task.limit.mate
        if mate is not None and best[0].value >= WIN - mate:
            return True
        if self._clock.can_save_time and root.forced:
            return True
        closest = min(abs(variation.value) for variation in best)
        if closest < PROVEN:
            return False
        # A win in 1 or 3, or a loss in 2, has nothing shorter that the first ply would have missed.
        plies = WIN - closest
        return plies <= 3 or depth >= plies * (
            1 if self._clock.can_save_time else DEPTH_PER_PLY_OF_A_WIN
        )

    @contextmanager
    def _helpers(self) -> Iterator[Callable[[], None]]:
        """They wait to be released: on few cores, a busy thread would delay each later start."""
        helpers, released = [], threading.Event()
        try:
            for number, searcher in enumerate(self._searchers[1:]):
                arguments = searcher, number, released
                helper = threading.Thread(target=self._help, args=arguments, daemon=True)
                helper.start()
                helpers.append(helper)
            yield released.set
        finally:
            self._memory.stop()
            released.set()
            for helper in helpers:
                helper.join()

    def _help(self, searcher: Searcher, number: int, released: threading.Event) -> None:
        """Helpers skip some depths, so that they run ahead of each other and not in step."""
        released.wait()
        if self._memory.is_stopped:
            return
        root, best = self._new_root(), list[Variation]()
        for depth in range(1, MAX_DEPTH + 1):
            if depth == 1 or (depth + number) % (2 + number // 2):
                best, finished = root.iterate(searcher, depth, best)
                if not finished or self._memory.is_stopped:
                    return

    def _analysis(
        self, best: list[Variation], depth: int, bounds: Sequence[Variation] = ()
    ) -> Analysis:
        return Analysis(
            lines=tuple(
                Line(score_from_kernel(v.value), v.moves, "lower" if v in bounds else None)
                for v in best
            ),
            depth=depth,
            seldepth=max(1, *(searcher.deepest_ply for searcher in self._searchers)) if best else 0,
            nodes=sum(searcher.nodes for searcher in self._searchers),
            time=self._clock.elapsed,
            hashfull=self._memory.hashfull(),
        )
