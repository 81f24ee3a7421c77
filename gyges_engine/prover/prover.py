"""The proof-number driver: it puts a question to the kernel's threads, within a budget.

A question is a position and a number of plies: does the attacker score within that many? The
attacker is the side to move if the number is odd, and the other side if it is even.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING

from gyges_engine.game import Position, Rules
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.network import Weights
from gyges_engine.prover.priors import roles
from gyges_engine.prover.proofs import key
from gyges_engine.threads import needing_threads

if TYPE_CHECKING:
    from gyges_engine.kernel.api.proof import Answer, Child

PROBE_NODES = 20_000
"""A search of so few nodes takes a few milliseconds, so it always runs on the caller's thread."""

_POLL_SECONDS = 0.05
_FIRST_TURN = 4000
_MOST_WEIGHT = 32.0
"""The likelier of two results gets up to this many times the other's nodes."""
_PROOF_NUMBER_WEIGHT = 2.0
"""Within a few plies the answer is usually no, which the exhaustive search shows sooner. So it gets
this many times the nodes of the proof-number search."""


class OutOfBudget(Exception):
    """The nodes or the time are used up, or `stop` was called."""


@dataclass(frozen=True)
class Progress:
    """What a long proof reports while it runs."""

    nodes: int
    time: float
    doing: str


@dataclass
class _Attempt:
    """One method at work on one question."""

    plies: int
    exhaustive: bool
    odds: float = math.inf
    """The proof number over the disproof number, once they are known."""
    spent: int = 0


def weight(odds: float, best_odds: float) -> float:
    """What each node that is spent on a question counts for, when questions take turns.

    The odds against a question are its proof number over its disproof number.
    """
    return min(math.sqrt(odds / best_odds), _MOST_WEIGHT) if odds > best_odds else 1.0


def _whose_turn(attempts: Sequence[_Attempt]) -> _Attempt:
    best_odds = min(attempt.odds for attempt in attempts)
    factor = _PROOF_NUMBER_WEIGHT if attempts[0].exhaustive else 1

    def weighed(attempt: _Attempt) -> float:
        return attempt.spent * (
            1 if attempt.exhaustive else factor * weight(attempt.odds, best_odds)
        )

    return min(attempts, key=weighed)


class Prover:
    """The kernel's provers, one for each thread, and their table, which serves later questions."""

    def __init__(self, rules: Rules, weights: Weights, hash_mb: int, threads: int) -> None:
        api.load("rules", "proof")
        self.rules = rules
        self._memory = api.proof.Memory(hash_mb, rules.flags, *weights.for_kernel, threads)
        with needing_threads(threads):
            self._threads = [api.proof.Thread(self._memory, n, *roles()) for n in range(threads)]
        self.is_stopped = False
        self.doing = ""
        """What the questions are for, in words for `on_progress`."""
        self.on_progress: Callable[[Progress], object] | None = None
        """If this is set, the kernel always runs on other threads. The caller's thread meanwhile
        calls it, keeps the deadline and hears Ctrl-C. Otherwise one prover starts no thread."""
        self.begin()

    def begin(self, *, nodes: float | None = None, seconds: float = math.inf) -> None:
        """Set a new budget, and count nodes and time afresh."""
        self._began = perf_counter()
        self._deadline, self._node_limit = self._began + seconds, nodes or math.inf
        self._nodes_before = sum(thread.nodes for thread in self._threads)

    @property
    def nodes(self) -> int:
        return int(sum(thread.nodes for thread in self._threads) - self._nodes_before)

    @property
    def elapsed(self) -> float:
        return perf_counter() - self._began

    def check_budget(self) -> None:
        if self._is_late() or self.nodes >= self._node_limit:
            raise OutOfBudget

    def stop(self) -> None:
        """End the search, from any thread, and refuse others until `resume`."""
        self.is_stopped = True
        self._memory.halt(True)

    def resume(self) -> None:
        self.is_stopped = False

    def probe(self, position: Position, plies: int) -> Answer:
        """A short search, which no budget forbids. It finds any result that the table holds."""
        self._memory.halt(False)
        return self._threads[0].ask(*key(position), plies, PROBE_NODES)

    def children(self, position: Position, plies: int) -> list[Child]:
        """The children of the position that was probed last."""
        return self._threads[0].children(key(position)[1], plies)

    def settle(
        self, position: Position, questions: Iterable[int], nodes: float = math.inf
    ) -> Answer:
        """The first question to be proven, or else the last to be refuted.

        Raises OutOfBudget if that takes more than the budget, or than `nodes`. The searches take
        turns that grow, so each would in the end finish within one, even if the table kept nothing.
        """
        attempts = [_Attempt(plies, exhaustive=False) for plies in questions]
        is_near, end = attempts[0].plies < MAX_DEPTH - 1, self.nodes + nodes
        if is_near:
            attempts = [_Attempt(a.plies, exhaustive=True) for a in attempts] + attempts
        while True:
            attempt = _whose_turn(attempts)
            turn = max(_FIRST_TURN, attempt.spent // 2 if is_near else 2 * attempt.spent)
            allowed = min(turn, end - self.nodes)
            answer = self.ask(position, attempt.plies, allowed, exhaustive=attempt.exhaustive)
            attempt.spent += turn
            if answer.refuted:
                attempts = [other for other in attempts if other.plies != attempt.plies]
            if answer.proven or not attempts:
                return answer
            if not (answer.refuted or attempt.exhaustive):
                attempt.odds = answer.proof_number / answer.disproof_number

    def ask(
        self, position: Position, plies: int, nodes: float, *, exhaustive: bool = False
    ) -> Answer:
        """Search for about that many nodes. Raises OutOfBudget if there are none to spend."""
        self._memory.halt(False)
        nodes = int(min(nodes, self._node_limit - self.nodes))
        if nodes <= 0 or self._is_late():
            raise OutOfBudget
        # The table grows only between searches, and a proof seldom takes its whole last turn.
        self._memory.make_room(self._nodes_before + self.nodes + nodes // 2)
        threads = self._threads if nodes > PROBE_NODES else self._threads[:1]
        question = *key(position), plies, -(-nodes // len(threads))
        searches = [functools.partial(t.ask, *question, exhaustive=exhaustive) for t in threads]
        if len(searches) == 1 and (nodes <= PROBE_NODES or self.on_progress is None):
            return searches[0]()
        answers = self._race(searches)
        return next((answer for answer in answers if answer.proven or answer.refuted), answers[0])

    def _race(self, searches: Sequence[Callable[[], Answer]]) -> list[Answer]:
        """Run each search on a thread, until the first ends."""
        with api.loading():  # Imported here, since it would delay the protocol's handshake.
            from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

        with ThreadPoolExecutor(len(searches)) as pool:
            try:
                with needing_threads(len(searches)):
                    running = [pool.submit(search) for search in searches]
                while not self._is_late():
                    pause = min(_POLL_SECONDS, self._deadline - perf_counter())
                    if wait(running, pause, FIRST_COMPLETED).done:
                        break
                    if self.on_progress is not None:
                        self.on_progress(Progress(self.nodes, self.elapsed, self.doing))
            finally:
                self._memory.halt(True)
        return [search.result() for search in running]

    def _is_late(self) -> bool:
        return self.is_stopped or perf_counter() >= self._deadline
