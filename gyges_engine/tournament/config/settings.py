"""Everything that decides what a match's results mean. A results folder holds one such set."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from itertools import combinations

from gyges_engine.jobs import JsonObject
from gyges_engine.tournament.statistics import Sprt

SELF = "self"
RANDOM = "random"


@dataclass(frozen=True, kw_only=True)
class TimeControl:
    """`seconds` for the game, or for each `moves` moves, and `increment` after every move."""

    seconds: float
    increment: float = 0.0
    moves: int | None = None

    def __str__(self) -> str:
        period = f"{self.moves}/" if self.moves else ""
        return f"{period}{self.seconds:g}" + (f"+{self.increment:g}" if self.increment else "")


@dataclass(frozen=True, kw_only=True)
class Budget:
    """What an engine may spend. A search ends at the first limit that it meets."""

    tc: TimeControl | None = None
    movetime: float | None = None
    nodes: int | None = None
    depth: int | None = None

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
    command: str | list[str]
    folder: str | None = None
    options: dict[str, str] = field(default_factory=dict)
    limits: Budget = Budget()

    @classmethod
    def from_json(cls, record: JsonObject) -> Entrant:
        tc = record["limits"]["tc"]
        limits = Budget(**{**record["limits"], "tc": tc and TimeControl(**tc)})
        return cls(**{**record, "limits": limits})


@dataclass(frozen=True, kw_only=True)
class Settings:
    engines: tuple[Entrant, ...]
    rules: str
    games: int | None
    """For each pairing. None if only the SPRT ends the match."""
    seed: int
    gauntlet: bool = False
    openings: str = "random"
    """`random`, `engines`, or the count and checksum of a file's positions."""
    max_plies: int = 200
    margin: float = 0.1
    """Seconds by which an engine may overstep its time."""
    timeout: float = 60.0
    """Seconds after which an engine with no time limit is taken to hang."""
    sprt: Sprt | None = None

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

    def to_json(self) -> JsonObject:
        return asdict(self)

    @classmethod
    def from_json(cls, record: JsonObject) -> Settings:
        engines = tuple(map(Entrant.from_json, record["engines"]))
        sprt = record["sprt"] and Sprt(**record["sprt"])
        return cls(**{**record, "engines": engines, "sprt": sprt})
