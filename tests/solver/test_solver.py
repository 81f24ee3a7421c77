"""The solver against known wins and against plain minimax."""

import functools
import threading

import boards
import pytest
from engine.oracle import (
    WIN_IN_1,
    WINS,
    can_win,
    children,
    game_through,
    is_defenceless,
    label,
    replay,
    shuttles,
    undecided,
    wins_in,
)

from gyges_engine import GygesError, Limit, LimitError, Move, Position, solve, verify
from gyges_engine.kernel.proof import expansion_cache
from gyges_engine.prover import priors, prover
from gyges_engine.solver import verifier
from gyges_engine.solver.solver import Solver

HELIOS_TEST = Position.parse("002130/300300/021100/002000/000200/030100", "helios")
DEEP = Position.parse("133020/100000/002000/003300/001000/021200 n")
BLOCKED = Position.parse("303030/222211/000001/130000/000000/000000", "helios")


@functools.cache
def forces_a_goal(position, plies):
    """Minimax over every legal move. The mover is the one to score if `plies` is odd."""
    if plies <= 0 or can_win(position):
        return plies % 2 == 1
    if plies == 1:
        return False
    reached = children(position, position.legal_moves())
    outcomes = (forces_a_goal(child, plies - 1) for child in reached)
    return any(outcomes) if plies % 2 else bool(reached) and all(outcomes)


def mirrored(position):
    rows = str(position)[:-2].split("/")
    return Position.parse("/".join(row[::-1] for row in rows) + str(position)[-2:], position.rules)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("plies", [3, 5, 7, 9, 11])
def test_every_known_win_is_solved_at_its_distance_and_its_proof_verifies(
    plies, threads, tmp_path, monkeypatch
):
    if threads > 1:  # Or the first thread would settle most of them alone.
        monkeypatch.setattr(prover, "PROBE_NODES", 500)
    for position in wins_in(plies)[:: threads**2]:
        proof = tmp_path / "proof"
        solution = solve(position, Limit(), shortest=True, threads=threads, proof=proof)
        assert (solution.result, solution.plies) == ("win", plies), label(position)
        assert solution.shortest
        assert len(solution.pv) == plies
        assert replay(position, solution.pv).winner is position.turn
        assert verify(tmp_path / "proof") == (position, plies)


def test_the_defender_loses_one_ply_sooner(tmp_path):
    for position, plies in WINS[::7]:
        after = position.play(solve(position, Limit(), shortest=True).move)
        solution = solve(after, Limit(), shortest=True, proof=tmp_path / "proof")
        assert (solution.result, solution.plies) == ("loss", plies - 1), label(position)
        assert replay(after, solution.pv).winner is position.turn
        assert verify(tmp_path / "proof") == (after, plies - 1)


@pytest.mark.parametrize(
    ("kind", "count", "most", "seen"),
    [
        (boards.tiny, 45, 8, {"win", "loss", "unknown"}),
        (boards.sparse, 18, 4, {"win", "loss", "unknown"}),
        (boards.walled, 9, 2, {"unknown"}),
    ],
)
def test_it_agrees_with_minimax_on_small_boards(kind, count, most, seen):
    results = set()
    for position in undecided(count, kind, seed=most):
        for each in position, *children(position, position.safe_moves()[:1]):
            expected = next((n for n in range(1, most + 1) if forces_a_goal(each, n)), None)
            solution = solve(each, Limit(mate=most), shortest=True, hash_mb=1)
            assert (solution.plies, solution.exhausted) == (expected, not expected), label(each)
            results.add(solution.result)
    assert results == seen


def test_endless_repetition_proves_nothing():
    """With no bound on the plies, the search meets every cycle that two pieces can make."""
    results = set()
    for position in undecided(12, boards.tiny, seed=8):
        solution = solve(position, Limit(nodes=200_000), hash_mb=1)
        results.add(solution.result)
        if solution.plies is not None:
            assert forces_a_goal(position, solution.plies), label(position)
    assert results > {"unknown"}


def test_having_no_move_is_a_draw():
    solution = solve(BLOCKED, Limit())
    assert (solution.result, solution.exhausted, solution.move) == ("unknown", True, None)


@pytest.mark.parametrize(("buckets", "threads"), [(1, 1), (16, 3)])
def test_a_full_table_only_slows_it(buckets, threads):
    for position in wins_in(5, 7)[::9]:
        solver = Solver(position, hash_mb=1, threads=threads)
        solver.prover._memory.shared.table.buckets = solver.prover._memory._most_buckets = buckets
        solution = solver.solve(position, Limit(mate=9), shortest=True)
        assert (position, solution.plies) in WINS
        verifier.check(solver.proof(position, solution.plies), label(position))


@pytest.mark.parametrize("threads", [1, 4])
def test_every_defence_is_covered_though_few_are_opened_and_memory_is_short(threads, monkeypatch):
    """The cache's rings go round many times, and the policy ranks even two defences."""
    monkeypatch.setitem(priors.DEFENDER, "few", 0)
    monkeypatch.setitem(priors.DEFENDER, "first_batch", 1)
    monkeypatch.setattr(prover, "roles", priors.roles.__wrapped__)
    solver = Solver(DEEP, hash_mb=1, threads=threads)
    solution = solver.solve(DEEP, Limit())
    assert solution.result == "win"
    verifier.check(solver.proof(DEEP, solution.plies), label(DEEP))


