"""Each flood errs only on its own side of the full walk, which test_rules holds to the referee."""

from types import SimpleNamespace

import boards
import numpy as np
import pytest
from kernel import probes

from gyges_engine.kernel.movegen.board import GOAL, SQUARES


@pytest.fixture(scope="module")
def sample():
    chosen = boards.special() + boards.sample(2500, seed=4)
    return chosen, probes.planes(chosen)


@pytest.fixture(scope="module")
def found(sample, rules):
    chosen, planes = sample
    columns = np.empty((len(planes), len(probes.FLOODS)), np.int64)
    probes.floods(planes, rules.flags, columns)
    found = SimpleNamespace(**dict(zip(probes.FLOODS, columns.T, strict=True)))
    found.wins, found.open = found.exact & GOAL != 0, found.first != 0
    found.where = lambda wrong: [boards.text(chosen[at]) for at in np.flatnonzero(wrong)[:5]]
    return found


def test_the_flood_holds_every_landing(found):
    assert not found.where(found.open & (found.exact & ~found.reach & SQUARES != 0))
    assert not found.where(found.open & found.wins & (found.reach & GOAL == 0))


def test_the_flood_from_the_goal_meets_every_win(found):
    assert not found.where(found.open & found.wins & (found.first & (found.stones | GOAL) == 0))


def test_may_win_misses_no_win_and_clears_most_other_boards(found):
    assert not found.where(found.wins & (found.may == 0))
    assert np.mean(found.may[~found.wins] == 0) > 0.5


def test_surely_wins_invents_no_win(found):
    assert found.surely.any()
    assert not found.where((found.surely != 0) & ~found.wins)


def test_a_trail_holds_a_whole_winning_route(found):
    assert found.trail.any()
    assert not found.where((found.trail != 0) & ~(found.wins & (found.on_trail == 1)))


def test_the_pruned_win_test_equals_the_full_walk(found):
    assert not found.where(found.can_win != found.wins)
