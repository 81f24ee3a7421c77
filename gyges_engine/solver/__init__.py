"""Proving wins and losses. Importing this package loads neither NumPy nor the kernel."""

from gyges_engine.solver.solution import Solution
from gyges_engine.solver.solver import solve
from gyges_engine.solver.verifier import verify

__all__ = ["Solution", "solve", "verify"]
