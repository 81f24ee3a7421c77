"""The one model of a match's settings: everything that decides what its results mean.

Flags, TOML files and logs are all checked against the annotations here, and a log's header is the
model as JSON. A field has the name of its flag.
"""

from dataclasses import dataclass, field
from itertools import combinations
from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field

from gyges_engine.limits import MAX_DEPTH, MAX_HISTORY
from gyges_engine.tournament.config import values
from gyges_engine.tournament.config.values import WHOLE, Duration, Seconds, Switch, Whole
from gyges_engine.tournament.statistics.sprt import Sprt
from gyges_engine.validation import between, expecting, one_of

SELF = "self"
RANDOM = "random"
VARIED, RANDOM_SETUPS, ENGINES_SET_UP = BUILT_IN = ("varied", "random", "engines")
"""The sources of openings that need no book."""

MAX_ENGINES = 256


class _Model:
    __pydantic_config__ = ConfigDict(extra="forbid")


@dataclass(frozen=True, kw_only=True)
class TimeControl(_Model):
    """`seconds` for the game, or for each `moves` moves, and `increment` after every move."""

    seconds: Duration
    increment: Duration = 0.0
    moves: Annotated[Whole, Field(ge=1)] | None = None

    def __str__(self) -> str:
        period = f"{self.moves}/" if self.moves else ""
        return f"{period}{self.seconds:g}" + (f"+{self.increment:g}" if self.increment else "")


_TimeControl = Annotated[
    TimeControl,
    BeforeValidator(values.time_control_fields),
    expecting(
        "SECONDS+INCREMENT or MOVES/SECONDS, such as 10+0.1 or 40/60, with some time in it",
        lambda tc: (tc.seconds or tc.increment) >= values.MIN_SECONDS,
    ),
]


@dataclass(frozen=True, kw_only=True)
class Budget(_Model):
    """What an engine may spend. A search ends at the first limit that it meets."""

    tc: _TimeControl | None = None
    movetime: Seconds | None = None
    nodes: Annotated[Whole, between(1, 10**15, WHOLE)] | None = None
    depth: Annotated[Whole, between(1, MAX_DEPTH, WHOLE)] | None = None

    def __str__(self) -> str:
        parts = (
            self.tc and f"{self.tc} s",
            self.movetime and f"{self.movetime:g} s a move",
            self.nodes and f"{self.nodes:,} nodes",
            self.depth and f"depth {self.depth}",
        )
        return ", ".join(part for part in parts if isinstance(part, str)) or "no limit"


@dataclass(frozen=True, kw_only=True)
class Entrant(_Model):
    """An engine as it takes part: `command` is a command line, its words, `self` or `random`."""

    name: str = ""
    """If it is not given, the handshake supplies it."""
    command: Annotated[str | list[str], expecting()]
    folder: str | None = None
    options: Annotated[dict[str, str], expecting()] = field(default_factory=dict)
    limits: Budget = Budget()
    # The runner fills in the rest. Logs of version 1 have none of it.
    id: str | None = None
    """The engine's `id name`."""
    digest: str | None = None
    """Of its program, its arguments and its options, with the contents of the files among them."""
    identity: str | None = None
    """A digest of `id`, `digest` and `limits`. None if it played games before those were known."""
    replaces: int | None = None
    """The index of an earlier build, which has retired and whose place this engine has taken."""

    def plays_as(self, other: "Entrant") -> bool:
        """Whether the two are known to be one player, whatever their names and paths."""
        mine, theirs = ((each.id, each.digest, each.limits) for each in (self, other))
        return self.digest is not None and mine == theirs

    @property
    def description(self) -> str:
        """The facts behind `identity`, for people to read."""
        options = (f"{name}={value}" for name, value in self.options.items())
        return "; ".join(
            [self.id or self.name, f"digest {self.digest}", str(self.limits), *options]
        )


@dataclass(frozen=True, kw_only=True)
class Resign(_Model):
    """An engine loses once its score has been `score` or more behind for `movecount` moves."""

    movecount: Annotated[Whole, Field(ge=1, le=MAX_HISTORY)]
    score: Annotated[Whole, Field(ge=1)]
    twosided: bool = False
    """Whether the opponent's scores must agree."""


@dataclass(frozen=True, kw_only=True)
class Draw(_Model):
    """From move `movenumber`, a draw once both scores have been within `score` for `movecount`."""

    movenumber: Annotated[Whole, Field(ge=0)] = 0
    movecount: Annotated[Whole, Field(ge=1, le=MAX_HISTORY)]
    score: Annotated[Whole, Field(ge=0)]


_Resign = Annotated[
    Resign,
    BeforeValidator(values.typed_fields),
    expecting("movecount=N,score=CP, both above 0, and perhaps twosided=true"),
]
_Draw = Annotated[
    Draw,
    BeforeValidator(values.typed_fields),
    expecting("movecount=N,score=CP, with N above 0, and perhaps movenumber=N"),
]


@dataclass(frozen=True, kw_only=True)
class Settings(_Model):
    engines: tuple[Entrant, ...]
    rules: values.RulesName
    games: values.Games | None
    """For each pairing. None if only the SPRT ends the match."""
    seed: Annotated[Whole, between(0, 2**63 - 1, WHOLE)]
    gauntlet: Switch = False
    openings: values.FileName = VARIED
    """One of `BUILT_IN`, or the count and checksum of a book's positions."""
    openings_order: Annotated[values.Word, one_of("random", "sequential")] = "random"
    openings_start: Annotated[Whole, between(1, 10**9, WHOLE)] = 1
    """The first opening to be played, counted from 1 in that order."""
    openings_plies: Annotated[Whole, between(0, MAX_HISTORY, WHOLE)] | None = None
    """How many plies of each game of a book are read."""
    max_plies: Annotated[Whole, between(1, MAX_HISTORY, WHOLE)] = 200
    margin: Annotated[values.Number, between(0, values.MAX_SECONDS, "a number of seconds")] = 0.1
    """Seconds by which an engine may overstep its time."""
    timeout: Seconds = 60.0
    """Seconds after which an engine with no time limit is taken to hang."""
    sprt: Sprt | None = None
    adjudicate: Switch = False
    """Whether a game ends when both engines report a forced win for the same side."""
    resign: _Resign | None = None
    draw: _Draw | None = None
    retired_games: int = 0
    """How many games the engines that were replaced had played."""

    @property
    def names(self) -> list[str]:
        return [engine.name for engine in self.engines]

    @property
    def lineup(self) -> list[int]:
        """The engines that still play, as indices. A new build stands where the old one stood."""
        return list({self.first_build(index): index for index in range(len(self.engines))}.values())

    @property
    def pairings(self) -> list[tuple[int, int]]:
        """Who meets whom, or did before one of them retired, as indices with the lower first."""
        indices = range(len(self.engines))
        successor = {engine.replaces: index for index, engine in enumerate(self.engines)}
        leaders = {index for index in indices if not (self.gauntlet and self.first_build(index))}
        return [
            (first, second)
            for first, second in combinations(indices, 2)
            if (first in leaders or second in leaders) and successor.get(first, second + 1) > second
        ]

    @property
    def active_pairings(self) -> list[tuple[int, int]]:
        """The pairings in which neither engine has retired."""
        return list(filter(set(self.lineup).issuperset, self.pairings))

    @property
    def total_games(self) -> int | None:
        if self.games is None:
            return None
        return self.games * len(self.active_pairings) + self.retired_games

    def first_build(self, index: int) -> int:
        """The index of the engine that first had the place of engine `index`."""
        while (replaced := self.engines[index].replaces) is not None:
            index = replaced
        return index
