"""The children that a node evaluates. The policy ranks all safe moves, and the best are evaluated.

All are evaluated if there is no policy, if there are few, or if the quota is MAX_MOVES.
"""

from ctypes import c_int32
from typing import Annotated

from gyges_engine.kernel.eval.policy import score_children
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import tail
from gyges_engine.kernel.jit.structs import Ints, Struct, struct
from gyges_engine.kernel.jit.vectors import load, store
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.move_sets import MoveSets, generate
from gyges_engine.kernel.movegen.moves import MAX_MOVES
from gyges_engine.kernel.search.children import (
    ABOVE_ALL,
    STRIDE,
    end_list,
    evaluate_moves,
    evaluation_in,
    list_safe_moves,
    move_bits,
    next_below,
    pack_child,
)
from gyges_engine.kernel.search.move_list_cache import (
    CACHED_CHILDREN,
    CachedList,
    load_list,
    save_list,
)
from gyges_engine.kernel.search.workspace import Shared, Worker

_FEW = 20
"""Evaluating this many children costs about as much as ranking them."""
_DEPTHS_AHEAD = 3
"""A cached list is ranked far enough to serve a search that is this many plies deeper."""


@struct
class Shortlist(Struct):
    """The picker sets the fields from `board` to `given_count`."""

    board: Board
    starts: int
    """The pieces on the row that moves."""
    has_sets: int
    quota: int
    """The most children to evaluate."""
    margin: int
    """The list ends where the policy's score is this many points below its best."""
    given_count: int
    """If not 0, this many moves in `candidates` take the place of the safe moves."""
    is_ranked: int
    """Whether the policy chooses the children. If not, all of them have been evaluated."""
    has_candidates: int
    """False while the cached list suffices, because the moves are then not listed."""
    last_candidate: int
    policy_floor: int
    """The margin, as a bound on packed candidates."""
    count: int
    sets: MoveSets
    """Read these through `legal_moves`."""
    cached: CachedList
    candidates: Annotated[Ints, c_int32 * MAX_MOVES]
    """Every safe move, packed with the policy's score."""
    children: Annotated[Ints, c_int32 * MAX_MOVES]
    """The `count` moves that have been evaluated, packed with their evaluations."""


@inline
def legal_moves(shortlist: Shortlist, rules: int) -> MoveSets:
    """Generated on demand, since the caches spare half of all nodes that."""
    if not shortlist.has_sets:
        generate(shortlist.board, rules, shortlist.sets)
        shortlist.has_sets = True
    return shortlist.sets


@helper
def open_shortlist(worker: Worker, shared: Shared, shortlist: Shortlist) -> None:
    """List and rank the safe moves, or load them. If they are not ranked, evaluate them all."""
    cached, before = shortlist.cached, worker.nodes
    shortlist.count = shortlist.is_ranked = shortlist.has_candidates = 0
    if not shared.policy.blocks or shortlist.quota == MAX_MOVES:
        cached.evaluated_count = 0
        _evaluate_up_to(worker, shared, shortlist, _list_moves(worker, shared, shortlist))
        return
    if load_list(shared.move_lists, shortlist.board, shared.epoch, shared.rules, cached):
        worker.nodes += cached.nodes
    else:
        cached.count = _list_moves(worker, shared, shortlist)
        if cached.count > _FEW:
            worker.nodes += worker.stems.count
            _rank(worker, shared, shortlist, shortlist.children)
        cached.nodes = worker.nodes - before
    shortlist.is_ranked = cached.count > _FEW
    if shortlist.is_ranked:
        shortlist.last_candidate = ABOVE_ALL
        best = evaluation_in(_next_candidate(worker, shared, shortlist, 0))
        shortlist.policy_floor = pack_child(best - shortlist.margin, 0, 0)
    else:
        _evaluate_up_to(worker, shared, shortlist, cached.count)
        save_list(shared.move_lists, cached)


