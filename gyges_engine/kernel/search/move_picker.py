"""The staged move picker. A stage does its work only if no move of an earlier one has cut off.

1. The transposition table's move.
2. The killers whose evaluation comes near beta, unless the board has been searched before.
3. The *favourite*: the best of the policy's first few moves, if its evaluation comes near beta.
4. The shortlist, in order of evaluation.
5. All other safe moves, but only if every move so far is proven to lose.

The first three are the *early* moves. A cut-off by one saves evaluating the shortlist. There is no
history table, because one brought the scores no nearer to those of a longer search.
"""

from ctypes import c_int32
from typing import Annotated

from gyges_engine.kernel.eval.scores import MAX_EVALUATION
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.structs import Ints, Struct, struct
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.move_sets import moving_row_with_sets
from gyges_engine.kernel.movegen.moves import MAX_MOVES, NO_MOVE
from gyges_engine.kernel.search.best_child_cache import load_best_child
from gyges_engine.kernel.search.children import (
    ABOVE_ALL,
    NO_CHILD,
    evaluate_moves,
    evaluated_move,
    evaluation_in,
    is_playable,
    next_below,
)
from gyges_engine.kernel.search.move_list_cache import prefetch_list
from gyges_engine.kernel.search.shortlist import (
    Shortlist,
    complete,
    legal_moves,
    lengthen,
    open_shortlist,
)
from gyges_engine.kernel.search.workspace import Shared, Worker

_TT_MOVE, _KILLERS, _FAVOURITE, _COMPLETE_SHORTLIST, _SHORTLIST, _REST = range(6)
_KILLER_SLOTS = 2


@struct
class MovePicker(Struct):
    """Only this module writes these fields. The search reads the first three."""

    rank: int
    """The last child's place in the order of evaluation, or -1 if it was an early move."""
    best_evaluation: int
    """The evaluation of the child of rank 0."""
    choices: int
    """The number of safe moves, once that is known to be small. Until then it is MAX_MOVES."""
    stage: int
    tt_move: int
    killers: Annotated[Ints, c_int32 * _KILLER_SLOTS]
    """The last moves that cut off at this ply. They are kept from one node to the next."""
    killer_floor: int
    favourite_floor: int
    """Such a move is tried early only if it evaluates to this or more."""
    early: Annotated[Ints, c_int32 * (_KILLER_SLOTS + 2)]
    early_count: int
    early_tried: int
    last_child: int
    shortlist: Shortlist


@inline
def set_board(picker: MovePicker, board: Board, rules: int) -> int:
    """Returns the pieces on the row that moves, or 0 if there is no move."""
    shortlist = picker.shortlist
    shortlist.board = board
    shortlist.starts, shortlist.has_sets = moving_row_with_sets(board, rules, shortlist.sets)
    return shortlist.starts


@inline
def begin_picking(
    picker: MovePicker, tt_move: int, floors: tuple[int, int], quota: int, margin: int
) -> None:
    """`floors` are the killers' and the favourite's. `quota` and `margin` limit the shortlist."""
    picker.stage, picker.rank, picker.choices, picker.tt_move = _TT_MOVE, -1, MAX_MOVES, tt_move
    picker.killer_floor, picker.favourite_floor = floors
    picker.early_count = picker.early_tried = picker.shortlist.given_count = 0
    picker.shortlist.quota, picker.shortlist.margin = quota, margin


@inline
def pick_root_moves(picker: MovePicker, moves: Ints, count: int) -> None:
    """After `begin_picking`: offer all of these moves, or every safe move if there are none."""
    shortlist = picker.shortlist
    shortlist.quota, shortlist.given_count = MAX_MOVES, count
    for number in range(count):
        shortlist.candidates[number] = moves[number]


@inline
def end_picking(picker: MovePicker) -> None:
    """Offer no more moves. This is for the shortlist's stage and the last."""
    picker.stage, picker.last_child = _REST, NO_CHILD


@inline
def store_killer(picker: MovePicker, move: int) -> None:
    if move != picker.killers[0]:
        picker.killers[1], picker.killers[0] = picker.killers[0], move


@inline
def clear_killers(picker: MovePicker) -> None:
    for number in range(_KILLER_SLOTS):
        picker.killers[number] = NO_MOVE


