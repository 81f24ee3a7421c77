"""The learned evaluation: a table of rows, summed, squashed and weighed.

Each square has four bits: two for its size, and whether each player's flood lands on it. Reach is
what a network over pieces alone would have to learn the hard way. Two neighbouring squares make a
byte, and that byte picks a row of weights. So every board costs the same 19 rows and no branch,
and a vector of boards gets its bytes from a few shifts.

A *mirrored* network reads the board's mirror image too, and answers the mean. That makes it
symmetric, and gives it twice the units for no more weights. It also has a second table for a mover
who is threatened, whose fate turns on parries and little else. That costs a board nothing.
Its weights and sums are bytes, which halves both the instructions and the cache that a unit takes.
"""

from ctypes import c_int64, c_uint8
from typing import Annotated

from gyges_engine.kernel.eval.network_shape import (
    ACTIVE_ROWS,
    BLOCK,
    BYTE_BLOCK,
    BYTE_STEP,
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
from gyges_engine.kernel.jit.intrinsics import byte_swap, tail
from gyges_engine.kernel.jit.structs import Int8s, Int16s, Int32s, Ints, Struct, struct
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import clamp, dot, load, saturated_sum, store, widened
from gyges_engine.kernel.movegen.board import EACH_ROW, ROW, Board, base_line, occupied, turned
from gyges_engine.kernel.movegen.codes import EDGES, NO_REPLACEMENT
from gyges_engine.kernel.movegen.stems import boards_at

_BYTE_ONE = round(HIDDEN_ONE / BYTE_STEP)


@struct
class Network(Struct):
    blocks: int
    """The hidden layer is summed one block at a time, in registers. 0 means no network."""
    mirrored: int
    """1 or 0."""
    hidden: Int16s
    """Of a plain network: by block, row and unit."""
    hidden_bytes: Int8s
    """Of a mirrored one: by table, block, row and unit."""
    output: Int16s
    """By table and unit."""
    bias: Int32s
    """By table."""


@struct
class Inputs(Struct):
    """For each pair of files, a word for each of LANES boards. Bytes 1 to 6 are the patterns."""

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
def _reflect(inputs: Inputs, images: Inputs) -> None:
    """The floods of a mirror image need not be run: they are the board's, mirrored."""
    left = 0x55 * EACH_ROW
    for pair in range(PAIRS):
        word = load(inputs.words, (PAIRS - 1 - pair) * LANES, LANES)
        store(images.words, pair * LANES, (word & left) << 1 | word >> 1 & left)


@inline
def _pair_row(inputs: Inputs, lane: int, pair: int, row: int) -> int:
    pattern = inputs.words[pair * LANES + lane] >> ROW * (row + 1) & 0xFF
    return (6 * pair + row) * PATTERNS + pattern


@inline
def situation_row(inputs: Inputs, lane: int) -> int:
    return (ACTIVE_ROWS - 1) * PATTERNS + inputs.situation[lane]


@inline
def rules_row(rules: int) -> int:
    """A mirrored network's situation. Its table tells of a threat, which frees that bit."""
    return (ACTIVE_ROWS - 1) * PATTERNS + (rules & NO_REPLACEMENT != 0) + 2 * (rules & EDGES != 0)


@inline
def write_rows(inputs: Inputs, lane: int, situation: int, rows: Ints) -> None:
    """The numbers of the ACTIVE_ROWS rows that `pair_sums` adds."""
    for pair in range(PAIRS):
        for row in range(6):
            rows[6 * pair + row] = _pair_row(inputs, lane, pair, row)
    rows[ACTIVE_ROWS - 1] = situation


@inline
def pair_sums(hidden: Ints, first: int, situation: int, inputs: Inputs, lane: int) -> int:
    """One block of a hidden layer whose rows begin at `first`, before its activation."""
    rows = tail(hidden, first * BLOCK)
    sums = load(rows, situation * BLOCK, BLOCK)
    # LLVM unrolls these two loops, and would not unroll one of 18 rounds.
    for pair in range(PAIRS):
        for row in range(6):
            sums += load(rows, _pair_row(inputs, lane, pair, row) * BLOCK, BLOCK)
    return sums


@inline
def _weighed(units: int, weights: int) -> int:
    # The activation is clamp(x)². Weighing one factor first keeps the product within 16 bits.
    return dot(units * weights, units)


@inline
def _plain_total(network: Network, situation: int, inputs: Inputs, lane: int) -> int:
    total = network.bias[0]
    for block in range(network.blocks):
        sums = pair_sums(network.hidden, block * ROWS, situation, inputs, lane)
        total += _weighed(clamp(sums, 0, HIDDEN_ONE), load(network.output, block * BLOCK, BLOCK))
    return total


@inline
def _file_sums(rows: Ints, inputs: Inputs, lane: int, pair: int) -> int:
    sums = load(rows, _pair_row(inputs, lane, pair, 0) * BYTE_BLOCK, BYTE_BLOCK)
    for row in range(1, 6):
        weights = load(rows, _pair_row(inputs, lane, pair, row) * BYTE_BLOCK, BYTE_BLOCK)
        sums = saturated_sum(sums, weights)
    return sums


@inline
def _bytes_total(network: Network, table: int, situation: int, inputs: Inputs, lane: int) -> int:
    """The sums stay bytes, which stop at ±2. A unit is clamped to 0…1, so that seldom shows.

    It would in one long chain. So each pair of files is summed by itself, and the middle is last.
    """
    total = 0
    for block in range(table * network.blocks, (table + 1) * network.blocks):
        rows = tail(network.hidden_bytes, block * ROWS * BYTE_BLOCK)
        sums = load(rows, situation * BYTE_BLOCK, BYTE_BLOCK)
        sums = saturated_sum(sums, _file_sums(rows, inputs, lane, 0))
        sums = saturated_sum(sums, _file_sums(rows, inputs, lane, 2))
        sums = saturated_sum(sums, _file_sums(rows, inputs, lane, 1))
        weights = load(network.output, block * BYTE_BLOCK, BYTE_BLOCK)
        total += _weighed(widened(clamp(sums, 0, _BYTE_ONE)), weights)
    return network.bias[table] + total * BYTE_STEP**2


_SCALE_BITS = 32
_TO_POINTS = round(POINTS_PER_LOGIT / (HIDDEN_ONE**2 * OUTPUT_ONE) * 2**_SCALE_BITS)


@helper
def evaluate(network: Network, siblings: Siblings, rules: int) -> None:
    inputs, images = Inputs(), Inputs()
    for first in range(0, siblings.count, LANES):
        boards = boards_at(siblings.lo, siblings.hi, first)
        store(siblings.threatened, first, encode(boards, rules, inputs))
        _reflect(inputs, images)
        for lane in range(min(LANES, siblings.count - first)):
            if network.mirrored:
                table, situation = siblings.threatened[first + lane], rules_row(rules)
                total = _bytes_total(network, table, situation, inputs, lane)
                total += _bytes_total(network, table, situation, images, lane)
            else:
                total = _plain_total(network, situation_row(inputs, lane), inputs, lane)
            points = total * _TO_POINTS >> _SCALE_BITS + network.mirrored
            siblings.scores[first + lane] = max(-MAX_EVALUATION, min(points, MAX_EVALUATION))
