"""Compiled windows onto helpers that Python cannot call. Boards are rows of `lo, hi`."""

import numpy as np

from gyges_engine.kernel.eval.evaluation import evaluate
from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.policy import Policy, score_children
from gyges_engine.kernel.eval.siblings import Siblings
from gyges_engine.kernel.jit.decorators import entry, helper
from gyges_engine.kernel.jit.intrinsics import bits, tail
from gyges_engine.kernel.jit.structs import Int32s, Int64s
from gyges_engine.kernel.movegen.board import GOAL, SQUARES, Board, occupied
from gyges_engine.kernel.movegen.bounds import may_win, surely_wins, winning_trail
from gyges_engine.kernel.movegen.flood import (
    first_legs,
    passable_later,
    reach,
    sources,
    stepping_stones,
)
from gyges_engine.kernel.movegen.move_sets import (
    MoveList,
    MoveSets,
    generate,
    landings_of,
    list_moves,
)
from gyges_engine.kernel.movegen.moves import MAX_MOVES, is_goal, play
from gyges_engine.kernel.movegen.safe_children import Sieve, remove_careless
from gyges_engine.kernel.movegen.stems import (
    Stems,
    child_board,
    grow_stems,
    plain_move,
    replacement,
)
from gyges_engine.kernel.movegen.win_test import can_win
from gyges_engine.kernel.search import table
from gyges_engine.kernel.search.table import key_of

_BITS = np.array([1 << 8 * (cell // 6 + 1) + cell % 6 for cell in range(36)])


def planes(boards):
    """Each board as its mover sees it."""
    cells = np.frombuffer(b"".join(cells for cells, _ in boards), np.uint8).reshape(-1, 6, 6)
    north = np.array([north for _, north in boards])[:, None, None]
    cells = np.where(north, cells[:, ::-1], cells).reshape(-1, 36).astype(np.int64)
    return np.stack([(cells & 1) @ _BITS, (cells >> 1) @ _BITS], axis=1)


@helper
def landings(lo, hi, rules):
    """Where the mover can land, by the full walk, which no flood prunes."""
    sets, found = MoveSets(), 0
    generate(Board(lo, hi), rules, sets)
    for start in bits(sets.starts):
        plain, replaced = landings_of(sets, start)
        found |= plain | replaced
    return found


FLOODS = ("exact", "first", "reach", "stones", "may", "surely", "trail", "on_trail", "can_win")
_COLUMNS = len(FLOODS)


@entry
def floods(boards: Int64s, rules: int, rows: Int64s) -> None:
    """One column for each of FLOODS."""
    for at in range(len(boards) // 2):
        board, out = Board(boards[2 * at], boards[2 * at + 1]), tail(rows, at * _COLUMNS)
        stones = stepping_stones(board, sources(board, passable_later(board, rules)))
        trail = winning_trail(board, stones)
        out[0] = landings(board.lo, board.hi, rules)
        out[1], out[2], out[3] = first_legs(board), reach(board, rules), stones
        out[4], out[5], out[6] = may_win(board, rules), surely_wins(board), trail
        # A piece that is put down off the trail, and not behind the base line, leaves the win.
        out[7] = 1
        lowest = occupied(board) & -occupied(board)
        for square in bits(SQUARES & ~trail & -lowest if trail else 0):
            if not square & occupied(board):
                out[7] &= landings(board.lo | square, board.hi | square, rules) & GOAL != 0
        out[8] = can_win(board, rules)


@entry
def _children(lo: int, hi: int, rules: int, safe: bool, sieve: Sieve, out: Int64s) -> int:
    board, sets, stems, count = Board(lo, hi), MoveSets(), Stems(), 0
    generate(board, rules, sets)
    grow_stems(board, sets, stems)
    if safe:
        remove_careless(stems, rules, sieve)
    for stem in range(stems.count):
        for target in bits(stems.targets[stem]):
            child, agree = child_board(stems, stem, target), True
            if target & stems.plain[stem]:
                agree &= play(board, plain_move(stems, stem, target)) == child
            for replaced in bits(stems.replaced[stem] if target & stems.drops[stem] else 0):
                agree &= play(board, replacement(stems, stem, replaced, target)) == child
            out[2 * count], out[2 * count + 1] = child.lo if agree else -1, child.hi
            count += 1
    return count


@entry
def _filtered(lo: int, hi: int, rules: int, safe: bool, out: Int64s) -> int:
    board, sets, moves, count = Board(lo, hi), MoveSets(), MoveList(), 0
    generate(board, rules, sets)
    for number in range(list_moves(sets, moves)):
        child = play(board, moves[number])
        if not is_goal(moves[number]) and not (safe and landings(child.lo, child.hi, rules) & GOAL):
            out[2 * count], out[2 * count + 1] = child
            count += 1
    return count


_SIEVE, _OUT = Sieve(), np.empty(MAX_MOVES, "i8, i8")


def stems_agree(board, rules, *, safe):
    """Whether the stems give the boards that playing each move gives, and the counts of both."""
    by_stems = _OUT[: _children(*board, rules, safe, _SIEVE, _OUT.view(np.int64))].tolist()
    by_moves = _OUT[: _filtered(*board, rules, safe, _OUT.view(np.int64))].tolist()
    return set(by_stems) == set(by_moves), len(by_stems), len(by_moves)


@entry
def through_the_table(into: table.Table, boards: Int64s, context: int) -> None:
    """Replace each board by the one that is read back from its entry."""
    for at in range(0, len(boards), 2):
        table.write(into, 0, key_of(Board(boards[at], boards[at + 1]), context), 0)
        boards[at], boards[at + 1] = table.board_in_slot(into, 0)


@entry
def key_tag(lo: int, hi: int, context: int) -> int:
    return key_of(Board(lo, hi), context).tag


@entry
def store(into: table.Table, board: int, score: int, depth: int) -> None:
    exact = table.make_entry(0, score, 0, depth, table.EXACT)
    table.store(into, key_of(Board(board, 0), 0), exact)


@entry
def stored_score(within: table.Table, board: int) -> int:
    """0 if there is no entry."""
    found = table.probe(within, key_of(Board(board, 0), 0))
    return table.score_of(found, 0) if found else 0


@entry
def policy_scores(policy: Policy, lo: int, hi: int, rules: int, sieve: Sieve, out: Int32s) -> None:
    """For the safe children, by stem and then by target."""
    sets, stems = MoveSets(), Stems()
    generate(Board(lo, hi), rules, sets)
    grow_stems(Board(lo, hi), sets, stems)
    remove_careless(stems, rules, sieve)
    score_children(policy, stems, rules, out)


@entry
def sharpness(network: Network, lo: int, hi: int, rules: int) -> int:
    siblings = Siblings()
    siblings.lo[0], siblings.hi[0], siblings.count = lo, hi, 1
    evaluate(network, siblings, rules)
    return siblings.sharpness[0]
