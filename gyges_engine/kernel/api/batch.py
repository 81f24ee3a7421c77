"""The rules on arrays of boards, for `gyges_engine.batch`. Every board is in its mover's view.

An *action* numbers a move by its start's file, since all starts share a row:

    (file × TARGETS + landing) × TARGETS + drop

The landing and the drop are cells, or OFF_BOARD for the goal and for no drop.
"""

from ctypes import c_int64

from gyges_engine.kernel.eval.policy import Policy, score_children
from gyges_engine.kernel.eval.scores import WIN
from gyges_engine.kernel.jit.decorators import entry, helper, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits, popcount, tail
from gyges_engine.kernel.jit.structs import (
    Array,
    Float32s,
    Int32s,
    Int64s,
    Ints,
    Struct,
    UInt8s,
    span,
    struct,
)
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.movegen import codes, move_sets
from gyges_engine.kernel.movegen.board import (
    EACH_ROW,
    GOAL_INDEX,
    ROW,
    Board,
    by_size,
    turned,
    without,
)
from gyges_engine.kernel.movegen.move_sets import (
    ManySets,
    MoveList,
    MoveSets,
    generate_many,
    landings_of,
    moving_row,
)
from gyges_engine.kernel.movegen.moves import (
    drop_index,
    is_goal,
    landing_index,
    pack_move,
    play,
    start_index,
)
from gyges_engine.kernel.movegen.notation import (
    CELLS,
    WIDTH,
    cell_of,
    index_of,
    read_board,
    write_board,
)
from gyges_engine.kernel.movegen.safe_children import Sieve, remove_careless
from gyges_engine.kernel.movegen.stems import Stems, grow_stems, plain_move, replacement
from gyges_engine.kernel.movegen.walk import MAX_BOARDS
from gyges_engine.kernel.movegen.win_test import winners

OFF_BOARD = codes.GOAL
TARGETS = CELLS + 1
ACTIONS = WIDTH * TARGETS * TARGETS

ALL_WELL = -1
"""Some entries return the number of the first board at fault, or else this."""

_PIECES_OF_A_SIZE = 4


@struct
class Batch(Struct):
    lo: Int64s
    hi: Int64s
    count: int
    rules: int


def new_sieve() -> Sieve:
    return Sieve()


def new_batch(count: int, rules: int) -> Batch:
    """Empty boards, with room for the last vector to overhang."""
    lo, hi = (span(c_int64, (c_int64 * (count + LANES))()) for _ in range(2))
    return Batch(lo=lo, hi=hi, count=count, rules=rules)


@inline
def _board(batch: Batch, at: int) -> Board:
    return Board(batch.lo[at], batch.hi[at])


@inline
def _sets_at(batch: Batch, at: int, many: Array[MoveSets]) -> MoveSets:
    """A board's move sets. Ask for each board in turn, since a walk serves the next few too."""
    if at % MAX_BOARDS == 0:
        generate_many(batch.lo, batch.hi, at, batch.count, batch.rules, many)
    return many[at % MAX_BOARDS]


@entry
def fill(batch: Batch, cells: UInt8s) -> int:
    """Read cells from 0 to 3, up to the first board that has too many pieces."""
    for at in range(batch.count):
        board = read_board(tail(cells, at * CELLS), False)
        ones, twos, threes = by_size(board)
        if max(popcount(ones), popcount(twos), popcount(threes)) > _PIECES_OF_A_SIZE:
            return at
        batch.lo[at], batch.hi[at] = board
    return ALL_WELL


@entry
def count_moves(batch: Batch, counts: Int32s) -> None:
    many = ManySets()
    for at in range(batch.count):
        counts[at] = move_sets.count_moves(_sets_at(batch, at, many))


@entry
def can_win(batch: Batch, flags: UInt8s) -> None:
    """`flags` is all zeros to begin with."""
    for first in range(0, batch.count, LANES):
        for bit in bits(winners(batch.lo, batch.hi, first, batch.rules)):
            flags[first + bit_index(bit)] = 1


@entry
def is_stuck(batch: Batch, flags: UInt8s) -> None:
    for at in range(batch.count):
        flags[at] = not moving_row(_board(batch, at), batch.rules)


