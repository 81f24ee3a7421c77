"""Many boards in one walk get what each gets alone, which test_rules holds to the referee."""

import boards
import pytest
import referee

from gyges_engine.kernel import api
from gyges_engine.kernel.movegen import codes
from gyges_engine.kernel.movegen.walk import MAX_BOARDS


def check_together(chosen, flags):
    sample = api.timing.new_sample(chosen, flags)
    legal = sum(len(api.rules.legal_moves(*board, flags)) for board in chosen)
    assert api.timing.move_sets(sample, False) == api.timing.move_list(sample, False) == legal
    assert api.timing.losing_moves(sample, False) == api.timing.losing_moves(sample, True)


@pytest.mark.parametrize("count", [1, 3, MAX_BOARDS, MAX_BOARDS + 1, 200])
def test_any_number_of_boards(rules, count):
    check_together(boards.sample(200, seed=count)[:count], rules.flags)


@pytest.mark.parametrize("text", boards.CROWDED)
def test_a_walk_whose_queue_overflows(rules, text):
    check_together([referee.parse(text)] * MAX_BOARDS, rules.flags)


@pytest.mark.parametrize("option", [0, codes.NO_REPLACEMENT])
def test_siblings_that_share_a_walk_are_counted_as_if_each_were_made(rules, option):
    flags = rules.flags | option
    for board in boards.special()[len(boards.CROWDED) * 2 :] + boards.sample(40, seed=11):
        one_by_one = 0
        for start, landing, drop in map(codes.unpack, api.rules.legal_moves(*board, flags)):
            if landing != codes.GOAL:
                after = referee.play(
                    board[0], (start, landing, None if drop == codes.NO_DROP else drop)
                )
                one_by_one += len(api.rules.legal_moves(after, not board[1], flags))
        for bulk in True, False:
            counter = api.perft.new_counter(flags, 0, bulk)
            assert api.perft.count(counter, *board, 2) == one_by_one, boards.text(board)
