"""The transposition table, which threads share without locks.

An entry is two words: its data, and its key XOR its data. A reader that meets halves of two
different writes gets a wrong key, and so a miss. Four entries make a bucket, of one cache line.

    bits 57-62   context    see `Table.context`
    bits 49-56   the 8 bits of the board that do not fit in the key
    bits 45-48   age
    bits 43-44   bound
    bits 34-42   depth, in eighths of a ply
    bits 18-33   score
    bits  0-17   move

The key and the 8 bits together hold the whole board, so no two boards are ever confused.
"""

from ctypes import c_int64
from typing import Any, NamedTuple

from gyges_engine.kernel.eval.scores import PROVEN
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.jit.intrinsics import (
    atomic_load,
    atomic_store,
    multiply_high,
    prefetch,
    shift_right,
    wrapping_multiply,
)
from gyges_engine.kernel.jit.structs import Int64s, Struct, span, struct, zeros
from gyges_engine.kernel.movegen.board import EACH_ROW, ROW, SQUARES, Board
from gyges_engine.kernel.movegen.moves import MOVE_BITS, MOVE_MASK
from gyges_engine.kernel.search.parameters import PLY

UPPER, LOWER, EXACT = 1, 2, 3
NO_ENTRY = 0

BUCKET_WORDS = 8
AGES = 16
CONTEXTS = 64

_SCORE, _DEPTH, _BOUND, _AGE, _TAG = MOVE_BITS, 34, 43, 45, 49
_WORDS_PER_MB = (1 << 20) // 8
_MAX_DEPTH = 511
_DEPTH_STEP = PLY // 8
_SCORE_OFFSET = 1 << 15
_MIXER = 0x2545F4914F6CDD1D
_UNMIXER = c_int64(pow(_MIXER, -1, 1 << 64)).value

_WORTH_OF_A_PROOF = 8 * PLY
_COST_OF_AGE = 2 * PLY
"""The replacement scheme adds these to an entry's depth, and replaces the least."""


@struct
class Table(Struct):
    words: Int64s
    buckets: int
    age: int
    context: int
    """A number for what a score depends on besides the board: the rules, and the repetitions that
    would draw. Entries of other contexts are not found, so the table need not be cleared."""


def allocate(table: Table, megabytes: int) -> Any:
    """From Python: give the table new, empty memory, and return that."""
    words = zeros(c_int64, megabytes * _WORDS_PER_MB)
    table.words, table.buckets = span(c_int64, words), len(words) // BUCKET_WORDS
    return words


class Key(NamedTuple):
    word: int
    tag: int


@inline
def key_of(board: Board, context: int) -> Key:
    """Fold `hi` into the bits that `lo` leaves spare, then mix by invertible steps."""
    files_ab, files_cf = board.hi & 0x03 * EACH_ROW, board.hi >> 2 & 0x0F * EACH_ROW
    rest = (files_cf >> ROW | files_cf >> 28) & 0xFFFFFF
    word = board.lo | files_ab << 6 | rest & 0xFF | (rest & 0xFF00) << 48
    tag = rest >> 16 | context << 8
    word = wrapping_multiply(word ^ wrapping_multiply(tag, _MIXER), _MIXER)
    return Key(wrapping_multiply(word ^ shift_right(word, 32), _MIXER), tag)


@inline
def board_in_slot(table: Table, slot: int) -> Board:
    """The board of the entry in a slot, by undoing `key_of`. No other thread may be writing."""
    entry = table.words[slot]
    word, tag = wrapping_multiply(table.words[slot + 1] ^ entry, _UNMIXER), entry >> _TAG
    word = wrapping_multiply(word ^ shift_right(word, 32), _UNMIXER)
    word ^= wrapping_multiply(tag, _MIXER)
    rest = word & 0xFF | word >> 48 & 0xFF00 | (tag & 0xFF) << 16
    files_cf = (rest & 0x0F0F0F) << ROW | (rest & 0xF0F0F0) << 28
    return Board(word & SQUARES, word >> 6 & 0x03 * EACH_ROW | files_cf << 2)


@inline
def bucket_of(table: Table, key: Key) -> int:
    return multiply_high(key.word, table.buckets) * BUCKET_WORDS


