"""Comparing two things in one run. They take turns, so that both meet the same disturbances."""

import os
import statistics
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import gyges_engine

DATA = Path(gyges_engine.__file__).parent / "data"
SETS = ("positions", "early")
OURS = [sys.executable, str(Path(__file__).with_name("stopwatch.py"))]

ROUNDS = 21
PASSES = 3
"""The passes of one round. The first finds the caches cold, so their median counts."""


def ratios(benchmark, rounds, **two):
    """For each round, the first function's figure over the second's. Their medians are saved."""
    figures = {name: [] for name in two}

    def take_turns():
        for name, measure in two.items():
            figures[name].append(measure())

    benchmark.pedantic(take_turns, rounds=rounds)
    medians = {name: statistics.median(values) for name, values in figures.items()}
    benchmark.extra_info.update(medians)
    print("", *(f"{name} {median:,.6g}" for name, median in medians.items()))
    return [first / second for first, second in zip(*figures.values(), strict=True)]


@contextmanager
def stopwatch(command, positions="positions", **environment):
    """Run a stopwatch, and give a function from a loop's name to its nanoseconds and checksum."""
    process = subprocess.Popen(
        [*command, str(DATA / f"{positions}.txt")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, **environment},
        encoding="utf-8",
    )

    def one_pass(loop):
        print(loop, file=process.stdin, flush=True)
        answer = process.stdout.readline()
        assert len(answer.split()) == 2, f"{command} answered {loop} with {answer!r}"
        nanoseconds, checksum = answer.split()
        return float(nanoseconds), int(checksum)

    with process:
        try:
            if hasattr(os, "sched_setaffinity"):
                # The same core for all, since cores differ.
                os.sched_setaffinity(process.pid, {max(os.sched_getaffinity(0))})
            yield one_pass
        finally:
            process.kill()


def race(benchmark, loop, *, same_checksum=True, **stopwatches):
    """The first stopwatch's time over the second's, for each round."""

    def timer(one_pass, checksum):
        def measure():
            times, checksums = zip(*(one_pass(loop) for _ in range(PASSES)), strict=True)
            assert set(checksums) == {checksum}
            return statistics.median(times)

        return measure

    checksums = {name: one_pass(loop)[1] for name, one_pass in stopwatches.items()}
    assert not same_checksum or len(set(checksums.values())) == 1, checksums
    timers = {f"{name}_ns": timer(stopwatches[name], checksums[name]) for name in stopwatches}
    return ratios(benchmark, ROUNDS, **timers)
