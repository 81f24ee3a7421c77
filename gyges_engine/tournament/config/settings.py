"""Everything that decides what a match's results mean. A results folder holds one such set."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Annotated, Literal

from pydantic import ConfigDict, StrictBool, StrictInt

from gyges_engine.jobs import JsonObject
from gyges_engine.tournament.statistics import Sprt
from gyges_engine.validation import Finite, expecting

SELF = "self"
RANDOM = "random"

_OPTIONAL = ("selection", "adjudication")


@dataclass(frozen=True, kw_only=True)
class TimeControl:
    """`seconds` for the game, or for each `moves` moves, and `increment` after every move."""

    seconds: Finite
    increment: Finite = 0.0
    moves: StrictInt | None = None

    def __str__(self) -> str:
        period = f"{self.moves}/" if self.moves else ""
        return f"{period}{self.seconds:g}" + (f"+{self.increment:g}" if self.increment else "")


@dataclass(frozen=True, kw_only=True)
class Budget:
    """What an engine may spend. A search ends at the first limit that it meets."""

    tc: TimeControl | None = None
    movetime: Finite | None = None
    nodes: StrictInt | None = None
    depth: StrictInt | None = None

    def __str__(self) -> str:
        parts = (
            self.tc and f"{self.tc} s",
            self.movetime and f"{self.movetime:g} s a move",
            self.nodes and f"{self.nodes:,} nodes",
            self.depth and f"depth {self.depth}",
        )
        return ", ".join(part for part in parts if isinstance(part, str)) or "no limit"


@dataclass(frozen=True, kw_only=True)
class Entrant:
    """An engine as it takes part: `command` is a command line, its words, `self` or `random`."""

    name: str
    command: Annotated[str | list[str], expecting()]
    folder: str | None = None
    options: Annotated[dict[str, str], expecting()] = field(default_factory=dict)
    limits: Budget = Budget()


@dataclass(frozen=True, kw_only=True)
class Selection:
    """How openings are taken from their source."""

    order: Literal["random", "sequential"] = "random"
    start: StrictInt = 1
    """The first to be played, counted from 1 in that order."""
    plies: StrictInt | None = None
    """The most that are read of each of a book's games."""


@dataclass(frozen=True, kw_only=True)
class Resign:
    """An engine loses once its score has been `score` or more behind for `movecount` moves."""

    movecount: StrictInt
    score: StrictInt
    twosided: StrictBool = False
    """Whether the opponent's scores must agree."""


@dataclass(frozen=True, kw_only=True)
class Draw:
    """From move `movenumber`, a draw once both scores have been within `score` for `movecount`."""

    movenumber: StrictInt = 0
    movecount: StrictInt
    score: StrictInt


@dataclass(frozen=True, kw_only=True)
class Adjudication:
    proven: StrictBool = False
    """Whether a game ends when both engines report a forced win for the same side."""
    resign: Resign | None = None
    draw: Draw | None = None


@dataclass(frozen=True, kw_only=True)
class Settings:
    __pydantic_config__ = ConfigDict(extra="forbid")

    engines: tuple[Entrant, ...]
    rules: str
    games: StrictInt | None
    """For each pairing. None if only the SPRT ends the match."""
    seed: StrictInt
    gauntlet: StrictBool = False
    openings: str = "random"
    """`random`, `varied`, `engines`, or the count and checksum of a file's positions."""
    selection: Selection = Selection()
    max_plies: StrictInt = 200
    margin: Finite = 0.1
    """Seconds by which an engine may overstep its time."""
    timeout: Finite = 60.0
    """Seconds after which an engine with no time limit is taken to hang."""
    sprt: Sprt | None = None
    adjudication: Adjudication = Adjudication()

    @property
    def names(self) -> list[str]:
        return [engine.name for engine in self.engines]

    @property
    def pairings(self) -> list[tuple[int, int]]:
        """Who meets whom, as indices into `engines`, the lower first."""
        everyone = combinations(range(len(self.engines)), 2)
        return [pairing for pairing in everyone if pairing[0] == 0 or not self.gauntlet]

    @property
    def total_games(self) -> int | None:
        return None if self.games is None else self.games * len(self.pairings)

    def to_json(self, *, whole: bool = False) -> JsonObject:
        """Unless it is to be `whole`, an optional group is left out where it has its defaults."""
        unused = [key for key in _OPTIONAL if getattr(self, key) == getattr(Settings, key)]
        return {key: value for key, value in asdict(self).items() if whole or key not in unused}
