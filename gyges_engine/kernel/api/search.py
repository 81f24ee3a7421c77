"""The search as the engine drives it. Moves go in and come out as `codes`."""

from array import array
from collections.abc import Sequence
from ctypes import c_int32, c_int64, memset, sizeof
from typing import NamedTuple

from gyges_engine.kernel.eval import evaluation
from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.policy import Policy
from gyges_engine.kernel.eval.scores import PROVEN, WIN
from gyges_engine.kernel.eval.siblings import Siblings
from gyges_engine.kernel.jit.decorators import entry
from gyges_engine.kernel.jit.intrinsics import tail
from gyges_engine.kernel.jit.structs import Bytes, Int32s, span, zeros
from gyges_engine.kernel.movegen.move_sets import MoveSets, generate
from gyges_engine.kernel.movegen.moves import MAX_MOVES, play
from gyges_engine.kernel.movegen.notation import CELLS, read_board, read_move, write_move
from gyges_engine.kernel.search import table
from gyges_engine.kernel.search.alpha_beta import search
from gyges_engine.kernel.search.best_child_cache import SLOT_WORDS
from gyges_engine.kernel.search.children import is_playable
from gyges_engine.kernel.search.move_list_cache import CachedList
from gyges_engine.kernel.search.move_picker import clear_killers
from gyges_engine.kernel.search.parameters import PLY, Parameters
from gyges_engine.kernel.search.repetition import DRAWN_WORDS, context_at
from gyges_engine.kernel.search.table import AGES, CONTEXTS, LOWER, UPPER, key_of, move_of, probe
from gyges_engine.kernel.search.thread import MAX_PLY, SearchThread
from gyges_engine.kernel.search.workspace import NO_LIMIT, Shared

_BOARDS_AT_ONCE = MAX_MOVES // 2
CACHED_LISTS = 1 << 15
"""The slots of the move-list cache, which take 8 MB."""
_BEST_CHILDREN_PER_LIST = 4

Drawn = frozenset[tuple[bytes, bool]]
"""Positions that have occurred twice, as `cells, north`."""


class Memory:
    """What all threads of a search share, and what is kept from one search to the next."""

    def __init__(
        self,
        hash_mb: int,
        parameters: Parameters,
        network: Network,
        policy: Policy,
        cached_lists: int = CACHED_LISTS,
    ) -> None:
        self._lists = zeros(CachedList, cached_lists)
        self.shared = Shared(parameters=parameters, move_lists=span(CachedList, self._lists))
        self.use_network(network, policy)
        self.resize(hash_mb)

    def resize(self, hash_mb: int) -> None:
        """After a MemoryError, the table is as it was."""
        self._words = table.allocate(self.shared.table, hash_mb)
        self.clear()  # Touches each page now, and not during a search.

    def clear(self) -> None:
        memset(self._words, table.NO_ENTRY, sizeof(self._words))
        self.shared.table.age = 0
        self.shared.epoch += 1
        self._contexts: dict[object, int] = {}

    def use_network(self, network: Network, policy: Policy) -> None:
        """This must not be called during a search."""
        self.shared.network = self.network = network
        self.shared.policy = policy
        self.shared.epoch += 1
        # That cache keeps only the epoch's lower bits, so it could mistake an older network's.
        self._best_children = zeros(
            c_int64, len(self._lists) * _BEST_CHILDREN_PER_LIST * SLOT_WORDS
        )
        self.shared.best_children = span(c_int64, self._best_children)

    def use_threads(self, count: int) -> None:
        """Say how many threads will search one root together."""
        self.shared.threads = count

    def use_parameters(self, parameters: Parameters) -> None:
        self.shared.parameters = parameters

    def begin(self, rules: int, north: bool, drawn: Drawn, contempt: int = 0) -> None:
        """Get ready for a search whose root has that side to move, with that contempt."""
        shared = self.shared
        self._game = rules, drawn, north and bool(drawn)
        self.use_contempt(contempt)
        shared.table.age = (shared.table.age + 1) % AGES
        shared.rules, shared.drawn_count, shared.stop[0] = rules, len(drawn), False
        if drawn:
            shared.drawn = span(c_int64, (c_int64 * (len(drawn) * DRAWN_WORDS))())
        for number, (cells, theirs) in enumerate(drawn):
            _set_drawn(shared, number, cells, theirs, north)

    def use_contempt(self, contempt: int) -> None:
        """No thread may be searching. The table keeps the scores of each contempt apart."""
        context = *self._game, contempt
        if context not in self._contexts and 2 * len(self._contexts) == CONTEXTS:
            self.clear()
        self.shared.table.context = self._contexts.setdefault(context, 2 * len(self._contexts))
        self.shared.contempt = contempt

    def store_proof(self, cells: bytes, north: bool, as_root: bool, plies: int, move: int) -> None:
        """Record that the mover wins within `plies` if that is odd, and otherwise loses.

        The proof must hold with this search's repetitions. `as_root` says that the mover is the
        player who moves at the root.
        """
        _store_proof(self.shared, cells, north, as_root, plies, move)

    def probe_proof(self, cells: bytes, north: bool, as_root: bool) -> tuple[int, int]:
        """The `plies` and the `move` of the table's proof for a board, as in `store_proof`.

        Both are 0 if there is no proof. The move is 0, which is no move's code, unless it is safe.
        """
        found = (c_int32 * 2)()
        _probe_proof(self.shared, cells, north, as_root, found)
        return found[0], found[1]

    def stop(self) -> None:
        self.shared.stop[0] = True

    @property
    def is_stopped(self) -> bool:
        return self.shared.stop[0] != 0

    def hashfull(self) -> int:
        return _per_mille_full(self.shared)


