"""Compiled windows onto helpers that Python cannot call. Boards are rows of `lo, hi`."""

import numba
import numpy as np

from gyges_engine.kernel.board import GOAL, SQUARES, Board, occupied
from gyges_engine.kernel.bounds import may_win, surely_wins, winning_trail
from gyges_engine.kernel.flood import first_legs, passable_later, reach, sources, stepping_stones
from gyges_engine.kernel.hash_table import key_of
from gyges_engine.kernel.intrinsics import bits
from gyges_engine.kernel.loader import build_folder
from gyges_engine.kernel.movegen import MoveList, MoveSets, generate, landings_of, list_moves
from gyges_engine.kernel.moves import MAX_MOVES, is_goal, play
from gyges_engine.kernel.parries import Sieve, remove_careless
from gyges_engine.kernel.stems import Stems, child_board, grow_stems, plain_move, replacement
from gyges_engine.kernel.structs import data
from gyges_engine.kernel.threats import can_win

_BITS = np.array([1 << 8 * (cell // 6 + 1) + cell % 6 for cell in range(36)])


def planes(boards):
    """Each board as its mover sees it."""
    cells = np.frombuffer(b"".join(cells for cells, _ in boards), np.uint8).reshape(-1, 6, 6)
    north = np.array([north for _, north in boards])[:, None, None]
    cells = np.where(north, cells[:, ::-1], cells).reshape(-1, 36).astype(np.int64)
    return np.stack([(cells & 1) @ _BITS, (cells >> 1) @ _BITS], axis=1)


def probe(function):
    """Cached beside the search, whose folder changes with any of the sources used here."""
    theirs = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(build_folder("gyges_engine.kernel.parts.search"))
    try:
        return numba.njit(cache=True)(function)
    finally:
        numba.config.CACHE_DIR = theirs


@probe
def landings(lo, hi, rules):
    """Where the mover can land, by the full walk, which no flood prunes."""
    sets, found = MoveSets(), 0
    generate(Board(lo, hi), rules, sets)
    for start in bits(sets.starts):
        plain, replaced = landings_of(sets, start)
        found |= plain | replaced
    return found


FLOODS = ("exact", "first", "reach", "stones", "may", "surely", "trail", "on_trail", "can_win")


@probe
def floods(boards, rules, out):
    """One column for each of FLOODS."""
    for at in range(len(boards)):
        board = Board(boards[at, 0], boards[at, 1])
        stones = stepping_stones(board, sources(board, passable_later(board, rules)))
        trail = winning_trail(board, stones)
        out[at, 0] = landings(board.lo, board.hi, rules)
        out[at, 1], out[at, 2], out[at, 3] = first_legs(board), reach(board, rules), stones
        out[at, 4], out[at, 5], out[at, 6] = may_win(board, rules), surely_wins(board), trail
        # A piece that is put down off the trail, and not behind the base line, leaves the win.
        out[at, 7] = 1
        lowest = occupied(board) & -occupied(board)
        for square in bits(SQUARES & ~trail & -lowest if trail else 0):
            if not square & occupied(board):
                out[at, 7] &= landings(board.lo | square, board.hi | square, rules) & GOAL != 0
        out[at, 8] = can_win(board, rules)


@probe
def _children(lo, hi, rules, safe, sieve, out):
    board, sets, stems, count = Board(lo, hi), MoveSets(), Stems(), 0
    generate(board, rules, sets)
    grow_stems(board, sets, stems)
    if safe:
        remove_careless(stems, rules, sieve)
    for stem in range(stems.count):
        for target in bits(stems.targets[stem]):
            out[count, 0], out[count, 1] = child_board(stems, stem, target)
            moves = [plain_move(stems, stem, target)] if target & stems.plain[stem] else [0][:0]
            for replaced in bits(stems.replaced[stem] if target & stems.drops[stem] else 0):
                moves.append(replacement(stems, stem, replaced, target))
            for move in moves:
                if play(board, move) != child_board(stems, stem, target):
                    out[count, 0] = -1
            count += 1
    return count


@probe
def _filtered(lo, hi, rules, safe, out):
    board, sets, moves, count = Board(lo, hi), MoveSets(), MoveList().moves, 0
    generate(board, rules, sets)
    for number in range(list_moves(sets, moves)):
        child = play(board, moves[number])
        if not is_goal(moves[number]) and not (safe and landings(child.lo, child.hi, rules) & GOAL):
            out[count, 0], out[count, 1] = child
            count += 1
    return count


@probe
def _is_subset(some, others):
    for at in range(len(some)):
        for other in range(len(others)):
            if some[at, 0] == others[other, 0] and some[at, 1] == others[other, 1]:
                break
        else:
            return False
    return True


_SIEVE, _ONE, _OTHER = Sieve(), *np.empty((2, MAX_MOVES, 2), np.int64)


def stems_agree(board, rules, *, safe):
    """Whether the stems give the boards that playing each move gives, and the counts of both."""
    by_stems = _ONE[: _children(*board, rules, safe, _SIEVE, _ONE)]
    by_moves = _OTHER[: _filtered(*board, rules, safe, _OTHER)]
    same = _is_subset(by_stems, by_moves) and _is_subset(by_moves, by_stems)
    return same, len(by_stems), len(by_moves)


@probe
def keys(boards, context, out):
    for at in range(len(boards)):
        words = data(out[at])
        words[0], words[1] = key_of(Board(boards[at, 0], boards[at, 1]), context)
