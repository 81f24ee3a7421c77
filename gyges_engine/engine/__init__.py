"""Choosing a move. Importing this package loads neither NumPy nor the kernel."""

from gyges_engine.engine.analysis import Analysis
from gyges_engine.engine.engine import Engine
from gyges_engine.engine.limit import Limit
from gyges_engine.engine.search import Search, SteppedSearch
from gyges_engine.game.score import Line, Score

__all__ = ["Analysis", "Engine", "Limit", "Line", "Score", "Search", "SteppedSearch"]
