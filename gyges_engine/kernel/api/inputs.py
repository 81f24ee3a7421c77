"""What the networks read, for training: the same code that the search runs.

Boards are given as their planes `lo` and `hi`, in their movers' view.
"""

from gyges_engine.kernel.eval.evaluation import evaluate
from gyges_engine.kernel.eval.network import Inputs, Network, encode, rules_row, write_rows
from gyges_engine.kernel.eval.network_shape import ACTIVE_ROWS, ROWS
from gyges_engine.kernel.eval.policy import output_of, stem_situation
from gyges_engine.kernel.jit.decorators import entry, inline
from gyges_engine.kernel.jit.intrinsics import bits, tail
from gyges_engine.kernel.jit.structs import Int16s, Int32s, Int64s, Ints, UInt8s
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.movegen.board import Board
from gyges_engine.kernel.movegen.move_sets import MoveList, MoveSets, generate
from gyges_engine.kernel.movegen.notation import CELLS
from gyges_engine.kernel.movegen.stems import MAX_STEMS, boards_at
from gyges_engine.kernel.search.children import list_safe_children
from gyges_engine.kernel.search.workspace import Worker

__all__ = ["MAX_STEMS", "NO_CHILD", "Worker", "active_rows", "stem_examples"]

NO_CHILD = -(1 << 15)


@entry
def active_rows(lo: Int64s, hi: Int64s, rules: int, rows: Int32s) -> None:
    """Each board's rows in a mirrored network. The boards must be a whole number of vectors."""
    inputs = Inputs()
    for first in range(0, len(lo), LANES):
        encode(boards_at(lo, hi, first), rules, inputs)
        for lane in range(LANES):
            own = tail(rows, (first + lane) * ACTIVE_ROWS)
            write_rows(inputs, lane, rules_row(rules), own)
            for number in range(ACTIVE_ROWS):
                own[number] += (inputs.situation[lane] & 1) * ROWS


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
    sets, moves, stems, count = MoveSets(), MoveList().moves, worker.stems, 0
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
            situation = stem_situation(inputs, stem % LANES, stems.size[stem])
            write_rows(inputs, stem % LANES, situation, tail(rows, count * ACTIVE_ROWS))
            child = _write_scores(worker, stems.targets[stem], child, tail(scores, count * CELLS))
            count += stems.targets[stem] != 0
    return count


@inline
def _write_scores(worker: Worker, targets: int, child: int, scores: Ints) -> int:
    for cell in range(CELLS):
        scores[cell] = NO_CHILD
    for target in bits(targets):
        scores[output_of(1, target)] = -worker.siblings.scores[child]
        child += 1
    return child