def test_a_torn_record_in_the_expansion_cache_is_not_believed():
    """Each record is made to say that its first child is its only one."""
    solver = Solver(DEEP, hash_mb=1)
    assert not solver.prover.ask(DEEP, 63, 10_000).proven
    cache = solver.prover._threads[0]._prover.cache
    index, words = (each.owner.cast("B").cast("q") for each in (cache.index, cache.words))
    assert len(set(index)) > 20
    for first in set(index):
        words[first + expansion_cache._DELTA], words[first + expansion_cache._COUNT] = 0, 1
    solution = solver.solve(DEEP, Limit())
    assert solution.result == "win"
    verifier.check(solver.proof(DEEP, solution.plies), label(DEEP))


@pytest.mark.parametrize("plies", [62, 63])
def test_the_root_has_every_safe_child_with_its_numbers(plies):
    position = Position.parse("standard")
    prover = Solver(position, hash_mb=1).prover
    prover.ask(position, plies, 30_000)
    children = prover.children(position, plies)
    reached = {position.play(Move.from_code(child.move)) for child in children}
    assert reached == set(map(position.play, position.safe_moves()))
    assert all(child.proof_number and child.disproof_number for child in children)


def test_the_sample_game_of_the_rules_was_resigned_in_a_won_position():
    position = Position.parse("200100/200200/003113/003000/002300/001000 s", "modern")
    solution = solve(position, Limit(), shortest=True)
    assert (str(solution), str(solution.move)) == ("win in 3", "d1xc4-b1")


def test_threads_prove_the_same_distance(tmp_path):
    solution = solve(HELIOS_TEST, Limit(), shortest=True, threads=3, proof=tmp_path / "proof")
    assert verify(tmp_path / "proof") == (HELIOS_TEST, solution.plies) == (HELIOS_TEST, 11)


def test_a_mirror_image_is_known_from_the_table():
    solver = Solver(HELIOS_TEST)
    first = solver.solve(HELIOS_TEST, Limit())
    second = solver.solve(mirrored(HELIOS_TEST), Limit())
    assert second.plies <= first.plies
    assert second.nodes * 10 < first.nodes


def test_one_thread_repeats_exactly():
    one, other = (solve(HELIOS_TEST, Limit()) for _ in range(2))
    assert (one.pv, one.nodes) == (other.pv, other.nodes)


@pytest.mark.parametrize("limit", [Limit(nodes=1), Limit(nodes=100_000), Limit(time=0.05)])
def test_a_limit_gives_unknown_and_no_proof(limit, tmp_path):
    solution = solve(Position.parse("standard"), limit, proof=tmp_path / "proof")
    assert (solution.result, solution.plies, solution.exhausted) == ("unknown", None, False)
    assert not list(tmp_path.iterdir())


def test_a_search_that_is_cut_short_claims_nothing_false():
    claims = set()
    for position, plies in WINS[::5]:
        for nodes in (300, 3000, 30_000):
            solution = solve(position, Limit(nodes=nodes), shortest=True, hash_mb=1)
            claims.add((solution.result, solution.shortest))
            if solution.plies is not None:
                assert solution.plies == plies if solution.shortest else solution.plies >= plies
                assert replay(position, solution.pv).winner is position.turn
                assert len(solution.pv) == solution.plies
    assert claims == {("unknown", False), ("win", False), ("win", True)}


def test_stop_ends_an_endless_search():
    solver = Solver(Position.parse("standard"), threads=2)
    threading.Timer(0.1, solver.prover.stop).start()
    assert solver.solve(Position.parse("standard"), Limit()).result == "unknown"


def test_a_goal_move_and_a_finished_game(tmp_path):
    won = WIN_IN_1.play("a4-goal")
    for position, said in (WIN_IN_1, "win in 1"), (won, "loss in 0"):
        solution = solve(position, Limit(), proof=tmp_path / "proof")
        assert str(solution) == said
        assert verify(tmp_path / "proof") == (position, solution.plies)


def test_bad_arguments():
    with pytest.raises(GygesError, match="until both players have set up"):
        solve(Position.parse("startpos"), Limit())
    with pytest.raises(TypeError, match=r"Position\.parse"):
        solve("standard", Limit())
    with pytest.raises(LimitError, match="threads"):
        solve(WIN_IN_1, Limit(), threads=0)


def test_in_a_game_with_repetitions_it_agrees_with_analysis(engine):
    """The loser's only escape is a careless move to a position that has stood twice."""
    results = set()
    for position in wins_in(3)[::2]:
        lost = next(filter(is_defenceless, children(position, position.safe_moves())))
        for before in list(shuttles(lost, lost.legal_moves()))[:1]:
            for game in game_through(before, lost), game_through(before, lost, before, lost):
                solution = solve(game, Limit(mate=4), shortest=True, hash_mb=1)
                plies = abs(engine.analyse(game, Limit(mate=4)).score.win or 0)
                assert solution.plies == (plies if 0 < plies <= 4 else None), game
                results.add(solution.result)
    assert results == {"loss", "unknown"}
