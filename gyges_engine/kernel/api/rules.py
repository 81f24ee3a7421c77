"""The questions that `game` asks. Each begins with a position: `cells, north, rules`."""

from collections import deque
from collections.abc import Sequence
from ctypes import c_int32, c_int64
from typing import Annotated

from gyges_engine.kernel.jit.decorators import entry, helper
from gyges_engine.kernel.jit.intrinsics import bit_index, bits, popcount
from gyges_engine.kernel.jit.structs import Array, Bytes, Int32s, Ints, Struct, array_type, struct
from gyges_engine.kernel.movegen import codes, move_sets, win_test
from gyges_engine.kernel.movegen.board import GOAL, GOAL_INDEX, SQUARES, Board
from gyges_engine.kernel.movegen.move_sets import (
    MoveSets,
    contains,
    generate,
    landings_of,
    list_moves,
)
from gyges_engine.kernel.movegen.moves import (
    MAX_MOVES,
    drop_index,
    landing_index,
    pack_move,
    start_index,
)
from gyges_engine.kernel.movegen.notation import (
    WIDTH,
    cell_of,
    index_of,
    read_board,
    read_move,
    write_move,
)
from gyges_engine.kernel.movegen.routes import Fork, bounce, set_out, take_path
from gyges_engine.kernel.movegen.safe_children import Sieve, remove_careless
from gyges_engine.kernel.movegen.stems import Stems, grow_stems, plain_move, replacement

_Moves = c_int32 * MAX_MOVES


def legal_moves(cells: bytes, north: bool, rules: int) -> list[int]:
    moves = _Moves()
    return moves[: _legal_moves(cells, north, rules, moves)]


def safe_moves(cells: bytes, north: bool, rules: int) -> list[int]:
    """The moves that win, or that leave the opponent no win."""
    moves = _Moves()
    count = _safe_moves(cells, north, rules, Sieve(), moves)
    return moves[:count]


def moving_row(cells: bytes, north: bool, rules: int) -> int | None:
    """The row that the mover plays from, counted from South's side; None if there is no move."""
    cell = _first_start(cells, north, rules)
    return None if cell < 0 else cell // WIDTH


def has_move(cells: bytes, north: bool, rules: int) -> bool:
    return _first_start(cells, north, rules) >= 0


@entry
def is_legal(cells: Bytes, north: bool, rules: int, code: int) -> bool:
    sets = MoveSets()
    generate(read_board(cells, north), rules, sets)
    return contains(sets, read_move(code, north))


@entry
def can_win(cells: Bytes, north: bool, rules: int) -> bool:
    return win_test.can_win(read_board(cells, north), rules)


@entry
def _first_start(cells: Bytes, north: bool, rules: int) -> int:
    starts = move_sets.moving_row(read_board(cells, north), rules)
    return cell_of(bit_index(starts), north) if starts else -1


_LANDINGS = codes.GOAL + 1
_Drops = array_type(c_int64, WIDTH * _LANDINGS)
"""A bit for each drop's code, by the start's file and the landing."""


@helper
def _write_in_order(moves: Ints, count: int, north: bool) -> int:
    """Turn one position's moves into codes, sorted by start, landing and drop."""
    drops, row = _Drops(), 0
    for at in range(len(drops)):
        drops[at] = 0
    for number in range(count):
        code = write_move(moves[number], north)
        start = start_index(code)
        row = start - start % WIDTH
        drops[start % WIDTH * _LANDINGS + landing_index(code)] |= 1 << drop_index(code)
    count = 0
    for at in range(len(drops)):
        for drop in bits(drops[at]):
            start, landing = row + at // _LANDINGS, at % _LANDINGS
            moves[count] = pack_move(start, landing, bit_index(drop))
            count += 1
    return count


@entry
def _legal_moves(cells: Bytes, north: bool, rules: int, moves: Int32s) -> int:
    sets = MoveSets()
    generate(read_board(cells, north), rules, sets)
    return _write_in_order(moves, list_moves(sets, moves), north)


