"""An engine for the board game Gygès.

Importing the package is quick: the compiled kernel loads when it is first needed.
"""

from gyges_engine.engine import Analysis, Engine, Limit, Line, Score, Search
from gyges_engine.errors import (
    CarelessMoveError,
    FileError,
    GygesError,
    IllegalMoveError,
    InvalidMoveError,
    InvalidPositionError,
    LimitError,
    ProofError,
    UnknownRulesError,
)
from gyges_engine.game import (
    GOAL,
    Game,
    Move,
    Outcome,
    Position,
    Rules,
    Side,
    Termination,
    parse_square,
    read_positions,
    square_name,
)
from gyges_engine.solver import Solution, solve, verify

__version__ = "0.1.0"

__all__ = [
    "GOAL",
    "Analysis",
    "CarelessMoveError",
    "Engine",
    "FileError",
    "Game",
    "GygesError",
    "IllegalMoveError",
    "InvalidMoveError",
    "InvalidPositionError",
    "Limit",
    "LimitError",
    "Line",
    "Move",
    "Outcome",
    "Position",
    "ProofError",
    "Rules",
    "Score",
    "Search",
    "Side",
    "Solution",
    "Termination",
    "UnknownRulesError",
    "parse_square",
    "read_positions",
    "solve",
    "square_name",
    "verify",
]
