"""Putting a question to the kernel's threads, within a limit.

A question is a position and a number of plies: does the attacker score within that many? He is the
side to move if the number is odd, and the other side if it is even.
"""

from __future__ import annotations

import functools
import math
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gyges_engine.engine.limit import Limit
from gyges_engine.engine.time_manager import TimeManager
from gyges_engine.game import Position, Rules, Side
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.network import shipped_weights
from gyges_engine.prover.priors import roles
from gyges_engine.prover.progress import Progress

if TYPE_CHECKING:
    from gyges_engine.kernel.api.proof import Answer, Child

GLANCE = 20_000
"""So few nodes take less time than anyone would notice, and need no thread of their own."""

_POLL_SECONDS = 0.05
_FIRST_TURN = 4000
_UNEVEN = 32.0
"""The likelier of two results gets up to this many times the other's nodes."""
_PROOF_NUMBERS_BESIDE_EXHAUSTION = 2.0
"""Within a few plies, the answer is usually no, which proof numbers are slow to show."""


class OutOfTime(Exception):
    """The limit was reached, or `stop` was called."""


@dataclass
class _Attempt:
    plies: int
    exhaustive: bool
    odds: float = math.inf
    """The proof number over the disproof number, once they are known."""
    spent: int = 0


def handicap(odds: float, best_odds: float) -> float:
    """What each node that is spent on a question counts for, when questions take turns.

    The odds against a question are its proof number over its disproof number.
    """
    return min(math.sqrt(odds / best_odds), _UNEVEN) if odds > best_odds else 1.0


def _whose_turn(attempts: Sequence[_Attempt]) -> _Attempt:
    best_odds = min(attempt.odds for attempt in attempts)
    beside = _PROOF_NUMBERS_BESIDE_EXHAUSTION if attempts[0].exhaustive else 1

    def weighed(attempt: _Attempt) -> float:
        return attempt.spent * (
            1 if attempt.exhaustive else beside * handicap(attempt.odds, best_odds)
        )

    return min(attempts, key=weighed)


class Prover:
    """Threads, and the table that they share. Its entries serve every later question."""

    def __init__(self, rules: Rules, hash_mb: int, threads: int) -> None:
        api.load("rules", "proof")
        self.rules = rules
        self._memory = api.proof.Memory(
            hash_mb, rules.flags, *shipped_weights().for_kernel, threads
        )
        self._threads = [api.proof.Thread(self._memory, n, *roles()) for n in range(threads)]
        self._stopped = threading.Event()
        self.on_progress: Callable[[Progress], object] | None = None
        self.doing = ""
        self.begin(Limit(), Side.SOUTH)

    def begin(self, limit: Limit, side: Side) -> None:
        """Count nodes and time afresh."""
        self._clock = TimeManager(limit, side, overhead=0)
        self._clock.start()
        self._node_limit = limit.nodes or math.inf
        self._nodes_before = sum(thread.nodes for thread in self._threads)

    @property
    def nodes(self) -> int:
        return int(sum(thread.nodes for thread in self._threads) - self._nodes_before)

    @property
    def elapsed(self) -> float:
        return self._clock.elapsed

    def stop(self) -> None:
        """From any thread. It holds until `resume`."""
        self._stopped.set()
        self._memory.halt(True)

    def resume(self) -> None:
        self._stopped.clear()

    @property
    def is_stopped(self) -> bool:
        return self._stopped.is_set()

    def glance(self, position: Position, plies: int) -> Answer:
        """A short look, which no limit forbids. It is enough for whatever the table still holds."""
        self._memory.halt(False)
        return self._threads[0].ask(*_view(position), plies, GLANCE)

    def children(self, position: Position, plies: int) -> list[Child]:
        """Those of the position that was last glanced at."""
        return self._threads[0].children(_view(position)[1], plies)

    def settle(self, position: Position, questions: Iterable[int]) -> Answer:
        """The first question to be proven, or else the last to be refuted. Raises OutOfTime.

        The searches take turns that grow. So none is starved, and each would in the end finish
        within one turn, even if the table kept nothing.
        """
        attempts = [_Attempt(plies, exhaustive=False) for plies in questions]
        is_near = attempts[0].plies < MAX_DEPTH - 1
        if is_near:
            attempts = [_Attempt(a.plies, exhaustive=True) for a in attempts] + attempts
        while True:
            attempt = _whose_turn(attempts)
            nodes = max(_FIRST_TURN, attempt.spent // 2 if is_near else 2 * attempt.spent)
            answer = self.ask(position, attempt.plies, nodes, exhaustive=attempt.exhaustive)
            attempt.spent += nodes
            if answer.refuted:
                attempts = [other for other in attempts if other.plies != attempt.plies]
            if answer.proven or not attempts:
                return answer
            if not (answer.refuted or attempt.exhaustive):
                attempt.odds = answer.proof_number / answer.disproof_number

    def ask(
        self, position: Position, plies: int, nodes: int, *, exhaustive: bool = False
    ) -> Answer:
        """Search for about that many nodes. Raises OutOfTime if there are none left to spend."""
        self._memory.halt(False)
        nodes = int(min(nodes, self._node_limit - self.nodes))
        if nodes <= 0 or self._is_over():
            raise OutOfTime
        # Only one thread can grow the table, and a proof seldom takes its whole last turn.
        self._memory.make_room(self._nodes_before + self.nodes + nodes // 2)
        threads = self._threads if nodes > GLANCE else self._threads[:1]
        question = *_view(position), plies, -(-nodes // len(threads))
        searches = [functools.partial(t.ask, *question, exhaustive=exhaustive) for t in threads]
        answers = self._race(searches) if nodes > GLANCE else [searches[0]()]
        return next((answer for answer in answers if answer.proven or answer.refuted), answers[0])

    def _race(self, searches: Sequence[Callable[[], Answer]]) -> list[Answer]:
        """This thread only waits, and so can keep the time and hear Ctrl-C."""
        # Imported here, since it would delay the protocol's handshake.
        with api.loading():
            from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

        with ThreadPoolExecutor(len(searches)) as pool:
            try:
                running = [pool.submit(search) for search in searches]
                while not self._is_over():
                    pause = min(_POLL_SECONDS, self._clock.remaining)
                    if wait(running, pause, FIRST_COMPLETED).done:
                        break
                    if self.on_progress is not None:
                        self.on_progress(Progress(self.nodes, self.elapsed, self.doing))
            finally:
                self._memory.halt(True)
        return [search.result() for search in running]

    def _is_over(self) -> bool:
        return self._stopped.is_set() or self._clock.remaining <= 0


def _view(position: Position) -> tuple[bytes, bool]:
    return position.cells, position.turn is Side.NORTH