@helper
def next_child(worker: Worker, shared: Shared, picker: MovePicker, all_lose: bool) -> int:
    """The next child to search, or NO_CHILD. `all_lose` says that all so far are proven losses."""
    shortlist = picker.shortlist
    while picker.early_tried == picker.early_count and picker.stage < _SHORTLIST:
        if picker.stage == _TT_MOVE:
            _add_tt_move(worker, shared, picker)
        elif picker.stage == _KILLERS:
            prefetch_list(shared.move_lists, shortlist.board)
            _add_killers(worker, shared, picker)
        elif picker.stage == _FAVOURITE:
            open_shortlist(worker, shared, shortlist)
            if not shortlist.is_ranked and shortlist.quota != MAX_MOVES:
                picker.choices = shortlist.count
            _add_favourite(worker, shared, picker)
        elif picker.stage == _COMPLETE_SHORTLIST:
            picker.last_child = ABOVE_ALL
            if shortlist.is_ranked:
                complete(worker, shared, shortlist)
        picker.stage += 1
    if picker.early_tried < picker.early_count:
        picker.early_tried += 1
        return picker.early[picker.early_tried - 1]
    while True:
        child = next_below(shortlist.children, shortlist.count, picker.last_child)
        picker.last_child = child
        if child == NO_CHILD and all_lose and picker.stage == _SHORTLIST and shortlist.is_ranked:
            _add_the_rest(worker, shared, picker)
            continue
        picker.rank += child != NO_CHILD
        if picker.rank == 0 and child != NO_CHILD:
            picker.best_evaluation = evaluation_in(child)
        if not _was_early(picker, child):
            return child


@inline
def _add_tt_move(worker: Worker, shared: Shared, picker: MovePicker) -> None:
    shortlist, move, rules = picker.shortlist, picker.tt_move, shared.rules
    if move == NO_MOVE:
        return
    board, scratch = shortlist.board, shortlist.children
    scratch[0] = load_best_child(shared, board)
    if scratch[0] == NO_CHILD or evaluated_move(scratch[0], shortlist.starts) != move:
        if not is_playable(board, rules, legal_moves(shortlist, rules), move):
            return
        scratch[0] = move
        evaluate_moves(worker, shared, board, scratch, 1)
    worker.nodes += 1
    _add_early(picker, scratch[0])


@inline
def _add_killers(worker: Worker, shared: Shared, picker: MovePicker) -> None:
    if picker.killer_floor > MAX_EVALUATION:
        return
    board, sets = picker.shortlist.board, legal_moves(picker.shortlist, shared.rules)
    scratch, count = picker.shortlist.children, 0
    for number in range(_KILLER_SLOTS):
        scratch[count] = move = picker.killers[number]
        count += move != picker.tt_move and is_playable(board, shared.rules, sets, move)
    evaluate_moves(worker, shared, board, scratch, count)
    worker.nodes += count
    for number in range(count):
        if evaluation_in(scratch[number]) >= picker.killer_floor:
            _add_early(picker, scratch[number])


@inline
def _add_favourite(worker: Worker, shared: Shared, picker: MovePicker) -> None:
    shortlist = picker.shortlist
    if shortlist.is_ranked and picker.favourite_floor <= MAX_EVALUATION:
        lengthen(worker, shared, shortlist, shared.parameters.favourites, shortlist.policy_floor)
        child = next_below(shortlist.children, shortlist.count, ABOVE_ALL)
        looks_good = child != NO_CHILD and evaluation_in(child) >= picker.favourite_floor
        if looks_good and not _was_early(picker, child):
            _add_early(picker, child)


@inline
def _add_the_rest(worker: Worker, shared: Shared, picker: MovePicker) -> None:
    """A loss is reported only when every defence has been refuted."""
    shortlist, tried = picker.shortlist, picker.shortlist.count
    lengthen(worker, shared, shortlist, MAX_MOVES, NO_CHILD)
    for number in range(tried):
        shortlist.children[number] = NO_CHILD
    picker.stage, picker.last_child = _REST, ABOVE_ALL


@inline
def _add_early(picker: MovePicker, child: int) -> None:
    picker.early[picker.early_count] = child
    picker.early_count += 1


@inline
def _was_early(picker: MovePicker, child: int) -> bool:
    found = False
    for number in range(picker.early_count):
        found |= picker.early[number] == child
    return found