@entry
def _safe_moves(cells: Bytes, north: bool, rules: int, sieve: Sieve, moves: Int32s) -> int:
    board, sets, stems = read_board(cells, north), MoveSets(), Stems()
    generate(board, rules, sets)
    grow_stems(board, sets, stems)
    remove_careless(stems, rules, sieve)
    count = 0
    for start in bits(sets.starts):
        if landings_of(sets, start)[0] & GOAL:
            moves[count] = pack_move(bit_index(start), GOAL_INDEX, 0)
            count += 1
    for stem in range(stems.count):
        for target in bits(stems.targets[stem] & stems.plain[stem]):
            moves[count] = plain_move(stems, stem, target)
            count += 1
        for replaced in bits(stems.replaced[stem]):
            for target in bits(stems.targets[stem] & stems.drops[stem]):
                moves[count] = replacement(stems, stem, replaced, target)
                count += 1
    return _write_in_order(moves, count, north)


@struct
class _Leg(Struct):
    """One way to make a leg."""

    cells: Annotated[Ints, c_int64 * 3]
    """The squares of its steps. The landing comes last, so a 2 or a 1 leaves the first unused."""
    onward: Fork
    landings: int
    """The landings of the onward leg."""


_MAX_PATHS = 4 * 3 * 3


@struct
class _Legs(Struct):
    legs: Annotated[Array[_Leg], _Leg * _MAX_PATHS]


@entry
def _set_out(cells: Bytes, north: bool, rules: int, start: int, leg: _Leg) -> None:
    board = read_board(cells, north)
    leg.landings, leg.onward = set_out(board, 1 << index_of(start, north), SQUARES, rules)
    leg.cells[2] = start


@entry
def _next_legs(last: _Leg, steps: int, north: bool, rules: int, out: _Legs) -> int:
    """Every way to make the leg of `steps` steps after `last`."""
    fork, count, origin = last.onward, 0, 1 << index_of(last.cells[2], north)
    for landing in bits(last.landings):
        # Paths are traced only to pieces, so an empty landing is given one.
        board = Board(fork.board.lo | landing, fork.board.hi)
        rest = Fork(board, fork.edges, fork.leg | landing, fork.tried)
        while rest.leg & landing:
            path, rest = take_path(rest, landing, 0)
            passed, leg = path.squares & ~origin, out.legs[count]
            if popcount(passed) == steps - 1:  # A path with fewer has passed its own landing.
                for at, square in enumerate((passed & ~path.second, path.second, landing)):
                    leg.cells[at] = cell_of(bit_index(square | landing * (square == 0)), north)
                leg.landings, leg.onward = bounce(fork, path, rules)
                count += 1
    return count


def route(
    cells: bytes,
    north: bool,
    rules: int,
    start: int,
    landing: int,
    via: Sequence[int] | None = None,
) -> list[list[int]] | None:
    """A route with the fewest legs, or with exactly the bounces `via`; each leg's squares."""
    if not cells[start] or (landing == start and not rules & codes.END_ON_START):
        return None
    planned, first, found = None if via is None else [*via, landing], _Leg(), _Legs()
    _set_out(cells, north, rules, start, first)
    queue: deque[tuple[_Leg, list[list[int]]]] = deque([(first, [])])
    while queue:
        last, legs = queue.popleft()
        steps = cells[last.cells[2]]
        for number in range(_next_legs(last, steps, north, rules, found)):
            leg = found.legs[number]
            end = leg.cells[2]
            if planned and end != planned[len(legs)]:
                continue
            longer = [*legs, [leg.cells[at] for at in range(3 - steps, 3)]]
            if len(longer) == len(planned) if planned else end == landing:
                return longer
            if end not in (start, codes.GOAL) and cells[end]:
                queue.append((_Leg.from_buffer_copy(leg), longer))
    return None
