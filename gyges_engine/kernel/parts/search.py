"""The search as the engine drives it. Moves go in and come out as `codes`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gyges_engine.kernel import hash_table
from gyges_engine.kernel.compiler import Int32s, Int64s, entry
from gyges_engine.kernel.hash_table import AGES, CONTEXTS, key_of, move_of, probe
from gyges_engine.kernel.move_picker import evaluate, is_playable
from gyges_engine.kernel.movegen import MoveSets, generate
from gyges_engine.kernel.moves import MAX_MOVES, NO_MOVE, play
from gyges_engine.kernel.network import install
from gyges_engine.kernel.notation import CELLS, read_board, read_move, write_move
from gyges_engine.kernel.repetition import DRAWN_WORDS, context_at
from gyges_engine.kernel.scores import PROVEN, WIN
from gyges_engine.kernel.search import search
from gyges_engine.kernel.siblings import Siblings
from gyges_engine.kernel.structs import data, pointer_to, tail
from gyges_engine.kernel.tuning import PLY
from gyges_engine.kernel.workspace import KILLERS, MAX_PLY, NO_LIMIT, Shared, Worker, board_of

_BOARDS_AT_ONCE = MAX_MOVES // 2

Drawn = frozenset[tuple[bytes, bool]]
"""Positions that have occurred twice, as `cells, north`."""


class Memory:
    """What all threads of a search share, and what is kept from one search to the next."""

    def __init__(self, hash_mb: int, constants: Mapping[str, int]) -> None:
        self.shared = Shared()
        self.tune(constants)
        self.resize(hash_mb)
        self.evaluate(b"", False, 0)  # Numba imports more of NumPy on first meeting an array.

    def resize(self, hash_mb: int) -> None:
        self._words = hash_table.allocate(self.shared.table, hash_mb)
        self.clear()  # Touches each page now, and not during a search.

    def clear(self) -> None:
        self._words.fill(hash_table.NO_ENTRY)
        self.shared.table.age = 0
        self._contexts: dict[object, int] = {}

    def tune(self, constants: Mapping[str, int]) -> None:
        for name, value in constants.items():
            setattr(self.shared.tuning, name, value)

    def use_network(self, hidden: NDArray[np.int16], output: NDArray[np.int16], bias: int) -> None:
        """`hidden` is by row and unit. With no units, the hand-written evaluation is used."""
        install(self.shared.network, hidden, output, bias)

    def begin(self, rules: int, north: bool, drawn: Drawn) -> None:
        """Get ready for a search whose root has that side to move."""
        shared = self.shared
        context = (rules, drawn, north and bool(drawn))
        if context not in self._contexts and 2 * len(self._contexts) == CONTEXTS:
            self.clear()
        shared.table.context = self._contexts.setdefault(context, 2 * len(self._contexts))
        shared.table.age = (shared.table.age + 1) % AGES
        shared.rules, shared.drawn_count, shared.stop[0] = rules, len(drawn), False
        if drawn:
            words = np.empty((len(drawn), DRAWN_WORDS), np.int64)
            for row, (cells, theirs) in zip(words, drawn, strict=True):
                _read_drawn(cells, theirs, north, row)
            shared.drawn = pointer_to(words)

    def stop(self) -> None:
        self.shared.stop[0] = True

    def hashfull(self) -> int:
        return _per_mille_full(self.shared)

    def evaluate(self, cells: bytes, north: bool, rules: int) -> NDArray[np.int32]:
        """The evaluation of each 36 bytes of `cells`. This may be called during a search."""
        scores = np.empty(len(cells) // CELLS, np.int32)
        _evaluate(self.shared, Siblings(), cells, north, rules, scores)
        return scores


class Result(NamedTuple):
    score: int
    pv: list[int]
    """Empty if no move beat alpha."""
    finished: bool


class Searcher:
    """One thread's side of a search."""

    def __init__(self, memory: Memory) -> None:
        self._shared = memory.shared
        self._worker = Worker()
        self._moves = np.empty(MAX_MOVES, np.int32)

    @property
    def nodes(self) -> int:
        return self._worker.nodes

    @property
    def deepest_ply(self) -> int:
        return self._worker.deepest_ply

    def begin(self, node_limit: int | None = None) -> None:
        worker = self._worker
        worker.nodes = worker.deepest_ply = worker.stopped = 0
        _forget_killers(worker)
        worker.node_limit = NO_LIMIT if node_limit is None else min(node_limit, NO_LIMIT)

    def search(
        self,
        cells: bytes,
        north: bool,
        depth: int,
        alpha: int,
        beta: int,
        *,
        moves: Sequence[int] = (),
        may_stop: bool = True,
    ) -> Result:
        """Search `depth` plies: every safe move, or only `moves`, beginning with the first."""
        worker, shared, buffer = self._worker, self._shared, self._moves
        buffer[: len(moves)] = moves
        worker.may_stop = may_stop
        _set_root(worker, cells, north, buffer, len(moves))
        # The least depth that takes that many plies. So depth 1 extends nothing, and is instant.
        score = search(worker, shared, 0, (depth - 1) * PLY + 1, alpha, beta)
        pv = buffer[: _write_pv(worker, shared, north, buffer)].tolist()
        return Result(worker.root_score if pv else score, pv, not worker.stopped)


@entry
def _read_drawn(cells: bytes, north: bool, root_north: bool, words: Int64s) -> None:
    words[0], words[1] = read_board(data(cells), north)
    words[2] = north != root_north


@entry
def _per_mille_full(shared: Shared) -> int:
    return hash_table.per_mille_full(shared.table)


@entry
def _forget_killers(worker: Worker) -> None:
    for ply in range(MAX_PLY):
        for number in range(KILLERS):
            worker.path[ply].killers[number] = NO_MOVE


@entry
def _set_root(worker: Worker, cells: bytes, north: bool, moves: Int32s, count: int) -> None:
    root = worker.path[0]
    root.lo, root.hi = read_board(data(cells), north)
    worker.root_count = count
    for number in range(count):
        worker.root_moves[number] = read_move(data(moves)[number], north)
    worker.root_hint = worker.root_moves[0]


@entry
def _write_pv(worker: Worker, shared: Shared, north: bool, out: Int32s) -> int:
    """The root's line. Where a proof in the table cut it short, the table carries it on."""
    root, sets = worker.path[0], MoveSets()
    board, length = board_of(root), root.pv_length
    if length and abs(worker.root_score) >= PROVEN:
        length = min(WIN - abs(worker.root_score) - 2, MAX_PLY)
    for ply in range(length):
        if ply < root.pv_length:
            move = root.pv[ply]
        else:
            move = move_of(probe(shared.table, key_of(board, context_at(shared, ply))))
            generate(board, shared.rules, sets)
            if not is_playable(board, shared.rules, sets, move):
                return ply
        data(out)[ply] = write_move(move, north != (ply & 1 == 1))
        board = play(board, move)
    return length


@entry
def _evaluate(
    shared: Shared, siblings: Siblings, cells: bytes, north: bool, rules: int, scores: Int32s
) -> None:
    for first in range(0, len(scores), _BOARDS_AT_ONCE):
        siblings.count = min(_BOARDS_AT_ONCE, len(scores) - first)
        for number in range(siblings.count):
            board = read_board(tail(data(cells), (first + number) * CELLS), north)
            siblings.lo[number], siblings.hi[number] = board
        evaluate(siblings, shared, rules)
        for number in range(siblings.count):
            data(scores)[first + number] = siblings.scores[number]
