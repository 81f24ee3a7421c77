"""Each thread's memory of the children that it has listed.

Iterative deepening and re-searches come back to most nodes, and listing, ranking and evaluating the
children is most of a node's cost. The memory changes only the time: a listing that is recalled
counts as the nodes that it once took, so a search's result never depends on what was remembered.
"""

from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import multiply_high, prefetch
from gyges_engine.kernel.jit.vectors import load, store
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.search.table import key_of
from gyges_engine.kernel.search.workspace import LISTED, Listing, Shared, Worker

_RULES_BITS = 8


@inline
def _place_of(worker: Worker, board: Board) -> Listing:
    return worker.listings[multiply_high(key_of(board, 0).word, len(worker.listings))]


@inline
def _copy(source: Listing, target: Listing) -> None:
    target.lo, target.hi, target.stamp = source.lo, source.hi, source.stamp
    target.nodes, target.count = source.nodes, source.count
    target.ranked_count, target.evaluated_count = source.ranked_count, source.evaluated_count
    store(target.ranked, 0, load(source.ranked, 0, LISTED))
    store(target.evaluated, 0, load(source.evaluated, 0, LISTED))


@inline
def expect_listing(worker: Worker, board: Board) -> None:
    if len(worker.listings):
        prefetch(_place_of(worker, board).ranked, 0)


@inline
def recall(worker: Worker, shared: Shared, board: Board, listing: Listing) -> bool:
    """Fill in `listing`; or begin an empty one, and return false."""
    listing.lo, listing.hi = board
    listing.stamp = shared.epoch << _RULES_BITS | shared.rules
    listing.ranked_count = listing.evaluated_count = 0
    if not len(worker.listings):
        return False
    old = _place_of(worker, board)
    if Board(old.lo, old.hi) != board or old.stamp != listing.stamp:
        return False
    _copy(old, listing)
    return True


@inline
def remember(worker: Worker, listing: Listing) -> None:
    if len(worker.listings):
        _copy(listing, _place_of(worker, Board(listing.lo, listing.hi)))
