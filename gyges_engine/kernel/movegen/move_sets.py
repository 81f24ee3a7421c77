"""Move generation. Moves are kept as sets, and listed only on request."""

from ctypes import c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits, byte_swap, popcount
from gyges_engine.kernel.jit.structs import Array, Ints, Struct, array_type, constants, struct
from gyges_engine.kernel.jit.vectors import any_set, load, ones_if_zero, store
from gyges_engine.kernel.movegen.board import (
    EACH_ROW,
    FILES,
    GOAL,
    GOAL_INDEX,
    ROW,
    SQUARES,
    Board,
    base_line,
    behind_base_line,
    empty,
    occupied,
)
from gyges_engine.kernel.movegen.codes import END_ON_START, NEXT_ROW, NO_REPLACEMENT
from gyges_engine.kernel.movegen.flood import one_leg
from gyges_engine.kernel.movegen.moves import (
    DROP_SHIFT,
    LANDING_SHIFT,
    MAX_MOVES,
    drop_index,
    landing_index,
    pack_move,
    start_index,
)
from gyges_engine.kernel.movegen.walk import FILE_MASKS, MAX_BOARDS, Walk, add_board, walk

GOAL_SQUARE = 1 << GOAL_INDEX


@struct
class MoveSets(Struct):
    """All moves of a position. A landing on another piece stands for one move for each drop."""

    starts: int
    pieces: int
    drops: int
    """Where a replaced piece may go, besides the start that the mover has left."""
    landings: Annotated[Ints, c_int64 * ROW]
    """By the start's file."""


MoveList = array_type(c_int32, MAX_MOVES)
ManySets = array_type(MoveSets, MAX_BOARDS)


@inline
def _row_with_a_leg(board: Board, pieces: int, rules: int) -> int:
    """The nearest row of `pieces` that may move and can make a first leg, or 0."""
    while pieces:
        row = base_line(pieces)
        if one_leg(board, row, empty(board)):
            return row
        pieces = pieces ^ row if rules & NEXT_ROW else 0
    return 0


@inline
def moving_row(board: Board, rules: int) -> int:
    """The pieces on the row that the mover plays from, or 0 if there is no move."""
    return moving_row_with_sets(board, rules, MoveSets())[0]


@inline
def moving_row_with_sets(board: Board, rules: int, sets: MoveSets) -> tuple[int, bool]:
    """Also whether finding that row took generating the moves, which are then in `sets`."""
    if rules & NO_REPLACEMENT:  # A first leg may then lead to no move.
        generate(board, rules, sets)
        return sets.starts, True
    return _row_with_a_leg(board, occupied(board), rules), False


@inline
def drop_squares(board: Board) -> int:
    return empty(board) & ~byte_swap(behind_base_line(byte_swap(occupied(board))))


@inline
def _collect(
    queue: Walk, number: int, board: Board, starts: int, rules: int, sets: MoveSets
) -> None:
    sets.starts, sets.pieces = starts, occupied(board)
    sets.drops = drop_squares(board)
    # The mover has left its start, so landing there replaces nothing.
    start, landings = load(FILE_MASKS, 0, ROW) & starts, load(queue.landings, number * ROW, ROW)
    barred = (start ^ occupied(board)) & -(rules & NO_REPLACEMENT != 0)
    barred |= start & -(rules & END_ON_START == 0)
    # All six ways into the goal are one move.
    goal = GOAL_SQUARE & ~ones_if_zero(landings & GOAL)
    store(sets.landings, 0, landings & SQUARES & ~barred | goal)


@helper
def _generate_row(board: Board, starts: int, rules: int, sets: MoveSets) -> None:
    """Inside the loop of `generate`, LLVM would first compute and spill all that it could reuse."""
    queue = Walk()
    walk(queue, add_board(queue, 0, 0, board, starts, SQUARES, rules), rules)
    _collect(queue, 0, board, starts, rules, sets)


@helper
def generate(board: Board, rules: int, sets: MoveSets) -> None:
    candidates = occupied(board)
    _generate_row(board, base_line(candidates), rules, sets)
    while _is_blocked(sets):
        candidates = candidates ^ sets.starts if rules & NEXT_ROW else 0
        _generate_row(board, base_line(candidates), rules, sets)


@inline
def _is_blocked(sets: MoveSets) -> bool:
    """Whether a row was tried, and has no move. That is too rare to test before the walk."""
    return not any_set(load(sets.landings, 0, ROW)) and sets.starts != 0


