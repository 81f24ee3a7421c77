"""A finished game, as the log keeps it."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, ConfigDict, StrictInt

from gyges_engine.validation import Finite

SOUTH_WINS, DRAW, NORTH_WINS = "1-0", "1/2-1/2", "0-1"
HALF_POINTS = {SOUTH_WINS: 2, DRAW: 1, NORTH_WINS: 0}
"""What South gets for each result."""

# The ways in which the referee ends a game that the rules have not ended.
MOVE_CAP = "move cap"
ADJUDICATION = "adjudication"
ILLEGAL_MOVE, CRASH, HANG, TIME_FORFEIT = FORFEITS = (
    "illegal move",
    "crash",
    "hang",
    "time forfeit",
)


class Ply(NamedTuple):
    """A move, the seconds that it took, and what its engine last reported, for its own side."""

    move: str
    seconds: Finite
    """NaN for a move from a PGN file that gives no time."""
    cp: StrictInt | None = None
    win: StrictInt | None = None
    """Plies to a forced win; negative for a loss."""
    depth: StrictInt | None = None
    nodes: StrictInt | None = None


def _by_name(row: object) -> object:
    """The log holds a ply as a list. It is checked as a dict, so that an error names the field."""
    if isinstance(row, list) and len(row) <= len(Ply._fields):
        return dict(zip(Ply._fields, row, strict=False))
    return row


@dataclass(frozen=True, kw_only=True)
class FinishedGame:
    __pydantic_config__ = ConfigDict(extra="forbid")

    id: str | None = None
    """Drawn at random as the game is played, so only a copy shares it. Old logs have none."""
    number: StrictInt
    """From 1. Games 1 and 2 are a pair, with one opening and sides swapped; so are 3 and 4."""
    round: StrictInt = 1
    """From 1. In a round, each pairing plays one pair, and all from the same opening."""
    south: StrictInt
    north: StrictInt
    """Indices into the settings' `engines`."""
    opening: str
    """The position that the engines were given."""
    plies: tuple[Annotated[Ply, BeforeValidator(_by_name)], ...]
    result: str
    termination: str
    """`goal`, `repetition`, `no move`, `move cap`, `adjudication`, or one of `FORFEITS`."""
    reason: str = ""
    """What exactly the loser of a forfeit did, or why the game was adjudicated."""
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
