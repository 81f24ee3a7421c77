"""An engine for the board game Gygès.

Importing the package is quick: each name is imported, and the kernel loaded, when first needed.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gyges_engine.engine import Analysis, Engine, Limit, Line, Score, Search, SteppedSearch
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

__version__ = "0.2.0"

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
    "SteppedSearch",
    "Termination",
    "UnknownRulesError",
    "parse_square",
    "read_positions",
    "solve",
    "square_name",
    "verify",
]

_EXPORTERS = ("errors", "game", "engine", "solver")
"""The modules that have those names. Each imports the ones before it."""

if not TYPE_CHECKING:  # A type checker that saw `__getattr__` would accept any name.

    def __getattr__(name: str) -> object:
        if name in __all__:
            modules = (import_module(f"{__name__}.{each}") for each in _EXPORTERS)
            home = next(module for module in modules if hasattr(module, name))
            return globals().setdefault(name, getattr(home, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__} - {"TYPE_CHECKING", "import_module"})
