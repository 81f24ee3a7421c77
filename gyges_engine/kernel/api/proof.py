"""The solver's two searches, as its driver uses them. Moves come out as `codes`."""

from collections.abc import Callable
from ctypes import c_int64
from typing import NamedTuple

from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.jit.decorators import entry
from gyges_engine.kernel.jit.intrinsics import tail
from gyges_engine.kernel.jit.structs import (
    Bytes,
    Int64s,
)
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.movegen.notation import read_board, write_move
from gyges_engine.kernel.proof.exhaustive import exhaust
from gyges_engine.kernel.proof.proof_numbers import UNLIMITED, prove
from gyges_engine.kernel.proof.table import (
    double,
    is_proven,
    numbers_of,
    proven_within,
    refuted_within,
)
from gyges_engine.kernel.proof.workspace import SCORE_STEP, SCORE_STEPS, Prover
from gyges_engine.kernel.search.table import allocate
from gyges_engine.kernel.search.workspace import NO_LIMIT, Shared

_FIRST_BUCKETS = 1024
_NODES_PER_BUCKET = 32

Priors = Callable[[int, bool, bool], tuple[int, int]]
"""`priors(score, attacks, threatened)`: the proof and disproof number of a board's mover."""


class Memory:
    """What a solver's threads share. Its entries hold for one rule set."""

    def __init__(self, hash_mb: int, rules: int, network: Network) -> None:
        self.shared = Shared(rules=rules, network=network)
        allocate(self.shared.table, hash_mb)
        table = self.shared.table
        self._most_buckets = table.buckets
        while table.buckets % 2 == 0 and table.buckets > _FIRST_BUCKETS:
            table.buckets //= 2

    def make_room(self, nodes: int) -> None:
        """Use only as much memory as the nodes need: touching it all would outlast most proofs."""
        while self.shared.table.buckets < min(nodes // _NODES_PER_BUCKET, self._most_buckets):
            _double_table(self.shared)

    def halt(self, halted: bool) -> None:
        self.shared.stop[0] = halted


class Answer(NamedTuple):
    """To the question: does the attacker score within so many plies?"""

    proven: int
    """He does within this many, or 0."""
    refuted: bool
    move: int
    """If the mover wins as the attacker or holds as the defender, the move by which."""
    proof_number: int
    disproof_number: int


class Child(NamedTuple):
    move: int
    proven: int
    proof_number: int
    disproof_number: int


class Thread:
    """One thread's side of the solver. It is asked only of boards whose mover has no goal move."""

    def __init__(self, memory: Memory, thread_id: int, priors: Priors) -> None:
        self._shared, self._prover = memory.shared, Prover(thread_id=thread_id)
        self._prover.worker.may_stop = True
        self._fields = (c_int64 * (MAX_MOVES * len(Child._fields)))()
        for kind in range(4):
            phis, deltas = self._prover.priors[kind].phi, self._prover.priors[kind].delta
            for step in range(SCORE_STEPS):
                score = (step - SCORE_STEPS // 2) * SCORE_STEP
                phis[step], deltas[step] = priors(score, bool(kind & 2), bool(kind & 1))

    @property
    def nodes(self) -> int:
        return self._prover.worker.nodes

    def ask(
        self,
        cells: bytes,
        north: bool,
        plies_left: int,
        nodes: int | None,
        *,
        exhaustive: bool = False,
    ) -> Answer:
        """Search about so many nodes. The mover attacks if `plies_left`, 2 or more, is odd."""
        prover, worker = self._prover, self._prover.worker
        worker.stopped, worker.node_limit = 0, min(worker.nodes + (nodes or NO_LIMIT), NO_LIMIT)
        _ask(prover, self._shared, cells, north, plies_left, exhaustive, self._fields)
        return Answer._make(self._fields[: len(Answer._fields)])

    def children(self, north: bool, plies_left: int) -> list[Child]:
        """One for each safe board, after a proof-number search that the mover has not won.

        The numbers mean nothing unless it left the question open.
        """
        count = _write_children(self._prover, north, plies_left, self._fields)
        size = len(Child._fields)
        return [Child._make(self._fields[at : at + size]) for at in range(0, count * size, size)]


@entry
def _double_table(shared: Shared) -> None:
    double(shared.table)


@entry
def _ask(
    prover: Prover,
    shared: Shared,
    cells: Bytes,
    north: bool,
    plies_left: int,
    exhaustive: bool,
    answer: Int64s,
) -> None:
    root = prover.frames[0]
    root.lo, root.hi = read_board(cells, north)
    if exhaustive:
        found = exhaust(prover, shared, 0, plies_left)
    else:
        found = prove(prover, shared, 0, plies_left, UNLIMITED, UNLIMITED)
    phi, delta = numbers_of(found)
    answer[0] = proven_within(found) if is_proven(found, plies_left) else 0
    answer[1] = refuted_within(found) >= plies_left
    answer[2] = write_move(root.killer, north)
    answer[3], answer[4] = (phi, delta) if plies_left & 1 else (delta, phi)


@entry
def _write_children(prover: Prover, north: bool, plies_left: int, children: Int64s) -> int:
    root = prover.frames[0]
    for child in range(root.count):
        found, phi, delta = root.entries[child], root.phis[child], root.deltas[child]
        fields = tail(children, 4 * child)
        fields[0] = write_move(root.moves[child], north)
        fields[1] = proven_within(found) if is_proven(found, plies_left - 1) else 0
        fields[2], fields[3] = (delta, phi) if plies_left & 1 else (phi, delta)
    return root.count
