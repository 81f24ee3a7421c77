"""The solver's two searches, as its driver uses them. Moves come out as `codes`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gyges_engine.kernel import hash_table
from gyges_engine.kernel.compiler import Int64s, entry
from gyges_engine.kernel.exhaustion import exhaust
from gyges_engine.kernel.facts import double, efforts_of, is_proven, proven_within, refuted_within
from gyges_engine.kernel.moves import MAX_MOVES
from gyges_engine.kernel.network import install
from gyges_engine.kernel.notation import read_board, write_move
from gyges_engine.kernel.proof_numbers import UNLIMITED, prove
from gyges_engine.kernel.proof_space import SCORE_STEP, SCORE_STEPS, Prover
from gyges_engine.kernel.structs import data
from gyges_engine.kernel.workspace import NO_LIMIT, Shared

_FIRST_BUCKETS = 1024
_NODES_PER_BUCKET = 32

Odds = Callable[[NDArray[np.int64], bool, bool], tuple[NDArray[np.float64], NDArray[np.float64]]]
"""`odds(scores, attacks, threatened)`: the efforts of a board's mover, and of the other player."""


class Memory:
    """What a solver's threads share. Its facts hold for one rule set."""

    def __init__(self, hash_mb: int, rules: int) -> None:
        self.shared = Shared(rules=rules)
        hash_table.allocate(self.shared.table, hash_mb)
        table = self.shared.table
        self._most_buckets = table.buckets
        while table.buckets % 2 == 0 and table.buckets > _FIRST_BUCKETS:
            table.buckets //= 2

    def make_room(self, nodes: int) -> None:
        """Use only as much memory as the nodes need: touching it all would outlast most proofs."""
        while self.shared.table.buckets < min(nodes // _NODES_PER_BUCKET, self._most_buckets):
            _double_table(self.shared)

    def use_network(self, hidden: NDArray[np.int16], output: NDArray[np.int16], bias: int) -> None:
        install(self.shared.network, hidden, output, bias)

    def halt(self, halted: bool) -> None:
        self.shared.stop[0] = halted


class Answer(NamedTuple):
    """To the question: does the attacker score within so many plies?"""

    proven: int
    """He does within this many, or 0."""
    refuted: bool
    move: int
    """If the mover gets his way, the move by which."""
    proof_effort: int
    refutation_effort: int


class Child(NamedTuple):
    move: int
    proven: int
    proof_effort: int
    refutation_effort: int


class Thread:
    """One thread's side of the solver. It is asked only of boards whose mover has no goal move."""

    def __init__(self, memory: Memory, number: int, odds: Odds) -> None:
        self._shared, self._prover = memory.shared, Prover(temper=number)
        self._prover.worker.may_stop = True
        self._fields = np.empty(MAX_MOVES * len(Child._fields), np.int64)
        scores = (np.arange(SCORE_STEPS) - SCORE_STEPS // 2) * SCORE_STEP
        for kind in range(4):
            table = self._prover.odds[kind]
            efforts = odds(scores, bool(kind & 2), bool(kind & 1))
            for column, effort in zip((table.mine, table.theirs), efforts, strict=True):
                np.ctypeslib.as_array(column)[:] = np.ceil(effort)

    @property
    def nodes(self) -> int:
        return self._prover.worker.nodes

    def ask(
        self, cells: bytes, north: bool, plies: int, nodes: int | None, *, exhaustive: bool = False
    ) -> Answer:
        """Search for about that many nodes. The mover attacks if `plies`, 2 or more, is odd."""
        prover, worker = self._prover, self._prover.worker
        worker.stopped, worker.node_limit = 0, min(worker.nodes + (nodes or NO_LIMIT), NO_LIMIT)
        _set_root(prover, cells, north)
        if exhaustive:
            fact = exhaust(prover, self._shared, 0, plies)
        else:
            fact = prove(prover, self._shared, 0, plies, UNLIMITED, UNLIMITED)
        _write_answer(prover, north, plies, fact, self._fields)
        return Answer._make(self._fields[: len(Answer._fields)].tolist())

    def children(self, north: bool, plies: int) -> list[Child]:
        """One for each safe board, after a proof-number search that the mover has not won.

        The efforts mean nothing unless it left the question open.
        """
        count = _write_children(self._prover, north, plies, self._fields)
        return list(map(Child._make, self._fields.reshape(MAX_MOVES, -1)[:count].tolist()))


@entry
def _double_table(shared: Shared) -> None:
    double(shared.table)


@entry
def _set_root(prover: Prover, cells: bytes, north: bool) -> None:
    prover.frames[0].lo, prover.frames[0].hi = read_board(data(cells), north)


@entry
def _write_answer(prover: Prover, north: bool, plies: int, fact: int, out: Int64s) -> None:
    fields, (mine, theirs) = data(out), efforts_of(fact)
    fields[0] = proven_within(fact) if is_proven(fact, plies) else 0
    fields[1] = refuted_within(fact) >= plies
    fields[2] = write_move(prover.frames[0].killer, north)
    fields[3], fields[4] = (mine, theirs) if plies & 1 else (theirs, mine)


@entry
def _write_children(prover: Prover, north: bool, plies: int, out: Int64s) -> int:
    frame, fields = prover.frames[0], data(out)
    for child in range(frame.count):
        fact, cost, resistance = frame.facts[child], frame.cost[child], frame.resistance[child]
        at = 4 * child
        fields[at] = write_move(frame.moves[child], north)
        fields[at + 1] = proven_within(fact) if is_proven(fact, plies - 1) else 0
        fields[at + 2], fields[at + 3] = (cost, resistance) if plies & 1 else (resistance, cost)
    return frame.count
