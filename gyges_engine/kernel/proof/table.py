"""The proof table: what the prover knows about a board, in one word.

The prover asks one question: does the *attacker* score within so many plies? If that number is
odd he is the mover, and if it is even he is the other player. The answer does not depend on how
the board was reached, and a proof's plies fall with every move, so no proof holds a repetition.

    bits 49-57   the rest of the key, as in the search's table; the context is 1 if he is the mover
    bits 44-48   log₂ of the nodes that were spent
    bits 29-43   the mover's disproof number, δ
    bits 14-28   the mover's proof number, φ
    bits  7-13   the attacker cannot score within this many plies
    bits  0-6    he does score within this many; 0 if that is not known

Each bound is true by itself, so losing an entry, to another board or thread, costs only time.
"""

from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import atomic_load, bit_index, highest_bit
from gyges_engine.kernel.jit.structs import Ints
from gyges_engine.kernel.movegen.board import Board, mirrored
from gyges_engine.kernel.search.table import (
    BUCKET_WORDS,
    Key,
    Table,
    bucket_of,
    key_of,
    matches,
    write,
)

UNKNOWN = 0
NEVER = 127
"""The most plies that a bound can hold. A refutation for so many holds for any number."""
INFINITE = 1 << 46
"""The greatest proof or disproof number."""
UNLIMITED = 1 << 50
"""A threshold that no number reaches."""

_REFUTED, _PHI, _DELTA, _WORK = 7, 14, 29, 44
_BOUNDS = (1 << _PHI) - 1
_FRACTION_BITS = 9
_NUMBER_MASK = (1 << 15) - 1
_MOST_WORK = 31
_WORTH_OF_A_PROOF = 3
"""The replacement scheme keeps a proof as if it had cost this many doublings more."""


@inline
def proven(plies: int) -> int:
    return plies


@inline
def refuted(plies: int) -> int:
    return min(plies, NEVER) << _REFUTED


@inline
def unsettled(phi: int, delta: int) -> int:
    return _to_float(phi) << _PHI | _to_float(delta) << _DELTA


@inline
def proven_within(entry: int) -> int:
    return entry & NEVER


@inline
def refuted_within(entry: int) -> int:
    return entry >> _REFUTED & NEVER


@inline
def is_proven(entry: int, plies_left: int) -> bool:
    return 0 < proven_within(entry) <= plies_left


@inline
def is_settled(entry: int, plies_left: int) -> bool:
    return is_proven(entry, plies_left) or refuted_within(entry) >= plies_left


@inline
def mover_fails(entry: int, plies_left: int) -> bool:
    return refuted_within(entry) >= plies_left if plies_left & 1 else is_proven(entry, plies_left)


@inline
def numbers_of(entry: int) -> tuple[int, int]:
    """φ and δ. Both are 0 if the entry has none."""
    return _from_float(entry >> _PHI & _NUMBER_MASK), _from_float(entry >> _DELTA & _NUMBER_MASK)


@inline
def _to_float(number: int) -> int:
    """This rounds up, so a number that has reached its threshold is still there when it is read."""
    exponent = max(0, bit_index(highest_bit(number)) + 2 - _FRACTION_BITS)
    return exponent << _FRACTION_BITS | ((number - 1 >> exponent) + 1)


@inline
def _from_float(number: int) -> int:
    return number % (1 << _FRACTION_BITS) << (number >> _FRACTION_BITS)


@inline
def key_for(board: Board, plies_left: int) -> Key:
    """A board and its mirror image have one key."""
    image = mirrored(board)
    first = (image.lo < board.lo) | (image.lo == board.lo) & (image.hi < board.hi)
    return key_of(image if first else board, plies_left & 1)


@helper
def store(table: Table, key: Key, entry: int, nodes: int) -> None:
    """Add to the board's own entry, or else replace the one that cost least."""
    work = min(bit_index(highest_bit(nodes + 1)), _MOST_WORK)
    bucket = bucket_of(table, key)
    chosen, least = bucket, 1 << 30
    for slot in range(bucket, bucket + BUCKET_WORDS, 2):
        old = atomic_load(table.words, slot)
        old_work = old >> _WORK & _MOST_WORK
        if matches(table, slot, old, key):
            chosen, work, entry = slot, max(work, old_work), _merged(old, entry)
            break
        worth = old_work + _WORTH_OF_A_PROOF * (proven_within(old) != 0)
        if worth < least:
            chosen, least = slot, worth
    write(table, chosen, key, entry | work << _WORK)


@inline
def _merged(old: int, new: int) -> int:
    """The tighter of each bound, and the later numbers."""
    shorter = old if is_proven(old, proven_within(new) or NEVER) else new
    numbers = (new if new & ~_BOUNDS else old) & ~_BOUNDS & (1 << _WORK) - 1
    return numbers | proven_within(shorter) | refuted(max(refuted_within(old), refuted_within(new)))


@inline
def double(table: Table, stop: Ints) -> None:
    """Double the number of buckets. The new ones must be empty. Bucket n goes to 2n and 2n + 1.

    A large table takes long, so `stop` interrupts this. The entries not yet moved are then lost.
    """
    words, last = table.words, table.buckets * BUCKET_WORDS - 2
    table.buckets *= 2
    for slot in range(last, -1, -2):
        if atomic_load(stop, 0):
            break
        entry, check = words[slot], words[slot + 1]
        if entry != UNKNOWN:
            words[slot] = words[slot + 1] = UNKNOWN
            new = bucket_of(table, Key(entry ^ check, 0)) + slot % BUCKET_WORDS
            words[new], words[new + 1] = entry, check
