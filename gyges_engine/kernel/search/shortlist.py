"""The children that a node evaluates: the first few in the policy's order.

At the root, without a policy, or with few safe moves, all of them are evaluated.
"""

from gyges_engine.kernel.eval.policy import score_children
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import tail
from gyges_engine.kernel.jit.structs import Ints
from gyges_engine.kernel.jit.vectors import load, store
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.search.children import (
    ABOVE_ALL,
    STRIDE,
    end_list,
    evaluate_moves,
    evaluation_in,
    list_safe_moves,
    move_in,
    next_below,
    pack_child,
)
from gyges_engine.kernel.search.listings import recall, remember
from gyges_engine.kernel.search.workspace import LISTED, Node, Shared, Worker, board_of

_FEW = 20
"""To evaluate so many costs about as much as to rank them."""
_DEPTHS_AHEAD = 3
"""A listing is ranked far enough for so many further plies."""


@helper
def open_shortlist(worker: Worker, shared: Shared, node: Node, ply: int) -> None:
    """List the safe moves, or recall them. If they are not to be ranked, evaluate them all."""
    listing, before = node.listing, worker.nodes
    node.child_count = node.is_ranked = node.has_candidates = 0
    if ply == 0 or not shared.policy.blocks or node.quota == MAX_MOVES:
        listing.evaluated_count = 0
        _evaluate_up_to(worker, shared, node, _list_all(worker, shared, node, ply))
        return
    if recall(worker, shared, board_of(node), listing):
        worker.nodes += listing.nodes
    else:
        listing.count = _list_all(worker, shared, node, ply)
        if listing.count > _FEW:
            worker.nodes += worker.stems.count
            _rank(worker, shared, node, node.children)
        listing.nodes = worker.nodes - before
    node.is_ranked = listing.count > _FEW
    if node.is_ranked:
        node.last_candidate = ABOVE_ALL
        best = evaluation_in(_candidate(worker, shared, node, 0))
        node.policy_floor = pack_child(best - node.margin, 0, 0)
    else:
        _evaluate_up_to(worker, shared, node, listing.count)
        remember(worker, listing)


@helper
def lengthen(worker: Worker, shared: Shared, node: Node, total: int, floor: int) -> None:
    """Evaluate the next candidates above `floor`, until there are `total` children."""
    count = node.child_count
    while count < min(total, node.listing.count):
        candidate = _candidate(worker, shared, node, count)
        if candidate <= floor:
            break
        node.last_candidate, node.children[count] = candidate, move_in(candidate)
        count += 1
    _evaluate_up_to(worker, shared, node, count)


@inline
def close_shortlist(worker: Worker, shared: Shared, node: Node) -> None:
    """Rank a few more, which a deeper search will want, and remember the listing."""
    listing, further = node.listing, _DEPTHS_AHEAD * shared.parameters.policy_margin_growth
    floor = node.policy_floor - pack_child(further, 0, 0)
    for number in range(listing.ranked_count, min(listing.count, LISTED) * node.has_candidates):
        if listing.ranked[number - 1] <= floor:
            break
        listing.ranked[number] = next_below(
            node.candidates, listing.count, listing.ranked[number - 1]
        )
        listing.ranked_count = number + 1
    remember(worker, listing)


@inline
def _list_all(worker: Worker, shared: Shared, node: Node, ply: int) -> int:
    if ply > 0 or not worker.root_count:
        return list_safe_moves(worker, shared.rules, board_of(node), node.sets, node.children)
    for number in range(worker.root_count):
        node.children[number] = worker.root_moves[number]
    return worker.root_count


@helper
def _rank(worker: Worker, shared: Shared, node: Node, moves: Ints) -> None:
    """Give the policy's scores to the moves that were just listed."""
    scores = worker.siblings.scores
    score_children(shared.policy, worker.stems, shared.rules, scores)
    for first in range(0, node.listing.count, STRIDE):
        bare = load(moves, first, STRIDE)
        store(node.candidates, first, pack_child(load(scores, first, STRIDE), 0, bare))
    end_list(node.candidates, node.listing.count)
    node.has_candidates = True


@inline
def _candidate(worker: Worker, shared: Shared, node: Node, number: int) -> int:
    """The one after `last_candidate`, whose place in the policy's order this is."""
    listing = node.listing
    if number < listing.ranked_count:
        return listing.ranked[number]
    if not node.has_candidates:
        counted = worker.nodes
        list_safe_moves(worker, shared.rules, board_of(node), node.sets, node.candidates)
        _rank(worker, shared, node, node.candidates)
        worker.nodes = counted
    candidate = next_below(node.candidates, listing.count, node.last_candidate)
    if number < LISTED:
        listing.ranked[number], listing.ranked_count = candidate, number + 1
    return candidate


@helper
def _evaluate_up_to(worker: Worker, shared: Shared, node: Node, count: int) -> None:
    """Turn the bare moves that follow the children into children."""
    listing = node.listing
    known = max(node.child_count, min(listing.evaluated_count, count))
    for number in range(node.child_count, known):
        node.children[number] = listing.evaluated[number]
    evaluate_moves(worker, shared, board_of(node), tail(node.children, known), count - known)
    for number in range(known, min(count, LISTED)):
        listing.evaluated[number], listing.evaluated_count = node.children[number], number + 1
    worker.nodes += count - node.child_count
    node.child_count = count
    end_list(node.children, count)
