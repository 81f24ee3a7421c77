"""Settings and data that all the tests share."""

import csv
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The same examples on every run, and no deadline: the first call may compile the kernel.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

DATA = Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def perft_table():
    """The rows of perft.tsv: (position, rules, counts from depth 1)."""
    with (DATA / "perft.tsv").open(encoding="utf-8") as file:
        return [
            (row["position"], row["rules"], [int(count) for count in row["counts"].split()])
            for row in csv.DictReader(file, delimiter="\t")
        ]


@pytest.fixture(scope="session")
def game_positions():
    """A thousand positions from engine games, as text."""
    return (DATA / "positions.txt").read_text(encoding="utf-8").splitlines()
