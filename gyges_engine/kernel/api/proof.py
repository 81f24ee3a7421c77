"""The prover's two searches, as its driver uses them. Moves come out as `codes`."""

from collections.abc import Callable
from ctypes import c_int64, c_uint8, sizeof
from typing import NamedTuple

from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.policy import Policy
from gyges_engine.kernel.jit.decorators import entry
from gyges_engine.kernel.jit.intrinsics import tail
from gyges_engine.kernel.jit.structs import Bytes, Int64s, span, zeros
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.movegen.notation import read_board, write_move
from gyges_engine.kernel.proof.exhaustive import exhaust
from gyges_engine.kernel.proof.expansion_cache import LONGEST_RECORD
from gyges_engine.kernel.proof.proof_numbers import prove_root
from gyges_engine.kernel.proof.table import (
    double,
    is_proven,
    numbers_of,
    proven_within,
    refuted_within,
)
from gyges_engine.kernel.proof.workspace import (
    ONE,
    SCORE_STEP,
    SCORE_STEPS,
    ExpansionCache,
    Prover,
    Role,
)
from gyges_engine.kernel.search.table import allocate
from gyges_engine.kernel.search.workspace import NO_LIMIT, Shared

__all__ = ["Answer", "Child", "Memory", "Role", "Thread", "new_role"]

_FIRST_BUCKETS = 1024
_NODES_PER_BUCKET = 32
_CACHE_SHARE = 8
"""The expansion cache gets the memory divided by this."""
_WORDS_PER_RECORD = 16
_BUSY_WORDS = 1 << 12
_EXCHANGE_NODES_ALONE, _EXCHANGE_NODES = 20_000, 2000
"""The nodes between two exchanges with the table. A lone thread has only transpositions to read."""


def new_role(
    priors: Callable[[int, bool], tuple[int, int]], counts: dict[str, int], ratios: dict[str, float]
) -> Role:
    """`priors(score, threatened)` is the proof and disproof number of a board's mover."""
    role = Role(**counts, **{name: round(ratio * ONE) for name, ratio in ratios.items()})
    for threatened in False, True:
        phis, deltas = role.priors[threatened].phi, role.priors[threatened].delta
        for step in range(SCORE_STEPS):
            phis[step], deltas[step] = priors((step - SCORE_STEPS // 2) * SCORE_STEP, threatened)
    return role


class Memory:
    """What a prover's threads share. Its entries hold for one rule set."""

    def __init__(
        self, hash_mb: int, rules: int, network: Network, policy: Policy, threads: int
    ) -> None:
        self.shared = Shared(rules=rules, network=network, policy=policy)
        self.threads = threads
        table = self.shared.table
        cache_words = len(allocate(table, hash_mb)) // _CACHE_SHARE
        self._most_buckets = table.buckets = table.buckets - table.buckets // _CACHE_SHARE
        while table.buckets % 2 == 0 and table.buckets > _FIRST_BUCKETS:
            table.buckets //= 2
        self._ring_words = cache_words // threads + LONGEST_RECORD
        self._records = span(c_int64, zeros(c_int64, self._ring_words * threads))
        self._index = span(c_int64, zeros(c_int64, cache_words // _WORDS_PER_RECORD))
        self.busy = span(c_int64, (c_int64 * _BUSY_WORDS)())

    def cache_for(self, thread_id: int) -> ExpansionCache:
        first = thread_id * self._ring_words
        end = first + self._ring_words - LONGEST_RECORD
        return ExpansionCache(self._index, self._records, first, end, first)

    def make_room(self, nodes: int) -> None:
        """Use only as much memory as the nodes need: touching it all would outlast most proofs."""
        wanted = min(nodes // _NODES_PER_BUCKET, self._most_buckets)
        while self.shared.table.buckets < wanted and not self.shared.stop[0]:
            _double_table(self.shared)

    def halt(self, halted: bool) -> None:
        self.shared.stop[0] = halted


class Answer(NamedTuple):
    """The answer to the question: does the attacker score within so many plies?"""

    proven: int
    """The plies within which the attacker is proven to score, or 0."""
    refuted: bool
    move: int
    """If the mover wins as the attacker or holds as the defender, the move that does so."""
    proof_number: int
    disproof_number: int


class Child(NamedTuple):
    move: int
    proven: int
    proof_number: int
    disproof_number: int


class Thread:
    """One thread of the prover. It is asked only of boards whose mover has no goal move."""

    def __init__(self, memory: Memory, thread_id: int, defender: Role, attacker: Role) -> None:
        self._shared = memory.shared
        self._prover = prover = Prover.from_buffer(zeros(c_uint8, sizeof(Prover)))
        prover.thread_id, prover.worker.may_stop = thread_id, True
        prover.roles[0], prover.roles[1] = defender, attacker
        prover.cache, prover.busy = memory.cache_for(thread_id), memory.busy
        prover.exchange_nodes = _EXCHANGE_NODES if memory.threads > 1 else _EXCHANGE_NODES_ALONE
        self._fields = (c_int64 * (MAX_MOVES * len(Child._fields)))()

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
    double(shared.table, shared.stop)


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
    root.board = read_board(cells, north)
    if exhaustive:
        found = exhaust(prover, shared, 0, plies_left)
    else:
        found = prove_root(prover, shared, plies_left)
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
