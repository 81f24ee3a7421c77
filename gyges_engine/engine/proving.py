"""An analysis in which the search and the prover take turns.

Turns are counted in nodes, so one thread repeats its result under a node or a depth limit.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gyges_engine.engine.analysis import Analysis
from gyges_engine.engine.deepening import Deepening, Task
from gyges_engine.engine.proofs import Proofs, Step, key
from gyges_engine.engine.questions import Handicaps, Question, Questions
from gyges_engine.engine.root import PlayRoot, Variation
from gyges_engine.engine.time_manager import TimeManager
from gyges_engine.game import Position
from gyges_engine.kernel.api.scores import PROVEN
from gyges_engine.prover.inquiry import Inquiry
from gyges_engine.prover.prover import Prover
from gyges_engine.prover.standby import Standby

if TYPE_CHECKING:
    from gyges_engine.kernel.api.search import Memory, Searcher

PROVER_SHARE = 2
"""While it has a question, the prover gets so many nodes for each of the search's."""
FIRST_TURN = 20_000
"""The search has so many nodes to itself, and then the prover so many for each new question."""
NODES_TO_SHORTEN_A_MATE = 2_000_000
"""A first proof can be twice as long as the win."""


class Proving(Deepening):
    """Both use all the threads in their turn. A move that is proven leaves the search's root."""

    _root: PlayRoot

    def __init__(
        self,
        task: Task,
        memory: Memory,
        searchers: Sequence[Searcher],
        clock: TimeManager,
        proofs: Proofs,
        prover: Standby,
    ) -> None:
        super().__init__(task, memory, searchers, clock, proofs)
        self._prover = prover
        self._questions = Questions(task.game.position, task.root_moves, self._drawn, proofs)
        self._spent: Counter[Question] = Counter()
        self._node_limit = min(task.limit.nodes or sys.maxsize, sys.maxsize)
        self._next_depth: int | None = 1
        """None once the search has nothing more to do."""
        self._is_stale = False
        """A line has been proven lost, and the search has yet to find what takes its place."""
        self._has_mate = False

    def halt(self) -> None:
        super().halt()
        self._prover.stop()

    def run(self) -> Analysis:
        self._root = self._play_root()
        self._search()
        while self._best and not self._is_over():
            if pool := self._pool_if_due():
                self._prove(pool)
            elif self._next_depth and not self._is_over():
                self._search()
            else:
                break
        return self._analysis()

    @property
    def _nodes(self) -> int:
        return super()._nodes + self._spent.total()

    def _is_over(self) -> bool:
        return (
            self._memory.is_stopped
            or self._nodes >= self._node_limit
            or not self._clock.allows_next_depth(self._stable)
        )

    def _open_questions(self) -> Handicaps:
        mate = self._task.limit.mate
        if self._is_stale:
            return {}
        if mate is None:
            return self._questions.about_lines(self._best)
        if self._has_mate:
            return self._questions.about_lines(self._best[:1])
        return self._questions.about_mate(self._best[0], mate)

    def _pool_if_due(self) -> Prover | None:
        """The prover, if it is its turn."""
        limit, searched = self._task.limit, super()._nodes
        is_owed = searched >= FIRST_TURN and self._spent.total() < PROVER_SHARE * searched
        # A depth does not bound the prover, so under one it gets no more than its share.
        is_bounded = limit.depth is None or (limit.mate or sys.maxsize) <= limit.depth
        if not ((is_owed or (is_bounded and not self._next_depth)) and self._open_questions()):
            return None
        is_repeatable = not self._clock.has_deadline and bool(limit.nodes or limit.depth)
        return self._prover.pool(wait=is_repeatable or not self._next_depth)

    def _search(self) -> None:
        """Deepen until it is the prover's turn. A depth that runs long is broken off for it."""
        main, *helpers = self._searchers
        each = -(-(self._node_limit - self._nodes) // len(self._searchers))
        for helper in helpers:
            helper.allow(each)
        end = main.nodes + each
        with self._helpers() as release_helpers:
            while self._next_depth:
                if before := self._best:
                    release_helpers()
                turn = max(main.nodes, FIRST_TURN)
                main.allow(
                    min(end - main.nodes, turn if before and self._open_questions() else each)
                )
                if finished := self._deepen(self._next_depth):
                    self._is_stale = False
                    is_done = self._is_deep_enough() or self._is_answered()
                    self._next_depth = None if is_done else self._depth + 1
                elif before and before[0].value >= max(PROVEN, self._best[0].value):
                    self._best = before
                self._note_mate()
                if not finished or self._is_over() or self._pool_if_due():
                    break

    def _prove(self, pool: Prover) -> None:
        handicaps, shown = self._open_questions(), self._shown()
        question = min(handicaps, key=lambda each: self._spent[each] * handicaps[each])
        turn, most = max(self._spent[question] // 2, FIRST_TURN), self._node_limit - self._nodes
        inquiry = Inquiry(pool, self._proofs, self._drawn, self._share, turn=turn, most=most)
        answer = inquiry.answer(*question)
        self._spent[question] += max(inquiry.nodes, 1)
        if answer:
            self._take_proofs()
        elif answer is not None:
            self._questions.refute(question)
        if not self._is_stale and self._is_answered():
            self._next_depth = None
        if self._shown() != shown:
            self._report()

    def _share(self, position: Position, step: Step) -> None:
        """The search may meet these boards from other moves and other roots."""
        if step.move:
            is_mover = position.turn is self._task.game.position.turn
            self._memory.store_proof(*key(position), is_mover, step.plies, step.move.code)

    def _take_proofs(self) -> None:
        self._root = self._play_root()
        if (best := self._root.revised(self._best)) is None:
            self._is_stale, self._next_depth = True, self._depth
            return
        self._best = best
        if self._root.is_settled:
            self._next_depth = None
        self._note_mate()

    def _note_mate(self) -> None:
        mate = self._task.limit.mate
        if mate and self._best and 0 < self._best[0].plies <= mate and not self._has_mate:
            self._node_limit = min(self._node_limit, self._nodes + NODES_TO_SHORTEN_A_MATE)
            self._has_mate, self._next_depth = True, None

    def _is_answered(self) -> bool:
        """Whether more searching would tell nothing that was asked for."""
        if self._task.limit.mate is None:
            return all(shortest for _, shortest in self._shown())
        return not self._open_questions()

    def _shown(self) -> list[tuple[Variation, bool]]:
        ranked = enumerate(self._best)
        return [(line, self._questions.is_shortest(line, rank)) for rank, line in ranked]

    def _analysis(self) -> Analysis:
        analysis = super()._analysis()
        lines = zip(analysis.lines, self._shown(), strict=True)
        return replace(
            analysis, lines=tuple(replace(line, shortest=known) for line, (_, known) in lines)
        )
