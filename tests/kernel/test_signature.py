"""A short search and a short proof. Their node counts change only when the searches do."""

from pathlib import Path

from signature import PROOF_SIGNATURE, SIGNATURE, WITHOUT_POLICY

from gyges_engine import Limit, Position, solve, verify
from gyges_engine.benchmark.measure import signature

ANNOUNCE = "if that is meant, gate the change with a match and update tests/signature.py"


def test_the_search_is_the_one_that_was_announced():
    assert signature()[0] == SIGNATURE, ANNOUNCE


def test_so_is_the_search_with_the_first_released_network():
    network = Path(__file__).parents[1] / "data" / "network-df8f96c.net"
    assert signature(str(network))[0] == WITHOUT_POLICY, ANNOUNCE


def test_the_solver_is_the_one_that_was_announced(tmp_path):
    position = Position.parse("030003/000000/102020/113210/002300/000000 n", "modern")
    solution = solve(position, Limit(mate=7), shortest=True, hash_mb=1, proof=tmp_path / "proof")
    assert verify(tmp_path / "proof") == (position, 7)
    assert solution.nodes == PROOF_SIGNATURE, ANNOUNCE
