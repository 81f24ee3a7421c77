"""The kernel's moves, safe moves and short proofs are the referee's, in all twelve combinations."""

import random

import boards
import pytest
import referee

from gyges_engine import Engine, Limit, Position, Rules, batch, solve, verify
from gyges_engine.benchmark.measure import PERFTS
from gyges_engine.engine.perft import perft


@pytest.fixture(scope="module", params=Rules.COMBINATIONS, ids=str)
def rules(request):
    return request.param


def seed_of(rules):
    """Each combination gets boards of its own."""
    return 100 + Rules.COMBINATIONS.index(rules)


def position_of(board, rules):
    return Position(board[0], "north" if board[1] else "south", rules)


def as_set(moves):
    triples = {(move.start, move.landing, move.drop) for move in moves}
    assert len(triples) == len(moves)
    return triples


def is_blocked(board, rules_name):
    cells, north = board
    base = referee.occupied_rows(cells, north)[:1]
    return all([start // 6] != base for start, _, _ in referee.legal_moves(*board, rules_name))


def test_moves_and_wins(rules):
    chosen = boards.sample(30, boards.dead_end, seed=seed_of(rules))
    chosen += boards.sample(20 if rules.no_replacement else 5, seed=seed_of(rules))
    if rules.options == ("no-replacement",):
        chosen += boards.special()
    positions = [position_of(board, rules) for board in chosen]
    expected = [referee.legal_moves(*board, rules.name) for board in chosen]
    for position, moves in zip(positions, expected, strict=True):
        assert as_set(position.legal_moves()) == moves, position
    array = batch.to_boards(positions, rules)
    assert batch.count_moves(array, rules).tolist() == [*map(len, expected)]
    wins = [any(landing == referee.GOAL for _, landing, _ in moves) for moves in expected]
    assert batch.can_win(array, rules).tolist() == wins


def test_the_boards_have_base_lines_that_only_no_replacement_blocks(rules):
    chosen = boards.sample(30, boards.dead_end, seed=seed_of(rules))
    newly = [b for b in chosen if is_blocked(b, rules.name) and not is_blocked(b, rules.base.name)]
    assert len(newly) >= 5 if rules.no_replacement else not newly


def test_safe_moves(rules):
    count = 5 if rules.no_replacement else 1  # Without drops, there are ten times fewer moves.
    kinds = boards.sparse, boards.walled, boards.dead_end, boards.facing_a_dead_end
    for board in boards.sample(count, *kinds, seed=seed_of(rules)):
        expected = referee.safe_moves(*board, rules.name)
        assert as_set(position_of(board, rules).safe_moves()) == expected, boards.text(board)


def test_safe_moves_equal_filtering_all_moves(rules):
    kinds = *boards.KINDS, boards.dead_end, boards.facing_a_dead_end
    for board in boards.sample(100 if rules.no_replacement else 5, *kinds, seed=seed_of(rules)):
        position = position_of(board, rules)
        found = batch.children(batch.to_boards([position], rules), rules)
        expected = found.actions[found.won | ~batch.can_win(found.boards, rules)]
        safe = position.safe_moves()
        assert len(safe) == len(expected), position
        assert {batch.to_action(position, move) for move in safe[::7]} <= {*expected}, position


def test_perft(rules):
    for cells, north in boards.sample(1, boards.sparse, boards.tiny, seed=seed_of(rules)):
        expected = sum(
            len(referee.legal_moves(referee.play(cells, move), not north, rules.name))
            for move in referee.legal_moves(cells, north, rules.name)
            if move[1] != referee.GOAL
        )
        position = position_of((cells, north), rules)
        assert perft(position, 2) == perft(position, 2, bulk=False) == expected, position


@pytest.mark.parametrize("edition", Rules.ALL, ids=str)
def test_the_benchmark_s_perft_without_replacement(edition):
    """It is too deep for the referee, so it is counted with `batch`, which is held to him above."""
    rules = edition.with_options("no-replacement")
    depth, count = PERFTS[rules.flags]
    level = batch.to_boards(["standard"])
    for _ in range(depth - 1):
        found = batch.children(level, rules)
        level = found.boards[~found.won]
    assert batch.count_moves(level, rules).sum() == count


def test_short_proofs(rules, tmp_path):
    """Wins in 3 are rare, so the solver picks the boards, and the referee judges both answers."""
    chance, engine = random.Random(seed_of(rules)), Engine(hash_mb=1)
    kinds = [boards.sparse] * 2 + [boards.dead_end, boards.facing_a_dead_end] * rules.no_replacement
    wanted = {True: 3, False: 3}
    while any(wanted.values()):
        (board,) = boards.sample(1, chance.choice(kinds), seed=chance.random())
        position = position_of(board, rules)
        if referee.can_win(*board, rules.name) or not position.safe_moves():
            continue
        solution = solve(position, Limit(mate=3), hash_mb=1, proof=tmp_path / "proof")
        if not wanted[wins := solution.result == "win"]:
            continue
        wanted[wins] -= 1
        assert referee.wins_within(*board, rules.name, 3) == wins, position
        assert (engine.analyse(position, Limit(mate=3)).score.win == 3) == wins, position
        if wins:
            assert verify(tmp_path / "proof") == (position, 3)
