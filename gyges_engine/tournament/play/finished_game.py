"""A finished game, as the log keeps it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from gyges_engine.jobs import JsonObject

SOUTH_WINS, DRAW, NORTH_WINS = "1-0", "1/2-1/2", "0-1"
HALF_POINTS = {SOUTH_WINS: 2, DRAW: 1, NORTH_WINS: 0}
"""What South gets for each result."""

# The ways in which the referee ends a game that the rules have not ended.
MOVE_CAP = "move cap"
ILLEGAL_MOVE, CRASH, HANG, TIME_FORFEIT = FORFEITS = (
    "illegal move",
    "crash",
    "hang",
    "time forfeit",
)


class Ply(NamedTuple):
    """A move, the seconds that it took, and what its engine last reported, for its own side."""

    move: str
    seconds: float
    cp: int | None = None
    win: int | None = None
    """Plies to a forced win; negative for a loss."""
    depth: int | None = None
    nodes: int | None = None


@dataclass(frozen=True, kw_only=True)
class FinishedGame:
    number: int
    """From 1. Games 1 and 2 are a pair, with one opening and sides swapped; so are 3 and 4."""
    south: int
    north: int
    """Indices into the settings' `engines`."""
    opening: str
    """The position that the engines were given."""
    plies: tuple[Ply, ...]
    result: str
    termination: str
    """`goal`, `repetition`, `no move`, `move cap`, or one of `FORFEITS`."""
    reason: str = ""
    """What exactly the loser of a forfeit did."""
    started: str
    """In UTC, as in 2026-01-31T12:00:00."""

    @property
    def pair(self) -> int:
        """From 1."""
        return (self.number + 1) // 2

    @property
    def loser(self) -> int | None:
        return {SOUTH_WINS: self.north, NORTH_WINS: self.south}.get(self.result)

    @property
    def is_forfeit(self) -> bool:
        return self.termination in FORFEITS

    def half_points(self, engine: int) -> int:
        """2, 1 or 0 for one of the two players."""
        south = HALF_POINTS[self.result]
        return south if engine == self.south else 2 - south

    def to_json(self) -> JsonObject:
        return dict(vars(self))

    @classmethod
    def from_json(cls, record: JsonObject) -> FinishedGame:
        return cls(**{**record, "plies": tuple(Ply(*ply) for ply in record["plies"])})