@helper
def lengthen(worker: Worker, shared: Shared, shortlist: Shortlist, total: int, floor: int) -> None:
    """Evaluate the next candidates above `floor`, until there are `total` children."""
    count = shortlist.count
    while count < min(total, shortlist.cached.count):
        candidate = _next_candidate(worker, shared, shortlist, count)
        if candidate <= floor:
            break
        shortlist.last_candidate, shortlist.children[count] = candidate, move_bits(candidate)
        count += 1
    _evaluate_up_to(worker, shared, shortlist, count)


@inline
def complete(worker: Worker, shared: Shared, shortlist: Shortlist) -> None:
    """Fill the quota, rank a few more children for a deeper search, and cache the list."""
    lengthen(worker, shared, shortlist, shortlist.quota, shortlist.policy_floor)
    cached, further = shortlist.cached, _DEPTHS_AHEAD * shared.parameters.policy_margin_growth
    floor = shortlist.policy_floor - pack_child(further, 0, 0)
    end = min(cached.count, CACHED_CHILDREN) * shortlist.has_candidates
    for number in range(cached.ranked_count, end):
        last = cached.ranked[number - 1]
        if last <= floor:
            break
        cached.ranked[number] = next_below(shortlist.candidates, cached.count, last)
        cached.ranked_count = number + 1
    save_list(shared.move_lists, cached)


@inline
def _list_moves(worker: Worker, shared: Shared, shortlist: Shortlist) -> int:
    board, moves, rules = shortlist.board, shortlist.children, shared.rules
    if not shortlist.given_count:
        return list_safe_moves(worker, rules, board, legal_moves(shortlist, rules), moves)
    for number in range(shortlist.given_count):
        moves[number] = shortlist.candidates[number]
    return shortlist.given_count


@helper
def _rank(worker: Worker, shared: Shared, shortlist: Shortlist, moves: Ints) -> None:
    """Make candidates of the moves that were just listed, whose stems the worker still holds."""
    scores = worker.siblings.scores
    score_children(shared.policy, worker.stems, shared.rules, scores)
    for first in range(0, shortlist.cached.count, STRIDE):
        bare = load(moves, first, STRIDE)
        store(shortlist.candidates, first, pack_child(load(scores, first, STRIDE), 0, bare))
    end_list(shortlist.candidates, shortlist.cached.count)
    shortlist.has_candidates = True


@inline
def _next_candidate(worker: Worker, shared: Shared, shortlist: Shortlist, number: int) -> int:
    """The candidate after `last_candidate`. `number` is its place in the policy's order."""
    cached, candidates = shortlist.cached, shortlist.candidates
    if number < cached.ranked_count:
        return cached.ranked[number]
    if not shortlist.has_candidates:
        counted = worker.nodes  # The cache hit has counted these nodes already.
        sets = legal_moves(shortlist, shared.rules)
        list_safe_moves(worker, shared.rules, shortlist.board, sets, candidates)
        _rank(worker, shared, shortlist, candidates)
        worker.nodes = counted
    candidate = next_below(candidates, cached.count, shortlist.last_candidate)
    if number < CACHED_CHILDREN:
        cached.ranked[number], cached.ranked_count = candidate, number + 1
    return candidate


@helper
def _evaluate_up_to(worker: Worker, shared: Shared, shortlist: Shortlist, count: int) -> None:
    """Evaluate the bare moves at the end of `children`, so that it has `count` children."""
    cached, children = shortlist.cached, shortlist.children
    known = max(shortlist.count, min(cached.evaluated_count, count))
    for number in range(shortlist.count, known):
        children[number] = cached.evaluated[number]
    evaluate_moves(worker, shared, shortlist.board, tail(children, known), count - known)
    for number in range(known, min(count, CACHED_CHILDREN)):
        cached.evaluated[number], cached.evaluated_count = children[number], number + 1
    worker.nodes += count - shortlist.count
    shortlist.count = count
    end_list(children, count)
