"""Choosing a move. Importing this package loads neither NumPy nor the kernel."""

from gyges_engine.engine.analysis import Analysis, Line, Score
from gyges_engine.engine.engine import Engine
from gyges_engine.engine.limit import Limit
from gyges_engine.engine.search import Search

__all__ = ["Analysis", "Engine", "Limit", "Line", "Score", "Search"]
