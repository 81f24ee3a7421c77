"""The learned evaluation: a table of rows, summed, squashed and weighed.

Each square has four bits: two for its size, and whether each player's flood lands on it. Reach is
what a network over pieces alone would have to learn the hard way. Two neighbouring squares make a
byte, and that byte picks a row of weights. So every board costs the same 19 rows and no branch,
and a vector of boards gets its bytes from a few shifts.
"""

from ctypes import c_int64, c_uint8
from typing import Annotated

from gyges_engine.kernel.eval.network_shape import (
    ACTIVE_ROWS,
    BLOCK,
    HIDDEN_ONE,
    OUTPUT_ONE,
    PAIRS,
    PATTERNS,
    POINTS_PER_LOGIT,
    ROWS,
)
from gyges_engine.kernel.eval.scores import MAX_EVALUATION
from gyges_engine.kernel.eval.siblings import Siblings, both_reaches, touches_goal
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import byte_swap
from gyges_engine.kernel.jit.structs import Int16s, Ints, Struct, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import clamp, dot, load, store
from gyges_engine.kernel.movegen.board import EACH_ROW, ROW, Board, base_line, occupied, turned
from gyges_engine.kernel.movegen.codes import EDGES
from gyges_engine.kernel.movegen.win_test import boards_at


@struct
class Network(Struct):
    blocks: int
    """The hidden layer is summed one BLOCK at a time, in registers. 0 means no network."""
    hidden: Int16s
    """By block, row and unit."""
    output: Int16s
    bias: int


@struct
class Inputs(Struct):
    """For LANES boards, one word for each pair of files. Its bytes 1 to 6 are the patterns."""

    words: Annotated[Ints, c_int64 * (PAIRS * LANES)]
    situation: Annotated[Ints, c_uint8 * LANES]


@inline
def encode(boards: Board, rules: int, inputs: Inputs) -> int:
    """Fill `inputs`, and return whether each board's mover is threatened."""
    mine, theirs = both_reaches(boards, rules)
    threatened = touches_goal(theirs)
    mine |= base_line(occupied(boards))
    theirs = byte_swap(theirs | base_line(occupied(turned(boards))))
    two_files = 0x03 * EACH_ROW
    for pair in range(PAIRS):
        shift = 2 * pair
        word = (
            boards.lo >> shift & two_files
            | (boards.hi >> shift & two_files) << 2
            | (mine >> shift & two_files) << 4
            | (theirs >> shift & two_files) << 6
        )
        store(inputs.words, pair * LANES, word)
    store(inputs.situation, 0, threatened | (2 if rules & EDGES else 0))
    return threatened


@inline
def active_row(inputs: Inputs, lane: int, number: int) -> int:
    """Which row of weights a board picks for the nth of its ACTIVE_ROWS."""
    if number == ACTIVE_ROWS - 1:
        return number * PATTERNS + inputs.situation[lane]
    word = inputs.words[number // 6 * LANES + lane]
    return number * PATTERNS + (word >> ROW * (number % 6 + 1) & 0xFF)


@inline
def pair_sums(hidden: Ints, first: int, situation: int, inputs: Inputs, lane: int) -> int:
    """One block of a hidden layer whose rows begin at `first`, before its activation."""
    sums = load(hidden, (first + situation) * BLOCK, BLOCK)
    for number in range(ACTIVE_ROWS - 1):
        sums += load(hidden, (first + active_row(inputs, lane, number)) * BLOCK, BLOCK)
    return sums


@inline
def _weigh(network: Network, inputs: Inputs, lane: int, block: int) -> int:
    situation = active_row(inputs, lane, ACTIVE_ROWS - 1)
    sums = pair_sums(network.hidden, block * ROWS, situation, inputs, lane)
    # The activation is clamp(x)². Weighing one factor first keeps the product within 16 bits.
    clamped = clamp(sums, 0, HIDDEN_ONE)
    return dot(clamped * load(network.output, block * BLOCK, BLOCK), clamped)


_SCALE_BITS = 32
_TO_POINTS = round(POINTS_PER_LOGIT / (HIDDEN_ONE**2 * OUTPUT_ONE) * 2**_SCALE_BITS)


@helper
def evaluate(network: Network, siblings: Siblings, rules: int) -> None:
    inputs = Inputs()
    for first in range(0, siblings.count, LANES):
        store(
            siblings.threatened,
            first,
            encode(boards_at(siblings.lo, siblings.hi, first), rules, inputs),
        )
        for lane in range(min(LANES, siblings.count - first)):
            total = network.bias
            for block in range(network.blocks):
                total += _weigh(network, inputs, lane, block)
            points = total * _TO_POINTS >> _SCALE_BITS
            siblings.scores[first + lane] = max(-MAX_EVALUATION, min(points, MAX_EVALUATION))