@inline
def move_of(entry: int) -> int:
    return entry & MOVE_MASK


@inline
def depth_of(entry: int) -> int:
    return (entry >> _DEPTH & _MAX_DEPTH) * _DEPTH_STEP


@inline
def bound_of(entry: int) -> int:
    return entry >> _BOUND & EXACT


@inline
def score_of(entry: int, ply: int) -> int:
    """The table counts a win's distance from its own node, and the search from the root."""
    return _plies_further((entry >> _SCORE & 0xFFFF) - _SCORE_OFFSET, ply)


@inline
def _plies_further(score: int, plies: int) -> int:
    return score - plies if score >= PROVEN else score + plies if score <= -PROVEN else score


@inline
def proves_win(entry: int) -> bool:
    return bound_of(entry) & LOWER != 0 and score_of(entry, 0) >= PROVEN


@inline
def proves_loss(entry: int) -> bool:
    return bound_of(entry) & UPPER != 0 and score_of(entry, 0) <= -PROVEN


@inline
def is_cut_off(entry: int, ply: int, depth: int, beta: int) -> bool:
    """Whether an entry answers the null-window question: is the score at least beta?

    An ordinary score does not rule out a shorter win, because its search pruned far more.
    """
    score = score_of(entry, ply)
    if abs(beta) >= PROVEN and abs(score) < PROVEN:
        return False
    needed = LOWER if score >= beta else UPPER
    return bound_of(entry) & needed != 0 and depth_of(entry) >= depth


@inline
def _proof_strength(entry: int) -> int:
    """Higher for a shorter proof, and 0 for none."""
    return abs(score_of(entry, 0)) if proves_win(entry) or proves_loss(entry) else 0


@inline
def matches(table: Table, slot: int, entry: int, key: Key) -> bool:
    return atomic_load(table.words, slot + 1) ^ entry == key.word and entry >> _TAG == key.tag


@inline
def prefetch_bucket(table: Table, key: Key) -> None:
    """Begin to fetch the bucket of a board that may soon be probed."""
    prefetch(table.words, bucket_of(table, key))


@inline
def probe(table: Table, key: Key) -> int:
    bucket = bucket_of(table, key)
    for slot in range(bucket, bucket + BUCKET_WORDS, 2):
        entry = atomic_load(table.words, slot)
        if matches(table, slot, entry, key):
            return entry
    return NO_ENTRY


@inline
def make_entry(move: int, score: int, ply: int, depth: int, bound: int) -> int:
    stored = _plies_further(score, -ply) + _SCORE_OFFSET
    steps = min((depth + _DEPTH_STEP - 1) // _DEPTH_STEP, _MAX_DEPTH)
    return move | stored << _SCORE | steps << _DEPTH | bound << _BOUND


@inline
def store(table: Table, key: Key, entry: int) -> None:
    """Replace the board's own entry, unless that would lose a proof; or else the least useful."""
    bucket = bucket_of(table, key)
    chosen, least = bucket, 1 << 30
    for slot in range(bucket, bucket + BUCKET_WORDS, 2):
        old = atomic_load(table.words, slot)
        if matches(table, slot, old, key):
            if _proof_strength(old) > _proof_strength(entry):
                return
            chosen = slot
            break
        staleness = (table.age - (old >> _AGE)) % AGES if old != NO_ENTRY else AGES
        worth = (
            depth_of(old) + min(_proof_strength(old), _WORTH_OF_A_PROOF) - _COST_OF_AGE * staleness
        )
        if worth < least:
            chosen, least = slot, worth
    write(table, chosen, key, entry | table.age << _AGE)


@inline
def write(table: Table, slot: int, key: Key, entry: int) -> None:
    entry |= key.tag << _TAG
    atomic_store(table.words, slot, entry)
    atomic_store(table.words, slot + 1, key.word ^ entry)


@inline
def per_mille_full(table: Table) -> int:
    """The share of entries written by this search, from a sample."""
    sample = min(1000, table.buckets * BUCKET_WORDS // 2)
    used = 0
    for slot in range(0, 2 * sample, 2):
        entry = table.words[slot]
        used += entry != NO_ENTRY and (entry >> _AGE) % AGES == table.age
    return used * 1000 // sample
