"""The network's inputs, for training. They come from the same code that the search runs.

Boards are given as their planes `lo` and `hi`, in their movers' view. Rows are numbered as in
the network's file.
"""

from gyges_engine.kernel.eval import pieces, targets
from gyges_engine.kernel.eval.architecture import (
    PAIR_PATTERNS,
    PAIR_VALUE,
    PAIRS,
)
from gyges_engine.kernel.eval.evaluation import evaluate
from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.pairs import (
    Pairs,
    encode,
    mirror,
    pattern_at,
    value_situation_row,
)
from gyges_engine.kernel.eval.patterns import CELL_AT
from gyges_engine.kernel.eval.pieces import BOARDS, Pieces, Rows
from gyges_engine.kernel.eval.targets import Targets, encode_stems, output_of, pair_situation_row
from gyges_engine.kernel.jit.decorators import entry, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits, tail
from gyges_engine.kernel.jit.structs import Int16s, Int32s, Int64s, Ints
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import store
from gyges_engine.kernel.movegen.board import MOST_PIECES, Board, mirrored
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
    "ROWS_BY_PAIR",
    "ROWS_BY_PIECE",
    "STEM_ROWS_BY_PIECE",
    "Worker",
    "mirror_boards",
    "rows_by_pair",
    "rows_by_piece",
    "stem_examples",
]

NO_CHILD = -(1 << 15)
ROWS_BY_PAIR, ROWS_BY_PIECE = PAIRS + 1, MOST_PIECES + 1
"""The situation's row comes last."""
STEM_ROWS_BY_PIECE = MOST_PIECES
_BUCKET_ROWS = PAIR_VALUE.rows


@entry
def mirror_boards(lo: Int64s, hi: Int64s) -> None:
    for at in range(len(lo)):
        lo[at], hi[at] = mirrored(Board(lo[at], hi[at]))


@entry
def rows_by_piece(lo: Int64s, hi: Int64s, rules: int, rows: Int32s, threatened: Int32s) -> None:
    """For each board, the value head's rows, and then those of its mirror image.

    The number of boards must be a multiple of LANES.
    """
    inputs, picked = Pieces(), Rows()
    for at in range(len(lo)):
        if at % BOARDS == 0:
            pieces.encode(boards_at(lo, hi, at, BOARDS), rules, inputs)
        pieces.list_rows(inputs, at % BOARDS, Board(lo[at], hi[at]), picked)
        own, image = tail(rows, 2 * at * ROWS_BY_PIECE), tail(rows, (2 * at + 1) * ROWS_BY_PIECE)
        for number in range(MOST_PIECES):
            own[number], image[number] = picked.own[number], picked.image[number]
        threatened[at] = inputs.threatened[at % BOARDS]
        own[MOST_PIECES] = image[MOST_PIECES] = pieces.situation_row(rules, threatened[at])


@entry
def rows_by_pair(lo: Int64s, hi: Int64s, rules: int, rows: Int32s, threatened: Int32s) -> None:
    """The same for a value head that reads pairs. Its rows are numbered on through its buckets."""
    pairs, images, situation = Pairs(), Pairs(), value_situation_row(rules)
    for first in range(0, len(lo), LANES):
        store(threatened, first, encode(boards_at(lo, hi, first, LANES), rules, pairs))
        mirror(pairs, images)
        for lane in range(LANES):
            own = tail(rows, 2 * (first + lane) * ROWS_BY_PAIR)
            _write_rows(pairs, lane, situation, own)
            _write_rows(images, lane, situation, tail(own, ROWS_BY_PAIR))
            for number in range(2 * ROWS_BY_PAIR):
                own[number] += pairs.threatened[lane] * _BUCKET_ROWS


@entry
def stem_examples(
    worker: Worker,
    network: Network,
    lo: Int64s,
    hi: Int64s,
    rules: int,
    parents: Int32s,
    rows: Int32s,
    outputs: Int16s,
    scores: Int16s,
) -> int:
    """What the policy learns: one example for each stem that has a safe child.

    For each, this writes its board's number and the policy's rows, by pair if the value reads
    pairs. For each of the 36 cells, it writes the child's output and its evaluation for the board's
    mover, or NO_CHILD. It returns their number, and stops before a board for which fewer than
    MAX_STEMS places are left.
    """
    sets, moves, stems, count = MoveSets(), MoveList(), worker.stems, 0
    for at in range(len(lo)):
        if count + MAX_STEMS > len(parents):
            break
        board = Board(lo[at], hi[at])
        generate(board, rules, sets)
        worker.siblings.count = list_safe_children(worker, rules, board, sets, moves)
        evaluate(network, worker.siblings, rules)
        inputs, child = Targets(), 0
        for stem in range(stems.count):
            lane, parents[count] = stem % BOARDS, at
            if lane == 0:
                encode_stems(stems, stem, rules, network.reads_pairs, inputs)
            if network.reads_pairs:
                situation = pair_situation_row(inputs, stems, stem, rules)
                _write_rows(inputs.pairs, lane, situation, tail(rows, count * ROWS_BY_PAIR))
            else:
                own = tail(rows, count * STEM_ROWS_BY_PIECE)
                targets.rows_by_piece(inputs, stems, stem, rules, own)
            for cell in range(CELLS):
                scores[count * CELLS + cell] = NO_CHILD
            for target in bits(stems.targets[stem]):
                slot = count * CELLS + CELL_AT[bit_index(target)]
                outputs[slot] = output_of(inputs, stems, stem, target)
                scores[slot], child = -worker.siblings.scores[child], child + 1
            count += stems.targets[stem] != 0
    return count


@inline
def _write_rows(pairs: Pairs, lane: int, situation_row: int, rows: Ints) -> None:
    for pair in range(PAIRS):
        rows[pair] = pair * PAIR_PATTERNS + pattern_at(pairs, lane, pair // 6, pair % 6)
    rows[PAIRS] = situation_row
