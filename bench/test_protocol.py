"""How soon the engine's process answers, and how much memory it takes, as a client sees it."""

import itertools
import time
from contextlib import ExitStack

import pytest
from peak_memory import MEGABYTE, peak_memory
from protocol.server.wire import Wire

ALLOWANCE = 0.010
"""Seconds by which an answer may be late. cutegames forfeits the game after that."""


@pytest.fixture(scope="module")
def ready():
    """An engine that has loaded its kernel, and so has left the cache warm for the others."""
    with Wire() as wire:
        wire.tell("uci")
        yield wire


def time_start_up(benchmark, command, answer, rounds, **environment):
    """From the launch of a process to its answer."""
    with ExitStack() as stack:

        def launch():
            wire = stack.enter_context(Wire(**environment))
            wire.send(command)
            wire.until(answer)

        benchmark.pedantic(launch, setup=stack.close, rounds=rounds)


def test_uciok(benchmark, target, tmp_path):
    time_start_up(benchmark, "uci", "uciok", 10, GYGES_CACHE_DIR=str(tmp_path))
    target(0.3)


@pytest.mark.usefixtures("ready")
def test_readyok_warm(benchmark, target):
    time_start_up(benchmark, "isready", "readyok", 11)
    target(0.5)


def test_readyok_cold(benchmark, target, tmp_path):
    time_start_up(benchmark, "isready", "readyok", 1, GYGES_CACHE_DIR=str(tmp_path))
    target(20)


def test_stop(benchmark, target, ready):
    delays = itertools.cycle([0, 0.001, 0.005, 0.02, 0.1])

    def think():
        ready.tell("ucinewgame", "position standard", "go infinite")
        time.sleep(next(delays))

    benchmark.pedantic(ready.search, args=("stop",), setup=think, rounds=40)
    target(ALLOWANCE)


@pytest.mark.parametrize("start", ["standard", "startpos"])
@pytest.mark.parametrize("milliseconds", [10, 100])
def test_movetime(benchmark, target, ready, start, milliseconds):
    def set_up():
        ready.tell("ucinewgame", f"position {start}")

    go = f"go movetime {milliseconds}"
    benchmark.pedantic(ready.search, args=(go,), setup=set_up, rounds=15)
    target(milliseconds / 1000 + ALLOWANCE)


def test_query_after_a_long_history(benchmark, ready):
    """cutegames sends this three times a move."""
    position = "position standard moves" + " c1xd1-c1 c6xd6-c6" * 100

    def ask():
        ready.send(position)
        return ready.query("p1turn")

    assert ask() == "true"
    benchmark(ask)


@pytest.mark.parametrize("question", ["fen", "moves", "safemoves", "threats", "route c1xe1-c4"])
def test_query_during_a_search(benchmark, target, ready, question):
    ready.tell("position standard", "go infinite")

    def ask():
        ready.send(f"query {question}")
        ready.until("response")

    benchmark.pedantic(ask, rounds=50)
    ready.search("stop")
    target(ALLOWANCE)


@pytest.mark.usefixtures("ready")
@pytest.mark.parametrize("hash_mb", [16, 512])
def test_memory(benchmark, target, hash_mb):
    with Wire() as wire:
        wire.tell(f"setoption name Hash value {hash_mb}")
        wire.tell("setoption name Clear Hash")
        benchmark.pedantic(wire.search, args=("go movetime 1000",))
        target(hash_mb + 100, "MB", [peak_memory(wire.process) / MEGABYTE])
