"""Keys never collide, so a proof in the table is always a proof of the board at hand."""

import boards
import numpy as np
from kernel import probes

from gyges_engine.kernel import hash_table
from gyges_engine.kernel.board import SQUARES

WORD = (1 << 64) - 1
SINGLE = [1 << bit for bit in range(64) if SQUARES >> bit & 1]


def keys(planes, context=0):
    out = np.empty((len(planes), 2), np.int64)
    probes.keys(np.array(planes, np.int64), context, out)
    return list(map(tuple, out.tolist()))


def unmixed(word, tag):
    """The key's bits before mixing. That this can be written shows that mixing loses nothing."""
    inverse = pow(hash_table._MIXER, -1, 1 << 64)
    word = word * inverse & WORD
    word = (word ^ word >> 32) * inverse & WORD
    return (word ^ tag * hash_table._MIXER & WORD) | tag << 64


def test_a_key_holds_every_bit_of_the_board_and_the_context():
    singles = [(bit, 0) for bit in SINGLE] + [(0, bit) for bit in SINGLE]
    places = [unmixed(*key) for key in keys(singles)]
    assert len(set(places)) == 72
    assert all(place.bit_count() == 1 for place in places)

    planes = probes.planes(boards.sample(20)).tolist()
    for context in (0, 1, hash_table.CONTEXTS - 1):
        alone = unmixed(*keys([(0, 0)], context)[0])
        assert not alone & sum(places)
        assert bool(alone) == bool(context)
        for (lo, hi), key in zip(planes, keys(planes, context), strict=True):
            held = zip(singles, places, strict=True)
            assert unmixed(*key) == alone + sum(p for (a, b), p in held if a & lo or b & hi)


def test_near_boards_in_all_contexts_have_different_keys():
    ((lo, hi),) = probes.planes(boards.sample(1, boards.from_games)).tolist()
    near = [(lo ^ one, hi ^ other) for one in [0, *SINGLE] for other in [0, *SINGLE]]
    found = [key for context in range(hash_table.CONTEXTS) for key in keys(near, context)]
    assert len(set(found)) == len(found)
