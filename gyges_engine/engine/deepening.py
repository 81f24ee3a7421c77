"""Iterative deepening, on one thread or several."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gyges_engine.engine.analysis import Analysis, Line, score_from_kernel
from gyges_engine.engine.limit import Limit
from gyges_engine.engine.proofs import Proofs
from gyges_engine.engine.root import ALWAYS_SHORTEST, PlayRoot, Root, Variation, seen_twice
from gyges_engine.engine.setups import setup_root
from gyges_engine.engine.time_manager import TimeManager
from gyges_engine.game import Game, Move, Side
from gyges_engine.kernel.api.scores import WIN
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
    prove: bool = False
    seed: int = 0
    """For the choice among set-ups on two rows."""


class Deepening:
    """One search. The first searcher decides; any others only fill the table (lazy SMP)."""

    _root: Root

    def __init__(
        self,
        task: Task,
        memory: Memory,
        searchers: Sequence[Searcher],
        clock: TimeManager,
        proofs: Proofs,
    ) -> None:
        self._task, self._memory, self._searchers, self._clock = task, memory, searchers, clock
        self._proofs = proofs
        self._best: list[Variation] = []
        self._exact: list[Variation] = []
        """The best of the last depth that was finished."""
        self._depth = self._stable = 0
        position, self._drawn = task.game.position, seen_twice(task.game)
        memory.begin(position.rules.flags, position.turn is Side.NORTH, self._drawn)
        proofs.begin(position, self._drawn)
        nodes = task.limit.nodes
        for searcher in searchers:
            searcher.begin(nodes and -(-nodes // len(searchers)))

    def _new_root(self) -> Root:
        task, position = self._task, self._task.game.position
        if position.in_setup:
            return setup_root(position, self._memory, task.multipv, task.root_moves, task.seed)
        return self._play_root()

    def _play_root(self) -> PlayRoot:
        task = self._task
        return PlayRoot(
            task.game.position, self._drawn, task.multipv, task.root_moves, self._proofs
        )

    def halt(self) -> None:
        """From any thread."""
        self._memory.stop()

    def run(self) -> Analysis:
        self._root = self._new_root()
        with self._helpers() as release_helpers:
            while self._deepen(self._depth + 1) and not self._is_deep_enough():
                if not self._clock.allows_next_depth(self._stable):
                    break
                release_helpers()
        return self._analysis()

    def _deepen(self, depth: int) -> bool:
        """Search one depth. Returns whether it was finished, and found a move."""
        best, finished = self._root.iterate(self._searchers[0], depth, self._best)
        self._best = best
        if not (finished and best):
            return False
        is_stable = self._exact and self._exact[0].moves[0] == best[0].moves[0]
        self._exact, self._depth, self._stable = best, depth, self._stable + 1 if is_stable else 0
        self._report()
        return True

    def _report(self) -> None:
        if self._task.on_depth is not None:
            self._task.on_depth(self._analysis())

    def _is_deep_enough(self) -> bool:
        limit, root, best = self._task.limit, self._root, self._best
        if self._depth >= min(limit.depth or MAX_DEPTH, limit.mate or MAX_DEPTH):
            return True
        if limit.mate is not None and best[0].value >= WIN - limit.mate:
            return True
        if self._clock.can_save_time and root.forced:
            return True
        if not all(variation.plies for variation in best):
            return False
        if isinstance(root, PlayRoot) and root.is_settled:
            return True
        # A win in 1 or 3, or a loss in 2, has nothing shorter that the first ply would have missed.
        plies = max(variation.plies for variation in best)
        return plies <= 3 or self._depth >= plies * (
            1 if self._clock.can_save_time else DEPTH_PER_PLY_OF_A_WIN
        )

    @contextmanager
    def _helpers(self) -> Iterator[Callable[[], None]]:
        """They wait to be released: on few cores, a busy thread would delay each later start."""
        helpers, released, over = [], threading.Event(), threading.Event()
        try:
            for number, searcher in enumerate(self._searchers[1:]):
                arguments = searcher, number, released, over
                helper = threading.Thread(target=self._help, args=arguments, daemon=True)
                helper.start()
                helpers.append(helper)
            yield released.set
        finally:
            over.set()
            for searcher in self._searchers[1:]:
                searcher.interrupt()
            released.set()
            for helper in helpers:
                helper.join()

    def _help(
        self, searcher: Searcher, number: int, released: threading.Event, over: threading.Event
    ) -> None:
        """Helpers skip some depths, so that they run ahead of each other and not in step."""
        released.wait()
        if over.is_set():
            return
        root, best = self._new_root(), list[Variation]()
        for depth in range(1, MAX_DEPTH + 1):
            if depth == 1 or (depth + number) % (2 + number // 2):
                best, finished = root.iterate(searcher, depth, best)
                if not finished or over.is_set():
                    return

    @property
    def _nodes(self) -> int:
        return sum(searcher.nodes for searcher in self._searchers)

    def _line(self, variation: Variation) -> Line:
        # A proof holds whether or not its depth was finished.
        is_bound = not (variation.plies or variation in self._exact)
        return Line(
            score_from_kernel(variation.value),
            variation.moves,
            "lower" if is_bound else None,
            shortest=0 < variation.plies <= ALWAYS_SHORTEST,
        )

    def _analysis(self) -> Analysis:
        deepest = max(1, *(searcher.deepest_ply for searcher in self._searchers))
        return Analysis(
            lines=tuple(map(self._line, self._best)),
            depth=self._depth,
            seldepth=deepest if self._best else 0,
            nodes=self._nodes,
            time=self._clock.elapsed,
            hashfull=self._memory.hashfull(),
        )
