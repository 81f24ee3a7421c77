"""Stems and the sieve, against playing each move and walking each child in full."""

import boards
import pytest
from kernel import probes


def compare(chosen, rules, **how):
    for board, planes in zip(chosen, probes.planes(chosen).tolist(), strict=True):
        same, by_stems, by_moves = probes.stems_agree(planes, rules.flags, **how)
        assert same, boards.text(board)
        yield by_stems, by_moves


@pytest.mark.parametrize(
    ("count", "seed"), [(300, 5), pytest.param(5000, 6, marks=pytest.mark.slow)]
)
def test_the_sieve_keeps_exactly_the_safe_moves(rules, count, seed):
    chosen = boards.special() + boards.sample(count, seed=seed)
    for by_stems, by_moves in compare(chosen, rules, safe=True):
        assert by_stems <= by_moves


@pytest.mark.parametrize("safe", [False, True])
def test_stems_have_fewer_children_than_moves_and_lose_no_board(rules, safe):
    chosen = boards.special() + boards.sample(80, seed=7)
    by_stems, by_moves = zip(*compare(chosen, rules, safe=safe), strict=True)
    assert sum(by_stems) < sum(by_moves)
