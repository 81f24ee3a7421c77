"""Keys never collide, so a proof in the table is always a proof of the board at hand."""

import boards
import numpy as np
import pytest
from kernel import probes

from gyges_engine import Position
from gyges_engine.game.legality import query
from gyges_engine.kernel import api
from gyges_engine.kernel.api import codes
from gyges_engine.kernel.eval.scores import WIN
from gyges_engine.kernel.movegen.board import SQUARES
from gyges_engine.kernel.search import table
from gyges_engine.kernel.search.parameters import PLY, new_parameters
from gyges_engine.network import Weights

WORD = (1 << 64) - 1
SINGLE = [1 << bit for bit in range(64) if SQUARES >> bit & 1]


def keys(planes, context=0):
    out = np.empty((len(planes), 2), np.int64)
    probes.keys(np.array(planes, np.int64), context, out)
    return list(map(tuple, out.tolist()))


def unmixed(word, tag):
    """The key's bits before mixing. That this can be written shows that mixing loses nothing."""
    inverse = pow(table._MIXER, -1, 1 << 64)
    word = word * inverse & WORD
    word = (word ^ word >> 32) * inverse & WORD
    return (word ^ tag * table._MIXER & WORD) | tag << 64


def test_a_key_holds_every_bit_of_the_board_and_the_context():
    singles = [(bit, 0) for bit in SINGLE] + [(0, bit) for bit in SINGLE]
    places = [unmixed(*key) for key in keys(singles)]
    assert len(set(places)) == 72
    assert all(place.bit_count() == 1 for place in places)

    planes = probes.planes(boards.sample(20)).tolist()
    for context in (0, 1, table.CONTEXTS - 1):
        alone = unmixed(*keys([(0, 0)], context)[0])
        assert not alone & sum(places)
        assert bool(alone) == bool(context)
        for (lo, hi), key in zip(planes, keys(planes, context), strict=True):
            held = zip(singles, places, strict=True)
            assert unmixed(*key) == alone + sum(p for (a, b), p in held if a & lo or b & hi)


def test_near_boards_in_all_contexts_have_different_keys():
    ((lo, hi),) = probes.planes(boards.sample(1, boards.from_games)).tolist()
    near = [(lo ^ one, hi ^ other) for one in [0, *SINGLE] for other in [0, *SINGLE]]
    found = [key for context in range(table.CONTEXTS) for key in keys(near, context)]
    assert len(set(found)) == len(found)


class Bucket:
    """A table with room for four entries. Boards are numbered."""

    def __init__(self):
        self.table = table.Table()
        table.allocate(self.table, 1)
        self.table.buckets = 1

    def store(self, number, *, plies, score=1):
        probes.store(self.table, SINGLE[number], score, plies * PLY)

    def scores(self):
        found = {number: probes.stored_score(self.table, SINGLE[number]) for number in range(8)}
        return {number: score for number, score in found.items() if score}


@pytest.fixture
def full():
    bucket = Bucket()
    for number, plies in enumerate([5, 2, 7, 4]):
        bucket.store(number, plies=plies)
    assert set(bucket.scores()) == {0, 1, 2, 3}
    return bucket


def test_the_shallowest_entry_is_replaced(full):
    full.store(4, plies=1)
    assert set(full.scores()) == {0, 2, 3, 4}


def test_a_board_replaces_its_own_entry_and_no_other(full):
    full.store(2, plies=1, score=9)
    assert full.scores() == {0: 1, 1: 1, 2: 9, 3: 1}


def test_old_entries_give_way_to_shallower_new_ones(full):
    full.table.age = 3
    for number in 4, 5, 6:
        full.store(number, plies=1)
    assert set(full.scores()) == {2, 4, 5, 6}


@pytest.mark.parametrize("sign", [1, -1])
def test_a_proof_outlasts_deeper_entries_and_gives_way_only_to_a_shorter_one(full, sign):
    full.store(1, plies=1, score=sign * (WIN - 9))
    full.store(4, plies=6)
    for score in 5, sign * (WIN - 11):
        full.store(1, plies=20, score=score)
    assert full.scores() == {0: 1, 1: sign * (WIN - 9), 2: 1, 4: 1}
    full.store(1, plies=1, score=sign * (WIN - 7))
    assert full.scores()[1] == sign * (WIN - 7)


def test_a_stored_proof_is_found_again_with_its_move_if_that_is_safe():
    position = Position.parse("standard")
    (cells, north, rules), move = query(position), position.safe_moves()[0].code
    for plies, stored, found in (7, move, move), (6, move, move), (5, codes.pack(14, 15, 16), 0):
        memory = api.search.Memory(1, new_parameters(), *Weights().for_kernel)
        memory.begin(rules, north, frozenset())
        assert memory.probe_proof(cells, north, True) == (0, 0)
        memory.store_proof(cells, north, True, plies, stored)
        assert memory.probe_proof(cells, north, True) == (plies, found)
