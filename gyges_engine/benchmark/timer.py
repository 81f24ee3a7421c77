"""Timing work whose result is known, so that it can be neither wrong nor optimised away."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from time import perf_counter
from typing import NamedTuple

FEWEST_REPEATS = 3


class ChecksumError(Exception):
    """Timed code gave a wrong result, so its time means nothing."""


class Workload(NamedTuple):
    run: Callable[[], int]
    """Does all the work afresh, and returns its checksum."""
    checksum: int


class Figure(NamedTuple):
    """One quantity, over the repeats of its measurement."""

    median: float
    spread: float
    """The distance between the quartiles, as a share of the median."""
    repeats: int
    checksum: int

    @classmethod
    def of(cls, values: Sequence[float], checksum: int) -> "Figure":
        lower, median, upper = statistics.quantiles(values, method="inclusive")
        return cls(median, (upper - lower) / median, len(values), checksum)


def check(name: str, found: int, expected: int) -> None:
    if found != expected:
        raise ChecksumError(f"{name} gave the checksum {found:,}, and {expected:,} is right")


def time_in_turn(works: Mapping[str, Workload], seconds: float) -> dict[str, list[float]]:
    """The seconds of each repeat of each work, for about `seconds` in all.

    Taking turns spreads any disturbance over all the works, and keeps the branch predictor from
    learning one of them by heart.
    """
    times: dict[str, list[float]] = {name: [] for name in works}
    repeats, deadline = 0, perf_counter() + seconds
    while repeats < FEWEST_REPEATS or perf_counter() < deadline:
        repeats += 1
        for name, (run, checksum) in works.items():
            started = perf_counter()
            found = run()
            times[name].append(perf_counter() - started)
            check(name, found, checksum)
    return times
