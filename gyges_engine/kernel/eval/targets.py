"""From a vector of stems to the policy's rows, and to its output for each target."""

from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.eval import pieces
from gyges_engine.kernel.eval.architecture import PAIR_ROWS, PLACES, POLICY, TargetPlanes
from gyges_engine.kernel.eval.pairs import Pairs, store_pairs
from gyges_engine.kernel.eval.patterns import CELL_AT, pattern_on, store_patterns
from gyges_engine.kernel.eval.pieces import BOARDS, Pieces, Rows
from gyges_engine.kernel.eval.siblings import floods
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import bit_index, byte_swap
from gyges_engine.kernel.jit.structs import Ints, Struct, struct
from gyges_engine.kernel.jit.vectors import load
from gyges_engine.kernel.movegen.board import FILES, MOST_PIECES, SQUARES, Board, with_piece
from gyges_engine.kernel.movegen.codes import EDGES
from gyges_engine.kernel.movegen.notation import CELLS
from gyges_engine.kernel.movegen.stems import Stems, boards_at, stem_board
from gyges_engine.kernel.movegen.ways import links

_PIECE_ROWS = POLICY.pattern_rows


@struct
class Targets(Struct):
    """The inputs of BOARDS stems. A policy reads either their pieces or their pairs."""

    pieces: Pieces
    pairs: Pairs
    files: Annotated[Ints, c_int64 * (FILES * BOARDS)]


@inline
def encode_stems(stems: Stems, first: int, rules: int, reads_pairs: int, inputs: Targets) -> None:
    boards = boards_at(stems.lo, stems.hi, first, BOARDS)
    if reads_pairs:
        mine, theirs, threatened = floods(boards, rules)
        store_pairs(boards, mine, theirs, threatened, inputs.pairs)
    else:
        mine, theirs = pieces.encode(boards, rules, inputs.pieces)
    sizes = load(stems.size, first, BOARDS)
    ways = links(boards, with_piece(Board(sizes & 0, sizes & 0), SQUARES, sizes))
    planes = TargetPlanes(
        mover_flood=mine,
        opponent_flood=byte_swap(theirs),
        east_link=ways.east,
        west_link=ways.west,
        north_link=ways.north,
        south_link=ways.south,
    )
    store_patterns(planes, inputs.files, BOARDS)


@inline
def rows_by_piece(inputs: Targets, stems: Stems, stem: int, rules: int, rows: Ints) -> None:
    """Write MOST_PIECES rows. The situation's takes the place of the piece in hand."""
    lane, picked = stem % BOARDS, Rows()
    pieces.list_rows(inputs.pieces, lane, stem_board(stems, stem), picked)
    for number in range(MOST_PIECES - 1):
        rows[number] = picked.own[number]
    threatened = inputs.pieces.threatened[lane]
    rows[MOST_PIECES - 1] = _PIECE_ROWS + _situation(threatened, rules, stems.size[stem])


@inline
def pair_situation_row(inputs: Targets, stems: Stems, stem: int, rules: int) -> int:
    return PAIR_ROWS + _situation(inputs.pairs.threatened[stem % BOARDS], rules, stems.size[stem])


@inline
def _situation(threatened: int, rules: int, size: int) -> int:
    return threatened + 2 * (rules & EDGES != 0) + 4 * (size - 1)


@inline
def output_of(inputs: Targets, stems: Stems, stem: int, target: int) -> int:
    index = bit_index(target)
    pattern = pattern_on(inputs.files, BOARDS, stem % BOARDS, index)
    return pattern * PLACES + (stems.size[stem] - 1) * CELLS + CELL_AT[index]
