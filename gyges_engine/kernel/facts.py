"""What the solver knows about a board, in one word, and the table that keeps such words.

The solver asks one question: does the *attacker* score within so many plies? If that number is
odd he is the mover, and if it is even he is the other player. The answer does not depend on how
the board was reached, and a proof's plies fall with every move, so no proof holds a repetition.

    bits 49-57   the rest of the key, as in `hash_table`; its context is 1 if the mover attacks
    bits 44-48   log₂ of the nodes that were spent
    bits 29-43   the guessed effort for the other player to get his way
    bits 14-28   the same for the mover
    bits  7-13   the attacker cannot score within this many plies
    bits  0-6    he does score within this many; 0 if that is not known

Each bound is true by itself, so losing a word, to another board or another thread, costs only time.
"""

from gyges_engine.kernel.board import Board, mirrored
from gyges_engine.kernel.compiler import helper, inline
from gyges_engine.kernel.hash_table import (
    BUCKET_WORDS,
    Key,
    Table,
    bucket_of,
    key_of,
    matches,
    write,
)
from gyges_engine.kernel.intrinsics import atomic_load, bit_index, highest_bit

NOTHING = 0
NEVER = 127
"""As many plies as a bound can hold. It stands for any number."""
MOST_EFFORT = 1 << 56

_REFUTED, _MINE, _THEIRS, _WORK = 7, 14, 29, 44
_BOUNDS = (1 << _MINE) - 1
_FRACTION_BITS = 9
_EFFORT_MASK = (1 << 15) - 1
_MOST_WORK = 31
_WORTH_OF_A_PROOF = 3
"""In doublings of work, when choosing which word to give up."""


@inline
def proven(plies: int) -> int:
    return plies


@inline
def refuted(plies: int) -> int:
    return min(plies, NEVER) << _REFUTED


@inline
def guessed(mine: int, theirs: int) -> int:
    return _to_float(mine) << _MINE | _to_float(theirs) << _THEIRS


@inline
def proven_within(fact: int) -> int:
    return fact & NEVER


@inline
def refuted_within(fact: int) -> int:
    return fact >> _REFUTED & NEVER


@inline
def is_proven(fact: int, plies: int) -> bool:
    return 0 < proven_within(fact) <= plies


@inline
def is_settled(fact: int, plies: int) -> bool:
    return is_proven(fact, plies) or refuted_within(fact) >= plies


@inline
def mover_fails(fact: int, plies: int) -> bool:
    return refuted_within(fact) >= plies if plies & 1 else is_proven(fact, plies)


@inline
def efforts_of(fact: int) -> tuple[int, int]:
    """The mover's and the other player's. Both are 0 if there is no guess."""
    return _from_float(fact >> _MINE & _EFFORT_MASK), _from_float(fact >> _THEIRS & _EFFORT_MASK)


@inline
def _to_float(effort: int) -> int:
    """This rounds up, so an effort that has reached its limit is seen to have."""
    exponent = max(0, bit_index(highest_bit(effort)) + 2 - _FRACTION_BITS)
    return exponent << _FRACTION_BITS | ((effort - 1 >> exponent) + 1)


@inline
def _from_float(number: int) -> int:
    return number % (1 << _FRACTION_BITS) << (number >> _FRACTION_BITS)


@inline
def key_for(board: Board, plies: int) -> Key:
    """A board and its mirror image have one key."""
    image = mirrored(board)
    first = (image.lo < board.lo) | (image.lo == board.lo) & (image.hi < board.hi)
    return key_of(image if first else board, plies & 1)


@helper
def remember(table: Table, key: Key, fact: int, nodes: int) -> None:
    """Add to the board's own word, or else replace the one that cost least."""
    work = min(bit_index(highest_bit(nodes + 1)), _MOST_WORK)
    bucket = bucket_of(table, key)
    chosen, least = bucket, 1 << 30
    for slot in range(bucket, bucket + BUCKET_WORDS, 2):
        old = atomic_load(table.words, slot)
        old_work = old >> _WORK & _MOST_WORK
        if matches(table, slot, old, key):
            chosen, work, fact = slot, max(work, old_work), _merged(old, fact)
            break
        worth = old_work + _WORTH_OF_A_PROOF * (proven_within(old) != 0)
        if worth < least:
            chosen, least = slot, worth
    write(table, chosen, key, fact | work << _WORK)


@inline
def _merged(old: int, new: int) -> int:
    """The tighter of each bound, and the later guess."""
    shorter = old if is_proven(old, proven_within(new) or NEVER) else new
    guess = (new if new & ~_BOUNDS else old) & ~_BOUNDS & (1 << _WORK) - 1
    return guess | proven_within(shorter) | refuted(max(refuted_within(old), refuted_within(new)))


@inline
def double(table: Table) -> None:
    """Spread into as many buckets again, which must be empty. Bucket n goes to 2n and 2n + 1."""
    words, last = table.words, table.buckets * BUCKET_WORDS - 2
    table.buckets *= 2
    for slot in range(last, -1, -2):
        fact, check = words[slot], words[slot + 1]
        if fact != NOTHING:
            words[slot] = words[slot + 1] = NOTHING
            new = bucket_of(table, Key(fact ^ check, 0)) + slot % BUCKET_WORDS
            words[new], words[new + 1] = fact, check
