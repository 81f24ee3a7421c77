"""The questions that `game` asks. Each begins with a position: `cells, north, rules`."""

from collections import deque
from collections.abc import Iterator, Sequence
from ctypes import c_int32, c_int64
from typing import Annotated, NamedTuple

from gyges_engine.kernel.jit.decorators import entry, helper
from gyges_engine.kernel.jit.intrinsics import bit_index, bits
from gyges_engine.kernel.jit.structs import Bytes, Int32s, Int64s, Ints, Struct, struct
from gyges_engine.kernel.movegen import codes, move_sets, win_test
from gyges_engine.kernel.movegen.board import GOAL, GOAL_INDEX, empty
from gyges_engine.kernel.movegen.move_sets import (
    MoveSets,
    contains,
    generate,
    landings_of,
    list_moves,
)
from gyges_engine.kernel.movegen.moves import (
    DROP_SHIFT,
    LANDING_SHIFT,
    MAX_MOVES,
    drop_index,
    landing_index,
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
from gyges_engine.kernel.movegen.safe_children import Sieve, remove_careless
from gyges_engine.kernel.movegen.stems import Stems, grow_stems, plain_move, replacement
from gyges_engine.kernel.movegen.walk import Route, extended, linked, new_route, step_out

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


@struct
class _Drops(Struct):
    """A bit for each drop's code, by the start's file and the landing."""

    words: Annotated[Ints, c_int64 * (WIDTH * _LANDINGS)]


@helper
def _write_in_order(moves: Ints, count: int, north: bool) -> int:
    """Turn one position's moves into codes, sorted by start, landing and drop."""
    drops, row = _Drops().words, 0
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
            moves[count] = start | landing << LANDING_SHIFT | bit_index(drop) << DROP_SHIFT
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
            moves[count] = bit_index(start) | GOAL_INDEX << LANDING_SHIFT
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


class _Path(NamedTuple):
    """One way to make a leg, as `_paths` writes it."""

    first: int
    second: int
    landing: int
    free: int
    east: int
    north: int


_PATH_FIELDS = len(_Path._fields)
_MAX_PATHS = 4 * 3 * 3


@entry
def _paths(
    cells: Bytes,
    north: bool,
    rules: int,
    start_cell: int,
    origin_cell: int,
    last_cell: int,
    state: Int64s,
    fields: Int64s,
) -> int:
    """Every path of the leg from `origin_cell`, for a route in `state` if it has left its start."""
    board = read_board(cells, north)
    start, origin = 1 << index_of(start_cell, north), 1 << index_of(origin_cell, north)
    before = new_route(start, rules) if origin == start else Route(state[0], state[1], state[2])
    leg = step_out(board, origin, 1 << index_of(last_cell, north), empty(board) | start, before)
    count = 0
    for landing in bits(leg.landings & ~(0 if rules & codes.END_ON_START else start)):
        for second in bits(linked(landing, before) & leg.one_to_go & ~landing):
            for first in bits(linked(second, before) & leg.two_to_go & ~landing):
                at = count * _PATH_FIELDS
                for offset, square in enumerate((first, second, landing)):
                    fields[at + offset] = cell_of(bit_index(square), north)
                after = extended(before, origin | first | second, landing, rules)
                fields[at + 3], fields[at + 4], fields[at + 5] = after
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

    def paths(last: _Path) -> Iterator[_Path]:
        out, state = (c_int64 * (_MAX_PATHS * _PATH_FIELDS))(), (c_int64 * 3)(*last[3:])
        count = _paths(cells, north, rules, start, last.landing, last.second, state, out)
        for at in range(0, count * _PATH_FIELDS, _PATH_FIELDS):
            yield _Path._make(out[at : at + _PATH_FIELDS])

    planned = None if via is None else [*via, landing]
    queue: deque[tuple[_Path, list[list[int]]]] = deque([(_Path(start, start, start, 0, 0, 0), [])])
    while queue:
        last, legs = queue.popleft()
        for path in paths(last):
            if planned and path.landing != planned[len(legs)]:
                continue
            longer = [*legs, list(path[:3][-cells[last.landing] :])]
            if len(longer) == len(planned) if planned else path.landing == landing:
                return longer
            if path.landing not in (start, codes.GOAL) and cells[path.landing]:
                queue.append((path, longer))
    return None
