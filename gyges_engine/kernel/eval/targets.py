"""From a vector of stems to the policy's rows, and to its output for each target."""

from ctypes import c_int64
from typing import Annotated

from gyges_engine.kernel.eval.architecture import PLACES, TargetPlanes
from gyges_engine.kernel.eval.pairs import Pairs, store_pairs
from gyges_engine.kernel.eval.patterns import CELL_AT, pattern_on, store_patterns
from gyges_engine.kernel.eval.siblings import floods
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import bit_index, byte_swap
from gyges_engine.kernel.jit.structs import Ints, Struct, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import load
from gyges_engine.kernel.movegen.board import FILES, SQUARES, Board, with_piece
from gyges_engine.kernel.movegen.notation import CELLS
from gyges_engine.kernel.movegen.stems import Stems, boards_at
from gyges_engine.kernel.movegen.ways import links


@struct
class Targets(Struct):
    """The inputs of LANES stems."""

    pairs: Pairs
    files: Annotated[Ints, c_int64 * (FILES * LANES)]


@inline
def encode_stems(stems: Stems, first: int, rules: int, targets: Targets) -> None:
    boards, sizes = boards_at(stems.lo, stems.hi, first), load(stems.size, first, LANES)
    mine, theirs, threatened = floods(boards, rules)
    store_pairs(boards, mine, theirs, threatened, targets.pairs)
    ways = links(boards, with_piece(Board(sizes & 0, sizes & 0), SQUARES, sizes))
    planes = TargetPlanes(
        mover_flood=mine,
        opponent_flood=byte_swap(theirs),
        east_link=ways.east,
        west_link=ways.west,
        north_link=ways.north,
        south_link=ways.south,
    )
    store_patterns(planes, targets.files, LANES)


@inline
def output_of(targets: Targets, lane: int, size: int, target: int) -> int:
    index = bit_index(target)
    pattern = pattern_on(targets.files, LANES, lane, index)
    return pattern * PLACES + (size - 1) * CELLS + CELL_AT[index]
