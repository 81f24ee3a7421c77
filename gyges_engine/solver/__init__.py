"""Proving wins and losses. Importing this package loads neither NumPy nor the kernel."""

from gyges_engine.solver.solver import Solution, solve
from gyges_engine.solver.verifier import verify

__all__ = ["Solution", "solve", "verify"]
