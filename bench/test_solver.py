"""The solver against the release, other ways to find a win and another engine; and on threads."""

import functools
import math
import os
import signal
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import pytest
from engine.oracle import wins_in
from racing import RELEASE, needs_a_release, needs_two_cores, ratios

from gyges_engine import Engine, Limit, Position, Score, solve
from gyges_engine.benchmark.positions import built_in
from gyges_engine.protocol import EngineProcess
from gyges_engine.prover import priors
from gyges_engine.solver.solver import Solver

PEER_ENGINE = os.environ.get("GYGES_PEER_ENGINE")
HELIOS_TEST = Position.parse("002130/300300/021100/002000/000200/030100", "helios")
NODES = 1_000_000

DEEP = Path(__file__).with_name("deep.txt").read_text("ascii").splitlines()
"""Positions from engine games, a few plies before a long search saw the win. Not all are won."""
UNTUNED = Path(__file__).with_name("untuned.txt").read_text("ascii").splitlines()
"""Wins from self-play that played no part in tuning. One thread proved their mirror images in 0.6
to 5 million nodes, so it was not chosen for its luck on these."""
SOLVE_EACH = """
import math, signal, sys
from time import process_time
from gyges_engine import Limit, Position, solve
seconds, threads, nodes, *positions = sys.argv[1:]
signal.signal(signal.SIGPROF, signal.default_int_handler)
solve(Position.parse(), Limit(nodes=100_000))
for position in map(Position.parse, positions):
    began = process_time()
    try:
        signal.setitimer(signal.ITIMER_PROF, float(seconds))
        solution = solve(position, Limit(nodes=int(nodes)), threads=int(threads))
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(process_time() - began, solution.time, solution.nodes)
    except KeyboardInterrupt:
        print(math.inf, math.inf, 0)
"""
"""The limit is on processor time, which other programs disturb least."""

needs_a_timer = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no processor timer")


class Times(NamedTuple):
    processor: float
    elapsed: float
    nodes: float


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
    return Solver(position).prover.ask(position, 63, NODES).proven


def every_move(position):
    prover = Solver(position).prover
    for plies in range(3, 63, 2):
        answer = prover.ask(position, plies, NODES - prover.nodes, exhaustive=True)
        if answer.proven or prover.nodes >= NODES:
            return answer.proven


def alpha_beta(position):
    return (Engine(hash_mb=4).analyse(position, Limit(nodes=NODES)).score.win or 0) > 0


@pytest.mark.parametrize("method", ["proof_numbers", "threats_only", "every_move", "alpha_beta"])
def test_wins_proven_in_a_million_nodes(benchmark, monkeypatch, promising, method):
    if method == "threats_only":
        monkeypatch.setattr(priors, "TO_PROVE_A_QUIET_MOVE", priors.Curve(10**8, math.inf))
        monkeypatch.setattr(
            "gyges_engine.prover.prover.roles", functools.cache(priors.roles.__wrapped__)
        )
    proves = {"every_move": every_move, "alpha_beta": alpha_beta}.get(method, proof_numbers)
    proven = benchmark.pedantic(lambda: sum(bool(proves(position)) for position in promising))
    benchmark.extra_info["proven"] = proven
    print(f" {method}: {proven} of {len(promising)}")
    assert proven


def solve_each(python, positions, seconds, threads=1, nodes=10**15):
    """For each position, its processor and elapsed seconds; infinite if the time ran out."""
    # Isolated, the release's Python imports the package that it installed.
    command = [python, *(["-I"] if python == RELEASE else []), "-c", SOLVE_EACH]
    command += [str(seconds), str(threads), str(nodes), *positions]
    lines = subprocess.check_output(command, encoding="utf-8").splitlines()
    return [Times(*map(float, line.split())) for line in lines]


@needs_a_timer
@needs_a_release
def test_deep_against_the_release(benchmark, no_regression):
    """The time for a node, since another network proves each position in other nodes."""

    def seconds(python):
        times = solve_each(python, DEEP[::4], 60, nodes=2 * NODES)
        return sum(each.processor for each in times) / sum(each.nodes for each in times)

    sides = {"our_s": lambda: seconds(sys.executable), "release_s": lambda: seconds(RELEASE)}
    no_regression(ratios(benchmark, 4, **sides))


@needs_a_timer
@needs_two_cores
def test_untuned_on_two_threads(benchmark, target):
    def seconds(threads):
        return sum(times.elapsed for times in solve_each(sys.executable, UNTUNED, 60, threads))

    gains = ratios(benchmark, 3, one_s=lambda: seconds(1), two_s=lambda: seconds(2))
    print(f" {len(UNTUNED)} proofs:", *(f"{gain:.2f}" for gain in gains))
    target(1.7, "x", gains, at_least=True)


@needs_two_cores
def test_shortest_on_two_threads(benchmark, promising):
    """The time to rule out faster wins, where that takes one thread a while."""
    limit = Limit(mate=11, nodes=5 * NODES)
    tried = ((p, solve(p, limit, shortest=True)) for p in promising[:25])
    hard = [p for p, s in tried if s.plies and 0.3 * NODES < s.nodes < limit.nodes]

    def seconds(threads):
        solutions = [solve(p, Limit(mate=11), shortest=True, threads=threads) for p in hard]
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
