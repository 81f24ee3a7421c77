"""The solver against other ways to find a win, on two threads, and against another engine."""

import os
from time import perf_counter

import pytest
from engine.oracle import wins_in
from racing import ratios

from gyges_engine import Engine, Limit, Position, Score, solve
from gyges_engine.benchmark.positions import built_in
from gyges_engine.protocol import EngineProcess
from gyges_engine.solver.solver import Solver

PEER_ENGINE = os.environ.get("GYGES_PEER_ENGINE")
HELIOS_TEST = Position.parse("002130/300300/021100/002000/000200/030100", "helios")
NODES = 1_000_000


@pytest.fixture(scope="module")
def promising():
    """Positions that look won to a short search, which does not prove it."""
    engine, found = Engine(hash_mb=1), []
    for position in built_in("classic"):
        engine.new_game()
        if (engine.analyse(position, Limit(nodes=15_000)).score.cp or 0) > 300:
            found.append(position)
    return found[:50]


def proof_numbers(position):
    return Solver(position).pool.ask(position, 63, NODES).proven


def every_move(position):
    pool = Solver(position).pool
    for plies in range(3, 63, 2):
        answer = pool.ask(position, plies, NODES - pool.nodes, exhaustive=True)
        if answer.proven or pool.nodes >= NODES:
            return answer.proven


def alpha_beta(position):
    return (Engine(hash_mb=4).analyse(position, Limit(nodes=NODES)).score.win or 0) > 0


@pytest.mark.parametrize("method", ["proof_numbers", "threats_only", "every_move", "alpha_beta"])
def test_wins_proven_in_a_million_nodes(benchmark, monkeypatch, promising, method):
    if method == "threats_only":
        monkeypatch.setattr("gyges_engine.engine.prover.priors._TO_PROVE_A_QUIET_MOVE", 10**11)
    proves = {"every_move": every_move, "alpha_beta": alpha_beta}.get(method, proof_numbers)
    proven = benchmark.pedantic(lambda: sum(bool(proves(position)) for position in promising))
    benchmark.extra_info["proven"] = proven
    print(f" {method}: {proven} of {len(promising)}")
    assert proven


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="there is one core")
@pytest.mark.parametrize("shortest", [False, True])
def test_solver_on_two_threads(benchmark, promising, shortest):
    """The time to settle what takes one thread a while."""
    limit = Limit(mate=11 if shortest else None, nodes=5 * NODES)
    tried = ((p, solve(p, limit, shortest=shortest)) for p in promising[:25])
    hard = [p for p, s in tried if s.plies and 0.3 * NODES < s.nodes < limit.nodes]

    def seconds(threads):
        solutions = [
            solve(p, Limit(mate=limit.mate), shortest=shortest, threads=threads) for p in hard
        ]
        assert all(solution.result == "win" for solution in solutions)
        return sum(solution.time for solution in solutions)

    print(len(hard), ratios(benchmark, 3, one_s=lambda: seconds(1), two_s=lambda: seconds(2)))


def test_the_search_finds_known_wins(benchmark, target):
    """An ordinary search, not the solver: the seconds until each is reported at its distance."""
    engine = Engine()

    def seconds(position, plies):
        engine.new_game()
        times, searches = [], []

        def on_depth(analysis):
            if analysis.score == Score(win=plies):
                times.append(analysis.time)
                for search in searches:
                    search.stop()

        searches.append(engine.start(position, Limit(time=10), on_depth=on_depth))
        searches[0].wait()
        return times[0]

    wins = [(position, plies) for plies in (3, 5, 7) for position in wins_in(plies)]
    target(1, "s", benchmark.pedantic(lambda: [seconds(*win) for win in wins]))


@pytest.mark.skipif(not PEER_ENGINE, reason="GYGES_PEER_ENGINE names no engine")
def test_sooner_than_the_peer(benchmark, target):
    """The peer's search ends by itself when it has the win."""
    with EngineProcess(PEER_ENGINE) as peer:

        def peer_seconds():
            began = perf_counter()
            assert peer.play(HELIOS_TEST, Limit(time=300)).score.win > 0
            return perf_counter() - began

        def our_seconds():
            began = perf_counter()
            assert solve(HELIOS_TEST, Limit()).result == "win"
            return perf_counter() - began

        our_seconds()
        target(50, "x", ratios(benchmark, 3, peer_s=peer_seconds, our_s=our_seconds), at_least=True)
