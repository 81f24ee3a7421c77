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

SINGLE = [1 << bit for bit in range(64) if SQUARES >> bit & 1]


@pytest.mark.parametrize("context", [0, 1, table.CONTEXTS - 1])
def test_a_key_holds_the_whole_board_and_the_context(context):
    singles = [(bit, 0) for bit in SINGLE] + [(0, bit) for bit in SINGLE]
    planes = np.array([*singles, (SQUARES, SQUARES), *probes.planes(boards.sample(200))])
    probes.through_the_table(Bucket().table, found := planes.copy(), context)
    assert np.array_equal(found, planes)
    assert {probes.key_tag(*board, context) >> 8 for board in planes.tolist()} == {context}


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