@helper
def generate_many(
    lo: Ints, hi: Ints, first: int, end: int, rules: int, out: Array[MoveSets]
) -> int:
    """As `generate`, for as many of the boards from `first` to `end` as one walk takes.

    Returns their number. The forks of many boards fill the vectors, and hide each other's latency.
    """
    queue, tail, count = Walk(), 0, min(end - first, MAX_BOARDS)
    for at in range(count):
        board = Board(lo[first + at], hi[first + at])
        out[at].starts = base_line(occupied(board))
        tail = add_board(queue, tail, at, board, out[at].starts, SQUARES, rules)
    walk(queue, tail, rules)
    for at in range(count):
        board = Board(lo[first + at], hi[first + at])
        _collect(queue, at, board, out[at].starts, rules, out[at])
        if _is_blocked(out[at]):
            generate(board, rules, out[at])
    return count


@inline
def landings_of(sets: MoveSets, start: int) -> tuple[int, int]:
    """The plain landings of a start, the goal included, and the pieces that it can replace."""
    landings = sets.landings[bit_index(start) % ROW]
    replaced = landings & (sets.pieces ^ start)
    return landings ^ replaced, replaced


@inline
def count_moves(sets: MoveSets) -> int:
    landings = replacements = 0
    for file in range(FILES):  # Unrolled. A loop over the starts would be mispredicted.
        others = sets.pieces & ~(sets.starts & EACH_ROW << file)
        landings += popcount(sets.landings[file])
        replacements += popcount(sets.landings[file] & others)
    return landings + replacements * popcount(sets.drops)


@inline
def contains(sets: MoveSets, move: int) -> bool:
    """Whether a move is legal. Any 18 bits may be asked about."""
    start, landing = 1 << start_index(move), 1 << landing_index(move)
    if not start & sets.starts:
        return False
    plain, replaced = landings_of(sets, start)
    if drop_index(move) == 0:
        return landing & plain != 0
    return landing & replaced != 0 and 1 << drop_index(move) & (sets.drops | start) != 0


_ROW_LANES = 8
_FILES_OF = constants(
    c_int32,
    (
        file
        for row in range(1 << FILES)
        for file in sorted(range(_ROW_LANES), key=lambda file: ~row >> file & 1)
    ),
)
"""For each pattern of a row, the files that are set, and then others as padding."""

_USUAL_DROPS = 32
_MOST_STEMS = FILES * 11


@struct
class _Lists(Struct):
    drops: Annotated[Ints, c_int32 * (FILES * FILES + _ROW_LANES)]
    stems: Annotated[Ints, c_int32 * (_MOST_STEMS + _ROW_LANES)]


@inline
def _append(out: Ints, count: int, squares: int, shift: int, rest: int) -> int:
    """Write `index << shift | rest` for each square, a row at a time and without a branch."""
    for first in range(ROW, GOAL_INDEX, ROW):
        row = squares >> first & 0x3F
        files = load(_FILES_OF, row * _ROW_LANES, _ROW_LANES)
        store(out, count, (files | first) << shift | rest)
        count += popcount(row)
    return count


@helper
def list_moves(sets: MoveSets, moves: Ints) -> int:
    """Write out every move, and return their number. `moves` has room for MAX_MOVES.

    Most moves are drops, and every replacement has the same ones. So they are listed once, and
    each replacement is a vector OR and a store.
    """
    lists = _Lists()
    lists.drops[0] = 0  # A place for the drop on the start, which is filled in below.
    drop_count = _append(lists.drops, 1, sets.drops, DROP_SHIFT, 0)
    count = stem_count = 0
    for start in bits(sets.starts):
        plain, replaced = landings_of(sets, start)
        stem_count = _append(lists.stems, stem_count, replaced, LANDING_SHIFT, bit_index(start))
        count = _append(moves, count, plain, LANDING_SHIFT, bit_index(start))
        moves[count] = pack_move(bit_index(start), GOAL_INDEX, 0)
        count += plain >> GOAL_INDEX

    usual = load(lists.drops, 0, _USUAL_DROPS)
    for number in range(stem_count):
        stem = lists.stems[number]
        store(moves, count, usual | stem)
        if drop_count > _USUAL_DROPS:
            store(moves, count + _USUAL_DROPS, load(lists.drops, _USUAL_DROPS, _ROW_LANES) | stem)
        moves[count] = stem | start_index(stem) << DROP_SHIFT
        count += drop_count
    return count
