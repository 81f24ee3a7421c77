"""Settings and data that all the tests share."""

import csv
import io
import signal
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import pytest
from clusters import LoopbackCluster
from hypothesis import HealthCheck, settings

# The same examples on every run, and no deadline: the first call may compile the kernel.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

DATA = Path(__file__).parent / "data"
HUNG = 600
"""Seconds after which a test fails, so that a search that never stops cannot hold up the run."""


def pytest_configure():
    # A shell starts background jobs with Ctrl-C ignored, and children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    if not item.get_closest_marker("slow"):
        item.add_marker(pytest.mark.timeout(HUNG))


@pytest.fixture(autouse=True, scope="session")
def matches_folder(tmp_path_factory):
    """Keeps the matches that have no --out away from the user's data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GYGES_MATCHES_DIR", str(tmp_path_factory.mktemp("matches")))
        yield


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


@pytest.fixture
def proven(monkeypatch, tmp_path):
    """Puts these rows in place of the shipped index of proven openings. At first there are none."""
    from gyges_engine.book import proven_openings

    def use(*rows):
        path = tmp_path / "proven-openings.txt"
        path.write_text("\n".join([proven_openings.HEADER, *rows]), encoding="utf-8")
        monkeypatch.setattr(proven_openings, "INDEX_FILE", path)
        proven_openings.proven_pairs.cache_clear()

    use()
    yield use
    proven_openings.proven_pairs.cache_clear()


@pytest.fixture
def dask(tmp_path):
    """A scheduler with no workers yet."""
    pytest.importorskip("distributed")
    with ExitStack() as stack:
        yield LoopbackCluster(tmp_path, stack)


class Run(NamedTuple):
    status: int
    out: str
    err: str

    def refusal(self):
        """The message of a command that refused its input, which must be all that it said."""
        assert (self.status, self.out) == (2, ""), self
        (line,) = self.err.splitlines()
        return line.removeprefix("gyges: ")


@pytest.fixture
def gyges(capsys, monkeypatch):
    """Run a `gyges` command line in this process, which has the kernel loaded already."""
    from gyges_engine.cli.app import run

    def run_command(*arguments, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8"))
        status = run([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return run_command


@pytest.fixture
def engine():
    """A new engine with the smallest table."""
    from gyges_engine import Engine

    return Engine(hash_mb=1)
