"""Comparing two things in one run. They take turns, so that both meet the same disturbances."""

import os
import statistics
from contextlib import closing, contextmanager
from functools import partial

import pytest

from gyges_engine.benchmark.positions import DATA
from gyges_engine.benchmark.rivals import Stopwatch

SETS = ("positions", "early")
ROUNDS = 21
RELEASE = os.environ.get("GYGES_RELEASE", "")
"""A Python that has the last release."""

needs_a_release = pytest.mark.skipif(not RELEASE, reason="GYGES_RELEASE names no Python")
needs_two_cores = pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="there is one core")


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
    with closing(Stopwatch(command, DATA / f"{positions}.txt", None, environment)) as running:
        if hasattr(os, "sched_setaffinity"):
            # The same core for all, since cores differ.
            os.sched_setaffinity(running.pid, {max(os.sched_getaffinity(0))})
        yield running


def race(benchmark, loop, **stopwatches):
    """The first stopwatch's time over the second's, for each round."""
    checksums = set()

    def nanoseconds(running):
        taken, checksum = running.time(loop)
        checksums.add(checksum)
        assert len(checksums) == 1, checksums
        return taken

    timers = {f"{name}_ns": partial(nanoseconds, each) for name, each in stopwatches.items()}
    return ratios(benchmark, ROUNDS, **timers)
