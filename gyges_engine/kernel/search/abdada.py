"""How threads divide a search: a simplified ABDADA, in which no thread ever waits for another.

All threads search the same root to the same depth, and so walk down the same first moves. Once a
node's first move has failed to cut off, the others probably will too. So a thread marks the child
that it enters as *busy*, and the others *defer* that child and take the next. When they come back
to it, the table has its result, or else they enter it and divide its children in turn.

Dividing only after a second or a fourth move, or only far from the leaves, took more nodes.
"""

from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import atomic_load, atomic_store
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.moves import play
from gyges_engine.kernel.search.children import NO_CHILD, evaluated_move
from gyges_engine.kernel.search.move_picker import next_child
from gyges_engine.kernel.search.parameters import PLY
from gyges_engine.kernel.search.repetition import context_at
from gyges_engine.kernel.search.table import is_cut_off, key_of, probe, score_of
from gyges_engine.kernel.search.thread import Node, SearchThread
from gyges_engine.kernel.search.workspace import BUSY_SLOTS, Shared, Worker

_POLL_NODES = 300


@inline
def _is_busy(shared: Shared, word: int) -> bool:
    return atomic_load(shared.busy, word & BUSY_SLOTS - 1) == word


@inline
def claim(shared: Shared, node: Node, board: Board, child: int, rank: int, may_defer: bool) -> bool:
    """Mark a child's board as busy; or, if it is so already, defer the child and return false."""
    deferred, word = node.deferred, key_of(board, 0).word
    if may_defer and deferred.count < len(deferred.children) and _is_busy(shared, word):
        deferred.children[deferred.count], deferred.ranks[deferred.count] = child, rank
        deferred.count += 1
        return False
    atomic_store(shared.busy, word & BUSY_SLOTS - 1, word)
    return True


@inline
def release(shared: Shared, board: Board) -> None:
    """This may clear the mark of another thread or board, which costs only time."""
    atomic_store(shared.busy, key_of(board, 0).word & BUSY_SLOTS - 1, 0)


@inline
def next_move(worker: Worker, shared: Shared, node: Node, all_lose: bool) -> tuple[int, int, bool]:
    """A child or NO_CHILD, its rank, and whether it may be deferred, which happens only once.

    A deferred child comes first as soon as it is free, since its result may be a cut-off.
    """
    has_deferred = node.deferred.count != 0
    if has_deferred:
        child, rank = _take_deferred(shared, node, False)
        if child != NO_CHILD:
            return child, rank, False
    child = next_child(worker, shared, node.picker, all_lose and not has_deferred)
    if has_deferred and child == NO_CHILD:
        child, rank = _take_deferred(shared, node, True)
        return child, rank, False
    return child, node.picker.rank, True


@helper
def _take_deferred(shared: Shared, node: Node, even_if_busy: bool) -> tuple[int, int]:
    deferred = node.deferred
    for number in range(deferred.count):
        child, rank = deferred.children[number], deferred.ranks[number]
        move = evaluated_move(child, node.picker.shortlist.starts)
        if even_if_busy or not _is_busy(shared, key_of(play(node.board, move), 0).word):
            deferred.count -= 1
            for later in range(number, deferred.count):
                deferred.children[later] = deferred.children[later + 1]
                deferred.ranks[later] = deferred.ranks[later + 1]
            return child, rank
    return NO_CHILD, 0


@helper
def poll_the_path(thread: SearchThread, shared: Shared, deepest: int) -> None:
    """If another thread has finished a node on this one's path, begin to unwind to that node."""
    thread.next_poll = thread.worker.nodes + _POLL_NODES
    for ply in range(1, deepest):
        node = thread.path[ply]
        if node.depth < PLY or thread.worker.stopped:
            return
        tt_entry = probe(shared.table, key_of(node.board, context_at(shared, ply)))
        if not node.on_pv and is_cut_off(tt_entry, ply, node.depth, node.beta):
            thread.finished_ply, thread.finished_score = ply, score_of(tt_entry, ply)
            thread.worker.stopped = True