@helper
def _list_actions(sets: MoveSets, actions: Ints) -> int:
    """Write out the legal actions, lowest first, and return their number."""
    count = 0
    for start in bits(sets.starts):
        plain, replaced = landings_of(sets, start)
        for landing in bits(plain | replaced):
            stem = (bit_index(start) % ROW * TARGETS + cell_of(bit_index(landing), False)) * TARGETS
            if landing & plain:
                actions[count] = stem + OFF_BOARD
                count += 1
            else:
                for drop in bits(sets.drops | start):
                    actions[count] = stem + cell_of(bit_index(drop), False)
                    count += 1
    return count


@inline
def _move_of(action: int, starts: int) -> int:
    """If no start is on the action's file, the move sets out from the goal, so it is illegal."""
    file, landing, drop = action // TARGETS**2, action // TARGETS % TARGETS, action % TARGETS
    start = bit_index(starts & EACH_ROW << file | 1 << GOAL_INDEX)
    dropped = 0 if drop == OFF_BOARD else index_of(drop, False)
    return pack_move(start, index_of(landing, False), dropped)


@inline
def _action_of(move: int) -> int:
    landing, drop = cell_of(landing_index(move), False), cell_of(drop_index(move), False)
    return (start_index(move) % ROW * TARGETS + landing) * TARGETS + min(drop, OFF_BOARD)


@inline
def _after(board: Board, move: int) -> Board:
    """As `play`, for goal moves too: the scoring piece leaves the board."""
    return turned(without(board, 1 << start_index(move))) if is_goal(move) else play(board, move)


@entry
def mark_legal(batch: Batch, mask: UInt8s) -> None:
    """`mask` has ACTIONS zeros for each board."""
    many, actions = ManySets(), MoveList()
    for at in range(batch.count):
        sets = _sets_at(batch, at, many)
        for number in range(_list_actions(sets, actions)):
            mask[at * ACTIONS + actions[number]] = 1


@entry
def score_actions(batch: Batch, policy: Policy, sieve: Sieve, scores: Float32s) -> None:
    """Write the policy's score of each safe move, WIN for a goal, and -WIN for a careless move."""
    many, actions, stems, points = ManySets(), MoveList(), Stems(), MoveList()
    for at in range(batch.count):
        sets, row = _sets_at(batch, at, many), tail(scores, at * ACTIONS)
        for number in range(_list_actions(sets, actions)):
            row[actions[number]] = (
                WIN - 1 if is_goal(_move_of(actions[number], sets.starts)) else 1 - WIN
            )
        grow_stems(_board(batch, at), sets, stems)
        remove_careless(stems, batch.rules, sieve)
        score_children(policy, stems, batch.rules, points)
        child = 0
        for stem in range(stems.count):
            for target in bits(stems.targets[stem]):
                if target & stems.plain[stem]:
                    row[_action_of(plain_move(stems, stem, target))] = points[child]
                for piece in bits(stems.replaced[stem] if target & stems.drops[stem] else 0):
                    row[_action_of(replacement(stems, stem, piece, target))] = points[child]
                child += 1


@entry
def expand(batch: Batch, cells: UInt8s, parents: Int64s, actions: Int32s, won: UInt8s) -> None:
    """The arrays have room for as many children as `count_moves` finds."""
    many, first = ManySets(), 0
    for at in range(batch.count):
        board = _board(batch, at)
        sets = _sets_at(batch, at, many)
        count = _list_actions(sets, tail(actions, first))
        for child in range(first, first + count):
            move = _move_of(actions[child], sets.starts)
            write_board(_after(board, move), False, tail(cells, child * CELLS))
            parents[child], won[child] = at, is_goal(move)
        first += count


@entry
def step(
    batch: Batch, actions: Int32s, done: UInt8s, cells: UInt8s, won: UInt8s, drawn: UInt8s
) -> int:
    """Play actions below ACTIONS on the boards that are not `done`, up to the first illegal one."""
    many = ManySets()
    for at in range(batch.count):
        board = _board(batch, at)
        sets = _sets_at(batch, at, many)
        if done[at]:
            continue
        move = _move_of(actions[at], sets.starts)
        if not move_sets.contains(sets, move):
            return at
        board = _after(board, move)
        write_board(board, False, tail(cells, at * CELLS))
        won[at] = is_goal(move)
        drawn[at] = not is_goal(move) and not moving_row(board, batch.rules)
    return ALL_WELL