def evaluate(network: Network, cells: bytes, north: bool, rules: int) -> "array[int]":
    """The evaluation of each 36 bytes of `cells`."""
    scores = array("i", [0]) * (len(cells) // CELLS)
    _evaluate(network, cells, north, rules, scores)
    return scores


class Result(NamedTuple):
    score: int
    pv: list[int]
    """Empty if no move beat alpha."""
    finished: bool


class Searcher:
    """One thread of a search."""

    def __init__(self, memory: Memory) -> None:
        self._shared = memory.shared
        self._thread = SearchThread()
        self._worker = self._thread.worker
        self._moves = (c_int32 * MAX_MOVES)()

    @property
    def parameters(self) -> Parameters:
        return self._shared.parameters

    @property
    def nodes(self) -> int:
        return self._worker.nodes

    @property
    def deepest_ply(self) -> int:
        return self._thread.deepest_ply

    def begin(self, node_limit: int | None = None) -> None:
        self._worker.nodes = self._thread.deepest_ply = self._thread.next_poll = 0
        _clear_killers(self._thread)
        self.allow(NO_LIMIT if node_limit is None else node_limit)

    def allow(self, nodes: int) -> None:
        """Let the search go on for this many more nodes."""
        worker = self._worker
        worker.stopped, worker.node_limit = 0, min(worker.nodes + nodes, NO_LIMIT)

    def interrupt(self) -> None:
        """From any thread: stop this searcher alone, until `allow`."""
        self._worker.node_limit = 0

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
        thread, shared, buffer = self._thread, self._shared, self._moves
        buffer[: len(moves)] = list(moves)
        self._worker.may_stop, thread.root_count = may_stop, len(moves)
        # The least depth that takes that many plies. So depth 1 extends nothing, and is instant.
        fractions = (depth - 1) * PLY + 1
        score = _search(thread, shared, cells, north, buffer, fractions, alpha, beta)
        pv = buffer[: _write_pv(thread, shared, north, buffer)]
        return Result(thread.root_score if pv else score, pv, not self._worker.stopped)


@entry
def _set_drawn(shared: Shared, number: int, cells: Bytes, north: bool, root_north: bool) -> None:
    words = tail(shared.drawn, number * DRAWN_WORDS)
    words[0], words[1] = read_board(cells, north)
    words[2] = north != root_north


@entry
def _store_proof(
    shared: Shared, cells: Bytes, north: bool, as_root: bool, plies: int, move: int
) -> None:
    key = key_of(read_board(cells, north), context_at(shared, 0 if as_root else 1))
    score, bound = (WIN - plies, LOWER) if plies & 1 else (plies - WIN, UPPER)
    table.store(shared.table, key, table.make_entry(read_move(move, north), score, 0, 0, bound))


@entry
def _probe_proof(shared: Shared, cells: Bytes, north: bool, as_root: bool, found: Int32s) -> None:
    board, sets = read_board(cells, north), MoveSets()
    tt_entry = probe(shared.table, key_of(board, context_at(shared, 0 if as_root else 1)))
    if table.proves_win(tt_entry) or table.proves_loss(tt_entry):
        found[0] = WIN - abs(table.score_of(tt_entry, 0))
        generate(board, shared.rules, sets)
        if is_playable(board, shared.rules, sets, move_of(tt_entry)):
            found[1] = write_move(move_of(tt_entry), north)


@entry
def _per_mille_full(shared: Shared) -> int:
    return table.per_mille_full(shared.table)


@entry
def _clear_killers(thread: SearchThread) -> None:
    for ply in range(MAX_PLY):
        clear_killers(thread.path[ply].picker)


@entry
def _search(
    thread: SearchThread,
    shared: Shared,
    cells: Bytes,
    north: bool,
    moves: Int32s,
    depth: int,
    alpha: int,
    beta: int,
) -> int:
    root = thread.path[0]
    root.board = read_board(cells, north)
    for number in range(thread.root_count):
        thread.root_moves[number] = read_move(moves[number], north)
    return search(thread, shared, 0, depth, alpha, beta)


@entry
def _write_pv(thread: SearchThread, shared: Shared, north: bool, out: Int32s) -> int:
    """Write the root's line. If a proof in the table cut it short, continue it from the table."""
    root, sets = thread.path[0], MoveSets()
    board, length = root.board, root.pv_length
    if length and abs(thread.root_score) >= PROVEN:
        length = min(WIN - abs(thread.root_score) - 2, MAX_PLY)
    for ply in range(length):
        if ply < root.pv_length:
            move = root.pv[ply]
        else:
            move = move_of(probe(shared.table, key_of(board, context_at(shared, ply))))
            generate(board, shared.rules, sets)
            if not is_playable(board, shared.rules, sets, move):
                return ply
        out[ply] = write_move(move, north != (ply & 1 == 1))
        board = play(board, move)
    return length


@entry
def _evaluate(network: Network, cells: Bytes, north: bool, rules: int, scores: Int32s) -> None:
    siblings = Siblings()
    for first in range(0, len(scores), _BOARDS_AT_ONCE):
        siblings.count = min(_BOARDS_AT_ONCE, len(scores) - first)
        for number in range(siblings.count):
            board = read_board(tail(cells, (first + number) * CELLS), north)
            siblings.lo[number], siblings.hi[number] = board
        evaluation.evaluate(network, siblings, rules)
        for number in range(siblings.count):
            scores[first + number] = siblings.scores[number]
