"""The network's inputs, for training. They come from the same code that the search runs.

Boards are given as their planes `lo` and `hi`, in their movers' view. Rows are numbered as in
the network's file.
"""

from gyges_engine.kernel.eval.architecture import (
    ACTIVE_ROWS,
    PAIRS,
    PATTERNS,
    QUAD_ROWS,
    QUAD_SIDE,
    QUADS,
    VALUE,
)
from gyges_engine.kernel.eval.evaluation import evaluate
from gyges_engine.kernel.eval.inputs import (
    Inputs,
    encode,
    encode_quads,
    mirror,
    pattern_at,
    policy_situation_row,
    value_situation_row,
)
from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.policy import output_of
from gyges_engine.kernel.jit.decorators import entry, inline
from gyges_engine.kernel.jit.intrinsics import bits, tail
from gyges_engine.kernel.jit.structs import Int16s, Int32s, Int64s, Ints, UInt8s
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.movegen.board import Board, mirrored
from gyges_engine.kernel.movegen.move_sets import MoveList, MoveSets, generate
from gyges_engine.kernel.movegen.notation import CELLS
from gyges_engine.kernel.movegen.stems import MAX_STEMS, boards_at
from gyges_engine.kernel.search.children import list_safe_children
from gyges_engine.kernel.search.workspace import Worker

__all__ = [
    "CELLS",
    "LANES",
    "MAX_STEMS",
    "NO_CHILD",
    "VALUE_ROWS",
    "Worker",
    "active_rows",
    "mirror_boards",
    "stem_examples",
]

NO_CHILD = -(1 << 15)
VALUE_ROWS = ACTIVE_ROWS + QUADS
_BUCKET_ROWS, _FIRST_QUAD_ROW = VALUE.rows, VALUE.buckets * VALUE.rows


@entry
def mirror_boards(lo: Int64s, hi: Int64s) -> None:
    for at in range(len(lo)):
        lo[at], hi[at] = mirrored(Board(lo[at], hi[at]))


@entry
def active_rows(lo: Int64s, hi: Int64s, rules: int, rows: Int32s) -> None:
    """For each board, the value head's VALUE_ROWS rows, and then those of its mirror image.

    The rows are numbered on through the buckets of the hidden weights, and then through those of
    the quads. The number of boards must be a multiple of LANES.
    """
    inputs, images, situation = Inputs(), Inputs(), value_situation_row(rules)
    for first in range(0, len(lo), LANES):
        encode(boards_at(lo, hi, first), rules, inputs)
        encode_quads(boards_at(lo, hi, first), inputs)
        mirror(inputs, images)
        for lane in range(LANES):
            own, bucket = tail(rows, (first + lane) * 2 * VALUE_ROWS), inputs.threatened[lane]
            _write_value_rows(inputs, lane, situation, bucket, own)
            _write_value_rows(images, lane, situation, bucket, tail(own, VALUE_ROWS))


@entry
def stem_examples(
    worker: Worker,
    network: Network,
    lo: Int64s,
    hi: Int64s,
    rules: int,
    parents: Int32s,
    sizes: UInt8s,
    rows: Int32s,
    scores: Int16s,
) -> int:
    """What the policy learns: one example for each stem that has a safe child.

    For each, this writes its board's number, the size in hand, the policy's ACTIVE_ROWS rows, and
    for each of the 36 cells the evaluation of that child for the board's mover, or NO_CHILD. It
    returns their number, and stops before a board for which fewer than MAX_STEMS places are left.
    """
    sets, moves, stems, count = MoveSets(), MoveList(), worker.stems, 0
    for at in range(len(lo)):
        if count + MAX_STEMS > len(parents):
            break
        board = Board(lo[at], hi[at])
        generate(board, rules, sets)
        worker.siblings.count = list_safe_children(worker, rules, board, sets, moves)
        evaluate(network, worker.siblings, rules)
        inputs, child = Inputs(), 0
        for stem in range(stems.count):
            if stem % LANES == 0:
                encode(boards_at(stems.lo, stems.hi, stem), rules, inputs)
            parents[count], sizes[count] = at, stems.size[stem]
            situation = policy_situation_row(inputs, stem % LANES, rules, stems.size[stem])
            _write_rows(inputs, stem % LANES, situation, tail(rows, count * ACTIVE_ROWS))
            child = _write_scores(worker, stems.targets[stem], child, tail(scores, count * CELLS))
            count += stems.targets[stem] != 0
    return count


@inline
def _write_rows(inputs: Inputs, lane: int, situation_row: int, rows: Ints) -> None:
    for pair in range(PAIRS):
        rows[pair] = pair * PATTERNS + pattern_at(inputs.columns, lane, pair // 6, pair % 6)
    rows[ACTIVE_ROWS - 1] = situation_row


@inline
def _write_value_rows(inputs: Inputs, lane: int, situation: int, bucket: int, rows: Ints) -> None:
    _write_rows(inputs, lane, situation, rows)
    for number in range(ACTIVE_ROWS):
        rows[number] += bucket * _BUCKET_ROWS
    first = _FIRST_QUAD_ROW + bucket * QUAD_ROWS
    for quad in range(QUADS):
        pattern = pattern_at(inputs.quads, lane, quad // QUAD_SIDE, quad % QUAD_SIDE)
        rows[ACTIVE_ROWS + quad] = first + quad * PATTERNS + pattern


@inline
def _write_scores(worker: Worker, targets: int, child: int, scores: Ints) -> int:
    for cell in range(CELLS):
        scores[cell] = NO_CHILD
    for target in bits(targets):
        scores[output_of(1, target)] = -worker.siblings.scores[child]
        child += 1
    return child
